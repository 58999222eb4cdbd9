// The viewer's page on screens from a phone's to a projector's.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser } from "./browser.js";
import { openPage, settingOf, settled, startViewer, type } from "./viewer-driver.js";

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

test("on a phone, fingers move the camera, and the image stays in view", async () => {
  const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
  const { page, troubles } = await openPage(browser, viewer.address, phone);
  const screen = await page.context().newCDPSession(page);
  const top = (await page.locator("#pictures").boundingBox())?.y ?? 0;
  /** The fingers' x at the start and at the end. @param {number[]} from @param {number[]} to */
  const swipe = async (from, to) => {
    const points = (/** @type {number[]} */ xs) => xs.map((x, id) => ({ x, y: top + 120, id }));
    await screen.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: points(from),
    });
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: points(to) });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await settled(page);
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
