// The bar above the image: one image or two, and how the right one differs.
import { box, byId, make, refill } from "./dom.js";
import { lookUp, place, same } from "./edits.js";
import { menu, row, segments, toggle, when, wordsOf } from "./fields.js";
import { COMPARED, settingName } from "./names.js";
import { change, setup } from "./setup.js";
import { onDrawn, plan, state } from "./state.js";

/** @import { Setting } from "./edits.js" */
/** @import { Field } from "./fields.js" */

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

/** The right image's own edits, each with a button that removes it. @returns {Field} */
function ownEdits() {
  const element = box("chips");
  let shown = "";
  const show = () => {
    const { saved, ids } = plan();
    const chips = setup.right.flatMap((edit) =>
      place([edit], saved, ids).applied.map(([key, value]) => ({
        key: edit[0],
        name: settingName(key, value, saved),
      })),
    );
    if (shown === JSON.stringify(chips)) return;
    shown = JSON.stringify(chips);
    const buttons = chips.map(({ key, name }) => {
      const onclick = () => change({ right: setup.right.filter(([other]) => !same(other, key)) });
      return make("button", { ariaLabel: `Remove ${name}`, onclick }, `${name} ×`);
    });
    refill(element, ...buttons);
  };
  return { element, show };
}

function barFields() {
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

  const hasTwo = () => setup.layout !== "single";
  return [
    segments("Layout", layout, { single: "Single", split: "Split", pair: "Pair" }),
    when(hasTwo, row("Right", menu("Right image", preset, choices))),
    when(hasTwo, toggle("Edit right only", rightOnly)),
    when(() => hasTwo() && setup.right.length > 0, ownEdits()),
  ];
}

export function startCompare() {
  /** @type {Field[]} */
  let fields = [];
  onDrawn(() => {
    if (fields.length === 0 && state.status) {
      fields = barFields();
      refill(byId("compare"), ...fields.map((field) => field.element));
    }
    for (const field of fields) field.show();
  });
}
