// Requests to the server. src/viewer/answers.h is the other end.

/** @import { Setting } from "./edits.js" */
/** @import { Camera } from "./camera.js" */

/** @typedef {Record<string, any>} Values In the layout of a scene file. */

/**
 * @typedef {object} Status
 * @property {string} name
 * @property {boolean} lesson
 * @property {number} revision
 * @property {number} max_side
 * @property {number} max_segments
 * @property {number} max_lights
 */

/**
 * @typedef {object} Frame
 * @property {Setting[]} settings
 * @property {Values} values
 * @property {Camera} camera
 * @property {string[]} warnings
 * @property {number} triangles
 * @property {string} command
 * @property {Blob} png
 * @property {ImageBitmap} bitmap
 */

/** Throws the server's message if it refuses. @param {string} path @param {object} [request] */
async function ask(path, request) {
  const headers = { "Content-Type": "application/json" };
  const options = request && { method: "POST", headers, body: JSON.stringify(request) };
  const response = await fetch(path, options).catch(() => {
    throw new Error("gouraud view has stopped; run it again");
  });
  if (!response.ok) throw new Error((await response.text()) || response.statusText);
  return response;
}

/** @returns {Promise<Status>} */
export const getStatus = async () => (await ask("status")).json();

/** The files' values, before any edit. @returns {Promise<Values>} */
export const getValues = async () => (await ask("values", {})).json();

/** @param {Setting[]} settings */
export const getScene = async (settings) => (await ask("scene", { settings })).blob();

/** @param {Setting[]} settings @param {number} x @param {number} y @returns {Promise<Values>} */
export const getWorking = async (settings, x, y) =>
  (await ask("explain", { settings, x, y })).json();

/** @param {Setting[]} settings @returns {Promise<Frame>} */
export async function getFrame(settings) {
  const bytes = new Uint8Array(await (await ask("frame", { settings })).arrayBuffer());
  const lineEnd = bytes.indexOf("\n".charCodeAt(0));
  const facts = JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)));
  const png = new Blob([bytes.subarray(lineEnd + 1)], { type: "image/png" });
  return { ...facts, settings, png, bitmap: await createImageBitmap(png) };
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Returns a function that runs `job`. Calls that come while it runs make one more run between them,
 * so a drag never queues requests that are already stale.
 * @param {() => Promise<void>} job
 */
export function latestOnly(job) {
  let wanted = false;
  /** @type {Promise<void> | undefined} */
  let running;
  const run = async () => {
    try {
      await null; // Changes that are made together are drawn together.
      while (wanted) {
        wanted = false;
        await job();
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    wanted = true;
    return (running ??= run());
  };
}
