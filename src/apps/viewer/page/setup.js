// Everything that the user has set on the page. It lives in the address, after the #, so a reload,
// the Back button and a link all keep it. Earlier set-ups are kept for Undo.
import { same } from "./edits.js";
import { latestOnly, pause } from "./pacing.js";

/** @import { Edit, Setting } from "./edits.js" */

/** @typedef {{x: number, y: number, side: number}} Pick */

/**
 * @typedef {object} Setup Never changed in place.
 * @property {Edit[]} edits Of both images.
 * @property {Setting[]} preset What the Right menu adds to the right image.
 * @property {Edit[]} right What the controls have added to it.
 * @property {Edit[]} refused Those of `edits` and `right` that the files cannot take as they are.
 * @property {string} layout "single", "split" or "pair"
 * @property {number} split Where the divider is, from 0 to 1.
 * @property {boolean} rightOnly Whether the controls change the right image alone.
 * @property {Pick | null} pick The pixel to explain.
 * @property {number} step Of the lesson.
 */

/** @type {Setup} */
export const BLANK = {
  edits: [],
  preset: [],
  right: [],
  refused: [],
  layout: "single",
  split: 0.5,
  rightOnly: false,
  pick: null,
  step: 0,
};

/** Browsers ignore a page that changes its address much more often. */
const ADDRESS_MS = 120;
/** Changes with no key or button between them, such as the wheel's, are one step for this long. */
const GESTURE_MS = 700;
const MOST_UNDONE = 500;

export let setup = BLANK;
/** What an address with no # stands for. */
export let firstSetup = BLANK;

/** @type {{undo: Setup[], redo: Setup[]}} */
export const stacks = { undo: [], redo: [] };
let lastChange = -Infinity;
export let isPressed = false;
let onChange = () => {};

/** The parts that are not blank, as JSON in base64url. @param {Setup} whole */
function toAddress(whole) {
  const all = Object.entries({ ...whole, refused: [] });
  const parts = all.filter(([name, part]) => !same(part, Object(BLANK)[name]));
  const bytes = new TextEncoder().encode(JSON.stringify(Object.fromEntries(parts)));
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Undefined if it is not one that `toAddress` gives. @param {string} hash */
function fromAddress(hash) {
  try {
    const text = atob(hash.slice(1).replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
    /** @type {Setup} */
    const read = { ...BLANK, ...JSON.parse(new TextDecoder().decode(bytes)), refused: [] };
    const { pick } = read;
    const isValid =
      [...read.edits, ...read.preset, ...read.right].every(([key]) => key.map(String).length > 1) &&
      ["single", "split", "pair"].includes(read.layout) &&
      [read.split, read.step, ...(pick ? [pick.x, pick.y, pick.side] : [])].every((it) => it >= 0);
    return isValid ? read : undefined;
  } catch {
    return undefined;
  }
}

const writeAddress = latestOnly(async () => {
  // A new address costs a browser as much as a frame, so it waits until a drag rests.
  for (let seen; isPressed && seen !== setup; await pause(ADDRESS_MS)) seen = setup;
  const hash = same(setup, firstSetup) ? "" : toAddress(setup);
  if (hash !== location.hash) {
    history.replaceState(null, "", location.pathname + location.search + hash);
    dispatchEvent(new Event("addresswritten")); // There is no hashchange event for this.
  }
  await pause(ADDRESS_MS);
});

/** Changes the set-up without making a step for Undo. @param {Partial<Setup>} parts */
export function adjust(parts) {
  setup = { ...setup, ...parts };
  writeAddress();
  onChange();
}

/**
 * Changes the set-up. All that one drag or key press changes is one step for Undo.
 * @param {Partial<Setup>} parts
 */
export function change(parts) {
  if (same(setup, { ...setup, ...parts })) return onChange();
  const goesOn = isPressed ? lastChange > -Infinity : performance.now() - lastChange < GESTURE_MS;
  if (!goesOn) stacks.undo = [...stacks.undo.slice(-MOST_UNDONE), setup];
  stacks.redo = [];
  lastChange = performance.now();
  adjust(parts);
}

/** @param {"undo" | "redo"} way */
export function travel(way) {
  // A step whose change was refused has left nothing to undo.
  while (same(stacks[way].at(-1), setup)) stacks[way].pop();
  const next = stacks[way].pop();
  if (next) stacks[way === "undo" ? "redo" : "undo"].push(setup);
  lastChange = -Infinity;
  adjust({ ...next });
}

/**
 * After a save, rewrites the edits of every set-up, past and present, and tries them all again.
 * @param {(edits: Edit[]) => Edit[]} rewrite
 */
export function rewriteEdits(rewrite) {
  const rewritten = (/** @type {Setup} */ it) => ({
    ...it,
    edits: rewrite(it.edits),
    right: rewrite(it.right),
    refused: [],
  });
  Object.assign(stacks, { undo: stacks.undo.map(rewritten), redo: stacks.redo.map(rewritten) });
  setup = rewritten(setup);
  writeAddress();
}

/** Takes the set-up from the address. Returns false if that cannot be read. */
export function readAddress() {
  const read = location.hash ? fromAddress(location.hash) : firstSetup;
  lastChange = -Infinity;
  if (read) change(read);
  return read !== undefined;
}

/** Starts afresh, for a new input. @param {Setup} first @returns As `readAddress`. */
export function restart(first) {
  setup = firstSetup = first;
  const isRead = readAddress();
  Object.assign(stacks, { undo: [], redo: [] });
  lastChange = -Infinity;
  return isRead;
}

/** @param {() => void} listener Called after every change. */
export function startSetup(listener) {
  onChange = listener;
  const endStep = () => (lastChange = -Infinity);
  const press = (/** @type {boolean} */ isDown) => (/** @type {PointerEvent} */ event) => {
    if (!event.isPrimary) return;
    isPressed = isDown;
    if (isDown) endStep();
  };
  addEventListener("pointerdown", press(true), { capture: true });
  addEventListener("pointerup", press(false), { capture: true });
  addEventListener("pointercancel", press(false), { capture: true });
  addEventListener("keydown", (event) => event.repeat || endStep(), { capture: true });
  addEventListener("change", endStep);
}
