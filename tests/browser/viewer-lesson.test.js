// The viewer's page on the built-in lesson: controls, pointer, keys, the working and the exports.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, afterEach, beforeEach, test } from "node:test";
import { runInNewContext } from "node:vm";
import { gouraud, launchBrowser, root, temporaryFolder } from "./browser.js";
import {
  checkExports,
  drag,
  openPage,
  placeOf,
  settingOf,
  settled,
  shownPng,
  startViewer,
  type,
} from "./viewer-driver.js";

const LESSON = join(root, "src/apps/viewer/lesson.toml");
const viewer = await startViewer([]);
const browser = await launchBrowser();
const { page, troubles } = await openPage(browser, viewer.address);
after(() => browser.close().finally(viewer.stop));
await page.getByText("The whole working, as text").click();

beforeEach(async () => {
  await page.click("#reset");
  await settled(page);
  await page.locator("#surface").waitFor();
});
afterEach(async () => {
  assert.deepEqual(troubles.splice(0), []);
  assert.equal(await page.locator("#error").isVisible(), false);
});

const setting = (/** @type {string} */ key) => settingOf(page, key);

/** @param {string} pixel @param {string[]} words */
const explain = (pixel, ...words) =>
  JSON.parse(
    execFileSync(gouraud, ["explain", LESSON, "--json", "--pixel", pixel, ...words]).toString(),
  );

/** The bytes in the two tabs of the working, once they are those of the pixel chosen. */
async function bytesShown() {
  await settled(page);
  await page.evaluate(`import("./working.js").then(({ explain }) => explain())`);
  const { x, y } = await page.evaluate(`import("./setup.js").then(({ setup }) => setup.pick)`);
  await page.locator("#steps pre", { hasText: `Pixel ${x},${y} ` }).waitFor();
  return (await page.locator(".results output").allInnerTexts()).map((text) =>
    text.split(", ").map(Number),
  );
}

test("it opens with Gouraud beside Phong", async () => {
  assert.deepEqual(await page.locator(".tag").allInnerTexts(), [
    "Gouraud shading",
    "Phong shading",
  ]);
  const phong = await shownPng(page, 1);
  assert.ok(!phong.equals(await shownPng(page)));
  await page.getByRole("radio", { name: "Phong" }).check();
  await settled(page);
  assert.ok(phong.equals(await shownPng(page)));
});

test("the command, the scene and the PNG give the pixels shown, on either side", async () => {
  await drag(page, await placeOf(page, 100, 100), 60, 20);
  await page.click("#add-light");
  await type(page, "light.2.diffuse", 0.35);
  await type(page, "object.0.segments", 9);
  await page.getByRole("radio", { name: "Luna" }).check();
  await page.getByRole("switch", { name: "Wireframe" }).check();
  assert.match(
    await checkExports(page, temporaryFolder()),
    /camera.position.*light.2.type=point.*segments=9/,
  );
  await page.getByRole("radio", { name: "Right", exact: true }).check();
  assert.match(await checkExports(page, temporaryFolder(), 1), /lighting.shading=phong/);
  await page.getByRole("radio", { name: "Left" }).check();
});

test("every control changes the image's settings, and the server takes them all", async () => {
  await page.getByText("Camera and image").click();
  await page.getByRole("radio", { name: "Single" }).check();
  await page.click("#unpick");
  await type(page, "image.width", 40);
  await type(page, "image.height", 30);
  const changed = await page.evaluate(async () => {
    const path = "./state.js";
    const { redraw, state } = await import(path);
    /** @type {Record<string, boolean>} */
    const works = {};
    // One control may bring up others, or take them away.
    const next = () =>
      [...document.querySelectorAll("#controls :is(input, select):not([id^=chosen-])")].find(
        (it) => !(it.id in works || it.matches("[type=radio]:checked")),
      );
    for (let input; (input = /** @type {HTMLInputElement} */ (next()));) {
      const { id } = input;
      const before = JSON.stringify(state.frames[0].values);
      if (input instanceof HTMLSelectElement) input.selectedIndex = 1;
      else if (input.type === "color") input.value = "#336699";
      else if (input.type === "range")
        input.value = `${0.63 * Number(input.max) + 0.37 * Number(input.min)}`;
      else if (input.type === "number")
        input.value = `${input.valueAsNumber > 1 || id.endsWith("layer") ? input.valueAsNumber + 1 : 0.25}`;
      if (["radio", "checkbox"].includes(input.type)) input.click();
      else for (const type of ["input", "change"]) input.dispatchEvent(new Event(type));
      await redraw();
      works[id] = state.error === "" && JSON.stringify(state.frames[0].values) !== before;
    }
    return works;
  });
  assert.ok(Object.keys(changed).length > 70);
  assert.deepEqual(
    Object.keys(changed).filter((id) => !changed[id]),
    [],
  );
});

test("a light can be switched off, added and removed", async () => {
  const start = await shownPng(page);
  await page.getByRole("switch", { name: "lamp on" }).uncheck();
  assert.equal(await setting("light.0.enabled"), false);
  assert.ok(!start.equals(await shownPng(page)));
  await page.getByRole("switch", { name: "lamp on" }).check();

  await page.click("#add-light");
  await settled(page);
  await page.click("#add-light");
  await type(page, "light.3.diffuse", 0.25);
  await page.getByLabel("Remove light 2").click();
  assert.deepEqual(await setting("light.2.diffuse"), [0.25, 0.25, 0.25]);
  assert.ok(!start.equals(await shownPng(page)));
  await page.getByLabel("Remove light 2").click();
  await settled(page);
  assert.ok(start.equals(await shownPng(page)));
});

test("a light's handle follows the pointer", async () => {
  await page.getByRole("switch", { name: "sky on" }).check();
  for (const name of ["Move lamp", "Move sky"]) {
    const centre = async () => {
      const box = await page.getByLabel(name).boundingBox();
      assert.ok(box);
      return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    };
    await settled(page);
    const from = await centre();
    await drag(page, from, 70, 40);
    await settled(page);
    const to = await centre();
    assert.ok(Math.hypot(to.x - from.x - 70, to.y - from.y - 40) < 1.5, name);
  }
  assert.ok((await setting("light.0.position"))[0] > 0);
  assert.equal(await setting("camera.position"), null);
});

test("dragging and the arrow keys orbit about the target, and the wheel zooms", async () => {
  const distance = async () => {
    const [x, y, z] = await setting("camera.position");
    return Math.hypot(x, y - 0.95, z);
  };
  await drag(page, await placeOf(page, 100, 100), 80, 0);
  const [x, y] = await setting("camera.position");
  assert.ok(x < -2 && Math.abs(y - 4) < 0.01);
  assert.ok(Math.abs((await distance()) - Math.hypot(3.05, 7.4)) < 0.01);
  await page.keyboard.press("ArrowDown");
  assert.ok((await setting("camera.position"))[1] > 4.3);
  await page.mouse.wheel(0, -200);
  await page.waitForFunction(
    (before) => !document.getElementById("command")?.innerText.includes(before),
    `${x}`,
  );
  await page.keyboard.press("+");
  assert.ok((await distance()) < 6.5);
});

test("while a frame is on its way, a drag sends no more and then only its last position", async () => {
  await page.getByRole("radio", { name: "Single" }).check();
  await settled(page);
  /** @type {import("playwright-core").Route[]} */
  const held = [];
  let sent = 0;
  await page.route("**/frame", (route) => (sent++ === 0 ? held.push(route) : route.continue()));
  await drag(page, await placeOf(page, 100, 100), 200, 0, 20);
  assert.equal(sent, 1);
  const caughtUp = settled(page);
  await held[0].continue();
  await caughtUp;
  await page.unroute("**/frame");
  // The held one, and the last position.
  assert.ok(sent <= 2, `${sent}`);
  assert.ok((await setting("camera.position"))[0] < -6);
});

test("a click outlines the pixel's triangle and shows explain's numbers", async () => {
  const { x, y } = await placeOf(page, 360, 260);
  await page.mouse.click(x, y);
  await bytesShown();
  const pixel = [await page.inputValue("#pixel-x"), await page.inputValue("#pixel-y")];
  assert.ok(Math.hypot(Number(pixel[0]) - 360, Number(pixel[1]) - 260) < 2);
  const [left, right] = [explain(`${pixel}`), explain(`${pixel}`, "--shading", "phong")];
  assert.deepEqual(await bytesShown(), [left.rgba.slice(0, 3), right.rgba.slice(0, 3)]);

  const { vertices, triangle } = left.fragments[left.chief_fragment];
  assert.match(await page.innerText("#surface"), new RegExp(`ball.*red.*triangle ${triangle}`));
  const corners = vertices.map((/** @type {any} */ vertex) => vertex.screen).join(" ");
  assert.equal(await page.getAttribute("polygon.over", "points"), corners);

  await page.click("#corner-1");
  const [light] = vertices[1].lighting.lights;
  const tile = (/** @type {string} */ symbol) =>
    page.locator(`var[title="${symbol}"] + .tile`).first();
  const shown = (await tile("diffuse").innerText()).split("\n").map(Number);
  assert.ok(
    shown.length === 3 && shown.every((level, k) => Math.abs(level - light.diffuse[k]) < 1e-3),
  );
  assert.equal(
    await tile("M_d").evaluate((it) => getComputedStyle(it).backgroundColor),
    "rgb(214, 51, 36)",
  );

  await page.click("#side-1");
  await page.locator("#steps .note", { hasText: "phong shading" }).waitFor();
});

test("a triangle that passes behind the eye is outlined where it is seen", async () => {
  await page.click("#step-2");
  await settled(page);
  await page.locator("#pictures").focus();
  for (let i = 0; i < 9; ++i) await page.keyboard.press("+");
  await type(page, "pixel-x", 230);
  await type(page, "pixel-y", 590);
  await page
    .locator("#steps pre", { hasText: /Pixel 230,590 .*behind the eye/s })
    .waitFor({ state: "attached" });
  const holdsPixel = await page.evaluate(() =>
    /** @type {SVGPolygonElement} */ (document.querySelector("polygon.over")).isPointInFill({
      x: 230,
      y: 590,
    }),
  );
  assert.ok(holdsPixel);
});

test("a control can change the right side alone", async () => {
  const [left, right] = [await shownPng(page), await shownPng(page, 1)];
  await page.getByRole("switch", { name: "Edit right only" }).check();
  await type(page, "object.0.segments", 40);
  assert.ok(left.equals(await shownPng(page)) && !right.equals(await shownPng(page, 1)));
  assert.equal(await page.locator(".tag").last().innerText(), "Phong shading, ball segments 40");
});

test("the lesson's steps show what they say", async () => {
  const step = async (/** @type {string} */ name) => {
    await page.getByRole("button", { name }).click();
    await settled(page);
    await page.locator("#surface").waitFor();
    return bytesShown();
  };
  const [missed, shining] = await step("Lost highlight");
  assert.ok(missed[2] < 50 && shining[2] > 150);
  const [dark, lit] = await step("Lost spot");
  assert.ok(dark[0] < 45 && lit[0] > 180);
  const [diffuse, specular] = await step("Terms");
  assert.ok(diffuse[0] > specular[0] && specular[0] > 0);
  const [half, reflection] = await step("N·H or R·V");
  assert.ok(half[2] > reflection[2] + 30);
  const [perVertex, perPixel] = await step("Finer mesh");
  assert.ok(Math.abs(perVertex[0] - perPixel[0]) <= 1);
});

test("Reset and each step put back the layout and the divider", async () => {
  for (const button of ["#reset", "#step-2"]) {
    await page.getByLabel("Divider").press("ArrowRight");
    await page.getByRole("radio", { name: "Pair" }).check();
    await page.click(button);
    await settled(page);
    assert.ok(await page.getByRole("radio", { name: "Split" }).isChecked());
    assert.equal(await page.getByLabel("Divider").getAttribute("aria-valuenow"), "50");
  }
});

test("the x and y boxes name the pixel that is worked out, after a change of size", async () => {
  await page
    .locator('[id="image.width"]')
    .evaluate((it) => Object.assign(it.closest("details") ?? {}, { open: true }) && 0);
  await type(page, "image.width", 100);
  await page.locator("#steps pre", { hasText: "Pixel 99,492 " }).waitFor();
  assert.equal(await page.inputValue("#pixel-x"), "99");
});

test("every equation can be recomputed from the digits on the page", async () => {
  await page.click("#step-1");
  let count = 0;
  for (const [x, y] of [
    [339, 261],
    [396, 229],
    [250, 420],
    [215, 492],
    [312, 250],
  ]) {
    await type(page, "pixel-x", x);
    await type(page, "pixel-y", y);
    for (const side of [0, 1]) {
      await page.click(`#side-${side}`);
      await page.locator(`#side-${side}[aria-pressed=true]`).waitFor();
      const bytes = (await bytesShown())[side];
      const equations = await page.evaluate(readEquations);
      for (const { sum, result } of equations) {
        const lastDigit = result.includes(".")
          ? 10 ** -(result.split(/[.e]/)[1].length - Number(result.split("e")[1] ?? 0))
          : 1e-4;
        assert.ok(
          Math.abs(calculate(sum) - Number(result)) <= 1.5 * lastDigit,
          `${sum} = ${result}`,
        );
      }
      assert.deepEqual(
        equations.slice(-3).map(({ result }) => Number(result)),
        bytes,
      );
      count += equations.length;
    }
  }
  assert.ok(count > 150, `${count}`);
});

/** Runs in the page. Each equation as it is seen, once for each channel. */
function readEquations() {
  const plain = (/** @type {string} */ text) => text.replaceAll("−", "-").replaceAll("×", "*");
  return [...document.querySelectorAll(".equation, .formula")].flatMap((row) => {
    if (row.className === "formula") {
      const [, , sum, result] = [...row.children].map((side) =>
        plain(side.innerHTML.slice(2).replace(/<sup>(.*?)<\/sup>/g, "**$1")),
      );
      return result ? [{ sum, result }] : [];
    }
    return [0, 1, 2].flatMap((channel) => {
      const words = [...row.querySelectorAll(".sign, .tile")].map(
        (it) => (it.children[channel] ?? it).textContent,
      );
      const [sum, result] = plain(words.join(" ")).split(/ [=≈] /);
      return result ? [{ sum, result }] : [];
    });
  });
}

/** @param {string} sum @returns {number} */
const calculate = (sum) =>
  runInNewContext(sum, {
    round: Math.round,
    exp: Math.exp,
    clamp: (/** @type {number} */ x) => Math.min(Math.max(x, 0), 1),
  });
