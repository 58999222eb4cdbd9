// The site's WebAssembly gives each golden scene exactly its reference's pixels.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PNG } from "pngjs";
import { readAnswer } from "../../src/apps/viewer/page/answer.js";
import { filesUnder, loadEngine, root } from "../../src/apps/web/publish/checkout.js";

const engine = await loadEngine(join(root, "build-web/gouraud-web.js"));

for (const [scenes, references] of [
  ["scenes", "reference_images"],
  ["docs/assignment/scenes", "docs/assignment/references"],
]) {
  const inputs = filesUnder(scenes).filter((path) => path.endsWith(".toml"));
  const referenceOf = (/** @type {string} */ input) =>
    input.replace(scenes, references).replace(/toml$/, "png");

  test(`each image in ${references} has a scene`, () => {
    assert.ok(inputs.length > 0);
    const images = filesUnder(references).filter((path) => path.endsWith(".png"));
    assert.deepEqual(inputs.map(referenceOf).sort(), images);
  });

  for (const input of inputs) {
    test(input, () => {
      engine.ask("open", { input });
      const { facts, rest: actual } = readAnswer(engine.ask("frame", { raw: true }));
      const { width, height, data } = PNG.sync.read(readFileSync(join(root, referenceOf(input))));
      assert.deepEqual([facts.values.image.width, facts.values.image.height], [width, height]);
      const differing = data.reduce((count, byte, at) => count + Number(byte !== actual[at]), 0);
      assert.equal(differing, 0, `${differing} bytes differ`);
    });
  }
}
