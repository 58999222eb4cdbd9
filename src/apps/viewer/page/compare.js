// The bar above the image: one image or two, and how the right one differs.
import { byId, h, patch } from "./dom.js";
import { lookUp, place, same } from "./edits.js";
import { group, menu, row, segments, toggle, wordsOf } from "./fields.js";
import { COMPARED, settingName } from "./names.js";
import { change, setup } from "./setup.js";
import { onDrawn, plan, state } from "./state.js";

/** @import { Setting } from "./edits.js" */

/** The rest are counted. */
const MOST_NAMED = 2;

/** A short name for one side, from the settings that the right side adds. @param {number} side */
export function sideName(side) {
  const [left, right = left] = state.frames;
  const keys = plan().differences.map(([key]) => key);
  const differing = keys.filter(
    (key) => !same(lookUp(left.values, key), lookUp(right.values, key)),
  );
  const { values } = side ? right : left;
  const names = (differing.length > 0 ? differing : keys).map((key) =>
    settingName(key, lookUp(values, key) ?? "default", plan().saved),
  );
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more || ["Left", "Right"][side];
}

/**
 * The right image starts with Phong shading, or with Gouraud's if the left has Phong's.
 * @param {string} layout
 */
function setLayout(layout) {
  const isPhong = state.frames[0]?.values.lighting.shading === "phong";
  const isAlike = setup.layout === "single" && setup.preset.length + setup.right.length === 0;
  /** @type {Setting[]} */
  const other = [[["lighting", "shading"], isPhong ? "gouraud" : "phong"]];
  change({ layout, preset: isAlike ? other : setup.preset });
}

/** A choice of the menu is the JSON of its settings. @param {string} choice */
function setPreset(choice) {
  /** @type {Setting[]} */
  const preset = JSON.parse(choice);
  const right = setup.right.filter(([key]) => !same(key, preset[0]?.[0]));
  change({ preset, right, rightOnly: setup.rightOnly || preset.length === 0 });
}

/** The right image's own edits, each with a button that removes it. */
function chips() {
  const { saved, ids } = plan();
  const buttons = setup.right.flatMap((edit) =>
    place([edit], saved, ids).applied.map(([key, value]) => {
      const name = settingName(key, value, saved);
      const onclick = () => change({ right: setup.right.filter(([it]) => !same(it, edit[0])) });
      return h("button", { ariaLabel: `Remove ${name}`, onclick }, `${name} ×`);
    }),
  );
  return buttons.length > 0 && group("chips", ...buttons);
}

function showBar() {
  const presets = COMPARED.flatMap((key) =>
    wordsOf(key).map((word) => [JSON.stringify([[key, word]]), settingName(key, word, {})]),
  );
  const choices = { ...Object.fromEntries(presets), "[]": "Your own changes" };
  const layout = { id: "layout", get: () => setup.layout, set: setLayout };
  const preset = { id: "difference", get: () => JSON.stringify(setup.preset), set: setPreset };
  const rightOnly = {
    id: "right-only",
    get: () => setup.rightOnly,
    set: (/** @type {boolean} */ on) => change({ rightOnly: on }),
  };

  const hasTwo = setup.layout !== "single";
  patch(byId("compare"), [
    segments("Layout", layout, { single: "Single", split: "Split", pair: "Pair" }),
    hasTwo && row("Right", menu("Right image", preset, choices)),
    hasTwo && toggle("Edit right only", rightOnly),
    hasTwo && chips(),
  ]);
}

export const startCompare = () => onDrawn(showBar);
