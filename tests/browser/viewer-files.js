// A browser, and the viewer on files that a test writes.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { launchBrowser, temporaryFolder } from "./browser.js";
import { openPage, startViewer } from "./viewer-driver.js";

/** @import { Page } from "playwright-core" */

export const QUAD = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n";
process.setMaxListeners(0); // One for each temporary folder.
export const browser = await launchBrowser();
after(() => browser.close());

/** An image of one texel. @param {number[]} rgb */
export const texel = (...rgb) => Buffer.concat([Buffer.from("P6 1 1 255\n"), Buffer.from(rgb)]);

/** A cube that fills the middle of the image with an unlit colour. @param {string} color */
export const cube = (color, more = "") => `image = {width = 64, height = 48}
material.paint = {diffuse = "${color}", lit = false}
object = [{shape = "cube", material = "paint"}]
${more}`;

/**
 * Views the first of these files, in a new folder.
 * @param {import("node:test").TestContext} context @param {Record<string, string | Buffer>} files
 * @param {string[]} words
 */
export async function view(context, files, ...words) {
  const folder = temporaryFolder();
  const save = (/** @type {string} */ name, /** @type {string | Buffer} */ bytes) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  };
  for (const [name, bytes] of Object.entries(files)) save(name, bytes);
  const { address, stop, ended } = await startViewer([Object.keys(files)[0], ...words], folder);
  context.after(stop);
  const { page, troubles } = await openPage(browser, address);
  context.after(() =>
    page
      .context()
      .close()
      .then(() => assert.deepEqual(troubles, [])),
  );
  return { page, folder, save, stop, ended, address };
}

/** As in "255,0,0". @param {Page} page @param {number} x @param {number} y */
export const colorAt = (page, x, y, side = 0) =>
  page.evaluate(
    ([column, row, k]) => {
      const context = document.querySelectorAll("canvas")[k].getContext("2d");
      return `${context?.getImageData(column, row, 1, 1).data.slice(0, 3)}`;
    },
    [x, y, side],
  );

/**
 * Waits for the middle of the image to have this colour.
 * @param {Page} page
 * @param {number[]} rgb
 */
export const turns = (page, ...rgb) =>
  page.waitForFunction((expected) => {
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
    const pixel = canvas.getContext("2d")?.getImageData(canvas.width / 2, canvas.height / 2, 1, 1);
    return `${pixel?.data.slice(0, 3)}` === `${expected}`;
  }, rgb);
