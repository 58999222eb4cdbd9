// node tests/browser/viewer-latency.js [INPUT]
// Times a key press on the viewer's picture until the new pixels are on its canvas. It is no test.
import { launchBrowser } from "./browser.js";
import { openPage, settled, startViewer } from "./viewer-driver.js";

const CHANGES = 100;
const viewer = await startViewer(process.argv.slice(2));
const browser = await launchBrowser();
const { page } = await openPage(browser, viewer.address);

for (const layout of ["Single", "Split"]) {
  await page.getByRole("radio", { name: layout }).check();
  await settled(page);
  const times = await page.evaluate(async (count) => {
    const path = "./state.js";
    const { onDrawn } = await import(path);
    let drawn = () => {};
    onDrawn(() => drawn());
    const taken = [];
    for (let i = 0; i < count; ++i) {
      const start = performance.now();
      document
        .getElementById("pictures")
        ?.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
      await new Promise((resolve) => (drawn = () => resolve(null)));
      taken.push(performance.now() - start);
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    return taken.sort((a, b) => a - b);
  }, CHANGES);
  const at = (/** @type {number} */ share) => times[Math.floor(share * CHANGES)].toFixed(1);
  console.log(
    `${layout}: fastest ${at(0)} ms, median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`,
  );
}
await browser.close();
viewer.stop();
