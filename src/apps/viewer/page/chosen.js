// Which light, material and object the panel of controls shows.
import { redraw } from "./state.js";

/** @import { Binding } from "./fields.js" */

export const chosen = { light: 0, material: "", object: 0 };

/** @param {Partial<chosen>} choice */
export function choose(choice) {
  Object.assign(chosen, choice);
  return redraw();
}

/** @param {keyof chosen} kind @returns {Binding} */
export const chooser = (kind) => ({
  id: `chosen-${kind}`,
  get: () => chosen[kind],
  set: (value) => void choose({ [kind]: value }),
});
