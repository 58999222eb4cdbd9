// How the viewer's page reaches the renderer on the web site: in a worker. This takes the place of
// src/apps/viewer/page/link.js. The address says what is shown, as the command line would:
//
//   ?scene=PATH&D=KEY=VALUE    one of the site's scenes, with any number of settings
//   ?file=PATH                 the user's own file, which must be dropped on the page
import { byId, make, refill } from "./dom.js";
import { onFiles } from "./drop.js";
import { fileName } from "./names.js";
import { inWorker } from "./renderer.js";

/** @import { Dropped } from "./drop.js" */

/** Nothing is gained by compressing a frame for the way from the worker. */
export const wantsRawPixels = true;
/** One thread follows a drag more closely with one sample in each pixel. */
export const wantsDrafts = true;

const SCENE = /\.toml$/i;
const MODEL = /\.(obj|gltf|glb|vrm|stl|ply)$/i;
/** The engine says how to convert these. */
const UNREAD = /\.(fbx|dae|x|3ds|3mf|blend)$/i;
const INPUTS = [SCENE, MODEL, UNREAD];
const WHAT_OPENS = "Drop a scene file or a model: .toml, .obj, .gltf, .glb, .vrm, .stl or .ply.";

const inputs = make("select", { id: "dropped", ariaLabel: "File to show", hidden: true });
const notice = make("p", { id: "notice", role: "status", hidden: true });
notice.style.cssText = "color: var(--unsure); overflow-wrap: anywhere";
const say = (textContent = "") => Object.assign(notice, { textContent, hidden: !textContent });

/** All that has been dropped, by its path, the latest last. @type {Map<string, Blob>} */
const dropped = new Map();
let search = location.search;
/** The path of the dropped file that the address and its changes are for. */
let changed = "";
/** Whether that file has yet to be dropped, as after a reload. */
let isAwaited = false;

const isInput = (/** @type {string} */ path) => INPUTS.some((kind) => kind.test(path));

/** An awaited file may come back without its folder. @param {string} path */
const isChanged = (path) => (isAwaited ? fileName(path) === fileName(changed) : path === changed);

async function openAddress() {
  const query = new URLSearchParams((search = location.search));
  changed = query.get("file") ?? "";
  isAwaited = changed !== "" && !dropped.has(changed);
  if (isAwaited) {
    throw new Error(
      `Drop ${changed} here, or open it, with its textures. Your changes to it are kept.`,
    );
  }
  if (changed) return openFile(changed);
  inputs.value = "";
  await inWorker("openScene", query.get("scene") ?? "", query.getAll("D"));
}

const loading = make("p", { role: "status" }, "Loading the renderer…");
byId("stage").append(loading);

/** @type {Promise<unknown>} */
let opened = openAddress().finally(() => loading.remove());

/** @param {string} question @param {object} request */
export async function send(question, request) {
  await opened;
  return inWorker("ask", question, request);
}

/**
 * A zip file of a saved scene with the files that it names, if there are any.
 * @type {(name: string, text: string) => Promise<Blob | undefined>}
 */
export const withItsFiles = async (name, text) => (await inWorker("withItsFiles", name, text)).blob;

/** Gives an old image's memory back to the worker. @param {ImageData} image */
export const release = ({ data }) => void inWorker("reuse", data.buffer);

/** @param {string} input @param {string} path */
const beside = (input, path) => input.replace(/[^/]*$/, () => path);

/**
 * Another file starts with no changes. The Back button returns to those of the last one.
 * @param {string} input
 */
async function openFile(input) {
  // A file that came on its own also counts as lying beside the input.
  const placed = new Map();
  for (const [path, file] of dropped) {
    placed.set(path, file);
    if (!path.includes("/") && !isInput(path)) placed.set(beside(input, path), file);
  }
  await inWorker("replaceFiles", [...placed].map(([path, file]) => ({ path, file })));
  await inWorker("ask", "open", { input });
  if (!isChanged(input)) history.pushState(null, "", `?${new URLSearchParams({ file: input })}`);
  [search, changed, isAwaited, inputs.value] = [location.search, input, false, input];
}

/** Scenes before models, and then the nearest to the top. @param {string[]} paths */
function inputsAmong(paths) {
  const depth = (/** @type {string} */ path) => path.split("/").length;
  const sorted = [...paths].sort().sort((a, b) => depth(a) - depth(b));
  return INPUTS.flatMap((kind) => sorted.filter((path) => kind.test(path)));
}

/**
 * A folder usually has other files too, so it is passed over if it brings an input.
 * @param {string[]} paths Those of one drop.
 */
async function sayWhatIsUnused(paths) {
  /** @type {string[] | undefined} If the input is broken, its own error says so. */
  const used = await inWorker("usedFiles").catch(() => undefined);
  const isOfInput = (/** @type {string} */ path) =>
    isInput(path) || (path.includes("/") && paths.some(isInput));
  const isUsed = (/** @type {string} */ path) => used?.includes(path) || used?.includes(beside(changed, path));
  const unused = paths.filter((path) => !isOfInput(path) && !isUsed(path));
  if (!used || unused.length === 0) return;
  say(`${listed(unused)}: ${fileName(changed)} does not use this, and it is no model. ${WHAT_OPENS}`);
}

/** @param {string[]} paths */
const listed = (paths) =>
  paths.slice(0, 3).join(", ") + (paths.length > 3 ? ` and ${paths.length - 3} more` : "");

/**
 * The files join those that were dropped before, so they may come in any order.
 * @param {Promise<Dropped[]>} reading
 */
async function openDropped(reading) {
  const files = await reading;
  say();
  for (const { path, file } of files) {
    // A copy, since a file cannot be read once it has changed on the disk.
    const copy = new Blob([await file.arrayBuffer()]);
    dropped.delete(path);
    dropped.set(path, copy);
  }
  const paths = files.map(({ path }) => path);
  const choices = inputsAmong(paths);
  const shown = dropped.has(changed) ? changed : "";
  const input = choices.find((path) => path === changed) ?? choices.find(isChanged) ?? choices[0] ?? shown;
  if (!input) throw new Error(`${listed(paths)}: this is kept for a model that uses it. ${WHAT_OPENS}`);
  refill(inputs, ...inputsAmong([...dropped.keys()]).map((path) => new Option(path)));
  inputs.hidden = inputs.length < 2;
  await openFile(input);
  await sayWhatIsUnused(paths);
}

/** @param {string} label @param {Partial<HTMLInputElement>} properties */
function dialogButton(label, properties) {
  const dialog = make("input", { type: "file", hidden: true, ...properties });
  const title = "Your files stay on your computer. You can also drop them on the page.";
  return { dialog, button: make("button", { title, onclick: () => dialog.click() }, label) };
}

const ways = [
  dialogButton("Open files", { id: "open-files", multiple: true }),
  dialogButton("Open folder", { id: "open-folder", webkitdirectory: true }),
];
const home = make("a", { href: ".." }, "Lessons");
const buttons = ways.flatMap(({ dialog, button }) => [dialog, button]);
byId("undo").before(make("nav", {}, inputs, home, ...buttons));
byId("refusal").after(notice);
onFiles(
  ways.map(({ dialog }) => dialog),
  (reading) => {
    // If the files cannot be used, the page goes on with what it had.
    const before = opened;
    opened = openDropped(reading).catch(({ message }) => {
      say(message);
      return before;
    });
  },
);
inputs.onchange = () => (opened = openFile(inputs.value));
addEventListener("popstate", () => {
  if (location.search === search) return;
  say();
  opened = openAddress();
});

/** The worker lives as long as the page, so there is nothing to reconnect to. */
export function startLink() {}
