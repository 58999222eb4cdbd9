// Form fields. Each is bound to a value, most often one key of the scene. They are described afresh
// for every frame, and so hold nothing that could go stale.
import { ARROWS, clamp, h, hex, TOUCH_SLACK } from "./dom.js";
import { lookUp } from "./edits.js";
import { objectName, wordName } from "./names.js";
import { edit, plan, redraw, state, valueOf } from "./state.js";

/** @import { VNode } from "./dom.js" */
/** @import { Key, Values } from "./edits.js" */

/** @typedef {{id: string, key?: Key, get: () => any, set: (value: any) => void}} Binding */
/** @typedef {Record<string, string>} Choices Labels by value; by default, a key's words. */
/** @typedef {{min: number, max: number, step: number, log?: boolean}} Range */
/** @typedef {{target: HTMLInputElement}} FieldEvent */

/** @param {Key} key @returns {Binding} */
export const bind = (...key) => ({
  id: key.join("."),
  key,
  get: () => valueOf(key),
  set: (value) => edit(key, value),
});

/** Which light, material and object the panel of controls shows. */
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

/** The words that a scene file has for a choice. @param {Key} key */
export function wordsOf(key) {
  // Every second part of a longer key is an index or a name.
  const parts = key.length > 2 ? key.filter((_, at) => at % 2 === 0) : key;
  return state.status?.words[parts.join(".")] ?? [];
}

/** @param {Binding} value @returns {Choices} */
export const choicesOf = ({ key = [] }) =>
  Object.fromEntries(wordsOf(key).map((it) => [it, wordName(it)]));

export const FRACTION = { min: 0, max: 1, step: 0.01 };

/** From 0, in at least a hundred round steps. @param {number} max @returns {Range} */
export const upTo = (max) => ({ min: 0, max, step: 10 ** Math.floor(Math.log10(max) - 2) });

/** @param {number} value */
const short = (value) => Number(value.toPrecision(4));

/** With no more digits than a number box can show whole. @param {number} value */
function fitted(value) {
  const MOST_LETTERS = 7;
  for (let digits = MOST_LETTERS; ; --digits) {
    const rounded = Number(value.toPrecision(digits));
    const texts = [`${rounded}`, rounded.toExponential().replace("+", "")];
    const text = texts.find((it) => it.length <= MOST_LETTERS);
    if (text || digits === 1) return text ?? texts[1];
  }
}

/** @param {string} className @param {VNode[]} parts */
export const group = (className, ...parts) => h("div", { className }, ...parts);

/** @param {string} label @param {VNode[]} parts */
export const row = (label, ...parts) =>
  group("row", h("span", { className: "label", title: label }, label), ...parts);

/** @param {string} text */
export const remark = (text) => h("p", { className: "note" }, text);

/** For a menu or segments, which give text. @param {Binding} value @returns {Binding} */
export const numeric = (value) => ({ ...value, set: (text) => value.set(Number(text)) });

/** @param {string} label @param {Binding} value @param {Choices} [choices] */
export const choice = (label, value, choices) => row(label, segments(label, value, choices));

/** @param {string} label @param {Binding} value @param {Choices} [choices] */
export const list = (label, value, choices) => row(label, menu(label, value, choices));

/**
 * Chooses among these objects. It shows the first of them while another is chosen.
 * @param {string} id @param {Values[]} objects
 */
export function objectMenu(id, objects, indices = [...objects.keys()]) {
  const get = () => (indices.includes(chosen.object) ? chosen.object : indices[0]);
  const names = Object.fromEntries(indices.map((index) => [index, objectName(objects, index)]));
  return list("Object", { ...numeric(chooser("object")), id, get }, names);
}

/** @param {string} label @param {Binding} value @param {Choices} choices */
export function segments(label, value, choices = choicesOf(value)) {
  const labels = Object.entries(choices).map(([choice, text]) => {
    const [id, checked] = [`${value.id}=${choice}`, choice === `${value.get()}`];
    const onchange = () => value.set(choice);
    return h(
      "label",
      {},
      h("input", { type: "radio", name: value.id, id, checked, onchange }),
      text,
    );
  });
  return h("div", { className: "segments", role: "radiogroup", ariaLabel: label }, ...labels);
}

/** @param {string} label @param {Binding} value @param {Choices} choices @returns {VNode} */
export const menu = (label, value, choices = choicesOf(value)) => ({
  tag: "select",
  properties: {
    id: value.id,
    ariaLabel: label,
    value: `${value.get()}`,
    onchange: (/** @type {FieldEvent} */ { target }) => value.set(target.value),
  },
  children: Object.entries(choices).map(([choice, text]) => h("option", { value: choice }, text)),
});

/** @param {string} label @param {Binding} value */
export const bareToggle = (label, value, disabled = false) =>
  h("input", {
    type: "checkbox",
    role: "switch",
    id: value.id,
    ariaLabel: label,
    checked: value.get(),
    disabled,
    onchange: (/** @type {FieldEvent} */ { target }) => value.set(target.checked),
  });

/** @param {string} label @param {Binding} value */
export const toggle = (label, value) =>
  h("label", { className: "toggle" }, bareToggle(label, value), label);

/** While a box has this mark, nothing replaces its text, and Ctrl+Z is its own. */
export const TYPING = {
  oninput: (/** @type {FieldEvent} */ { target }) => (target.dataset.typing = ""),
  onblur: (/** @type {FieldEvent} */ { target }) => delete target.dataset.typing,
};

/**
 * A box to type any number in. Left empty, it gives `blank`, if there is one.
 * @param {string} label @param {Binding} value @param {string} [blank]
 */
export function numberBox(label, value, blank) {
  const number = value.get();
  return h("input", {
    ...TYPING,
    type: "number",
    step: "any",
    id: value.id,
    ariaLabel: label,
    placeholder: blank ? "∞" : "",
    value: Number.isFinite(number) ? fitted(number) : "",
    title: `${number}`,
    onchange(/** @type {FieldEvent} */ { target }) {
      delete target.dataset.typing;
      if (target.value !== "") value.set(target.valueAsNumber);
      else if (blank) value.set(blank);
      else redraw();
    },
  });
}

/**
 * A finger on a slider may be starting to scroll the page. So its change waits until the finger
 * moves sideways or lifts, and is dropped if the browser takes the finger for scrolling.
 * @type {{x: number, y: number, change?: () => void} | undefined}
 */
let finger;

function settleFinger() {
  finger?.change?.();
  finger = undefined;
}

const FINGER_EVENTS = {
  onpointerdown(/** @type {PointerEvent} */ { pointerType, x, y }) {
    finger = pointerType === "touch" ? { x, y } : undefined;
  },
  onpointermove(/** @type {PointerEvent} */ { x, y }) {
    if (finger && Math.abs(x - finger.x) > TOUCH_SLACK + Math.abs(y - finger.y)) settleFinger();
  },
  onpointerup: settleFinger,
  onpointercancel() {
    finger = undefined;
    redraw();
  },
};

/** @param {string} label @param {Binding} value @param {Range} range */
function track(label, value, { min, max, step, log }) {
  const place = (/** @type {number} */ number) => (log ? Math.log(number) : number);
  const set = (/** @type {number} */ number) =>
    value.set(Number((Math.round(number / step) * step).toPrecision(12)));
  const now = () => (Number.isFinite(value.get()) ? clamp(value.get(), min, max) : max);
  const [low, at, high] = [min, now(), max].map(place);
  return h("input", {
    ...FINGER_EVENTS,
    type: "range",
    id: `${value.id}~`,
    ariaLabel: label,
    ariaValueText: `${value.get()}`,
    min: `${low}`,
    max: `${high}`,
    step: log ? "any" : `${step}`,
    value: `${at}`,
    style: { "--filled": `${(100 * (at - low)) / (high - low)}%` },
    oninput(/** @type {FieldEvent} */ { target: { valueAsNumber } }) {
      const change = () => set(log ? Math.exp(valueAsNumber) : valueAsNumber);
      if (finger) finger.change = change;
      else change();
    },
    // On a logarithmic track an arrow key's step may round away to nothing.
    onkeydown(/** @type {KeyboardEvent} */ event) {
      const arrow = ARROWS[event.key];
      if (!log || !arrow) return;
      event.preventDefault();
      set(clamp(now() + (arrow[0] + arrow[1]) * Math.max(step, now() / 10), min, max));
    },
  });
}

/** @param {string} label @param {Binding} value @param {Range} range @param {string} [blank] */
export const slider = (label, value, range, blank) =>
  row(label, track(label, value, range), numberBox(`${label} value`, value, blank));

/**
 * Three numbers, each over its own track. If they are never all zero, the last stops a step short.
 * @param {string} label @param {Binding} value @param {Range[]} ranges
 */
export function triple(
  label,
  value,
  ranges,
  { names = ["x", "y", "z"], isNeverZero = false } = {},
) {
  const columns = names.map((name, i) => {
    /** @type {Binding} */
    const part = {
      id: `${value.id}.${i}`,
      get: () => value.get()[i],
      set(number) {
        const three = Object.assign([...value.get()], { [i]: number });
        if (isNeverZero && !three.some(Boolean)) three[i] = Math.sign(part.get()) * ranges[i].step;
        value.set(three);
      },
    };
    const title = `${label} ${name}`;
    return group("column", numberBox(`${title} value`, part), track(title, part, ranges[i]));
  });
  return row(label, ...columns);
}

/** The last hue of each colour, which comes back after a slide down to black. */
const hues = new Map();

/**
 * A colour to pick, and its brightest channel to slide.
 * @param {string} label @param {Binding} value
 */
export function color(label, { id, key = [], get, set }, max = 1) {
  const brightest = (/** @type {number[]} */ rgba) => Math.max(...rgba.slice(0, 3));
  const scaled = (/** @type {number[]} */ rgba, /** @type {number} */ by) =>
    rgba.slice(0, 3).map((c) => short(c * by));
  const level = brightest(get());
  if (level > 0) hues.set(id, scaled(get(), 1 / level));
  const hue = hues.get(id) ?? [1, 1, 1];

  /** @type {Binding} */
  const strength = { id, get: () => short(brightest(get())), set: (to) => set(scaled(hue, to)) };
  const picker = h("input", {
    type: "color",
    id: `${id}#`,
    ariaLabel: `${label} colour`,
    value: hex(level > 1 ? hue : get()),
    oninput(/** @type {FieldEvent} */ { target }) {
      const bytes = [1, 3, 5].map((at) => parseInt(target.value.slice(at, at + 2), 16));
      set(scaled(bytes, Math.max(level, 1) / 255));
    },
  });
  // An end that followed the slider's own value would run away from the pointer.
  const saved = brightest(lookUp(plan().saved, key) ?? [0]);
  const range = { ...FRACTION, max: saved > max ? 2 * saved : max };
  return row(label, picker, track(label, strength, range), numberBox(`${label} value`, strength));
}
