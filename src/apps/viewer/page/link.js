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

/**
 * Here a saved scene names its files by their whole paths, so they need not go with it.
 * @type {(name: string, text: string) => Promise<Blob | undefined>}
 */
export const withItsFiles = async () => undefined;

/** Frees an image that is no longer shown. @param {ImageBitmap | ImageData} image */
export const release = (image) => /** @type {ImageBitmap} */ (image).close();

/**
 * A browser may be set to refuse storage. The changes are then in the address alone.
 * @template T @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/**
 * Lets the changes outlive the viewer. The browser stores them for the next page of this input and
 * port, and a page that was left open follows the new one. On another port, the user pastes in the
 * new address. The token is never stored.
 * @param {string} input
 */
export function startLink(input) {
  const store = () => {
    if (!location.hash) byId("resumed").hidden = true;
    withStorage((it) => (location.hash ? it.setItem(input, location.hash) : it.removeItem(input)));
  };
  const stored = withStorage((it) => it.getItem(input));
  if (stored?.startsWith("#") && !location.hash) {
    location.replace(stored);
    byId("resumed").hidden = false;
  }
  store();
  for (const event of ["hashchange", "addresswritten"]) addEventListener(event, store);

  const pages = new BroadcastChannel(input);
  pages.onmessage = async ({ data: home }) => {
    await send("status", {}).catch(() => location.replace(home + location.hash));
  };
  pages.postMessage(location.pathname);

  form.onsubmit = (event) => {
    event.preventDefault();
    location.assign(byId("new-address").value.trim().split("#")[0] + location.hash);
  };
}
