// The bar above the picture: one picture or two, and how the right one differs.
import { MODELS, SHADINGS, TERMS } from "./controls.js";
import { byId, refill } from "./dom.js";
import { lookUp, same } from "./edits.js";
import { menu, row, segments, toggle, when } from "./fields.js";
import { onDrawn, redraw, state } from "./state.js";

/** @import { Key, Setting } from "./edits.js" */

/** @param {Record<string, string>} names @param {string} noun */
const withNoun = (names, noun) =>
  Object.fromEntries(Object.entries(names).map(([value, name]) => [value, `${name} ${noun}`]));

/**
 * The keys that the menu offers, with a name for each value.
 * @type {[Key, Record<string, string>][]}
 */
const DIFFERENCES = [
  [["lighting", "shading"], withNoun(SHADINGS, "shading")],
  [["lighting", "model"], withNoun(MODELS, "model")],
  [["lighting", "highlight"], { half: "N·H highlight", reflection: "R·V highlight" }],
  [
    ["lighting", "interpolation"],
    { perspective: "Perspective interpolation", affine: "Affine interpolation" },
  ],
  [["image", "show"], TERMS],
];

/** A short name for one side, from the settings that the right side adds. @param {number} side */
export function sideName(side) {
  const [left, right = left] = state.frames;
  const added = right.settings.slice(left.settings.length);
  const differing = added.filter(
    ([key]) => !same(lookUp(left.values, key), lookUp(right.values, key)),
  );
  const names = (differing.length > 0 ? differing : added).map(([key]) => {
    const value = lookUp(state.frames[side].values, key);
    const known = DIFFERENCES.find(([other]) => same(other, key))?.[1][value];
    return known ?? `${key.at(-1)} ${[value].flat().join(" ")}`;
  });
  return [...new Set(names)].join(", ") || ["Left", "Right"][side];
}

/** Compares with Phong shading, or with Gouraud's if the left has Phong's. */
function compareShading() {
  const isPhong = state.frames[0]?.values.lighting.shading === "phong";
  state.rightEdits.set(["lighting", "shading"], isPhong ? "gouraud" : "phong");
}

/** @param {string} id @param {() => any} get @param {(value: any) => void} change */
const binding = (id, get, change) => ({
  id,
  get,
  set(/** @type {any} */ value) {
    change(value);
    redraw();
  },
});

export function startCompare() {
  const layout = binding(
    "layout",
    () => state.layout,
    (value) => {
      state.layout = value;
      if (state.rightEdits.settings.length === 0) compareShading();
    },
  );

  // A choice of the menu is the JSON of its settings.
  const presets = Object.fromEntries(
    DIFFERENCES.flatMap(([key, names]) =>
      Object.entries(names).map(([value, name]) => [JSON.stringify([[key, value]]), name]),
    ),
  );
  const presetInUse = () => {
    const settings = JSON.stringify(state.rightEdits.settings);
    return settings in presets ? settings : "[]";
  };
  const difference = binding("difference", presetInUse, (settings) => {
    state.rightEdits.settings = JSON.parse(settings);
    if (settings === "[]") state.editsRightOnly = true;
  });
  const rightOnly = binding(
    "right-only",
    () => state.editsRightOnly,
    (on) => (state.editsRightOnly = on),
  );

  const hasTwo = () => state.layout !== "single";
  const fields = [
    segments("Layout", layout, { single: "Single", split: "Split", pair: "Pair" }),
    when(
      hasTwo,
      row("Right", menu("Right picture", difference, { ...presets, "[]": "Your own changes" })),
    ),
    when(hasTwo, toggle("Edit right only", rightOnly)),
  ];
  refill(byId("compare"), ...fields.map((field) => field.element));
  onDrawn(() => fields.forEach((field) => field.show()));
}
