// node site.js BUILD SITE
// Writes the web site: the viewer with the module in BUILD, and all that the home page leads to.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, posix } from "node:path";
import { readAnswer } from "../../viewer/page/answer.js";
import { zip } from "../site/zip.js";
import { filesUnder, loadEngine, root } from "./checkout.js";
import { escaped, pageOf } from "./pages.js";

const [build, folder] = process.argv.slice(2);

/** Places in the site that no file of the checkout has. */
const OWN = ["viewer/", "diagnose.html", "notices.txt"];
/** A browser would download any other file rather than show it. */
const SHOWN_AS_IS = /\.(png|jpg|svg|txt)$/;

const read = (/** @type {string} */ path) => readFileSync(join(root, path), "utf8");

/** @param {string} path @param {string} place */
const copy = (path, place = path) =>
  cpSync(join(root, path), join(folder, place), { recursive: true });

/** @param {string} place @param {string | Uint8Array} text */
function write(place, text) {
  mkdirSync(dirname(join(folder, place)), { recursive: true });
  writeFileSync(join(folder, place), text);
}

/** @type {Map<string, string>} */
const places = new Map(OWN.map((place) => [place, place]));

/** @type {Map<string, Blob>} By their places. */
const zips = new Map();

/** @param {string} path Of a folder. */
function publishZip(path) {
  const top = path.replace(/\/$/, "");
  /** @type {Parameters<typeof zip>[0]} */
  const files = filesUnder(top).map((file) => [
    posix.relative(posix.dirname(top), file),
    new Uint8Array(readFileSync(join(root, file))),
  ]);
  zips.set(`${top}.zip`, zip(files));
  return `${top}.zip`;
}

const titleOf = (/** @type {string} */ path) => read(path).split("\n")[0].replace(/^#\s*/, "");

/** A lesson ends with a link to the next. The site adds one to the previous. @param {string} path */
function withPrevious(path) {
  const lessons = filesUnder("docs/lessons").filter((file) => /\/\d+-[^/]*\.md$/.test(file));
  if (!lessons.includes(path)) return read(path);
  const previous = lessons[lessons.indexOf(path) - 1] ?? "docs/lessons/README.md";
  const link = `Previous: [${titleOf(previous).replace(/^\d+\. /, "")}](${posix.basename(previous)})`;
  return read(path).replace(/^(?=Next: )/m, () => `${link}\n\n`);
}

/** @param {string} path @returns {string | undefined} */
function publish(path) {
  if (places.has(path)) return places.get(path);
  if (!existsSync(join(root, path)))
    return void console.warn(`a page links to ${path}, which is missing`);
  if (statSync(join(root, path)).isDirectory()) {
    const index = posix.join(path, "README.md");
    return existsSync(join(root, index)) ? publish(index) : publishZip(path);
  }
  const isPage = path.endsWith(".md");
  const page = path.replace(/\/README\.md$/, "/index.md").replace(/\.md$/, ".html");
  const place = isPage ? page : SHOWN_AS_IS.test(path) ? path : `${path}.txt`;
  places.set(path, place);
  if (isPage) write(place, pageOf(withPrevious(path), place, site));
  else copy(path, place);
  return place;
}

const engine = await loadEngine(join(build, "gouraud-web.js"));
/** @type {Record<string, string[]>} The files that each scene reads. */
const scenes = {};

/**
 * Throws if the scene is not valid with these settings.
 * @param {string} input @param {string[]} settings
 */
function useScene(input, settings) {
  engine.ask("open", { input, settings });
  const files = readAnswer(engine.ask("files")).facts.map((/** @type {string} */ it) =>
    it.slice(1),
  );
  scenes[input] = [...new Set([...(scenes[input] ?? []), ...files])];
}

/** @param {string} path */
const widthOf = (path) => Number(/<svg[^>]* width="(\d+)/.exec(read(path))?.[1] ?? 0);

const site = { publish, publishZip, widthOf, useScene };

/** @param {string} scene @param {number} index */
function optionOf(scene, index) {
  const reference = publish(scene.replace("/scenes/", "/references/").replace(/toml$/, "png"));
  const title = escaped(`${index + 1}. ${titleOf(scene)}`);
  return `<option value="${scene}" data-reference="${reference}">${title}</option>`;
}

rmSync(folder, { recursive: true, force: true });
copy("src/apps/viewer/page", "viewer");
copy("src/apps/web/site", "viewer");
for (const name of ["gouraud-web.js", "gouraud-web.wasm"])
  cpSync(join(build, name), join(folder, "viewer", name));

const isScene = (/** @type {string} */ path) => path.endsWith(".toml");
const assignment = filesUnder("docs/assignment/scenes").filter(isScene);
for (const scene of [...filesUnder("scenes").filter(isScene), ...assignment]) useScene(scene, []);

const diagnose = read("src/apps/web/publish/diagnose.md").replace("<!-- scenes -->", () =>
  assignment.map(optionOf).join(""),
);
write("diagnose.html", pageOf(diagnose, "diagnose.html", site, "diagnose.js"));
write("index.html", pageOf(read("src/apps/web/publish/home.md"), "index.html", site));
for (const [place, blob] of zips) write(place, new Uint8Array(await blob.arrayBuffer()));
write("scenes.json", JSON.stringify(scenes));
for (const path of new Set(Object.values(scenes).flat())) copy(path);
