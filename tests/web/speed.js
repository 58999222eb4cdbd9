// node tests/web/speed.js
// Measures the download for the first image, and the frames a second during a drag. It is no test.
import { gzipSync } from "node:zlib";
import { BROWSERS, startHost } from "./host.js";

const SECONDS = 4;

for (const [name, start] of Object.entries(BROWSERS)) {
  const [host, browser] = [await startHost(), await start()];
  const page = await browser.newPage();
  await page.setViewport({ width: 1440, height: 800 });
  await page.goto(`${host.address}viewer/`);
  await page.waitForSelector("#surface");
  const bytes = [...host.served.values()].reduce((sum, file) => sum + gzipSync(file).length, 0);
  console.log(`${name}: the first image takes ${(bytes / 1e6).toFixed(2)} MB, compressed`);

  for (const layout of ["split", "single"]) {
    await page.click(`[id="layout=${layout}"]`);
    await page.mouse.move(400, 200);
    await page.mouse.down();
    const frames = await page.evaluate(async (seconds) => {
      const path = "./state.js";
      const { onDrawn, state } = await import(path);
      const pictures = /** @type {HTMLElement} */ (document.getElementById("pictures"));
      const pressed = document.elementFromPoint(400, 200);
      const pointerId = [0, 1].find((id) => pressed?.hasPointerCapture(id));
      if (pointerId === undefined) throw new Error("the press started no drag");
      const drawn = new Set();
      onDrawn(() => drawn.add(state.frames[0]));
      const begin = performance.now();
      for (let time = 0; time < 1000 * seconds; time = performance.now() - begin) {
        const place = {
          clientX: 400 + 60 * Math.sin(time / 300),
          clientY: 200 + 20 * Math.cos(time / 300),
        };
        pictures.dispatchEvent(new PointerEvent("pointermove", { pointerId, ...place }));
        await new Promise(requestAnimationFrame);
      }
      return drawn.size;
    }, SECONDS);
    await page.mouse.up();
    console.log(`${name}, ${layout}: ${(frames / SECONDS).toFixed(1)} frames a second`);
  }
  await browser.close();
}
