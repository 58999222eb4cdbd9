// The site from a plain host, in each browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { root, temporaryFolder } from "../browser/browser.js";
import { BROWSERS, siteFolder, startHost } from "./host.js";
import { glb, mtl, OBJ, PLY, STL } from "./models.js";

/** @import { Browser, ElementHandle, Page } from "puppeteer-core" */

const pages = /** @type {string[]} */ (readdirSync(siteFolder, { recursive: true })).filter(
  (path) => path.endsWith(".html"),
);
process.setMaxListeners(0); // One for each temporary folder.
const textOf = (/** @type {string} */ path) => readFileSync(join(siteFolder, path), "utf8");

test("every link and image leads to a file of the site", () => {
  assert.ok(pages.length > 15);
  for (const page of pages) {
    for (const [, kind, target] of textOf(page).matchAll(/ (href|src)="([^"#?]+)/g)) {
      if (kind === "href" && /^https?:/.test(target)) continue;
      assert.ok(existsSync(join(siteFolder, dirname(page), target)), `${page}: ${target}`);
    }
  }
});

/** The members of a zip file, once Python has checked it. @param {string} cwd @param {string} path */
function unzip(cwd, path) {
  const script = "import sys, zipfile as z; f = z.ZipFile(sys.argv[1]); assert not f.testzip(); print(*sorted(f.namelist()))";
  return `${execFileSync("python3", ["-c", script, path], { cwd })}`.trim().split(" ");
}

test("the kit is one download, and each lesson leads back", () => {
  const kit = unzip(siteFolder, "docs/assignment.zip");
  for (const path of ["scenes/assets/torus.obj", "references/09-clipping.png", "starter/render.py"]) {
    assert.ok(kit.includes(`assignment/${path}`), path);
  }
  assert.match(textOf("docs/lessons/03-depth.html"), /Previous: <a href="[^"]*02-scan-conversion/);
});

/** Writes them into a new folder. @param {Record<string, string | Buffer>} files */
function saved(files) {
  const folder = temporaryFolder();
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  return folder;
}

for (const [name, start] of Object.entries(BROWSERS)) {
  const host = await startHost();
  describe(name, () => {
    /** @type {Browser} */
    let browser;
    /** @type {Page} */
    let page;
    before(async () => {
      browser = await start();
      page = await browser.newPage();
      await page.setViewport({ width: 1280, height: 720 });
      page.on("pageerror", (error) => host.faults.push(`${error}`));
      page.on("request", (request) => {
        const url = request.url();
        if (url.startsWith("http") && !url.startsWith(host.address)) host.faults.push(url);
      });
    });
    afterEach(() => assert.deepEqual(host.faults.splice(0), []));
    after(() => browser.close());

    /** @param {string} selector @param {string} text */
    const says = (selector, text) =>
      page.waitForFunction(
        (a, b) => document.querySelector(a)?.textContent?.includes(b),
        {},
        selector,
        text,
      );

    const shown = async () => {
      const url = await page.$eval("canvas", (canvas) => canvas.toDataURL());
      return PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
    };

    const middle = () =>
      shown().then(({ data }) => [...data.subarray(4 * (300 * 800 + 400)).subarray(0, 3)]);

    /** The channels of the middle pixel that are bright, as in "rg". */
    const brightChannels = async () =>
      (await middle()).map((level, k) => (level > 110 ? "rgb"[k] : "")).join("");

    /** @param {string} selector @param {Record<string, string | Buffer>} files */
    async function give(selector, files) {
      const folder = saved(files);
      const dialog = /** @type {ElementHandle<HTMLInputElement>} */ (await page.$(selector));
      await dialog.uploadFile(...Object.keys(files).map((path) => join(folder, path)));
    }

    /** @param {string} id Of the button. */
    const download = (id) =>
      page.evaluate(async (button) => {
        const address = await new Promise((resolve) => {
          HTMLAnchorElement.prototype.click = function () {
            resolve(this.href);
          };
          document.getElementById(button)?.click();
        });
        return [...new Uint8Array(await (await fetch(address)).arrayBuffer())];
      }, id);

    test("the lesson opens in under 2 MB, and a link keeps its set-up", async () => {
      await page.goto(`${host.address}viewer/`);
      await says("#surface", "floor");
      const size = [...host.served.values()].reduce((sum, file) => sum + gzipSync(file).length, 0);
      assert.ok(size < 2e6, `${size}`);

      const first = await shown();
      await page.mouse.move(400, 150);
      await page.mouse.down();
      await page.mouse.move(460, 170);
      await page.mouse.up();
      await says("#command", "camera.position");
      await page.click("#add-light");
      await says("#command", "light.2.type");
      await page.waitForFunction(() => !document.body.textContent?.includes("image.samples"));
      await setTimeout(400);
      const [changed, link] = [await shown(), await page.evaluate(() => location.href)];
      assert.ok(!changed.data.equals(first.data));
      await page.goto(host.address);
      await page.goto(link);
      await says("#command", "light.2.type");
      assert.ok(changed.data.equals((await shown()).data));
    });

    test("a scene with textures has its reference's pixels on the canvas", async () => {
      await page.goto(`${host.address}viewer/?scene=scenes/showcase.toml`);
      await says("#command", "gouraud render scenes/showcase.toml");
      const reference = PNG.sync.read(readFileSync(join(root, "reference_images/showcase.png")));
      assert.ok(reference.data.equals((await shown()).data));
    });

    test(
      "a model opens with its texture, and its changes outlast a reload",
      { timeout: 60_000 },
      async () => {
        const texture = PNG.sync.write(
          Object.assign(new PNG({ width: 1, height: 1 }), { data: Buffer.from([200, 0, 0, 255]) }),
        );
        const model = { "моя model.obj": OBJ, "a.mtl": mtl("textures/a.png") };
        await page.goto(`${host.address}viewer/`);
        await says("#surface", "floor");
        await give("#open-files", { "a.png": texture });
        await says("#notice", "Drop a scene file or a model");
        await page.reload();
        await says("#surface", "floor");
        await give("#open-files", model);
        await says("#warnings", "is not found");
        await give("#open-files", { "a.png": texture });
        while ((await middle())[1] > 0) await setTimeout(100);
        await page.click('[id="material.a in моя model.obj.lit"]');
        await says("#command", "lit=false");
        assert.deepEqual(await middle(), [200, 0, 0]);

        await setTimeout(400);
        await page.reload();
        await says("#error", "Drop моя model.obj here");
        await page.evaluate((files) => {
          const dataTransfer = new DataTransfer();
          for (const [path, text] of Object.entries(files))
            dataTransfer.items.add(new File([text], path));
          dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }, model);
        await says("#command", "lit=false");

        await give("#open-files", { "broken.obj": "v 1 2 3\nf 1 2 9\n" });
        await says("#error", "broken.obj:2: error");
      },
    );

    test("GLB, PLY, STL and JPEG files open, and a JPEG that is cut short is named", async () => {
      await page.goto(`${host.address}viewer/`);
      await says("#surface", "floor");
      const url = await page.evaluate(() => {
        const canvas = document.createElement("canvas");
        const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
        context.fillStyle = "blue";
        context.fillRect(0, 0, canvas.width, canvas.height);
        return canvas.toDataURL("image/jpeg");
      });
      const jpeg = Buffer.from(url.split(",")[1], "base64");
      const textured = { "a.obj": OBJ, "a.mtl": mtl("a.jpg"), "a.jpg": jpeg };
      const models = { r: { "a.glb": glb() }, g: { "a.ply": PLY }, rgb: { "a.STL": STL } };
      for (const [channels, files] of Object.entries({ ...models, b: textured })) {
        await give("#open-files", files);
        await says("#command", Object.keys(files)[0]);
        assert.equal(await brightChannels(), channels, `${await middle()}`);
      }
      await give("#open-files", { ...textured, "a.jpg": jpeg.subarray(0, -100) });
      await says("#error", "texture a.jpg");
    });

    test("files add up in any order, and one that nothing uses is named", async () => {
      await page.goto(`${host.address}viewer/`);
      await says("#surface", "floor");
      await give("#open-files", { "a.mtl": mtl("a.ppm") });
      await says("#notice", "a.mtl: this is kept");
      await give("#open-files", { "a.obj": OBJ });
      await says("#warnings", "a.ppm");
      await give("#open-files", { "a.ppm": Buffer.from("P6 1 1 255\n\0\xFF\0", "latin1") });
      while ((await brightChannels()) !== "g") await setTimeout(100);
      await give("#open-files", { "notes.txt": "This is no model." });
      await says("#notice", "notes.txt: a.obj does not use this");

      const gltf = {
        asset: { version: "2.0" },
        buffers: [{ uri: "b.bin", byteLength: 36 }],
        bufferViews: [{ buffer: 0, byteLength: 36 }],
        accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3" }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
        nodes: [{ mesh: 0 }],
        scenes: [{ nodes: [0] }],
      };
      await give("#open-files", { "b.gltf": JSON.stringify(gltf) });
      await says("#error", "b.bin");
      const corners = new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]);
      await give("#open-files", { "b.bin": Buffer.from(corners.buffer) });
      await says("#figures", "1 triangle");
      await page.evaluate(() => history.back());
      await says("#command", "a.obj");
      assert.equal(await brightChannels(), "g");
    });

    test("a saved scene brings its files", async () => {
      await page.goto(`${host.address}viewer/?scene=docs/assignment/scenes/08-textures.toml`);
      await says("#command", "08-textures.toml");
      assert.deepEqual(
        unzip(saved({ "a.zip": Buffer.from(await download("save-scene")) }), "a.zip"),
        ["08-textures-view.toml", "assets/chart.png", "assets/plane.obj", "assets/sphere.obj", "assets/torus.obj"]
          .map((path) => `08-textures-view/${path}`),
      );
    });

    test("on a phone, nothing is cut off without a sign", async () => {
      await page.setViewport({ width: 390, height: 800 });
      await page.setJavaScriptEnabled(false).catch(() => {});
      for (const path of pages.filter((it) => /lessons|assignment|^index/.test(it))) {
        await page.goto(`${host.address}${path}`);
        const cut = await page.$$eval("html, pre, table", (all) =>
          all.filter((it) => it.scrollWidth > it.clientWidth + 1).map((it) => it.textContent),
        );
        assert.deepEqual(cut, [], path);
      }
      await page.setJavaScriptEnabled(true).catch(() => {});
      await page.setViewport({ width: 1280, height: 720 });
    });

    const skip = name === "Firefox" && "its driver cannot give a page a folder";
    test("a dropped folder opens, and each model in it has its own changes", { skip }, async () => {
      await page.goto(`${host.address}viewer/`);
      await says("#surface", "floor");
      const folder = saved({
        "kit/model.obj": OBJ,
        "kit/a.mtl": mtl("textures/a.ppm"),
        "kit/textures/a.ppm": Buffer.from("P6 1 1 255\n\xFF\xFF\0", "latin1"),
        "kit/backup/model.obj": OBJ,
      });
      const session = await page.createCDPSession();
      const data = { items: [], files: [join(folder, "kit")], dragOperationsMask: 1 };
      for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
        await session.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
      }
      await says("#command", "kit/model.obj");
      assert.equal(await brightChannels(), "rg");

      await page.click('[id="image.wireframe"]');
      await page.waitForFunction(() => location.hash !== "");
      await page.select("#dropped", "kit/backup/model.obj");
      await says("#command", "kit/backup/model.obj");
      assert.doesNotMatch(await page.$eval("#command", (it) => `${it.textContent}`), /wireframe/);
    });

    test("after a drag, the PNG and the scene that are saved are those of the true image", async () => {
      await page.goto(`${host.address}viewer/`);
      await says("#surface", "floor");
      await page.mouse.move(400, 150);
      await page.mouse.down();
      await page.mouse.move(460, 170, { steps: 10 });
      await page.mouse.up();
      const png = PNG.sync.read(Buffer.from(await download("save-png")));
      assert.ok(png.data.equals((await shown()).data));
      const scene = Buffer.from(await download("save-scene"));
      assert.match(`${scene}`, /samples = 4/);
      await give("#open-files", { "saved.toml": scene });
      await says("#command", "saved.toml");
      assert.ok(png.data.equals((await shown()).data));
    });

    test("a lesson's figure follows its controls", async () => {
      const lesson = pages.find((path) => textOf(path).includes("choices"));
      await page.goto(`${host.address}${lesson}`);
      await page.waitForSelector("figure.drawn");
      const first = await page.$eval("canvas", (canvas) => canvas.toDataURL());
      await page.click("figure [type=radio]:not(:checked)");
      await page.waitForFunction(
        (old) => document.querySelector("canvas")?.toDataURL() !== old,
        {},
        first,
      );
      await Promise.all([page.waitForNavigation(), page.click("figcaption a")]);
      await says("#command", " -D ");
    });

    test("each of a student's images is passed or diagnosed", async () => {
      await page.goto(`${host.address}diagnose.html`);
      const file = readdirSync(join(root, "docs/assignment/references")).sort()[3];
      const bytes = readFileSync(join(root, "docs/assignment/references", file));
      await give("#image", { [file]: bytes });
      await says(".verdict.right", "Correct");
      await page.select("#scene", "docs/assignment/scenes/06-highlights.toml");
      await says(".hint", "looks like step 4");
      await page.click(".hint button");
      await says(".verdict.right", "04-depth.toml");

      const { width, height, data } = PNG.sync.read(bytes);
      const rows = [...Array(height).keys()].map((y) =>
        data.subarray(4 * width * y, 4 * width * (y + 1)),
      );
      const flipped = Buffer.concat(rows.reverse()).filter((_, at) => at % 4 < 3);
      await give("#image", {
        "out.ppm": Buffer.concat([Buffer.from(`P6 ${width} ${height} 255\n`), flipped]),
      });
      await says(".verdict.wrong", "upside down");
      assert.match(await page.$eval(".verdict", (it) => `${it.textContent}`), /^Not correct.*04-depth.toml.*\s+first wrong stage/);
      assert.equal((await page.$$(".images canvas")).length, 3);

      await give("#image", { "notes.png": "This is no image." });
      await says(".verdict.wrong", "notes.png: ");

      const other = "01-triangles.png";
      await give("#image", {
        [file]: bytes,
        "<b>.png": "This is no image.",
        [other]: bytes,
        "copy.png": bytes,
      });
      await page.waitForSelector("section:nth-child(4) .verdict:is(.right, .wrong)");
      const results = await page.$$eval("#results section", (sections) =>
        sections.map((section) => [
          section.querySelector("h2")?.textContent?.split(",")[0],
          section.querySelector(".verdict")?.classList[1],
        ]),
      );
      assert.deepEqual(results, [
        [file, "right"],
        ["<b>.png", "wrong"],
        [other, "wrong"],
        ["copy.png", "right"],
      ]);
    });
  });
}
