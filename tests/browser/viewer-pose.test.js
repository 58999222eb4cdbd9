// A model's clips and parts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { temporaryFolder } from "./browser.js";
import {
  addressed,
  checkExports,
  loaded,
  settingOf,
  settled,
  shownPng,
  type,
} from "./viewer-driver.js";
import { turns, view } from "./viewer-files.js";

/** @import { Page } from "playwright-core" */

const [RED, GREEN, BLUE] = [0, 1, 2].map((on) => [0, 1, 2].map((c) => (c === on ? 255 : 0)));
const SLATE = [0x59, 0x62, 0x6e];
const SMALL = ["-D", "image.width=64", "-D", "image.height=48"];

/**
 * Three triangles, one behind another: a red lid with a green child, and then a blue one. The two
 * clips slide the lid away in two seconds. Further nodes draw nothing.
 * @param {string[]} names
 */
function stackOf(...names) {
  const numbers = new Float32Array([-1, -1, 0, 1, -1, 0, 0, 1, 0, 0, 2, 0, 0, 0, 8, 0, 0]);
  const uri = `data:;base64,${Buffer.from(numbers.buffer).toString("base64")}`;
  const accessor = (/** @type {number} */ first, /** @type {number} */ count, type = "VEC3") => {
    return { bufferView: 0, byteOffset: 4 * first, componentType: 5126, count, type };
  };
  const drawn = [
    { mesh: 0, children: [1] },
    { mesh: 1, translation: [0, 0, -0.01] },
    { mesh: 2, translation: [0, 0, -0.02] },
  ];
  const slide = {
    samplers: [{ input: 1, output: 2 }],
    channels: [{ sampler: 0, target: { node: 0, path: "translation" } }],
  };
  return JSON.stringify({
    asset: { version: "2.0" },
    buffers: [{ uri, byteLength: numbers.byteLength }],
    bufferViews: [{ buffer: 0, byteLength: numbers.byteLength }],
    accessors: [accessor(0, 3), accessor(9, 2, "SCALAR"), accessor(11, 2)],
    materials: [RED, GREEN, BLUE].map((rgb) => ({
      pbrMetallicRoughness: { baseColorFactor: [...rgb.map(Math.sign), 1] },
      extensions: { KHR_materials_unlit: {} },
    })),
    meshes: [0, 1, 2].map((material) => ({
      primitives: [{ attributes: { POSITION: 0 }, material }],
    })),
    nodes: names.map((name, index) => ({ name, ...drawn[index] })),
    animations: ["Slide <b>", "7"].map((name) => ({ name, ...slide })),
  });
}
const STACK = { "stack.gltf": stackOf("lid", "<i>seal</i>", "base") };

/** @param {Page} page @param {string} label */
const chooseClip = (page, label) =>
  page
    .getByLabel("Clip")
    .selectOption({ label })
    .then(() => settled(page));

/** @param {Page} page @param {string} name */
const part = (page, name) => page.getByRole("switch", { name, exact: true });

/** @param {Page} page */
const cameraOf = (page) =>
  page.evaluate(`import("./state.js").then(({ state }) => state.frames[0].camera.world_to_view)`);

test("a clip plays under a camera that stays still, and is kept as other edits are", async (context) => {
  const { page } = await view(context, STACK, ...SMALL, "-D", "camera.zoom=1.5");
  const [atRest, camera] = [await shownPng(page), await cameraOf(page)];
  await chooseClip(page, "Slide <b>");
  assert.deepEqual(await shownPng(page), atRest);
  await page.getByRole("slider", { name: "Time" }).press("End");
  await turns(page, ...BLUE);
  assert.equal(await settingOf(page, "object.0.time"), 2);
  assert.deepEqual(await cameraOf(page), camera);
  await checkExports(page, temporaryFolder());

  await page.click("#undo");
  await turns(page, ...RED);
  await chooseClip(page, "7");
  await type(page, "object.0.time", 1);
  assert.equal(await settingOf(page, "object.0.clip"), "7");
  await addressed(page);
  await page.reload();
  await loaded(page);
  await turns(page, ...BLUE);

  await chooseClip(page, "At rest");
  assert.deepEqual(await shownPng(page), atRest);
  assert.doesNotMatch(`${await page.textContent("#command")}`, /clip=|time=/);
});

test("a part's switch hides what is under it, and replaces the files' patterns", async (context) => {
  const { page } = await view(context, STACK, ...SMALL, "-D", 'object.0.hide=["l?d", "*seal*"]');
  await turns(page, ...BLUE);
  assert.ok(await part(page, "<i>seal</i>").isDisabled());
  await part(page, "lid").check();
  await turns(page, ...RED);
  assert.ok(await part(page, "<i>seal</i>").isEnabled());
  assert.equal(await part(page, "<i>seal</i>").isChecked(), false);
  await part(page, "base").uncheck();
  await settled(page);
  await checkExports(page, temporaryFolder());

  await part(page, "lid").uncheck();
  await turns(page, ...SLATE);
});

test("a name with a star is one name, and the files' own clip can be put to rest", async (context) => {
  const files = { "stars.gltf": stackOf("a*", "seal", "a base") };
  const posed = ["-D", "object.0.clip=0", "-D", "object.0.time=0.1"];
  const { page } = await view(context, files, ...SMALL, ...posed);
  await chooseClip(page, "At rest");
  assert.match(`${await page.textContent("#command")}`, /clip=""/);
  await turns(page, ...RED);
  await part(page, "a*").uncheck();
  await turns(page, ...BLUE);
  await checkExports(page, temporaryFolder());
});

test("any of a thousand parts can be found, and parts and materials can be shown", async (context) => {
  const spare = Array.from({ length: 1000 }, (_, index) => `Bone ${index}`);
  const files = { "many.gltf": stackOf("lid", "seal", "base", ...spare) };
  const { page } = await view(context, files, ...SMALL);
  await page.getByText("703 more").waitFor();
  await page.getByLabel("Find a part").fill("bone 99");
  await settled(page);
  assert.equal(await page.locator(".parts input").count(), 11);
  await part(page, "Bone 999").uncheck();
  await settled(page);
  assert.match(`${await page.textContent("#command")}`, /hide=\["Bone 999"\]/);

  for (const label of ["Parts", "Materials"]) {
    await page.getByLabel("Show", { exact: true }).selectOption({ label });
    await settled(page);
    assert.ok((await page.textContent("#command"))?.includes(label.toLowerCase().slice(0, -1)));
  }
});

test("the stages that a model brings have no menu, since no setting reaches them", async (context) => {
  const mirror = JSON.parse(STACK["stack.gltf"]);
  mirror.materials[0] = { pbrMetallicRoughness: { roughnessFactor: 0.1 } };
  const { page } = await view(context, { "mirror.gltf": JSON.stringify(mirror) }, ...SMALL);
  const stages = await page.evaluate(
    `import("./state.js").then(({ state }) => Object.values(state.saved.material)[0].stage.length)`,
  );
  assert.ok(Number(stages) > 0);
  assert.equal(await page.getByLabel("Stage 0").count(), 0);
});

test("a zoomed view orbits at its own distance, and a saved zoom overrules that", async (context) => {
  const scene = (/** @type {number} */ zoom) => `image = {width = 64, height = 48}
    camera.zoom = ${zoom}
    object = [{shape = "cube"}]`;
  const { page, save } = await view(context, { "scene.toml": scene(2) });
  const distance = async () => /** @type {number[][]} */ (await cameraOf(page))[2][3];
  const before = await distance();
  await page.locator("#pictures").press("ArrowLeft");
  assert.ok(await settingOf(page, "camera.position"));
  assert.ok(Math.abs((await distance()) / before - 1) < 0.002);
  save("scene.toml", scene(1));
  await page.getByText("overrule your changes to: camera position").waitFor();
  assert.ok(Math.abs((await distance()) / before - 2) < 0.002);
});
