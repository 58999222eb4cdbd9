// How the page reaches the renderer: over HTTP, at `gouraud view`. The web site puts its own file,
// src/apps/web/site/link.js, in place of this one.
import { byId } from "./dom.js";

/** A PNG is quicker than raw pixels through a forwarded port. */
export const wantsRawPixels = false;
export const wantsDrafts = false;

const REFUSED = 422;
const form = byId("reconnect");

/**
 * Throws if the renderer cannot be reached.
 * @param {string} question @param {object} request
 * @returns {Promise<{isRefusal: boolean, bytes: Uint8Array<ArrayBuffer>}>}
 */
export async function send(question, request) {
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(request) };
  const response = await fetch(question, options).catch(() => undefined);
  // Another viewer on this port has another token, and forbids the request.
  if (!response || response.status === 403) {
    form.hidden = false;
    throw new Error("gouraud view has stopped. Your changes are kept: run it again.");
  }
  form.hidden = true;
  if (!response.ok && response.status !== REFUSED) throw new Error(response.statusText);
  return { isRefusal: !response.ok, bytes: new Uint8Array(await response.arrayBuffer()) };
}

/** Frees an image that is no longer shown. @param {ImageBitmap | ImageData} image */
export const release = (image) => /** @type {ImageBitmap} */ (image).close();

/**
 * Lets the changes outlive the viewer. When it is run again on the same input and port, the old
 * page and the new one find each other. Otherwise the user pastes in the new address.
 * @param {string} input
 */
export function startLink(input) {
  const pages = new BroadcastChannel(input);
  pages.onmessage = async ({ data: { home, changes } }) => {
    if (changes && !location.hash) location.hash = changes;
    if (!home || (await send("status", {}).catch(() => undefined))) return;
    pages.postMessage({ changes: location.hash });
    location.replace(home + location.hash);
  };
  pages.postMessage({ home: location.pathname });

  form.onsubmit = (event) => {
    event.preventDefault();
    location.assign(byId("new-address").value.trim().split("#")[0] + location.hash);
  };
}
