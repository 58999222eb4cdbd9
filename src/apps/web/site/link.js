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

const inputs = make("select", { id: "dropped", ariaLabel: "File to show", hidden: true });
let search = location.search;
const query = new URLSearchParams(search);

async function openAddress() {
  const file = query.get("file");
  if (file)
    throw new Error(
      `Drop ${file} here, or open it, with its textures. Your changes to it are kept.`,
    );
  await inWorker("openScene", query.get("scene") ?? "", query.getAll("D"));
}

/** @type {Promise<unknown>} */
let opened = openAddress();

/** @param {string} question @param {object} request */
export async function send(question, request) {
  await opened;
  return inWorker("ask", question, request);
}

/** Gives an old image's memory back to the worker. @param {ImageData} image */
export const release = ({ data }) => void inWorker("reuse", data.buffer);

/** The path of the dropped file that the changes are for. */
let changed = query.get("file") ?? "";
let isFirstFile = true;

/** After a reload, the file may come back without its folder. @param {string} path */
const isChanged = (path) => (isFirstFile ? fileName(path) === fileName(changed) : path === changed);

/**
 * Another file starts with no changes. The Back button returns to those of the last one.
 * @param {string} input
 */
async function openFile(input) {
  await inWorker("ask", "open", { input });
  if (!isChanged(input)) history.pushState(null, "", `?${new URLSearchParams({ file: input })}`);
  [search, changed, isFirstFile] = [location.search, input, false];
}

/**
 * Files with no scene or model among them join those that were dropped before.
 * @param {Promise<Dropped[]>} reading
 */
async function openDropped(reading) {
  const files = await reading;
  const depth = (/** @type {string} */ path) => path.split("/").length;
  const paths = files.map(({ path }) => path).sort();
  paths.sort((a, b) => depth(a) - depth(b));
  const choices = [SCENE, MODEL, UNREAD].flatMap((kind) => paths.filter((path) => kind.test(path)));
  if (choices.length === 0 && inputs.length > 0) return inWorker("addFiles", files);
  if (choices.length === 0) {
    throw new Error("Drop a scene file or a model: .toml, .obj, .gltf, .glb, .vrm, .stl or .ply.");
  }
  refill(inputs, ...choices.map((path) => new Option(path)));
  inputs.value = choices.includes(changed) ? changed : (choices.find(isChanged) ?? choices[0]);
  inputs.hidden = choices.length < 2;
  await inWorker("replaceFiles", files);
  await openFile(inputs.value);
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
onFiles(
  ways.map(({ dialog }) => dialog),
  (reading) => {
    // If the files cannot be used, the page goes on with what it had.
    const before = opened;
    opened = openDropped(reading).catch(({ message }) => {
      Object.assign(byId("refusal"), { hidden: false, textContent: message });
      return before;
    });
  },
);
inputs.onchange = () => (opened = openFile(inputs.value));
addEventListener("popstate", () => location.search === search || location.reload());

/** The worker lives as long as the page, so there is nothing to reconnect to. */
export function startLink() {}
