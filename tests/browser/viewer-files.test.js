// The viewer's page on a user's files: saving them, their faults, and the names in them.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "./browser.js";
import { checkExports, drag, placeOf, settled, type } from "./viewer-driver.js";
import { cube, QUAD, texel, turns, view } from "./viewer-files.js";

const MARKUP = `<img src=x onerror="window.ran=1">'$(touch ran)`;

test("a saved scene is drawn again, however the editor saves", async (context) => {
  const { page, folder, save } = await view(context, { "scene.toml": cube("#ff0000") });
  await turns(page, 255, 0, 0);
  save("scene.toml", cube("#00ff00"));
  await turns(page, 0, 255, 0);

  for (const blue of [0x11, 0x22]) {
    save("scene.new", cube(`#0000${blue.toString(16)}`));
    renameSync(join(folder, "scene.new"), join(folder, "scene.toml"));
    await turns(page, 0, 0, blue);
  }

  renameSync(join(folder, "scene.toml"), join(folder, "scene.toml~"));
  await page.getByRole("alert").waitFor();
  save("scene.toml", cube("#ffffff"));
  await turns(page, 255, 255, 255);
  assert.equal(await page.locator("#error").isVisible(), false);
});

test("so is a saved mesh, MTL or texture, also one that was missing", async (context) => {
  const material = (/** @type {string} */ line) => `newmtl paint\nillum 0\n${line}\n`;
  const { page, folder, save } = await view(
    context,
    { "model.obj": `mtllib model.mtl\nusemtl paint\n${QUAD}`, "model.mtl": material("Kd 1 0 0") },
    ...["--size", "64x48", "--background", "0", "--samples", "1", "-D", "material.paint.lit=false"],
  );
  await turns(page, 255, 0, 0);
  save("model.mtl", material("Kd 1 1 1\nmap_Kd paint.ppm"));
  await page.locator("#warnings", { hasText: "paint.ppm" }).waitFor();
  save("paint.ppm", texel(10, 20, 30));
  await turns(page, 10, 20, 30);
  save("paint.ppm", texel(40, 50, 60));
  await turns(page, 40, 50, 60);

  rmSync(join(folder, "paint.ppm"));
  await page.locator("#warnings").waitFor();
  save("paint.ppm", texel(70, 80, 90));
  await turns(page, 70, 80, 90);
  assert.equal(await page.locator("#warnings").isVisible(), false);

  save("model.obj", `mtllib model.mtl\nusemtl paint\n${QUAD}f 1/1 2/1 4/1\n`);
  await page.getByText("3 triangles").waitFor();
});

test("a missing texture is noticed when it arrives in a textures folder", async (context) => {
  for (const place of ["model/textures", "textures"]) {
    const { page, save } = await view(
      context,
      {
        "model/a.obj": `mtllib a.mtl\nusemtl paint\n${QUAD}`,
        "model/a.mtl": "newmtl paint\nKd 1 1 1\nmap_Kd paint.ppm\n",
        [`${place}/other.txt`]: "",
      },
      "--size",
      "64x48",
      "-D",
      "material.paint.lit=false",
    );
    await page.locator("#warnings", { hasText: "paint.ppm" }).waitFor();
    await page.waitForTimeout(600); // The viewer looks once more at each folder that is new to it.
    save(`${place}/paint.ppm`, texel(10, 20, 30));
    await turns(page, 10, 20, 30);
  }
});

test("an error shows with its line over the last good picture", async (context) => {
  const { page, save } = await view(context, { "scene.toml": cube("#ff0000") });
  save("scene.toml", cube("#00ff00", "[camera]\nfovv = 30"));
  await page
    .getByRole("alert")
    .getByText(/^scene.toml:5: error: unknown key camera.fovv/)
    .waitFor();
  await drag(page, await placeOf(page, 32, 40), 30, 0);
  await settled(page);
  await turns(page, 255, 0, 0);
  await page.locator("#pictures").press("Enter");
  await page.getByText("The pixel will be worked out once").waitFor();

  save("scene.toml", cube("#00ff00"));
  await turns(page, 0, 255, 0);
  await page.locator(".results", { hasText: "0, 255, 0" }).waitFor();
  assert.equal(await page.locator("#error").isVisible(), false);
});

test("a scene that starts broken can be mended", async (context) => {
  const { page, save } = await view(context, {
    "scene.toml": cube("#ff0000", 'light = [{type = "lamp"}]'),
  });
  assert.match(await page.innerText("#error"), /^scene.toml:4: error/);
  save("scene.toml", cube("#ff0000"));
  await turns(page, 255, 0, 0);
});

test("so can a model whose MTL starts broken", async (context) => {
  const { page, save } = await view(
    context,
    {
      "model.obj": `mtllib model.mtl\nusemtl paint\n${QUAD}`,
      "model.mtl": Buffer.from("newmtl paint\nmap_Kd caf\xe9.png\n", "latin1"),
    },
    "-D",
    "material.*.lit=false",
  );
  assert.match(await page.innerText("#error"), /^model.mtl:2: error/);
  save("model.mtl", "newmtl paint\nillum 0\nKd 0 1 0\n");
  await turns(page, 0, 255, 0);
});

test("the exports of a mesh carry the command line's options, and no file is touched", async (context) => {
  const files = { "./-a model.obj": QUAD, "paint.ppm": texel(200, 100, 50) };
  const { page, folder } = await view(context, files, "--texture", "paint.ppm", "--size", "90x70");
  await drag(page, await placeOf(page, 45, 35), 40, 25);
  await type(page, "material.textured.diffuse", 0.8);
  assert.match(await checkExports(page, temporaryFolder()), /image.width=90.*camera.position/);
  assert.deepEqual(readdirSync(folder).sort(), ["-a model.obj", "paint.ppm"]);
  assert.equal(readFileSync(join(folder, "-a model.obj"), "utf8"), QUAD);
});

test("the scene follows the pointer in either handedness, projection and up", async (context) => {
  const { page, save } = await view(context, { "scene.toml": cube("#ff0000") });
  const cameras = ['handedness = "left"', "up = [0, 0, 1]", 'projection = "orthographic"'];
  for (const [index, camera] of cameras.entries()) {
    // A light between the camera and the cube stands for the scene's near side.
    const light = 'light = [{type = "directional", direction = [-1, -1, -1]}]';
    save(
      "scene.toml",
      cube(`#00000${index + 1}`, `${light}\ncamera = {position = [4, 4, 4], ${camera}}`),
    );
    await turns(page, 0, 0, index + 1);
    const from = await page.locator(".lamp").boundingBox();
    await drag(page, await placeOf(page, 5, 5), 40, 30);
    await settled(page);
    const to = await page.locator(".lamp").boundingBox();
    assert.ok(from && to && to.x > from.x + 20 && to.y > from.y + 15, camera);
  }
});

test("an object with no material has controls too", async (context) => {
  const scene =
    'image = {width = 64, height = 48}\nlighting.ambient = 1\nobject = [{shape = "cube"}]';
  const { page } = await view(context, { "scene.toml": scene });
  await type(page, "material..diffuse", 0.2);
  await turns(page, 51, 51, 51);
  await checkExports(page, temporaryFolder());
});

test("names are shown as text, and stay one word of the command", async (context) => {
  const name = JSON.stringify(MARKUP);
  const scene = `image = {width = 64, height = 48}
    light = [{type = "point", name = ${name}, position = [1, 2, 4]}]
    object = [{mesh = "model.obj", name = ${name}}]`;
  const { page, save } = await view(context, {
    [`${MARKUP}.toml`]: scene,
    "model.obj": `mtllib model.mtl\nusemtl ${MARKUP}\n${QUAD}`,
    "model.mtl": `newmtl ${MARKUP}\nKd 1 1 1\nmap_Kd <b>.png\n`,
  });
  await page.locator("#pictures").press("Enter");
  await page.locator("#surface").waitFor();
  for (const place of [
    "#name",
    "#surface",
    ".entry",
    ".lamp",
    "#chosen-material",
    "#controls .label >> nth=1",
    ".part h4 >> nth=0",
  ]) {
    assert.ok(
      (await page.locator(place).textContent())?.replaceAll("\\", "").includes(MARKUP),
      place,
    );
  }
  assert.match(await page.innerText("#warnings"), /<b>\.png/);
  await type(page, `material.${MARKUP} in model.obj.diffuse`, 0.5);
  await checkExports(page, temporaryFolder());

  save(`${MARKUP}.toml`, `${name} = 1`);
  await page.getByRole("alert").getByText(`${MARKUP}.toml:1: error`).waitFor();
  assert.equal(await page.locator("img, b").count(), 1); // The icon.
  assert.equal(await page.evaluate("window.ran"), undefined);
});

test("a name that is not UTF-8 does not stop the page", async (context) => {
  const latin = (/** @type {string} */ text) => Buffer.from(text, "latin1");
  const { page } = await view(
    context,
    {
      "model.obj": latin(`mtllib model.mtl\nusemtl caf\xe9 "\xff\n${QUAD}`),
      "model.mtl": latin('newmtl caf\xe9 "\xff\nillum 0\nKd 0 1 0\n'),
    },
    "-D",
    "material.*.lit=false",
  );
  assert.equal(await page.innerText("#error"), "");
  await turns(page, 0, 255, 0);
  await page.locator("#pictures").press("Enter");
  await page.locator("#surface", { hasText: "caf" }).waitFor();
});

test("each menu offers the words that a scene file takes", async (context) => {
  const scene = `fog.mode = "exp"
light = [{type = "point"}]
material.paint.stage = [{texture = "a.ppm"}]
object = [{mesh = "a.obj", material = "paint"}]`;
  const { page } = await view(context, { "s.toml": scene, "a.obj": QUAD, "a.ppm": texel(9, 9, 9) });
  await settled(page);
  assert.equal(await page.locator("select:empty, .segments:empty").count(), 0);
  const options = page.locator('[id="material.paint.stage.0.op"] option');
  assert.equal(
    (await options.allTextContents()).join(),
    "Modulate,Modulate 2×,Modulate 4×,Add,Add signed,Subtract,Decal",
  );
  assert.ok(await page.locator('[id="fog.mode=exp"]').isChecked());
});
