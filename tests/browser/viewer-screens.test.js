// The viewer's page on screens from a phone's to a projector's.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { isFirefox, launchBrowser } from "./browser.js";
import { choose, openPage, settingOf, settled, startViewer, type } from "./viewer-driver.js";

/** @import { Page } from "playwright-core" */

const viewer = await startViewer([]);
const browser = await launchBrowser();
after(() => browser.close().finally(viewer.stop));

/** @param {Page} page @param {string} selector */
const isOnScreen = (page, selector) =>
  page
    .locator(selector)
    .first()
    .evaluate((element) => {
      const { left, top, right, bottom } = element.getBoundingClientRect();
      return left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight && bottom > top;
    });

test("everything fits and can be read, and every control has a name", async () => {
  const { page } = await openPage(browser, viewer.address);
  await page.click("#step-1");
  await type(page, "light.0.position.0", -1.2345678);
  await page.locator("#steps sup").first().waitFor();
  for (const [width, height] of [
    [1024, 768],
    [1280, 720],
    [1920, 1080],
  ]) {
    await page.setViewportSize({ width, height });
    const faults = await page.evaluate(() => {
      const all = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)];
      return [
        ...all("html, header, footer, main, aside, [type=number], .tag").filter(
          (it) => it.scrollWidth > it.clientWidth + 1, // Each is rounded.
        ),
        ...all("html, header, footer, main").filter((it) => it.scrollHeight > it.clientHeight + 1),
        ...all("#steps *").filter((it) => parseFloat(getComputedStyle(it).fontSize) < 11),
      ].map((it) => it.id || it.tagName);
    });
    assert.deepEqual(faults, [], `${width}`);
    assert.ok(((await page.locator("canvas").first().boundingBox())?.width ?? 0) > 0.36 * width);
  }
  const tree = await page.locator("body").ariaSnapshot();
  assert.doesNotMatch(
    tree,
    /- (button|slider|spinbutton|combobox|radio|switch|checkbox|textbox)(?! ")\b/,
  );
  await page.context().close();
});

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const skip = isFirefox && "only Chromium's driver can move fingers";

/**
 * Puts fingers down, moves them and lifts them.
 * @param {Page} page @param {number[][][]} moments Each has the x and y of every finger.
 */
async function touch(page, ...moments) {
  const screen = await page.context().newCDPSession(page);
  for (const [k, fingers] of [...moments, []].entries()) {
    const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
    const type = k === 0 ? "touchStart" : k < moments.length ? "touchMove" : "touchEnd";
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
  await settled(page);
}

test("in Pair, the labels leave the images clear", async () => {
  const { page } = await openPage(browser, viewer.address, PHONE);
  await choose(page, "Pair");
  const [stage, image, label] = await Promise.all(
    ["#stage", "canvas", ".tag"].map((it) => page.locator(it).last().boundingBox()),
  );
  assert.ok(stage && image && label);
  assert.ok(
    label.y >= image.y + image.height - 1 && label.y + label.height <= stage.y + stage.height,
  );
  const style = await page.evaluate(() => fetch("layout.css").then((answer) => answer.text()));
  assert.match(style, /-webkit-user-select: none/, "Safari knows only this spelling");
  await page.context().close();
});

test("a finger on a slider scrolls the page, unless it slides or taps", { skip }, async () => {
  const { page } = await openPage(browser, viewer.address, PHONE);
  const slider = page.getByRole("slider", { name: "ball", exact: true });
  const along = async (/** @type {number} */ fraction, right = 0, down = 0) => {
    await slider.evaluate((it) => it.scrollIntoView({ block: "center" }));
    const box = await slider.boundingBox();
    assert.ok(box);
    const [x, y] = [box.x + fraction * box.width, box.y + box.height / 2];
    await touch(page, ...[0, 0.05, 0.5, 1].map((part) => [[x + part * right, y + part * down]]));
    return settingOf(page, "object.0.segments");
  };
  assert.ok((await along(0.9)) > 100);
  assert.ok((await along(0.7, -100)) < 12);
  await page.keyboard.press("Control+z");
  await page.keyboard.press("Control+z");
  await settled(page);
  const thumb = await slider.inputValue();
  assert.equal(await along(0.9, 4, -80), null);
  assert.equal(await slider.inputValue(), thumb);
  await page.context().close();
});

test("on a phone, fingers move the camera, and the image stays in view", { skip }, async () => {
  const { page, troubles } = await openPage(browser, viewer.address, PHONE);
  const top = (await page.locator("#pictures").boundingBox())?.y ?? 0;
  /** The fingers' x at each moment. @param {number[][]} moments */
  const swipe = async (...moments) => {
    await touch(page, ...moments.map((xs) => xs.map((x) => [x, top + 120])));
    const [position, target] = [
      await settingOf(page, "camera.position"),
      await settingOf(page, "camera.target"),
    ];
    await page.click("#reset"); // A tap so soon after a swipe would only stop its momentum.
    await settled(page);
    return { position, target };
  };
  const pinched = await swipe([145, 245], [95, 295]);
  assert.deepEqual(pinched, { position: [0, 2.475, 3.7], target: [0, 0.95, 0] });
  const fromDivider = await swipe([195], [195, 295], [145, 345]);
  assert.deepEqual(fromDivider, pinched);
  const panned = await swipe([50, 150], [80, 180]);
  assert.ok(panned.target[0] < -0.5, `${panned.target}`);
  assert.equal(panned.position[0], panned.target[0]);
  const turned = await swipe([60], [120]);
  assert.ok(turned.position[0] < -3 && turned.target === null);

  await type(page, "material.stone.opacity", 7);
  await page.locator("#refusal").waitFor();
  for (const selector of ["canvas", "#figures", "#refusal", '[id="material.stone.opacity"]']) {
    assert.ok(await isOnScreen(page, selector), selector);
  }
  await page.tap("#show-working");
  await page.getByText("The whole working, as text").waitFor();
  await page.locator("#steps").evaluate((steps) => steps.scrollIntoView({ block: "end" }));
  assert.ok(await isOnScreen(page, "canvas"));
  assert.equal(await page.isVisible("#controls"), false);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  viewer.stop();
  await page.getByText("gouraud view has stopped").waitFor();
  assert.ok(await isOnScreen(page, "#error"));
  assert.deepEqual(troubles, []);
});
