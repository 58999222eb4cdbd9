// The controls of one model's pose: its clip, the time in that, and which of its parts are shown.
import { h } from "./dom.js";
import { same } from "./edits.js";
import {
  bareToggle,
  bind,
  chosen,
  list,
  objectMenu,
  remark,
  slider,
  TYPING,
  upTo,
} from "./fields.js";
import { editedSide, holdCamera, plan, redraw, state } from "./state.js";

/** @import { Model } from "./api.js" */
/** @import { Values } from "./edits.js" */
/** @import { Binding, FieldEvent } from "./fields.js" */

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
    duration > 0 && slider("Time", time, upTo(duration)),
  ];
}

/** The indices in the order of an outline, each with its depth. @param {Model["parts"]} parts */
function outlineOf(parts) {
  /** @type {number[][]} The last list is of those that have no parent. */
  const children = [...parts.map(() => []), []];
  parts.forEach(({ parent }, index) => children[parent ?? parts.length].push(index));
  const outline = [];
  for (const waiting = [{ index: parts.length, depth: -1 }]; waiting.length > 0;) {
    const { index, depth } = waiting.splice(-1)[0];
    if (depth >= 0) outline.push({ index, depth });
    for (const child of children[index].reverse()) waiting.push({ index: child, depth: depth + 1 });
  }
  return outline;
}

/** @param {number} object @param {Model} model */
function partFields(object, { parts }) {
  if (parts.length < 2) return [];
  const hide = poseKey(object, "hide");

  /** The files may give patterns. The page gives whole names. @returns {Set<string>} */
  const hiddenNames = () =>
    new Set(
      same(hide.get(), plan().saved.object[object]?.hide)
        ? parts.filter(({ is_hidden }) => is_hidden).map(({ name }) => name)
        : hide.get(),
    );
  /** @type {boolean[]} For each part, whether it or one above it is hidden. */
  const isGone = [];
  const hidden = hiddenNames();
  for (const { name, parent = -1 } of parts) isGone.push(hidden.has(name) || isGone[parent]);

  /** @param {{index: number, depth: number}} place */
  function partSwitch({ index, depth }) {
    const { name, parent = -1 } = parts[index];
    /** @type {Binding} */
    const isShown = {
      id: `${hide.id}.${index}`,
      get: () => !isGone[index],
      set(on) {
        const others = [...hiddenNames()].filter((other) => other !== name);
        hide.set(on ? others : [...others, name]);
      },
    };
    const label = name || "unnamed";
    const style = { "--depth": search ? 0 : Math.min(depth, DEEPEST_INDENT) };
    const input = bareToggle(label, isShown, isGone[parent]);
    return h("label", { className: "toggle", title: name, style }, input, label);
  }

  const hasSearch = parts.length > MOST_PARTS_UNSEARCHED;
  if (!hasSearch) search = "";
  const box = h("input", {
    ...TYPING,
    type: "search",
    id: "find-part",
    ariaLabel: "Find a part",
    placeholder: "Find a part",
    value: search,
    oninput(/** @type {FieldEvent} */ event) {
      TYPING.oninput(event);
      search = event.target.value;
      redraw();
    },
  });
  const wanted = search.toLowerCase();
  const found = outlineOf(parts).filter((it) =>
    parts[it.index].name.toLowerCase().includes(wanted),
  );
  const more = found.length - MOST_PARTS_LISTED;
  return [
    hasSearch && box,
    h(
      "div",
      { className: "parts", role: "group", ariaLabel: "Parts" },
      ...found.slice(0, MOST_PARTS_LISTED).map(partSwitch),
      more > 0 && remark(`${more} more: type a name to find one.`),
      found.length === 0 && remark("No part has that name."),
    ),
  ];
}

/** Of the chosen object, or else of the first that can be posed. @param {Values[]} objects */
export function poseFields(objects) {
  /** @type {Model[]} */
  const models = plan().saved.models;
  const indices = [...objects.keys()].filter((index) => models[index]);
  if (indices.length === 0) return [];
  const object = indices.includes(chosen.object) ? chosen.object : indices[0];
  return [
    indices.length > 1 && objectMenu("chosen-pose", objects, indices),
    ...clipFields(object, models[object]),
    ...partFields(object, models[object]),
  ];
}
