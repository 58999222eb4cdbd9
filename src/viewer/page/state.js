// What the page knows. A control changes the edits, the server draws them, and each part of the page
// shows the new frames.
import { getFrame, getStatus, getValues, latestOnly, pause } from "./api.js";
import { Edits, lookUp, same } from "./edits.js";

/** @import { Frame, Values } from "./api.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Key } from "./edits.js" */

/** @typedef {{x: number, y: number, side: number}} Pick */

const POLL_MS = 200;

export const state = {
  status: await getStatus(),
  /** The files' own values. @type {Values | undefined} */
  saved: undefined,
  edits: new Edits(),
  /** What the right picture has on top of `edits`. */
  rightEdits: new Edits(),
  /** "single", "split" or "pair" */
  layout: "single",
  editsRightOnly: false,
  /** The last good ones: left, then right if two are shown. @type {Frame[]} */
  frames: [],
  error: "",
  /** The pixel to explain. @type {Pick | undefined} */
  pick: undefined,
};

/** @type {(() => void)[]} */
const listeners = [];

/** Calls `listener` after every attempt to draw. @param {() => void} listener */
export const onDrawn = (listener) => listeners.push(listener);

let filesChanged = true;

async function readSavedValues() {
  filesChanged = false;
  // If the files are at fault, drawing them reports it.
  const saved = await getValues().catch(() => undefined);
  if (saved && state.saved) {
    state.edits.dropOverruled(state.saved, saved);
    state.edits.dropMisplaced(state.saved, saved);
    state.rightEdits.dropMisplaced(state.saved, saved);
  }
  state.saved = saved ?? state.saved;
}

/** Draws the present state. Its promise is kept once the page has caught up. */
export const redraw = latestOnly(async () => {
  if (filesChanged) await readSavedValues();
  const sides = [state.edits.settings];
  if (state.layout !== "single") sides.push([...sides[0], ...state.rightEdits.settings]);
  try {
    const frames = await Promise.all(sides.map(getFrame));
    for (const frame of state.frames) frame.bitmap.close();
    Object.assign(state, { frames, error: "" });
  } catch (error) {
    state.error = /** @type {Error} */ (error).message;
  }
  for (const listener of listeners) listener();
});

/** Draws, and again whenever a file is saved or the server stops or returns. */
export async function followFiles() {
  for (let seen; ; await pause(POLL_MS)) {
    const revision = (await getStatus().catch(() => undefined))?.revision ?? "stopped";
    if (revision === seen) continue;
    seen = revision;
    filesChanged = true;
    redraw();
  }
}

/** The side that the controls change alone, or else the left. */
export const editedSide = () => (state.editsRightOnly && state.frames.length > 1 ? 1 : 0);

/**
 * What a control shows: its edit, which may not be drawn yet, or the value in effect.
 * @param {Key} key
 */
export function valueOf(key) {
  const rightEdit = editedSide() ? state.rightEdits.get(key) : undefined;
  return rightEdit ?? state.edits.get(key) ?? lookUp(state.frames[editedSide()]?.values, key);
}

/** @param {Key} key @param {any} value */
export function edit(key, value) {
  const edits = editedSide() ? state.rightEdits : state.edits;
  edits.set(key, value);
  redraw();
}

/** The camera, with the moves that are not drawn yet. @returns {Camera} */
export function latestCamera() {
  const moves = state.edits.settings.filter(([key]) => key[0] === "camera");
  const changed = Object.fromEntries(moves.map(([key, value]) => [key[1], value]));
  return { ...state.frames[0].camera, ...changed };
}

/** Both sides always share the viewpoint. @param {Partial<Camera>} changes */
export function moveCamera(changes) {
  for (const [name, value] of Object.entries(changes)) {
    const key = ["camera", name];
    if (!same(value, valueOf(key))) state.edits.set(key, value);
  }
  redraw();
}
