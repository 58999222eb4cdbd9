// Starts `gouraud view`, opens its page and works it as a user would.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { downloadsPath, gouraud } from "./browser.js";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

/** @param {string[]} words @param {string} [cwd] */
export async function startViewer(words, cwd) {
  const child = spawn(gouraud, ["view", "--no-open", ...words], {
    cwd,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const stop = () => void child.kill();
  process.once("exit", stop);
  child.once("exit", () => process.off("exit", stop));
  const ended = once(child, "exit").then(([status]) => [`it ended with status ${status}`]);
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  if (!address.startsWith("http://127.0.0.1:")) throw new Error(`gouraud view: ${address}`);
  return { address: /** @type {string} */ (address), stop, ended };
}

/**
 * `troubles` collects the page's uncaught errors, and any request that leaves the viewer.
 * @param {Browser} browser @param {string} address @param {BrowserContextOptions} [options]
 */
export async function openPage(browser, address, options) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const viewport = { width: 1440, height: 800 };
  const page = await (await browser.newContext({ viewport, permissions, ...options })).newPage();
  /** @type {string[]} */
  const troubles = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => troubles.push(`${error.stack}`));
  page.on(
    "request",
    (request) => request.url().includes("http://127.0.0.1:") || troubles.push(request.url()),
  );
  await page.goto(address);
  await loaded(page);
  return { page, troubles };
}

/** @param {Page} page */
export const loaded = (page) => page.locator("#pictures:visible, #error:visible").first().waitFor();

/** The value that the command shown gives a key. @param {Page} page @param {string} key */
export async function settingOf(page, key) {
  await settled(page);
  const words = (await page.textContent("#command"))?.replaceAll("'", "").split(" ");
  const text = words?.find((word) => word.startsWith(`${key}=`))?.slice(key.length + 1) ?? "null";
  return JSON.parse(text);
}

/** Waits until the address holds the page's last change. @param {Page} page */
export const addressed = (page) => page.waitForTimeout(300);

/** Waits until the picture shows the controls' state. @param {Page} page */
export const settled = (page) =>
  page.evaluate(`import("./state.js").then(({ redraw }) => redraw())`);

/** The pixels on one side's canvas, as a PNG. @param {Page} page */
export async function shownPng(page, side = 0) {
  const url = await page.evaluate((k) => document.querySelectorAll("canvas")[k].toDataURL(), side);
  return Buffer.from(url.split(",")[1], "base64");
}

/**
 * Types a number into the box of a key.
 * @param {Page} page
 * @param {string} id
 * @param {number} value
 */
export async function type(page, id, value) {
  const box = page.locator(`[id=${JSON.stringify(id)}]`);
  await settled(page); // A frame on its way may replace the fields.
  await box.fill(`${value}`);
  await box.press("Enter");
  await settled(page);
}

/** Presses a radio button. @param {Page} page @param {string} name */
export async function choose(page, name) {
  await page.getByRole("radio", { name, exact: true }).click();
  await settled(page);
}

/** Presses a switch. @param {Page} page @param {string} name */
export async function flip(page, name) {
  await page.getByRole("switch", { name, exact: true }).click();
  await settled(page);
}

/**
 * Where a pixel of the picture is on the page.
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
export function placeOf(page, x, y, side = 0) {
  return page.evaluate(
    ([column, row, k]) => {
      const canvas = document.querySelectorAll("canvas")[k];
      const { left, top, width, height } = canvas.getBoundingClientRect();
      return {
        x: left + ((column + 0.5) / canvas.width) * width,
        y: top + ((row + 0.5) / canvas.height) * height,
      };
    },
    [x, y, side],
  );
}

/**
 * @param {Page} page
 * @param {{x: number, y: number}} from
 * @param {number} right
 * @param {number} down
 */
export async function drag(page, { x, y }, right, down, steps = 2) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + down, { steps });
  await page.mouse.up();
}

/**
 * The file that a button gives. Firefox sends no event for it, so this watches the folder.
 * @param {Page} page @param {string} button
 */
export async function download(page, button) {
  await page.click(button);
  for (let tries = 0; tries < 1200; ++tries, await page.waitForTimeout(50)) {
    const [path, ...others] = readdirSync(downloadsPath).map((name) => join(downloadsPath, name));
    if (!path || others.length > 0 || /\.(part|crdownload)$/.test(path)) continue;
    if (statSync(path).size === 0) continue;
    const bytes = readFileSync(path);
    rmSync(path);
    return bytes;
  }
  throw new Error(`${button} gave no file`);
}

/**
 * Takes the picture away in each of the three ways, into `folder`, and requires the canvas's pixels
 * from all of them.
 * @param {Page} page @param {string} folder
 */
export async function checkExports(page, folder, side = 0) {
  const run = (/** @type {string[]} */ ...words) => execFileSync(gouraud, words, { cwd: folder });
  const save = async (/** @type {string} */ button, /** @type {string} */ name) =>
    writeFileSync(join(folder, name), await download(page, button));
  await page.getByText("Copy command").click();
  await page.getByText("Copied").waitFor();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  execFileSync("sh", ["-c", command], { cwd: folder });
  const [drawn, ...others] = readdirSync(folder);
  assert.deepEqual(others, []);

  await save("#save-scene", "downloaded.toml");
  run("render", "downloaded.toml", "-o", "from-scene.png");
  await save("#save-png", "downloaded.png");
  writeFileSync(join(folder, "shown.png"), await shownPng(page, side));
  for (const picture of [drawn, "from-scene.png", "downloaded.png"])
    run("compare", "shown.png", `./${picture}`);
  return command;
}
