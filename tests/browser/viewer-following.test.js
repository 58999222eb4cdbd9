// The controls follow the scene as it is now, and each change has a way back.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { temporaryFolder } from "./browser.js";
import { checkExports, choose, drag, flip, settingOf, settled, type } from "./viewer-driver.js";
import { colorAt, cube, QUAD, turns, view } from "./viewer-files.js";

/** @import { Page } from "playwright-core" */

/** A white wall that fills the image, under these lights. @param {string[]} lights */
const wall = (...lights) => `image = {width = 64, height = 48}
camera = {position = [0, 0, 2], target = [0, 0, 0]}
lighting.ambient = 0
light = [${lights.map((keys) => `{type = "directional", direction = [0, 0, -1], ${keys}}`)}]
object = [{shape = "cube", translate = [0, 0, -1]}]`;

/** @param {Page} page @param {string} title */
const unfold = (page, title) => page.click(`summary[id="${title}"]`);

/** @param {Page} page */
const middles = async (page) => [await colorAt(page, 32, 24), await colorAt(page, 32, 24, 1)];

test("fog can be switched off and on again in the right image alone", async (context) => {
  const { page } = await view(context, { "scene.toml": cube("#ff0000") });
  await unfold(page, "Fog");
  await flip(page, "Fog");
  await type(page, "fog.start", 0);
  await type(page, "fog.end", 0.01);
  await choose(page, "Pair");
  await flip(page, "Edit right only");
  await flip(page, "Fog");
  assert.deepEqual(await middles(page), ["0,0,0", "255,0,0"]);
  assert.equal(await settingOf(page, "fog.end"), 0.01);
  assert.match(await page.locator(".tag").last().innerText(), /fog switched off/);
  await flip(page, "Fog");
  assert.deepEqual(await middles(page), ["0,0,0", "0,0,0"]);
});

test("new fog and the ends of sliders fit the view as it is now", async (context) => {
  const camera = "camera = {position = [0, 0, 8], target = [0, 0, 0]}";
  const { page } = await view(context, { "scene.toml": cube("#ff0000", camera) });
  const zoom = async (/** @type {string} */ key) => {
    await page.focus("#pictures");
    for (let i = 0; i < 14; ++i) await page.keyboard.press(key);
    await settled(page);
  };
  await zoom("+");
  await page.click("#add-light");
  await zoom("-");
  await unfold(page, "Fog");
  await flip(page, "Fog");
  assert.equal(await settingOf(page, "fog.end"), 16);
  assert.equal(await page.getAttribute('[id="light.0.position.0~"]', "max"), "8");
});

test("a light that is switched off for an object stays so, whatever lights come", async (context) => {
  const [red, green] = ['name = "red", diffuse = [1, 0, 0]', 'name = "g", diffuse = [0, 1, 0]'];
  const { page, save } = await view(context, { "scene.toml": wall(red, green) });
  await unfold(page, "Objects");
  await flip(page, "Lit by red");
  await turns(page, 0, 255, 0);

  await page.click("#add-light");
  await settled(page);
  assert.doesNotMatch(await colorAt(page, 32, 24), /^0,/);
  await flip(page, "Lit by light 2");
  await turns(page, 0, 255, 0);
  await page.getByLabel("Remove light 2").click();

  save("scene.toml", wall(red.replace("red", "warm"), green, "diffuse = [0, 0, 1]"));
  await turns(page, 0, 255, 255);
  assert.equal(await page.getByLabel("Lit by warm").isChecked(), false);
  assert.equal(await page.locator("#error:visible, #idle:visible").count(), 0);
  await checkExports(page, temporaryFolder());
  await flip(page, "Lit by warm");
  assert.doesNotMatch(await page.innerText("#command"), /lights=|name=/);
});

test("a change that the saved files cannot take is set aside until they can", async (context) => {
  const { page, save } = await view(context, { "scene.toml": cube("#ff0000") });
  await unfold(page, "Camera and image");
  await type(page, "image.background", 0.2);
  await type(page, "object.0.segments", 1);
  await type(page, "material.paint.diffuse", 0.2);
  save("scene.toml", cube("#ff0000").replace("cube", "sphere"));
  await page.locator("#idle:visible, #error:visible").waitFor();
  assert.match(await page.innerText("#idle"), /cannot take your changes to: sphere segments\./);
  assert.equal(await page.isVisible("#error"), false);
  assert.deepEqual(
    [await colorAt(page, 0, 0), await colorAt(page, 32, 24)],
    ["51,51,51", "51,0,0"],
  );

  await type(page, "object.0.segments", 1);
  assert.match(await page.innerText("#refusal"), /not made/);
  save("scene.toml", cube("#ff0000"));
  await page.locator("#idle").waitFor({ state: "hidden" });
  assert.equal(await settingOf(page, "object.0.segments"), 1);
});

test("an object's own shading can be given back to the scene", async (context) => {
  const { page } = await view(context, {
    "scene.toml": `image = {width = 64, height = 48}
      object = [{shape = "cube"}, {shape = "sphere", shading = "flat"}]`,
  });
  const shadings = async (/** @type {string} */ label) => {
    await page.getByLabel("Own shading").selectOption({ label });
    await settled(page);
    return page.innerText("#command").then((text) => text.match(/object\S*shading=\w+/g));
  };
  await unfold(page, "Objects");
  assert.deepEqual(await shadings("Gouraud"), ["object.0.shading=gouraud"]);
  assert.equal(await shadings("As the scene"), null);
  await page.selectOption("#chosen-object", "1");
  await choose(page, "Split");
  assert.deepEqual(await shadings("As the scene"), ["object.1.shading=gouraud"]);
  await choose(page, "Right");
  assert.match(await page.innerText("#command"), /object.1.shading=phong/);
});

test("culling can be given back to materials that differ in it", async (context) => {
  const { page } = await view(context, {
    "scene.toml": `image = {width = 64, height = 48}
      material = {wood = {cull = "back"}, leaf = {cull = "none"}}
      object = [{mesh = "tree.obj"}]`,
    "tree.obj": `mtllib tree.mtl\nusemtl wood\n${QUAD}\nusemtl leaf\nv 0 3 0\nf 3 4 5\n`,
    "tree.mtl": "newmtl wood\nnewmtl leaf\n",
  });
  const menu = page.getByLabel("Cull");
  const pick = async (/** @type {string} */ label) => {
    await menu.selectOption({ label });
    await settled(page);
    assert.equal(await menu.locator(":checked").textContent(), label);
    return page.innerText("#command");
  };
  await unfold(page, "Objects");
  assert.equal(await menu.locator(":checked").textContent(), "As each material");
  assert.match(await pick("Front"), /object.0.cull=front/);
  assert.doesNotMatch(await pick("As each material"), /cull/);
});

test("the copied command works in the folder of a texture with the model's name", async (context) => {
  const texture = PNG.sync.write(new PNG({ width: 1, height: 1 }));
  const { page, folder } = await view(context, {
    "crate.obj": `mtllib crate.mtl\nusemtl wood\n${QUAD}`,
    "crate.mtl": "newmtl wood\nmap_Kd crate.png\n",
    "crate.png": texture,
  });
  execFileSync("sh", ["-c", await page.innerText("#command")], { cwd: folder, stdio: "pipe" });
  assert.deepEqual(readFileSync(join(folder, "crate.png")), texture);
  assert.equal(PNG.sync.read(readFileSync(join(folder, "crate-view.png"))).width, 800);
});

test("a handle that waits at the edge follows the pointer", async (context) => {
  const { page } = await view(context, {
    "scene.toml": `image = {width = 48, height = 64}
      camera = {position = [0, 0, 5], target = [0, 0, 0]}
      light = [{type = "point", name = "aside", position = [-30, 1, 0]},
        {type = "point", name = "behind", position = [-1, 3, 9]},
        {type = "directional", name = "level", direction = [1, 0.3, -0.1]}]
      object = [{shape = "cube"}]`,
  });
  for (const name of ["aside", "behind", "level"]) {
    const centre = async () => {
      const box = await page.getByLabel(`Move ${name}`).boundingBox();
      assert.ok(box);
      return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    };
    const from = await centre();
    await drag(page, from, 70, 40);
    await settled(page);
    const to = await centre();
    assert.ok(Math.hypot(to.x - from.x - 70, to.y - from.y - 40) < 1.5, name);
  }
});

test("a cone pushes the other only while it is in the way", async (context) => {
  const light = 'light = [{type = "spot", inner_angle = 40, outer_angle = 90}]';
  const { page } = await view(context, { "scene.toml": cube("#ff0000", light) });
  const afterSetting = async (/** @type {string} */ key, /** @type {number} */ angle) => {
    await type(page, `light.${key}_angle`, angle);
    return page
      .getByLabel(/cone value/)
      .evaluateAll((boxes) => boxes.map((box) => Object(box).valueAsNumber));
  };
  assert.deepEqual(await afterSetting("0.outer", 10), [10, 10]);
  assert.deepEqual(await afterSetting("0.outer", 80), [40, 80]);
  assert.deepEqual(await afterSetting("0.inner", 120), [120, 120]);
  assert.deepEqual(await afterSetting("0.inner", 60), [60, 80]);
  assert.deepEqual(await afterSetting("0.outer", 20), [20, 20]);
  assert.deepEqual(await afterSetting("0.outer", 70), [60, 70]);

  await page.click("#add-light");
  await settled(page);
  await choose(page, "Spot");
  assert.deepEqual(await afterSetting("1.inner", 46), [46, 46]);
  assert.deepEqual(await afterSetting("1.inner", 44), [44, 45]);
});

test("a width has one pair of limits, and Reset takes the refusal away", async (context) => {
  const { page } = await view(context, { "scene.toml": cube("#ff0000") });
  await unfold(page, "Camera and image");
  for (const width of [5000, 0]) {
    await type(page, "image.width", width);
    assert.match(await page.innerText("#refusal"), new RegExp(`= ${width}; .* from 1 to 4096$`));
  }
  await page.click("#reset");
  await settled(page);
  assert.equal(await page.isVisible("#refusal"), false);
});
