// The controls of the lights.
import { add, scale, tidy, unit, View } from "./camera.js";
import { h, hex } from "./dom.js";
import { addedLights, mapKey } from "./edits.js";
import {
  bareToggle,
  bind,
  choice,
  choose,
  chosen,
  color,
  FRACTION,
  group,
  segments,
  slider,
  toggle,
  triple,
  upTo,
} from "./fields.js";
import { lightName } from "./names.js";
import { change, setup } from "./setup.js";
import { editedSide, plan, state, valueOf } from "./state.js";

/** @import { Frame } from "./api.js" */
/** @import { Edit, Values } from "./edits.js" */
/** @import { Binding } from "./fields.js" */

export const isModel = (/** @type {string} */ model) => valueOf(["lighting", "model"]) === model;

const countLights = () => plan().ids.light.length;

/** Above and to the left of the target, as the camera sees it. */
function addLight() {
  const { camera } = state.frames[0];
  const view = new View(camera);
  const offset = view.toWorld(scale([-0.35, 0.25, 0.25 * view.hand], view.heightAt()), 0);
  const id = Math.max(0, ...addedLights(setup.edits)) + 1;
  /** @type {Edit[]} */
  const light = Object.entries({
    type: "point",
    position: tidy(add(camera.target, offset), view.distance),
    direction: tidy(scale(unit(offset), -1)),
    diffuse: [0.6, 0.6, 0.6],
  }).map(([name, value]) => [["light", id, name], value]);
  chosen.light = countLights();
  change({ edits: [...setup.edits, ...light] });
}

/** Takes away a light that the page added, and chooses one that is on. @param {number} index */
function removeLight(index) {
  const removed = plan().ids.light[index];
  const others = [...Array(countLights()).keys()].filter((other) => other !== index);
  const on = others.filter((other) => valueOf(["light", other, "enabled"]));
  const next = chosen.light === index ? (on.at(-1) ?? others[0]) : chosen.light;
  chosen.light = Math.max(others.indexOf(next), 0);
  const isKept = (/** @type {Edit} */ [key]) =>
    !mapKey(key, (_, id) => (id === removed ? -1 : id)).includes(-1);
  change({ edits: setup.edits.filter(isKept), right: setup.right.filter(isKept) });
}

/** @param {Values} light @param {number} index @param {boolean} isChosen */
function lightEntry(light, index, isChosen) {
  const name = lightName(light, index);
  const isAdded = index >= plan().saved.light.length && !editedSide();
  // The second click of a double click would land on the next light's button.
  const onclick = (/** @type {MouseEvent} */ { detail }) => detail <= 1 && removeLight(index);
  return group(
    "entry",
    h(
      "button",
      { ariaPressed: `${isChosen}`, onclick: () => choose({ light: index }) },
      h("div", { className: "swatch", style: { background: hex(light.diffuse) } }),
      h("span", {}, name),
      h("small", {}, light.type),
    ),
    isAdded && h("button", { className: "plain", ariaLabel: `Remove ${name}`, onclick }, "×"),
    group("toggle", bareToggle(`${name} on`, bind("light", index, "enabled"))),
  );
}

/**
 * Changes the space that a light is fixed in, and leaves it where it is.
 * @param {(name: string) => Binding} key @returns {Binding}
 */
const spaceOf = (key) => ({
  ...key("space"),
  set(space) {
    const view = new View(state.frames[0].camera);
    const convert = space === "camera" ? view.toView : view.toWorld;
    key("position").set(tidy(convert(key("position").get(), 1), view.distance / 10));
    key("direction").set(tidy(convert(unit(key("direction").get()), 0), 0.1));
    key("space").set(space);
  },
});

/** @param {number} index @param {Frame} frame */
function oneLightFields(index, { camera, values }) {
  const key = (/** @type {string} */ name) => bind("light", index, name);
  const type = key("type").get();
  const [isPlaced, isSpot, isD3d9] = [type !== "directional", type === "spot", isModel("d3d9")];

  const view = new View(camera);
  const { size } = view;
  const { step } = upTo(2 * size);
  const centre = values.light[index].space === "world" ? camera.target : view.centre;
  const places = centre.map((at) => Math.round(at / step) * step);
  const around = places.map((at) => ({ min: at - size, max: at + size, step }));
  const signed = { min: -1, max: 1, step: 0.01 };
  const fading = [0, 1, 2].map((power) => upTo(4 / (size / 2) ** power));
  const angles = { min: 0, max: 180, step: 1 };
  return [
    segments("Type", key("type")),
    toggle("Shadows", key("shadows")),
    color("Diffuse", key("diffuse"), 2),
    color("Specular", key("specular"), 2),
    color("Ambient", key("ambient")),
    isPlaced && triple("Position", key("position"), around),
    type !== "point" &&
      triple("Direction", key("direction"), [signed, signed, signed], { isNeverZero: true }),
    isSpot && isD3d9 && slider("Inner cone", key("inner_angle"), angles),
    isSpot && !isModel("luna") && slider("Outer cone", key("outer_angle"), angles),
    isSpot && isD3d9 && slider("Falloff", key("falloff"), { min: 0, max: 8, step: 0.1 }),
    isSpot && !isD3d9 && slider("Exponent", key("exponent"), { min: 0, max: 128, step: 1 }),
    isPlaced && isD3d9 && slider("Range", key("range"), upTo(2 * size), "inf"),
    isPlaced &&
      triple("Attenuation", key("attenuation"), fading, {
        names: ["constant", "linear", "quadratic"],
        isNeverZero: true,
      }),
    choice("Fixed to", spaceOf(key)),
  ];
}

/** @param {Frame} frame */
export function lightFields(frame) {
  /** @type {Values[]} */
  const lights = frame.values.light;
  const disabled = lights.length >= (state.status?.max_lights ?? 0) || editedSide() === 1;
  const button = { id: "add-light", className: "plain", disabled, onclick: addLight };
  if (chosen.light >= countLights()) chosen.light = 0;
  const index = Math.min(chosen.light, lights.length - 1);
  return [
    group("entries", ...lights.map((light, at) => lightEntry(light, at, at === index))),
    h("button", button, "+ Add a light"),
    ...(index < 0 ? [] : oneLightFields(index, frame)),
    lights.some((light) => light.enabled && light.shadows) &&
      slider("Ground shadow", bind("image", "ground_shadow"), FRACTION),
  ];
}
