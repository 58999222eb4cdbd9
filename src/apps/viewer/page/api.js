// Questions to the renderer. src/apps/viewer/answers.h is the other end.
import { send, wantsRawPixels } from "./link.js";
import { readAnswer, readImage } from "./answer.js";
import { forPage } from "./translation.js";

/** @import { Setting, Values } from "./edits.js" */
/** @import { Camera } from "./camera.js" */

/**
 * @typedef {object} Status
 * @property {string} name
 * @property {string} input The same for every way to name its file.
 * @property {boolean} lesson
 * @property {number} revision
 * @property {Record<string, string[]>} words Of each choice, by its key, as in "light.type".
 * @property {number} max_segments
 * @property {number} max_lights
 */

/**
 * @typedef {object} Frame
 * @property {Setting[]} settings
 * @property {Values} values
 * @property {Camera} camera
 * @property {{triangles: number, has_colors: boolean}[]} meshes One for each object.
 * @property {string[]} warnings
 * @property {string} command
 * @property {ImageBitmap | ImageData} image
 * @property {Blob} [png] A raw frame has neither this nor `scene`.
 * @property {{text?: string, error?: string}} [scene] As a scene file.
 */

/**
 * @typedef {object} Model What can be posed. The files' values have one or null for each object.
 * @property {{name: string, duration: number}[]} clips
 * @property {{name: string, parent?: number, is_hidden: boolean}[]} parts A parent comes first.
 */

/** @param {string} question */
const ask = async (question, request = {}) => readAnswer(await send(question, request));

/** @returns {Promise<Status>} */
export const getStatus = async () => (await ask("status")).facts;

/** The files' values, before any edit. */
export const getValues = async () => forPage((await ask("values")).facts);

/** @param {Setting[]} settings @param {number} x @param {number} y @returns {Promise<Values>} */
export const getWorking = async (settings, x, y) =>
  (await ask("explain", { settings, x, y })).facts;

/** @param {Setting[]} settings @param {Values} [saved] @returns {Promise<Frame>} */
export async function getFrame(settings, saved, raw = wantsRawPixels) {
  const { facts, rest } = await ask("frame", { settings, raw });
  const png = raw ? undefined : new Blob([rest], { type: "image/png" });
  const image = png ? await createImageBitmap(png) : readImage(rest, facts.values.image);
  return { ...facts, values: forPage(facts.values, saved), settings, png, image };
}
