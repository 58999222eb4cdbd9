// The checkout's files, for the WebAssembly module as it runs in Node.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Engine } from "../site/engine.js";

export const root = fileURLToPath(new URL("../../../..", import.meta.url));

/** Paths from the top of the checkout, in order. @param {string} folder @returns {string[]} */
export const filesUnder = (folder) =>
  readdirSync(join(root, folder), { withFileTypes: true })
    .flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      return entry.isDirectory() ? filesUnder(path) : [path];
    })
    .sort();

/**
 * A module that holds every scene and its files.
 * @param {string} script The path of gouraud-web.js.
 */
export async function loadEngine(script) {
  const engine = await Engine.load(pathToFileURL(script));
  for (const path of ["scenes", "docs/assignment"].flatMap(filesUnder)) {
    engine.write(`/${path}`, readFileSync(join(root, path)));
  }
  return engine;
}
