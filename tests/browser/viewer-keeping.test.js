// The viewer keeps the user's changes: through reloads, saves, mistakes and its own end.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isFirefox, temporaryFolder } from "./browser.js";
import {
  addressed,
  download,
  drag,
  loaded,
  openPage,
  placeOf,
  settingOf,
  settled,
  shownPng,
  startViewer,
  type,
} from "./viewer-driver.js";
import { browser, cube, QUAD, turns, view } from "./viewer-files.js";

/** @import { Page } from "playwright-core" */

const LAMP = '{type = "point", name = "lamp", position = [1, 2, 4]}';

/** Orbits, tints the cube and adds a light. @param {Page} page @returns The command. */
async function work(page) {
  await drag(page, await placeOf(page, 5, 5), 40, 10);
  await type(page, "material.paint.diffuse", 0.2);
  await page.click("#add-light");
  await settled(page);
  await addressed(page);
  return page.innerText("#command");
}

test("a reload, the Back button and a copied address keep every change", async (context) => {
  const { page } = await view(context, { "scene.toml": cube("#ff0000") });
  await page.getByRole("radio", { name: "Pair" }).check();
  await settled(page); // The canvas moves when the second one appears.
  const command = await work(page);
  assert.match(command, /camera.position.*paint.diffuse.*light.0.type/);
  const [image, address] = [await shownPng(page), page.url()];
  const ways = [
    () => page.reload(),
    () => page.goto("about:blank").then(() => page.goBack()),
    () => page.goto("about:blank").then(() => page.goto(address)),
  ];
  for (const leave of ways) {
    await leave();
    await loaded(page);
    assert.equal(await page.innerText("#command"), command);
    assert.ok(image.equals(await shownPng(page)));
    assert.ok(await page.getByRole("radio", { name: "Pair" }).isChecked());
  }

  await page.goto("about:blank");
  await page.goto(address.slice(0, -9));
  await page.getByText("This link is damaged").waitFor();
  await turns(page, 255, 0, 0);
});

test("the address follows a drag that rests, even if its button is never released", async (context) => {
  const { page } = await view(context, { "scene.toml": cube("#ff0000") });
  const { x, y } = await placeOf(page, 5, 5);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 40, y, { steps: 5 });
  const position = await settingOf(page, "camera.position");
  assert.equal(position.length, 3);
  await addressed(page);
  await page.reload();
  await loaded(page);
  assert.deepEqual(await settingOf(page, "camera.position"), position);
});

test("Undo takes back one drag, one value, a removed light or Reset", async (context) => {
  const { page } = await view(context, { "scene.toml": cube("#ff0000") });
  const command = async () => settled(page).then(() => page.innerText("#command"));
  const steps = [await command()];
  const actions = [
    async () => drag(page, await placeOf(page, 5, 5), 60, 10, 8),
    () => type(page, "material.paint.diffuse", 0.2),
    () => page.click("#add-light"),
    () => page.click("#add-light"),
    // Firefox's driver sends a double click as two single ones.
    () => page.getByLabel("Remove light 0").click({ delay: 60, clickCount: isFirefox ? 1 : 2 }),
    () => page.click("#reset"),
  ];
  for (const action of actions) steps.push(await action().then(command));
  assert.match(steps[5], /light.0.type/, "a double click removes one light");
  assert.equal(steps[6], steps[0]);
  for (const step of steps.slice(0, -1).reverse()) {
    await page.keyboard.press("Control+z");
    assert.equal(await command(), step);
  }
  assert.ok(await page.isDisabled("#undo"));
  await page.click("#redo");
  assert.equal(await command(), steps[1]);
});

test("a tint outlasts an MTL that is misspelt or empty for a while", async (context) => {
  const good = "newmtl paint\nKd 1 0 0\n";
  const files = { "a.obj": `mtllib a.mtl\nusemtl paint\n${QUAD}`, "a.mtl": good };
  const { page, save } = await view(
    context,
    files,
    "--size",
    "64x48",
    "-D",
    "material.*.lit=false",
  );
  await type(page, "material.paint in a.obj.diffuse", 0.2);
  for (const broken of ["newmtl piant\nKd 1 0 0\n", ""]) {
    await turns(page, 51, 0, 0);
    save("a.mtl", broken);
    await page.locator("#idle", { hasText: "diffuse" }).waitFor();
    save("a.mtl", good);
    await page.locator("#idle").waitFor({ state: "hidden" });
  }
  await turns(page, 51, 0, 0);
});

test("a save overrules only what it changes, and the page says so", async (context) => {
  const { page, save } = await view(context, {
    "scene.toml": cube("#ff0000", `light = [${LAMP}]`),
  });
  await type(page, "light.0.range", 7);
  await work(page);
  const position = await settingOf(page, "camera.position");
  save("scene.toml", cube("#00ff00", `light = [{type = "spot"}, ${LAMP}]\ncamera.fov = 50`));
  await turns(page, 0, 255, 0);
  assert.match(await page.innerText("#idle"), /overrule your changes to: paint diffuse\./);
  assert.deepEqual(await settingOf(page, "camera.position"), position);
  assert.equal(await settingOf(page, "light.1.range"), 7);
  assert.match(await page.innerText("#command"), /light.2.type=point/);
  await page.click("#forget");
  await page.locator("#idle").waitFor({ state: "hidden" });
});

test("a value that the scene cannot take is not made, and the page says why", async (context) => {
  const { page } = await view(context, { "scene.toml": cube("#ff0000", `light = [${LAMP}]`) });
  await type(page, "light.0.range", 7);
  await type(page, "light.0.range", -1);
  assert.match(await page.innerText("#refusal"), /^That change was not made: light.0.range is -1/);
  assert.equal(await page.inputValue('[id="light.0.range"]'), "7");
  assert.equal(await page.isVisible("#error"), false);
});

test("after Ctrl-C the exports still work, and running it again brings the changes back", async (context) => {
  const files = { "scene.toml": cube("#ff0000"), "other.toml": cube("#0000ff") };
  const { page, folder, stop, address } = await view(context, files);
  const command = await work(page);
  stop();
  await page.getByText("gouraud view has stopped").waitFor();
  await page.click("#copy");
  await page.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), command);
  assert.match(`${await download(page, "#save-scene")}`, /diffuse = \[ ?0.2,/);

  /** @param {string[]} words */
  const runAgain = async (...words) => {
    const viewer = await startViewer(words, folder);
    context.after(viewer.stop);
    const tab = await page.context().newPage();
    await tab.goto(viewer.address);
    return { ...viewer, tab };
  };
  const other = await runAgain("other.toml", "--port", new URL(address).port);
  await turns(other.tab, 0, 0, 255);
  await page.waitForTimeout(500);
  assert.ok(await page.getByText("gouraud view has stopped").isVisible(), "it is another model");
  await turns(other.tab, 0, 0, 255);

  const elsewhere = await runAgain("scene.toml");
  await page.fill("#new-address", elsewhere.address);
  await page.getByText("Continue there").click();
  await page.waitForURL((url) => url.href.startsWith(elsewhere.address));
  await turns(page, 51, 0, 0);

  for (const each of [other, elsewhere])
    await each.tab
      .close()
      .then(each.stop)
      .then(() => each.ended);
  const usual = await runAgain("scene.toml");
  assert.equal(new URL(usual.address).port, new URL(address).port);
  await usual.tab.close();
  await page.fill("#new-address", usual.address);
  await page.getByText("Continue there").click();
  await turns(page, 51, 0, 0);
  await page.waitForURL((url) => url.href.startsWith(usual.address));
  await loaded(page);
  usual.stop();
  await usual.ended;

  const last = await runAgain("scene.toml");
  await page.waitForURL((url) => url.href.startsWith(last.address));
  for (const each of [page, last.tab]) await turns(each, 51, 0, 0);
  assert.equal(await last.tab.innerText("#command"), command);
});

test("the changes outlive a restart, whatever is done with the old page", async (context) => {
  const first = await view(context, { "scene.toml": cube("#ff0000"), "sub/other.toml": "" });
  symlinkSync("scene.toml", join(first.folder, "link.toml"));
  symlinkSync(".", join(first.folder, "here"));
  let { page, stop, ended, address } = first;
  const tabs = page.context();

  /** @type {Record<string, (restart: () => Promise<void>) => Promise<unknown>>} */
  const ways = {
    "scene.toml": (restart) => restart(),
    "./scene.toml": async (restart) => {
      await restart();
      const refused = await page.reload();
      assert.equal(refused?.status(), 403);
      assert.match(await page.innerText("body"), /changes are kept/);
      assert.ok(!(await page.content()).includes(new URL(address).pathname));
    },
    "sub/../link.toml": async (restart) => {
      await assert.rejects(page.reload());
      await restart();
      page = await tabs.newPage();
    },
    [join(first.folder, "here/scene.toml")]: async (restart) => {
      await page.close();
      await restart();
      page = await tabs.newPage();
    },
  };
  let red = 0;
  for (const [input, leave] of Object.entries(ways)) {
    await type(page, "material.paint.diffuse", (red += 51) / 255);
    await addressed(page);
    stop();
    await ended;
    await leave(async () => {
      ({ stop, ended, address } = await startViewer([input], first.folder));
      context.after(stop);
    });
    await page.goto(address);
    await loaded(page);
    assert.deepEqual(await settingOf(page, "material.paint.diffuse"), [red / 255, 0, 0], input);
    await turns(page, red, 0, 0);
    assert.ok(await page.getByText("changes from before").isVisible());
  }

  await page.click("#reset");
  await page.locator("#resumed").waitFor({ state: "hidden" });
  await page.reload();
  await turns(page, 255, 0, 0);
  const stored = await page.evaluate(() => JSON.stringify(localStorage));
  assert.equal(stored, "{}");
});

test("an open page follows the lesson to a viewer in another folder", async (context) => {
  const first = await startViewer([], temporaryFolder());
  context.after(first.stop);
  const { page } = await openPage(browser, first.address);
  context.after(() => page.context().close());
  await drag(page, await placeOf(page, 5, 5), 40, 10);
  const position = await settingOf(page, "camera.position");
  await addressed(page);
  first.stop();
  await first.ended;

  const port = new URL(first.address).port;
  const second = await startViewer(["--port", port], temporaryFolder());
  context.after(second.stop);
  await (await page.context().newPage()).goto(second.address);
  await page.waitForURL((url) => url.href.startsWith(second.address));
  await loaded(page);
  assert.deepEqual(await settingOf(page, "camera.position"), position);
});
