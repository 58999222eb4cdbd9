// What the page knows. A control changes the set-up, the renderer draws it, and each part of the
// page shows the new frames.
import { Refusal } from "./answer.js";
import { getFrame, getStatus, getValues } from "./api.js";
import { cameraSettings } from "./camera.js";
import {
  followSave,
  identities,
  mapKey,
  place,
  replacedBy,
  same,
  stack,
  valueUnder,
  withEdit,
} from "./edits.js";
import { release, wantsDrafts } from "./link.js";
import { latestOnly, pause } from "./pacing.js";
import { adjust, change, isPressed, rewriteEdits, setup } from "./setup.js";
import { forRenderer } from "./translation.js";

/** @import { Frame, Status } from "./api.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Edit, Key, Setting, Values } from "./edits.js" */
/** @import { Setup } from "./setup.js" */

const POLL_MS = 200;

/** A drag may be drawn as a draft. The true image follows once it has rested this long. */
const DRAFT_MS = 150;
/** @type {Setting} */
const DRAFT = [["image", "samples"], 1];
/** @type {ReturnType<setTimeout> | undefined} */
let draftTimer;

export const state = {
  /** @type {Status | undefined} */
  status: undefined,
  /** The files' own values, when they were last valid. @type {Values | undefined} */
  saved: undefined,
  /** The last good ones: left, then right if two are shown. @type {Frame[]} */
  frames: [],
  error: "",
  /** Whether the frames have fewer samples than the scene asks for. */
  isDraft: false,
  /** Why the last change was not made. The next change clears it. */
  refusal: "",
};

/** @type {(() => void)[]} */
const listeners = [];

/** Calls `listener` after every attempt to draw. @param {() => void} listener */
export const onDrawn = (listener) => listeners.push(listener);

/** @param {Setup} from @param {Values} saved */
function planOf(from, saved) {
  const ids = identities(saved, from.edits);
  const isTried = (/** @type {Edit} */ edit) => !from.refused.includes(edit);
  const both = place(from.edits.filter(isTried), saved, ids);
  const own = place([...from.preset, ...from.right.filter(isTried)], saved, ids);
  const left = stack([], both.applied, saved);
  return {
    from,
    saved,
    ids,
    sides: [left, stack(left, own.applied, saved)],
    differences: own.applied,
    overruled: both.overruled,
    refused: [...from.edits, ...from.right].filter((edit) => !isTried(edit)),
    homeless: [...both.homeless, ...own.homeless],
  };
}

/** @type {ReturnType<planOf> | undefined} */
let lastPlan;

/** How the set-up applies to the files as they are now. */
export function plan() {
  const saved = state.saved ?? NO_VALUES;
  if (lastPlan?.from !== setup || lastPlan.saved !== saved) lastPlan = planOf(setup, saved);
  return lastPlan;
}
const NO_VALUES = { light: [], object: [], material: {}, camera: {} };

let filesChanged = true;
/** What the frames show, unless the files have changed since. @type {Setup | undefined} */
let drawn;

async function readFiles() {
  filesChanged = false;
  drawn = undefined;
  const saved = await getValues().catch((error) => {
    filesChanged = true;
    throw error;
  });
  if (state.saved) rewriteEdits(followSave(state.saved, saved));
  state.saved = saved;
}

/** @param {ReturnType<planOf>} planned */
async function framesOf({ from, saved, sides }, isDraft = false) {
  const wanted = sides
    .slice(0, from.layout === "single" ? 1 : 2)
    .map((it) => forRenderer(isDraft ? withEdit(it, DRAFT) : it, saved));
  const frames = await Promise.all(
    wanted.map((settings, side) => {
      const shown = state.frames[side];
      return drawn && same(shown?.settings, settings) ? shown : getFrame(settings, saved);
    }),
  );
  // A camera that is fitted to the meshes would move with an edit of the right image's meshes.
  if (frames[1] && !same(frames[0].camera, frames[1].camera)) {
    const { position, target, height } = frames[0].camera;
    const pinned = cameraSettings({ position, target, ...(height && { height }) });
    frames[1] = await getFrame(pinned.reduce(withEdit, wanted[1]), saved);
  }
  return frames;
}

/** @param {boolean} isDraft */
async function drawFrames(isDraft) {
  const planned = plan();
  const frames = await framesOf(planned, isDraft);
  for (const frame of state.frames) if (!frames.includes(frame)) release(frame.image);
  Object.assign(state, { frames, isDraft, error: "" });
  if (isDraft) draftTimer = setTimeout(redraw, DRAFT_MS);
  drawn = planned.from;
}

/**
 * The edits that keep the files from being drawn, found by bisection. There are none if the fault
 * is in the files themselves.
 * @param {Setup} from
 */
async function findRefused(from) {
  let refused = [...from.edits, ...from.right];
  /** @param {Edit[]} edits @returns {Promise<boolean>} */
  async function admit(edits) {
    const rest = refused.filter((edit) => !edits.includes(edit));
    const trial = planOf({ ...from, refused: rest }, plan().saved);
    const isDrawn = Boolean(await framesOf(trial).catch(() => undefined));
    const half = edits.length >> 1;
    if (isDrawn) refused = rest;
    else if (half > 0)
      for (const part of [edits.slice(0, half), edits.slice(half)]) await admit(part);
    return isDrawn;
  }
  if (!(await admit([]))) return [];
  await admit(refused);
  for (const edit of refused) await admit([edit]); // It may have needed a later one.
  return refused;
}

/** @param {Setup | undefined} from */
const editsOf = (from) => ({
  edits: from?.edits,
  preset: from?.preset,
  right: from?.right,
  refused: from?.refused,
});

/** Draws the present set-up. Its promise is kept once the page has caught up. */
export const redraw = latestOnly(async () => {
  let tried = setup;
  clearTimeout(draftTimer);
  try {
    if (filesChanged) await readFiles();
    tried = setup;
    await drawFrames(wantsDrafts && isPressed && !same(editsOf(drawn), editsOf(tried)));
  } catch (error) {
    // If the files are as they were, the fault may be in the edits. A new change is then taken
    // back. Older edits, which a save has made wrong, are set aside.
    const isOurs = error instanceof Refusal && (await areFilesUnchanged());
    const good = isOurs && !same(editsOf(drawn), editsOf(tried)) && drawn;
    const refused = isOurs && !good ? await findRefused(tried) : [];
    if (isOurs && setup !== tried) return; // The next run has the newer set-up.
    if (good) {
      adjust({ ...editsOf(good), layout: good.layout });
      state.refusal = `That change was not made: ${error.reason}`;
    } else if (refused.length > 0 && !same(refused, tried.refused)) {
      return adjust({ refused });
    } else {
      state.error = /** @type {Error} */ (error).message;
      drawn = undefined;
    }
  }
  for (const listener of listeners) listener();
});

const areFilesUnchanged = async () =>
  !filesChanged && same(await getValues().catch(() => undefined), state.saved);

/**
 * Draws, and again whenever a file is saved or the renderer stops or returns.
 * @param {(status: Status) => void} onInput Called for the first input, and for each new one.
 */
export async function followFiles(onInput) {
  for (let seen = ""; ; await pause(POLL_MS)) {
    const status = await getStatus().catch((/** @type {Error} */ error) => error);
    const now = status instanceof Error ? status.message : JSON.stringify(status);
    if (now === seen) continue;
    seen = now;
    if (!(status instanceof Error) && status.input !== state.status?.input) {
      await redrawn;
      Object.assign(state, { status, saved: undefined, frames: [] });
      onInput(status);
    }
    filesChanged = true;
    redrawn = redraw();
  }
}
let redrawn = Promise.resolve();

/** The side that the controls change alone, or else the left. */
export const editedSide = () => (setup.rightOnly && state.frames.length > 1 ? 1 : 0);

/** The two images always share their viewpoint. @param {Key} key */
const isShared = ([table, name]) =>
  table === "camera" || (table === "image" && (name === "width" || name === "height"));

/**
 * What a control shows: its edit, which may not be drawn yet, or the value in effect.
 * @param {Key} key
 */
export const valueOf = (key) =>
  valueUnder(plan().sides[editedSide()], state.frames[editedSide()]?.values, key);

/** A value that is undefined takes the key's edit back. @param {Key} key @param {any} value */
export function edit(key, value) {
  const { ids, saved } = plan();
  const lasting = mapKey(key, (list, at) => ids[list][Number(at)] ?? at);
  /** @type {(edits: Edit[], added: Edit) => Edit[]} */
  const put = (edits, added) => withEdit(edits, added).filter((it) => it[1] !== undefined);
  let { edits, preset, right } = setup;
  if (editedSide() && !isShared(key)) {
    preset = preset.filter(([other]) => !same(other, key));
    right = put(right, [lasting, value]);
  } else {
    edits = put(edits, [lasting, value, replacedBy(saved, key)]);
  }
  const refused = setup.refused.filter((it) => edits.includes(it) || right.includes(it));
  change({ edits, preset, right, refused });
}

/** The camera, with the moves that are not drawn yet. @returns {Camera} */
export function latestCamera() {
  const moves = plan().sides[0].filter(
    ([[table, name]]) => table === "camera" && name in state.frames[0].camera,
  );
  const changed = Object.fromEntries(moves.map(([key, value]) => [key[1], value]));
  return { ...state.frames[0].camera, ...changed };
}

/** @param {Partial<Camera>} changes */
export function moveCamera(changes) {
  // The three together replace a camera that the files give as a matrix.
  const { position, target, up } = latestCamera();
  const whole = state.saved?.camera.world_to_camera
    ? { position, target, up, ...changes }
    : changes;
  for (const [key, value] of cameraSettings(whole)) {
    if (!same(value, valueOf(key))) edit(key, value);
  }
}

/** Sets what is fitted of the camera to what it is now. */
export function holdCamera() {
  const { position, target, height } = latestCamera();
  moveCamera({ position, target, ...(height && { height }) });
}
