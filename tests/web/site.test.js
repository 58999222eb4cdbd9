// The site from a plain host, in each browser.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import { root, temporaryFolder } from "../browser/browser.js";
import { BROWSERS, siteFolder, startHost } from "./host.js";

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

    /** @param {string} selector @param {Record<string, string | Buffer>} files */
    async function give(selector, files) {
      const folder = temporaryFolder();
      for (const [path, bytes] of Object.entries(files)) writeFileSync(join(folder, path), bytes);
      const dialog = /** @type {ElementHandle<HTMLInputElement>} */ (await page.$(selector));
      await dialog.uploadFile(...Object.keys(files).map((path) => join(folder, path)));
    }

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
        const model = {
          "моя model.obj":
            "mtllib a.mtl\nusemtl a\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
          "a.mtl": "newmtl a\nKd 1 1 1\nmap_Kd textures/a.png\n",
        };
        const middle = async () =>
          shown().then(({ data }) => [...data.subarray(4 * (300 * 800 + 400)).subarray(0, 3)]);
        await page.goto(`${host.address}viewer/`);
        await says("#surface", "floor");
        await give("#open-files", { "a.png": texture });
        await says("#refusal", "Drop a scene file or a model");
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

    test("a student's image is passed or diagnosed", async () => {
      await page.goto(`${host.address}diagnose.html`);
      const file = readdirSync(join(root, "docs/assignment/references")).sort()[3];
      const bytes = readFileSync(join(root, "docs/assignment/references", file));
      await give("#image", { [file]: bytes });
      await page.waitForSelector("#verdict.right");

      const { width, height, data } = PNG.sync.read(bytes);
      const rows = [...Array(height).keys()].map((y) =>
        data.subarray(4 * width * y, 4 * width * (y + 1)),
      );
      const flipped = Buffer.concat(rows.reverse()).filter((_, at) => at % 4 < 3);
      await give("#image", {
        "out.ppm": Buffer.concat([Buffer.from(`P6 ${width} ${height} 255\n`), flipped]),
      });
      await says("#verdict.wrong", "upside down");
      assert.equal((await page.$$("#images canvas")).length, 3);

      await give("#image", { "notes.png": "This is no image." });
      await says("#verdict.wrong", "notes.png: ");
    });
  });
}
