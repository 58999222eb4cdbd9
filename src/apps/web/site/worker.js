// Runs the renderer off the page's thread, one call at a time. renderer.js is the other end.
// It fetches only the site's own files, and sends nothing anywhere.
import { Engine } from "./engine.js";

/** @import { Dropped } from "./drop.js" */

const SITE = new URL("..", import.meta.url);
const loading = Engine.load(new URL("gouraud-web.js", import.meta.url));

/** @type {Promise<Record<string, string[]>> | undefined} The files that each scene reads. */
let scenes;
const fetched = new Set();
let drop = { number: 0, paths: new Set() };
const dropFolder = () => `/dropped/${drop.number}`;

/** @param {string} path From the top of the site. */
async function download(path) {
  const response = await fetch(new URL(path.split("/").map(encodeURIComponent).join("/"), SITE));
  if (!response.ok) throw new Error(`${path} cannot be fetched: ${response.status}`);
  return response;
}

/** @param {Engine} engine @param {string[]} paths */
async function fetchFiles(engine, paths) {
  const fetchFile = async (/** @type {string} */ path) => {
    engine.write(`/${path}`, new Uint8Array(await (await download(path)).arrayBuffer()));
    fetched.add(path);
  };
  await Promise.all(paths.filter((path) => !fetched.has(path)).map(fetchFile));
}

/** @param {Engine} engine @param {Dropped[]} files */
async function addFiles(engine, files) {
  for (const { path, file } of files) {
    engine.write(`${dropFolder()}/${path}`, new Uint8Array(await file.arrayBuffer()));
    drop.paths.add(path);
  }
}

/**
 * Forgets the last drop. Each has its own folder, and so counts as a new input.
 * @param {Engine} engine @param {Dropped[]} files
 */
async function replaceFiles(engine, files) {
  for (const path of drop.paths) engine.remove(`${dropFolder()}/${path}`);
  drop = { number: drop.number + 1, paths: new Set() };
  await addFiles(engine, files);
  engine.enter(dropFolder());
}

/**
 * One of the site's scenes, or with no input the lesson.
 * @param {Engine} engine @param {string} input @param {string[]} settings
 */
async function openScene(engine, input, settings) {
  if (input) {
    const files = await (scenes ??= download("scenes.json").then((response) => response.json()));
    if (!Object.hasOwn(files, input)) throw new Error(`This site has no scene ${input}.`);
    await fetchFiles(engine, files[input]);
  }
  engine.enter("/");
  return engine.ask("open", { input, settings });
}

/** @type {Record<string, (engine: Engine, ...values: any[]) => unknown>} */
const CALLS = {
  ask: (engine, question, request) => engine.ask(question, request),
  reuse: (engine, buffer) => engine.reuse(buffer),
  addFiles,
  replaceFiles,
  openScene,
  async draw(engine, input, settings, request) {
    await openScene(engine, input, settings);
    return engine.ask("frame", request);
  },
  async mark(engine, input, reference, /** @type {Dropped} */ image) {
    await Promise.all([openScene(engine, input, []), fetchFiles(engine, [reference])]);
    await replaceFiles(engine, [image]);
    engine.enter("/");
    return engine.ask("mark", { reference, image: `${dropFolder()}/${image.path}` });
  },
};

let queue = Promise.resolve();
onmessage = ({ data: { call, values } }) => {
  queue = queue.then(async () => {
    try {
      const result = Object(await CALLS[call](await loading, ...values));
      postMessage({ result }, { transfer: result.bytes ? [result.bytes.buffer] : [] });
    } catch (error) {
      postMessage({ failure: Object(error).message ?? `${error}` });
    }
  });
};
