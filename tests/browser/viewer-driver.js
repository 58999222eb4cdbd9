// Starts `gouraud view` and opens its page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { gouraud } from "./browser.js";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

/** @param {string[]} words @param {string} [cwd] */
export async function startViewer(words, cwd) {
  const child = spawn(gouraud, ["view", "--no-open", ...words], { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const stop = () => void child.kill();
  process.once("exit", stop);
  const ended = once(child, "exit").then(([status]) => [`it ended with status ${status}`]);
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  if (!address.startsWith("http://127.0.0.1:")) throw new Error(`gouraud view: ${address}`);
  return { address: /** @type {string} */ (address), stop };
}

/**
 * `troubles` collects the page's uncaught errors, and any request that leaves the viewer.
 * @param {Browser} browser @param {string} address @param {BrowserContextOptions} [options]
 */
export async function openPage(browser, address, options) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ viewport: { width: 1440, height: 800 }, permissions, ...options });
  /** @type {string[]} */
  const troubles = [];
  page.on("pageerror", (error) => troubles.push(`${error.stack}`));
  page.on("request", (request) => request.url().includes(address) || troubles.push(request.url()));
  await page.goto(address);
  await page.locator("#pictures:visible, #error:visible").first().waitFor();
  return { page, troubles };
}

/** Waits until the picture shows the controls' state. @param {Page} page */
export const settled = (page) => page.evaluate(`import("./state.js").then(({ redraw }) => redraw())`);
