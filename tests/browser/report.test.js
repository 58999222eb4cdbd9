// The report of `gouraud test` and of `gouraud compare`, opened from a file with nothing beside it.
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

const card = () => page.locator("article");

/** @param {string} name */
const select = (name) => page.locator(".row", { has: page.getByText(name, { exact: true }) }).click();

/** @param {string} name */
const press = (name) => page.getByRole("button", { name, exact: true }).click();

/** The rows that can be seen. */
const listed = () => page.locator(".row:visible span").allTextContents();

/** @param {string} text */
const search = (text) => page.getByRole("searchbox").fill(text);

/** An unlit square that faces the camera, in the middle of the picture. */
function writeScene(name = "", { color = "#285078", image = "width = 64", opacity = 1 } = {}) {
  const text = `
    image = {height = 48, ${image}}
    camera = {position = [0, 0, 5], projection = "orthographic", height = 4}
    material.paint = {diffuse = "${color}", lit = false, opacity = ${opacity}}
    object = [{name = '</script>${MARKUP}', shape = "cube", material = "paint", cull = "back"}]`;
  writeFileSync(join(folder, "scenes", `${name}.toml`), text);
}

/** What the zoom shows, once it has come to this pixel. @param {string} at */
async function values(at) {
  await card().getByText(`RGBA at ${at}`, { exact: true }).waitFor();
  return card().locator("output").allTextContents();
}

/** The colour on the screen, at a fraction of the way across the picture. @param {number} across */
async function colorOnScreen(across) {
  const png = await card().locator(".frame").screenshot();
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
  page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  await page.goto(pathToFileURL(report).href);
  page.on("request", (request) => request.url().startsWith("data:") || troubles.push(request.url()));
});

after(() => browser?.close());

test("the list has the failures first, and fits the window", async () => {
  assert.equal(await page.locator("h1").textContent(), "5 of 6 scenes failed, and 1 reference has no scene");
  assert.deepEqual(await page.locator(".row span").allTextContents(), [
    ...["broken", "glass", "recoloured", "resized", MARKUP],
    ...["old", "a fine one"],
  ]);
  assert.match(await card().innerText(), /broken\.toml:1: error: .*width/);
  assert.equal(await page.evaluate(() => document.documentElement.scrollHeight), 800);
  await select("broken");
  await page.keyboard.press("ArrowDown");
  assert.equal(await card().locator("h3").textContent(), "glass");
});

test("values are exact under a low alpha", async () => {
  await select("glass");
  assert.deepEqual(await values("20,12"), ["40 80 120 5", "41 80 120 5", "+1 0 0 0"]);
});

test("a pixel that one image lacks has no value", async () => {
  await select("resized");
  await press("Follow the pointer");
  const frame = card().locator(".frame").first();
  const width = (await frame.boundingBox())?.width ?? 0;
  await frame.hover({ position: { x: width - 2, y: 2 } });
  assert.deepEqual(await values("79,0"), ["no pixel", "0 0 0 255", "no pixel"]);
});

test("a pinned pixel stays through every mode, with its values in view", async () => {
  const worst = ["40 80 120 255", "42 80 112 255", "+2 0 -8 0"];
  await select("recoloured");
  assert.deepEqual(await values("20,12"), worst);
  await card().locator(".frame").first().click({ position: { x: 2, y: 2 } });
  await page.keyboard.press("ArrowRight");
  for (const mode of ["Wipe", "Flip", "Diff", "Side by side"]) {
    await press(mode);
    await card().locator(".frame").first().hover();
    assert.deepEqual(await values("1,0"), ["0 0 0 255", "0 0 0 255", "0 0 0 0"]);
    const box = await card().locator("output").last().boundingBox();
    assert.ok(box && box.y + box.height <= 800, mode);
  }
  await page.getByRole("link", { name: "20,12: expected 40 80 120 255, actual 42 80 112 255" }).click();
  assert.deepEqual(await values("20,12"), worst);
});

test("wipe, flip and diff show the right image, and the wipe's line can be dragged", async () => {
  const [expected, actual] = ["40 80 120", "42 80 112"];
  await select("recoloured");
  await press("Wipe");
  assert.deepEqual([await colorOnScreen(0.4), await colorOnScreen(0.6)], [expected, actual]);
  const frame = card().locator(".frame");
  const x = 0.75 * ((await frame.boundingBox())?.width ?? 0);
  await card().locator(".divider").dragTo(frame, { targetPosition: { x, y: 20 } });
  assert.equal(await colorOnScreen(0.6), expected);
  assert.equal(await card().locator(".position").textContent(), "RGBA at 20,12");
  await press("Flip");
  assert.equal(await colorOnScreen(0.5), expected);
  await press("Show actual");
  assert.equal(await colorOnScreen(0.5), actual);
  await press("Diff");
  assert.equal(await colorOnScreen(0.5), "199 0 0"); // The red for 8 levels off.
});

test("the search finds kinds, file names and paths, and says when nothing matches", async () => {
  await search("ERROR widht");
  assert.deepEqual(await listed(), ["broken"]);
  await search("glass.toml");
  assert.deepEqual(await listed(), ["glass"]);
  await search("reference_images/a fine");
  assert.deepEqual(await listed(), ["a fine one"]);
  assert.equal(await page.getByText("Nothing matches").isVisible(), false);
  await search("absent");
  assert.equal(await page.getByText("Nothing matches").isVisible(), true);
  assert.equal(await page.locator("code, article").count(), 0);
  await search("");
});

test("the keys work wherever the focus is", async () => {
  const shown = () => card().locator("h3").textContent();
  await select("glass");
  await press("Diff");
  for (const [key, name] of [["ArrowDown", "recoloured"], ["End", "a fine one"], ["Home", "broken"], ["ArrowDown", "glass"]]) {
    await page.keyboard.press(key);
    assert.equal(await shown(), name);
  }
  for (const key of ["Tab", "Tab"]) await page.keyboard.press(key);
  assert.equal(await page.locator("article :focus").textContent(), "Side by side");
  await page.keyboard.press("Enter");
  await page.keyboard.type("/scenes/re");
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator(".row:focus span").textContent(), "resized");
  await search("");
});

test("a reload keeps the search, the row and the rows that are left out", async () => {
  await search("scenes/re");
  await select("resized");
  await page.keyboard.press("x");
  await page.reload();
  assert.equal(troubles.pop(), page.url().split("#")[0]);
  assert.deepEqual(await listed(), ["recoloured", "resized"]);
  assert.equal(await card().locator("h3").textContent(), "resized");
  assert.match(await page.locator("header code").innerText(), /test --only recoloured --reviewed/);
  await page.getByRole("checkbox", { name: "resized" }).check();
  await search("");
});

test("an image can be seen at its own size", async () => {
  await select("recoloured");
  await press("1:1");
  assert.equal((await card().locator(".frame").first().boundingBox())?.width, 64);
  await press("1:1");
});

test("the command at the top accepts only what the filters show", async () => {
  await press("Different 3");
  assert.deepEqual(await listed(), ["glass", "recoloured", "resized"]);
  await search("scenes/re");
  const command = await page.locator("header code").textContent();
  const result = JSON.parse(execSync(`${command} --json`, { cwd: folder, encoding: "utf8" }));
  assert.equal(result.counts.updated, 2);
  assert.equal(JSON.parse(run("test", "--json").stdout).counts.different, 1);
  await press("Different 3");
  await search("");
});

test("a scene's own command accepts that scene alone", async () => {
  await select(MARKUP);
  const command = await card().locator("code").textContent();
  const result = JSON.parse(execSync(`${command} --json`, { cwd: folder, encoding: "utf8" }));
  assert.equal(result.scenes.length, 1);
  assert.deepEqual([result.scenes[0].name, result.scenes[0].outcome], [MARKUP, "updated"]);
});

test("names stay text, and the page needs nothing else", async () => {
  await select("glass");
  assert.ok((await card().innerText()).includes(`</script>${MARKUP}: `));
  assert.equal(await page.locator("img[src=x]").count(), 0);
  assert.deepEqual(troubles, []);
});

test("the page fits a phone", async () => {
  await page.setViewportSize({ width: 375, height: 700 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
});

test("a class's marks have the same page, with a diagnosis and nothing to accept", async () => {
  const scene = ["scenes/a fine one.toml", "-D", "object.0.translate=[0, 1, 0]"];
  run("render", ...scene, "-o", "right.png");
  run("render", ...scene, "-o", "class/ada/out.png");
  run("render", ...scene, "--background", "1", "-o", `class/${MARKUP}/out.png`);
  mkdirSync(join(folder, "class/absent"));
  assert.equal(run("compare", "right.png", "class/*/out.png", "--scene", ...scene, "--report", "marks.html").status, 1);

  assert.deepEqual(troubles, []);
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.goto(pathToFileURL(join(folder, "marks.html")).href);
  assert.equal(await page.locator("h1").textContent(), "3 submissions: 1 passed, 1 different, 1 missing");
  assert.deepEqual(await listed(), [MARKUP, "absent", "ada"]);
  assert.deepEqual(await values("0,0"), ["0 0 0 255", "255 255 255 255", "+255 +255 +255 0"]);
  assert.match(await card().locator(".cause").innerText(), /^Cause: the background/);
  assert.equal(await page.locator("code, img[src=x]").count(), 0);
  assert.deepEqual(troubles, [page.url()]);
  assert.match(await page.locator(".mistakes").innerText(), /1\s+the background/);

  const [saved] = await Promise.all([page.waitForEvent("download"), press("Save this student's feedback")]);
  await saved.saveAs(join(folder, "own.html"));
  await page.goto(pathToFileURL(join(folder, "own.html")).href);
  assert.match(await card().locator(".cause").innerText(), /background/);
  assert.doesNotMatch(await page.content(), /class\/ada|class\/absent/);
});

test("a difference in the low bits of 16 has its values", async () => {
  writeFileSync(join(folder, "a.pgm"), "P2 2 1 65535 7 1000");
  writeFileSync(join(folder, "b.pgm"), "P2 2 1 65535 7 1003");
  assert.equal(run("compare", "a.pgm", "b.pgm", "--report", "deep.html").status, 1);
  await page.goto(pathToFileURL(join(folder, "deep.html")).href);
  await card().getByText("16-bit RGBA at 1,0").waitFor();
  const levels = await card().locator("output").allTextContents();
  assert.deepEqual(levels, ["1000 1000 1000 65535", "1003 1003 1003 65535", "+3 +3 +3 0"]);
});
