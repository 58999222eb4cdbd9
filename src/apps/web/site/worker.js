// Runs the renderer off the page's thread, one call at a time. renderer.js is the other end.
// It fetches only the site's own files, and sends nothing anywhere.
import { readAnswer } from "./answer.js";
import { Engine } from "./engine.js";
import { zip } from "./zip.js";

/** @import { Dropped } from "./drop.js" */

const SITE = new URL("..", import.meta.url);

/** @param {string} what */
const notDownloaded = (what) => () => {
  throw new Error(`${what} could not be downloaded. Check your connection, and reload the page.`);
};

const loading = Engine.load(new URL("gouraud-web.js", import.meta.url)).catch(notDownloaded("The renderer"));

/** @type {Record<string, string[]> | undefined} The files that each scene reads. */
let scenes;
const fetched = new Set();
let drop = { number: 0, paths: new Set() };
const dropFolder = () => `/dropped/${drop.number}`;

/** @param {string} path From the top of the site. */
async function download(path) {
  return fetch(new URL(path.split("/").map(encodeURIComponent).join("/"), SITE))
    .then((response) => (response.ok ? response.arrayBuffer() : Promise.reject()))
    .catch(notDownloaded(path));
}

/** @param {Engine} engine @param {string[]} paths */
async function fetchFiles(engine, paths) {
  const fetchFile = async (/** @type {string} */ path) => {
    engine.write(`/${path}`, new Uint8Array(await download(path)));
    fetched.add(path);
  };
  await Promise.all(paths.filter((path) => !fetched.has(path)).map(fetchFile));
}

/**
 * Forgets the last drop. Each has its own folder, and so counts as a new input.
 * @param {Engine} engine @param {Dropped[]} files
 */
async function replaceFiles(engine, files) {
  for (const path of drop.paths) engine.remove(`${dropFolder()}/${path}`);
  drop = { number: drop.number + 1, paths: new Set() };
  for (const { path, file } of files) {
    engine.write(`${dropFolder()}/${path}`, new Uint8Array(await file.arrayBuffer()));
    drop.paths.add(path);
  }
  engine.enter(dropFolder());
}

/**
 * One of the site's scenes, or with no input the lesson.
 * @param {Engine} engine @param {string} input @param {string[]} settings
 */
async function openScene(engine, input, settings) {
  if (input) {
    const files = (scenes ??= JSON.parse(new TextDecoder().decode(await download("scenes.json"))));
    if (!Object.hasOwn(files, input)) throw new Error(`This site has no scene ${input}.`);
    await fetchFiles(engine, files[input]);
  }
  engine.enter("/");
  return engine.ask("open", { input, settings });
}

/** What the open scene reads. @param {Engine} engine @returns {string[]} */
const filesOf = (engine) => readAnswer(engine.ask("files")).facts;

/**
 * A zip file of a scene and the files that it names, which keep their places around it. Unset if
 * it names none.
 * @param {Engine} engine @param {string} name With no extension. @param {string} text
 */
function withItsFiles(engine, name, text) {
  const named = filesOf(engine).filter((path) => !/\.toml$/i.test(path));
  if (named.length === 0) return { blob: undefined };
  const scene = readAnswer(engine.ask("status")).facts.input.replace(/[^/]*$/, () => `${name}.toml`);
  let top = scene;
  while (!named.every((path) => path.startsWith(top))) top = top.replace(/[^/]*\/?$/, "");
  const placeOf = (/** @type {string} */ path) => `${name}/${path.slice(top.length)}`;
  /** @type {Parameters<typeof zip>[0]} */
  const files = [...new Set(named)].map((path) => [placeOf(path), engine.read(path)]);
  return { blob: zip([[placeOf(scene), new TextEncoder().encode(text)], ...files]) };
}

/** @type {Record<string, (engine: Engine, ...values: any[]) => unknown>} */
const CALLS = {
  ask: (engine, question, request) => engine.ask(question, request),
  reuse: (engine, buffer) => engine.reuse(buffer),
  usedFiles: (engine) => filesOf(engine).map((path) => path.slice(dropFolder().length + 1)),
  withItsFiles,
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
