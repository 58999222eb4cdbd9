// Each control acts on the thing that it shows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { temporaryFolder } from "./browser.js";
import {
  checkExports,
  choose,
  drag,
  flip,
  placeOf,
  settingOf,
  settled,
  shownPng,
  type,
} from "./viewer-driver.js";
import { colorAt, cube, QUAD, texel, turns, view } from "./viewer-files.js";

const SPOT = `image = {width = 64, height = 48}
camera = {position = [2, 3, 5], target = [0, 0, 0]}
light = [{type = "spot", name = "lamp", position = [1, 2, 1], direction = [0, -1, 0], inner_angle = 40, outer_angle = 90},
  {type = "point", name = "off", enabled = false}]
object = [{shape = "plane", segments = 8, scale = 3}]`;

test("two models' materials of one name are two materials", async (context) => {
  const { page } = await view(context, {
    "scene.toml": `image = {width = 64, height = 48}
      camera = {position = [0, 0, 5], target = [0, 0, 0]}
      material."*".lit = false
      object = [{mesh = "a.obj", translate = [-1.2, 0, 0]}, {mesh = "b.obj", translate = [1.2, 0, 0]}]`,
    "a.obj": `mtllib a.mtl\nusemtl paint\n${QUAD}`,
    "b.obj": `mtllib b.mtl\nusemtl paint\n${QUAD}`,
    "a.mtl": "newmtl paint\nKd 1 0 0\n",
    "b.mtl": "newmtl paint\nKd 0 0 1\n",
  });
  await page.setViewportSize({ width: 1280, height: 400 });
  const { x, y } = await placeOf(page, 46, 24);
  await page.mouse.click(x, y);
  const picker = page.locator('[id="material.paint in b.obj.diffuse#"]');
  assert.equal(await picker.inputValue(), "#0000ff");
  await page.waitForFunction(() => document.getElementById("controls")?.scrollTop);
  assert.ok(((await picker.boundingBox())?.y ?? Infinity) < 300, "it is scrolled into view");
  await type(page, "material.paint in b.obj.diffuse", 0.2);
  assert.deepEqual(
    [await colorAt(page, 18, 24), await colorAt(page, 46, 24)],
    ["255,0,0", "0,0,51"],
  );
  await checkExports(page, temporaryFolder());
});

test("so are one model's, and an object's own version of a material", async (context) => {
  const corners = new Float32Array([-1, -1, 0, 1, -1, 0, 0, 1, 0]);
  const uri = `data:;base64,${Buffer.from(corners.buffer).toString("base64")}`;
  const { page } = await view(context, {
    "scene.toml": `image = {width = 80, height = 20}
      camera = {position = [0, 0, 5], target = [0, 0, 0], projection = "orthographic", height = 2}
      material = {"*".lit = false, wall.diffuse = [0, 1, 0]}
      object = [{mesh = "twins.gltf"},
        {shape = "sphere", material = "wall", translate = [1, 0, 0], materials.wall.diffuse = [0, 0, 1]},
        {shape = "sphere", material = "wall", translate = [3, 0, 0]}]`,
    "twins.gltf": JSON.stringify({
      asset: { version: "2.0" },
      buffers: [{ uri, byteLength: 36 }],
      bufferViews: [{ buffer: 0, byteLength: 36 }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
      materials: [0, 1].map(() => ({
        name: "paint",
        pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1], metallicFactor: 0 },
      })),
      meshes: [0, 1].map((material) => ({
        primitives: [{ attributes: { POSITION: 0 }, material }],
      })),
      nodes: [0, 1].map((mesh) => ({ mesh, translation: [2 * mesh - 3, 0, 0] })),
    }),
  });
  const columns = [10, 30, 50, 70];
  const colors = () => Promise.all(columns.map((x) => colorAt(page, x, 10)));
  const names = [
    "paint#1 (twins.gltf)",
    "paint#2 (twins.gltf)",
    "wall (sphere 1)",
    "wall (sphere 2)",
  ];
  assert.deepEqual(await page.locator("#chosen-material option").allTextContents(), names);
  const expected = await colors();
  for (const [k, dimmed] of /** @type {const} */ ([
    [1, "51,0,0"],
    [2, "0,0,51"],
    [0, "51,0,0"],
  ])) {
    const { x, y } = await placeOf(page, columns[k], 10);
    await page.mouse.click(x, y);
    await page
      .locator("#chosen-material :checked", { hasText: names[k] })
      .waitFor({ state: "attached" });
    await type(page, `material.${await page.inputValue("#chosen-material")}.diffuse`, 0.2);
    assert.deepEqual(await colors(), Object.assign(expected, { [k]: dimmed }));
  }
  await checkExports(page, temporaryFolder());
});

test("two models whose files have one name can be told apart in the menus", async (context) => {
  const model = `mtllib m.mtl\nusemtl paint\n${QUAD}`;
  const { page } = await view(context, {
    "scene.toml": 'object = [{mesh = "a/m.obj"}, {mesh = "b/m.obj"}]',
    "a/m.obj": model,
    "a/m.mtl": "newmtl paint\nKd 1 0 0\n",
    "b/m.obj": model,
    "b/m.mtl": "newmtl paint\nKd 0 1 0\n",
  });
  const names = await page.locator("#chosen-material option").allTextContents();
  assert.deepEqual(names, ["paint (m.obj 0)", "paint (m.obj 1)"]);
});

test("a tint takes the place of vertex colours, which can be turned on again", async (context) => {
  const files = { "a.obj": QUAD.replace(/^(v .*)$/gm, "$1 0 1 0") };
  const { page } = await view(context, files, "--size", "64x48", "-D", "material.*.lit=false");
  await turns(page, 0, 255, 0);
  await page.getByText("The vertices' colours are in use").waitFor();
  await type(page, "material.plain_grey.diffuse", 0.2);
  await turns(page, 51, 51, 51);
  await page.getByRole("switch", { name: "Vertex colours" }).check();
  await turns(page, 0, 255, 0);
});

test("after a light is removed, one that is on is chosen", async (context) => {
  const { page } = await view(context, { "scene.toml": SPOT });
  await page.click("#add-light");
  await page.getByLabel("Remove light 2").click();
  await settled(page);
  assert.match(await page.innerText('.entry [aria-pressed="true"]'), /^lamp/);
  assert.ok(await page.isVisible('[id="light.0.diffuse"]'));
});

test("fixing a light to the camera leaves it where it is, and one behind the eye has a handle", async (context) => {
  const { page } = await view(context, { "scene.toml": SPOT });
  const handle = () => page.getByLabel("Move lamp").boundingBox();
  const [before, color] = [await handle(), await colorAt(page, 36, 28)];
  assert.notEqual(color, "0,0,0");
  await choose(page, "Camera");
  const after = await handle();
  assert.ok(before && after && Math.hypot(after.x - before.x, after.y - before.y) < 1);
  assert.equal(await colorAt(page, 36, 28), color);
  await type(page, "light.0.position.2", 3);
  assert.ok(await handle());
});

test("the two images share their size and camera, and the right one's own edits stay", async (context) => {
  const { page } = await view(context, { "scene.toml": SPOT });
  await choose(page, "Pair");
  await page.getByRole("switch", { name: "Edit right only" }).check();
  await page.getByText("Camera and image").click();
  await type(page, "image.width", 80);
  await type(page, "camera.fov", 60);
  await choose(page, "Orthographic");
  assert.match(await page.innerText("#command"), /width=80.*fov=60.*projection=orthographic/);

  await type(page, "light.0.inner_angle", 80);
  await page.selectOption("#difference", { label: "Flat shading" });
  await page.getByRole("switch", { name: "Edit right only" }).uncheck();
  await type(page, "light.0.outer_angle", 50);
  assert.equal(await page.locator("#error:visible, #refusal:visible").count(), 0);
  assert.equal(await page.locator(".tag").last().innerText(), "Flat shading, lamp inner cone 80");
  await page.getByLabel("Remove lamp inner cone 80").click();
  await settled(page);
  assert.equal(await page.locator(".tag").last().innerText(), "Flat shading");
});

test("shadows can be cast on a surface and on the ground, and are explained", async (context) => {
  const { page } = await view(context, {
    "scene.toml": `image = {width = 64, height = 48, background = 1}
      camera = {position = [0, 9, 0], target = [0, 0, 0], up = [0, 1, -0.1], projection = "orthographic", height = 6}
      lighting.ambient = 0.2
      light = [{type = "directional", name = "sun", direction = [1, -1, 0]}]
      object = [{shape = "cube", translate = [-1, 1, 0]},
        {shape = "plane", scale = 1, translate = [1, 0, 1]}]`,
  });
  const [FLOOR, GROUND] = [28, 20];
  const colors = async () => [await colorAt(page, 40, FLOOR), await colorAt(page, 40, GROUND)];
  const explained = async (/** @type {number} */ y) => {
    await type(page, "pixel-y", y);
    await page.locator("#steps pre", { hasText: `Pixel 40,${y} ` }).waitFor();
    return (await page.innerText("#steps")).split("The whole working")[0];
  };
  const lit = await colors();
  await type(page, "pixel-x", 40);
  await page.getByText("The whole working, as text").click();
  await flip(page, "Shadows");
  await type(page, "image.ground_shadow", 0.6);
  assert.deepEqual(await colors(), ["51,51,51", "102,102,102"]);
  assert.match(await explained(GROUND), /The ground.*light 0 "sun".*alpha/s);
  assert.equal(await page.locator("#outline text").count(), 0, "it has no corners to show");
  assert.match(await explained(FLOOR), /Shadows.*light 0 "sun"/s);
  await checkExports(page, temporaryFolder());

  await page.click("summary#Objects");
  await page.selectOption("#chosen-object", "0");
  await settled(page);
  await flip(page, "Casts shadows");
  assert.deepEqual(await colors(), lit);
});

test("no slider's end is refused", async (context) => {
  const { page } = await view(context, {
    "scene.toml": `${SPOT}\nfog = {mode = "linear", end = 9}`,
  });
  const faults = await page.evaluate(async () => {
    const path = "./state.js";
    const { redraw, state } = await import(path);
    const found = [];
    const ids = [...document.querySelectorAll("#controls [type=range]")].map(({ id }) => id);
    for (const end of ["min", "0", "max"]) {
      for (const id of ids) {
        const track = /** @type {HTMLInputElement} */ (document.getElementById(id));
        track.value = track.getAttribute(end) ?? end;
        track.dispatchEvent(new Event("input"));
        await redraw();
        if (state.error || state.refusal)
          found.push(`${id} ${end}: ${state.error}${state.refusal}`);
      }
    }
    return ids.length > 25 ? found : ["too few sliders"];
  });
  assert.deepEqual(faults, []);
});

test("a texture stage, a blend mode and fog can be changed", async (context) => {
  const scene = cube("#404040").replace(
    "lit = false",
    'lit = false, stage = [{texture = "t.ppm", op = "add"}]',
  );
  const { page } = await view(context, { "scene.toml": scene, "t.ppm": texel(16, 32, 48) });
  await turns(page, 80, 96, 112);
  await page.selectOption('[id="material.paint.stage.0.op"]', "subtract");
  await turns(page, 48, 32, 16);
  await page.getByText("Fog", { exact: true }).first().click();
  await page.getByRole("switch", { name: "Fog", exact: true }).check();
  await type(page, "fog.start", 0);
  await type(page, "fog.end", 0.01);
  await turns(page, 0, 0, 0);
  await page.getByRole("switch", { name: "Fog", exact: true }).uncheck();
  await turns(page, 48, 32, 16);
  await page.selectOption('[id="material.paint.blend"]', "multiply");
  await turns(page, 0, 0, 0);
});

test("a camera that is given as matrices can be orbited", async (context) => {
  const matrix = "[[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 6], [0, 0, 0, 1]]";
  const camera = `camera = {world_to_camera = ${matrix}, intrinsics = [50, 50, 31.5, 23.5]}`;
  const { page } = await view(context, { "scene.toml": cube("#ff0000", camera) });
  const before = await shownPng(page);
  await drag(page, await placeOf(page, 5, 5), 80, 0);
  assert.ok((await settingOf(page, "camera.position"))[0] < -1);
  assert.ok(!before.equals(await shownPng(page)));
  await turns(page, 255, 0, 0);
});
