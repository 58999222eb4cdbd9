// Form fields. Each is bound to a value, most often one key of the scene.
import { ARROWS, box, clamp, hex, make, update } from "./dom.js";
import { objectName, wordName } from "./names.js";
import { edit, redraw, state, valueOf } from "./state.js";

/** @import { Key, Values } from "./edits.js" */

/** @typedef {{id: string, key?: Key, get: () => any, set: (value: any) => void}} Binding */
/** @typedef {{element: HTMLElement, show: () => void}} Field `show` reads the value again. */
/** @typedef {Record<string, string>} Choices Labels by value; by default, a key's words. */
/** @typedef {{min: number, max: number, step: number, log?: boolean}} Range */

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
const choicesOf = ({ key = [] }) =>
  Object.fromEntries(wordsOf(key).map((it) => [it, wordName(it)]));

/** From 0, in at least a hundred round steps. @param {number} max @returns {Range} */
export const upTo = (max) => ({ min: 0, max, step: 10 ** Math.floor(Math.log10(max) - 2) });

/** @param {number} value */
const short = (value) => Number(value.toPrecision(4));

/** With no more digits than a number box can show whole. @param {number} value */
function fitted(value) {
  const MOST_LETTERS = 7;
  const texts = [7, 6, 5, 4, 3, 2, 1].flatMap((digits) => {
    const rounded = Number(value.toPrecision(digits));
    return [`${rounded}`, rounded.toExponential().replace("+", "")];
  });
  return texts.find((text) => text.length <= MOST_LETTERS) ?? texts[texts.length - 1];
}

/** @param {HTMLElement} element @param {Field[]} parts @returns {Field} */
export const group = (element, parts) => ({
  element,
  show: () => parts.forEach((part) => part.show()),
});

/** @param {string} label @param {Field[]} parts */
export function row(label, ...parts) {
  const name = make("span", { className: "label", title: label }, label);
  return group(box("row", name, ...parts.map((part) => part.element)), parts);
}

/** @param {HTMLElement} element @returns {Field} */
export const fixed = (element) => ({ element, show() {} });

/** @param {Field[]} parts */
export const inline = (...parts) =>
  group(box("inline", ...parts.map((part) => part.element)), parts);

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

/**
 * Hides a field while it would have no effect.
 * @param {() => boolean} applies
 * @param {Field} field
 */
export const when = (applies, { element, show }) => ({
  element,
  show() {
    update(element, { hidden: !applies() });
    show();
  },
});

/** @param {string} label @param {Binding} value @param {Choices} choices @returns {Field} */
export function segments(label, value, choices = choicesOf(value)) {
  const inputs = Object.keys(choices).map((choice) =>
    make("input", {
      type: "radio",
      name: value.id,
      id: `${value.id}=${choice}`,
      value: choice,
      onchange: () => value.set(choice),
    }),
  );
  const labels = inputs.map((input) => make("label", {}, input, choices[input.value]));
  return {
    element: make(
      "div",
      { className: "segments", role: "radiogroup", ariaLabel: label },
      ...labels,
    ),
    show: () =>
      inputs.forEach((input) => update(input, { checked: input.value === `${value.get()}` })),
  };
}

/** @param {string} label @param {Binding} value @param {Choices} choices @returns {Field} */
export function menu(label, value, choices = choicesOf(value)) {
  const options = Object.entries(choices).map(([choice, text]) => new Option(text, choice));
  const element = make("select", { id: value.id, ariaLabel: label }, ...options);
  element.onchange = () => value.set(element.value);
  return { element, show: () => update(element, { value: `${value.get()}` }) };
}

/** @param {string} label @param {Binding} value @returns {Field} */
export function toggle(label, value, showsLabel = true) {
  const input = make("input", { type: "checkbox", role: "switch", id: value.id, ariaLabel: label });
  input.onchange = () => value.set(input.checked);
  return {
    element: make("label", { className: "toggle" }, input, showsLabel && label),
    show: () => update(input, { checked: value.get() }),
  };
}

/**
 * A box to type any number in. Left empty, it gives `blank`, if there is one.
 * @param {string} label @param {Binding} value @param {string} [blank] @returns {Field}
 */
export function numberBox(label, value, blank) {
  const element = make("input", { type: "number", step: "any", id: value.id, ariaLabel: label });
  const show = () => {
    const number = value.get();
    const text = Number.isFinite(number) ? `${fitted(number)}` : "";
    if (!("typing" in element.dataset)) update(element, { value: text, title: `${number}` });
  };
  element.placeholder = blank ? "∞" : "";
  element.oninput = () => (element.dataset.typing = "");
  element.onblur = () => delete element.dataset.typing;
  element.onchange = () => {
    delete element.dataset.typing;
    if (element.value !== "" || blank)
      value.set(element.value === "" ? blank : element.valueAsNumber);
    else show();
  };
  return { element, show };
}

/** @param {string} label @param {Binding} value @param {Range} range @returns {Field} */
export function track(label, value, { min, max, step, log }) {
  const place = (/** @type {number} */ number) => (log ? Math.log(Math.max(number, min)) : number);
  const element = make("input", { type: "range", id: `${value.id}~`, ariaLabel: label });
  Object.assign(element, { min: place(min), max: place(max), step: log ? "any" : step });
  const nearest = (/** @type {number} */ number) =>
    Number((Math.round(number / step) * step).toPrecision(12));
  element.oninput = () => {
    element.ariaValueText = ""; // If the change is not made, the thumb goes back.
    value.set(nearest(log ? Math.exp(element.valueAsNumber) : element.valueAsNumber));
  };
  // On a logarithmic track an arrow key's step may round away to nothing.
  element.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (!log || !arrow) return;
    event.preventDefault();
    const now = Math.min(Number(value.get()), max);
    value.set(nearest(clamp(now + (arrow[0] + arrow[1]) * Math.max(step, now / 10), min, max)));
  };
  return {
    element,
    show() {
      const now = Number.isFinite(value.get()) ? value.get() : max;
      if (element.ariaValueText === `${value.get()}`) return;
      element.value = `${place(now)}`;
      element.ariaValueText = `${value.get()}`;
      const filled = (element.valueAsNumber - place(min)) / (place(max) - place(min));
      element.style.setProperty("--filled", `${100 * filled}%`);
    },
  };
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
    const parts = [
      numberBox(`${label} ${name} value`, part),
      track(`${label} ${name}`, part, ranges[i]),
    ];
    return group(box("column", ...parts.map((field) => field.element)), parts);
  });
  return row(label, ...columns);
}

/**
 * A colour to pick, and its brightest channel to slide.
 * @param {string} label
 * @param {Binding} value
 */
export function color(label, value, max = 1) {
  const level = () => Math.max(...value.get().slice(0, 3));
  const scaled = (/** @type {number[]} */ rgb, /** @type {number} */ by) =>
    rgb.map((c) => short(c * by));

  // The hue is remembered, so that it comes back after a slide down to black.
  let hue = [1, 1, 1];
  /** @type {Binding} */
  const strength = {
    id: value.id,
    get: () => short(level()),
    set: (to) => value.set(scaled(hue, to)),
  };
  const picker = make("input", { type: "color", id: `${value.id}#`, ariaLabel: `${label} colour` });
  const pickedBytes = () => [1, 3, 5].map((at) => parseInt(picker.value.slice(at, at + 2), 16));
  picker.oninput = () => value.set(scaled(pickedBytes(), Math.max(level(), 1) / 255));
  const show = () => {
    const rgb = value.get().slice(0, 3);
    if (level() > 0) hue = scaled(rgb, 1 / level());
    update(picker, { value: hex(level() > 1 ? hue : rgb) });
  };
  const range = { min: 0, max: Math.max(max, level() > max ? 2 * level() : 0), step: 0.01 };
  return row(
    label,
    { element: picker, show },
    track(label, strength, range),
    numberBox(`${label} value`, strength),
  );
}
