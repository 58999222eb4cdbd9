// The controls of one model's pose: its clip, the time in that, and which of its parts are shown.
import { make, refill, update } from "./dom.js";
import { same } from "./edits.js";
import { bind, chosen, fixed, list, objectMenu, slider, toggle, upTo } from "./fields.js";
import { editedSide, holdCamera, plan, state } from "./state.js";

/** @import { Model } from "./api.js" */
/** @import { Values } from "./edits.js" */
/** @import { Binding, Field } from "./fields.js" */

/** Typing a part of a name finds the others. */
const MOST_PARTS_LISTED = 300;
const MOST_PARTS_UNSEARCHED = 8;
const DEEPEST_INDENT = 10;

let search = "";

/** A camera that is fitted would follow every pose. @param {number} object @param {string} name */
function poseKey(object, name) {
  const key = bind("object", object, name);
  /** @param {any} value */
  const set = (value) => {
    holdCamera();
    key.set(value);
  };
  return { ...key, set };
}

/**
 * The index of the object's clip, or -1 if it is at rest.
 * @param {number} object @param {Model} model @returns {number}
 */
function clipIndex(object, { clips }) {
  const clip = poseKey(object, "clip").get();
  return typeof clip === "number" ? clip : clips.findIndex(({ name }) => name === clip);
}

/** @param {number} object @param {Model} model */
function clipFields(object, model) {
  const { clips } = model;
  if (clips.length === 0) return [];
  const [clip, time] = [poseKey(object, "clip"), poseKey(object, "time")];

  /** Takes the edits back, and overrules any clip and time that lie under them. */
  function rest() {
    const unedited = (editedSide() ? state.frames[0].values : plan().saved).object[object];
    clip.set(unedited.clip === undefined ? undefined : "");
    time.set(unedited.time === 0 ? undefined : 0);
  }
  /** @param {number} index */
  function play(index) {
    const { name, duration } = clips[index];
    clip.set(clips.findIndex((other) => other.name === name) === index ? name : index);
    if (time.get() > duration) time.set(0);
  }
  /** The menu counts from 1, after "At rest". @type {Binding} */
  const choice = {
    id: clip.id,
    get: () => clipIndex(object, model) + 1,
    set: (number) => (Number(number) === 0 ? rest() : play(number - 1)),
  };
  const names = ["At rest", ...clips.map(({ name }) => name)];
  const duration = clips[clipIndex(object, model)]?.duration ?? 0;
  return [
    list("Clip", choice, Object.fromEntries(names.entries())),
    ...(duration > 0 ? [slider("Time", time, upTo(duration))] : []),
  ];
}

/** The indices in the order of an outline, each with its depth. @param {Model["parts"]} parts */
function outlineOf(parts) {
  /** @type {number[][]} The last list is of those that have no parent. */
  const children = [...parts.map(() => []), []];
  parts.forEach(({ parent }, index) => children[parent ?? parts.length].push(index));
  const outline = [];
  for (const waiting = [{ index: parts.length, depth: -1 }]; waiting.length > 0; ) {
    const { index, depth } = waiting.splice(-1)[0];
    if (depth >= 0) outline.push({ index, depth });
    for (const child of children[index].reverse()) waiting.push({ index: child, depth: depth + 1 });
  }
  return outline;
}

/** @param {number} object @param {Model} model @returns {Field[]} */
function partFields(object, { parts }) {
  if (parts.length < 2) return [];
  const hide = poseKey(object, "hide");
  const outline = outlineOf(parts);

  /** The files may give patterns. The page gives whole names. @returns {Set<string>} */
  const hiddenNames = () =>
    new Set(
      same(hide.get(), plan().saved.object[object]?.hide)
        ? parts.filter(({ is_hidden }) => is_hidden).map(({ name }) => name)
        : hide.get(),
    );
  /** @type {boolean[]} For each part, whether it or one above it is hidden. */
  const isGone = [];

  /** @param {{index: number, depth: number}} place @returns {Field} */
  function partSwitch({ index, depth }) {
    const { name, parent } = parts[index];
    const { element, show } = toggle(name || "unnamed", {
      id: `${hide.id}.${index}`,
      get: () => !isGone[index],
      set(isShown) {
        const others = [...hiddenNames()].filter((other) => other !== name);
        hide.set(isShown ? others : [...others, name]);
      },
    });
    element.title = name;
    element.style.setProperty("--depth", `${search ? 0 : Math.min(depth, DEEPEST_INDENT)}`);
    return {
      element,
      show() {
        update(element.firstChild, { disabled: parent !== undefined && isGone[parent] });
        show();
      },
    };
  }

  const element = make("div", { className: "parts", role: "group", ariaLabel: "Parts" });
  /** @type {Field[]} */
  let switches = [];
  function fill() {
    const wanted = search.toLowerCase();
    const found = outline.filter(({ index }) => parts[index].name.toLowerCase().includes(wanted));
    switches = found.slice(0, MOST_PARTS_LISTED).map(partSwitch);
    const more = found.length - switches.length;
    const note = more > 0 ? `${more} more: type a name to find one.` : "No part has that name.";
    refill(
      element,
      ...switches.map((field) => field.element),
      (more > 0 || found.length === 0) && make("p", { className: "note" }, note),
    );
  }
  function show() {
    const names = hiddenNames();
    parts.forEach(({ name, parent }, index) => {
      isGone[index] = names.has(name) || (parent !== undefined && isGone[parent]);
    });
    for (const field of switches) field.show();
  }

  const hasSearch = parts.length > MOST_PARTS_UNSEARCHED;
  if (!hasSearch) search = "";
  fill();
  const label = "Find a part";
  const box = make("input", { type: "search", id: "find-part", ariaLabel: label, value: search });
  box.placeholder = label;
  box.dataset.typing = "";
  box.oninput = () => {
    search = box.value;
    fill();
    show();
  };
  return [...(hasSearch ? [fixed(box)] : []), { element, show }];
}

/**
 * The objects that can be posed, and which of them the controls show.
 * @param {Values[]} objects
 */
function posable(objects) {
  /** @type {(Model | null)[]} */
  const models = plan().saved.models ?? [];
  const indices = [...objects.keys()].filter((index) => models[index]);
  const object = indices.includes(chosen.object) ? chosen.object : indices[0];
  return { indices, object, model: models[object] };
}

/** Data that changes whenever `poseFields` would give other fields. @param {Values[]} objects */
export function poseStructure(objects) {
  const { indices, object, model } = posable(objects);
  return model && [indices, model, clipIndex(object, model)];
}

/** @param {Values[]} objects @returns {Field[]} */
export function poseFields(objects) {
  const { indices, object, model } = posable(objects);
  if (!model) return [];
  return [
    ...(indices.length > 1 ? [objectMenu("chosen-pose", objects, indices)] : []),
    ...clipFields(object, model),
    ...partFields(object, model),
  ];
}
