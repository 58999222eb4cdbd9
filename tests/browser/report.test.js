// The report of `gouraud test`, opened from a file with nothing beside it.
import assert from "node:assert/strict";
import { execSync, spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gouraud, launchBrowser, temporaryFolder } from "./browser.js";

const MARKUP = `<img src=x onerror="window.ran=1"><!--<script>`;
const folder = temporaryFolder();

/** @type {import("playwright-core").Browser} */
let browser;
/** @type {import("playwright-core").Page} */
let page;
/** @type {string[]} */
const troubles = [];

/** @param {string[]} words */
const run = (...words) => spawnSync(gouraud, words, { cwd: folder, encoding: "utf8" });

/** @param {string} name */
const card = (name) => page.locator(`article[data-name="${name}"]`);

/** An unlit square that faces the camera, in the middle of the picture. */
function writeScene(name = "", { color = "#285078", image = "width = 64", opacity = 1 } = {}) {
  const text = `
    image = {height = 48, ${image}}
    camera = {position = [0, 0, 5], projection = "orthographic", height = 4}
    material.paint = {diffuse = "${color}", lit = false, opacity = ${opacity}}
    object = [{name = '</script>${MARKUP}', shape = "cube", material = "paint", cull = "back"}]`;
  writeFileSync(join(folder, "scenes", `${name}.toml`), text);
}

/** What the zoom shows, once it has come to this pixel. @param {string} name @param {string} at */
async function values(name, at) {
  await card(name).scrollIntoViewIfNeeded();
  await card(name).getByText(`RGBA at ${at}`, { exact: true }).waitFor();
  return card(name).locator("output").allTextContents();
}

/** The colour on the screen, at a fraction of the way across the picture. @param {number} across */
async function colorOnScreen(across) {
  const png = await card("recoloured").locator(".frame").screenshot();
  return page.evaluate(
    async ({ url, x }) => {
      const image = Object.assign(new Image(), { src: url });
      await image.decode();
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context?.drawImage(image, -Math.round(x * image.width), -(image.height >> 1));
      return context?.getImageData(0, 0, 1, 1).data.slice(0, 3).join(" ");
    },
    { url: `data:image/png;base64,${png.toString("base64")}`, x: across },
  );
}

before(async () => {
  mkdirSync(join(folder, "scenes"));
  const glass = { image: `width = 64, background = "transparent"`, opacity: 0.02 };
  for (const name of ["a fine one", "broken", "recoloured", "resized"]) writeScene(name);
  writeScene("glass", glass);
  assert.equal(run("test", "--update").status, 0);

  writeScene("recoloured", { color: "#2a5070" });
  writeScene("resized", { image: "width = 80" });
  writeScene("glass", { ...glass, color: "#295078" });
  writeScene(MARKUP);
  writeFileSync(join(folder, "scenes/broken.toml"), "image.widht = 1");
  copyFileSync(join(folder, "reference_images/glass.png"), join(folder, "reference_images/old.png"));
  assert.equal(run("test", "--report", "report.html").status, 2);

  const report = join(temporaryFolder(), "report.html");
  renameSync(join(folder, "report.html"), report);
  browser = await launchBrowser();
  page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  await page.goto(pathToFileURL(report).href);
  page.on("request", (request) => request.url().startsWith("data:") || troubles.push(request.url()));
});

after(() => browser?.close());

test("failures come first, then orphans and the scenes that passed", async () => {
  assert.equal(await page.locator("h1").textContent(), "5 of 6 scenes failed");
  assert.deepEqual(await page.locator("article h3, main li").allTextContents(), [
    ...["glass", "recoloured", "resized", MARKUP, "broken"],
    ...["reference_images/old.png", "a fine one"],
  ]);
  assert.match(await card("broken").innerText(), /broken\.toml:1: error: .*width/);
});

test("the zoom starts at the worst pixel, follows the pointer and holds", async () => {
  const name = "recoloured";
  assert.deepEqual(await values(name, "20,12"), ["40 80 120 255", "42 80 112 255", "+2 0 -8 0"]);
  const frame = card(name).locator(".frame").first();
  await frame.click({ position: { x: 2, y: 2 } });
  assert.deepEqual(await values(name, "0,0"), ["0 0 0 255", "0 0 0 255", "0 0 0 0"]);
  await frame.hover();
  await frame.press("ArrowRight");
  assert.equal((await values(name, "1,0")).length, 3);
});

test("values are exact under a low alpha", async () => {
  assert.deepEqual(await values("glass", "20,12"), ["40 80 120 5", "41 80 120 5", "+1 0 0 0"]);
});

test("a pixel that one picture lacks has no value", async () => {
  const frame = card("resized").locator(".frame").first();
  const width = (await frame.boundingBox())?.width ?? 0;
  await frame.hover({ position: { x: width - 2, y: 2 } });
  assert.deepEqual(await values("resized", "79,0"), ["no pixel", "0 0 0 255", "no pixel"]);
});

test("wipe, flip and diff show the right picture", async () => {
  const [expected, actual] = ["40 80 120", "42 80 112"];
  /** @param {string} name */
  const press = (name) => card("recoloured").getByRole("button", { name, exact: true }).click();
  await press("Wipe");
  assert.deepEqual([await colorOnScreen(0.4), await colorOnScreen(0.6)], [expected, actual]);
  await card("recoloured").getByRole("slider").fill("70");
  assert.equal(await colorOnScreen(0.6), expected);
  await press("Flip");
  assert.equal(await colorOnScreen(0.5), expected);
  await press("Show actual");
  assert.equal(await colorOnScreen(0.5), actual);
  await press("Diff");
  assert.equal(await colorOnScreen(0.5), "199 0 0"); // The red for 8 levels off.
});

test("searching hides the other scenes", async () => {
  await page.getByRole("searchbox").fill("RE");
  assert.deepEqual(await page.locator("h3:visible").allTextContents(), ["recoloured", "resized"]);
  await page.getByRole("searchbox").fill("");
});

test("a scene's own command accepts that scene alone", async () => {
  const command = await page.locator(`[data-outcome="missing"] code`).textContent();
  const result = JSON.parse(execSync(`${command} --json`, { cwd: folder, encoding: "utf8" }));
  assert.equal(result.scenes.length, 1);
  assert.deepEqual([result.scenes[0].name, result.scenes[0].outcome], [MARKUP, "updated"]);
});

test("names stay text, and the page needs nothing else", async () => {
  assert.ok((await card("glass").innerText()).includes(`</script>${MARKUP}: `));
  assert.equal(await page.locator("img[src=x]").count(), 0);
  assert.deepEqual(troubles, []);
});

test("the page fits a phone", async () => {
  await page.setViewportSize({ width: 375, height: 700 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
});
