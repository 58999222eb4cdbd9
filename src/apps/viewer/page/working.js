// The panel that works out one pixel.
import { getWorking } from "./api.js";
import { sideName } from "./compare.js";
import { chooseSurface } from "./controls.js";
import { box, byId, clamp, make, refill, swatch, update } from "./dom.js";
import { drawBlocks, fold, note } from "./equation.js";
import { TYPING } from "./fields.js";
import { drawOutline } from "./outline.js";
import { latestOnly, pause } from "./pacing.js";
import { adjust, setup } from "./setup.js";
import { onDrawn, state } from "./state.js";

/** @import { Frame } from "./api.js" */
/** @import { Values } from "./edits.js" */
/** @import { Pick } from "./setup.js" */

/** The working costs as much as a frame, so during a drag it rests this many times as long. */
const REST = 4;

const boxes = [byId("pixel-x"), byId("pixel-y")];

/** What the panel shows. @type {{pick: Pick | null, frames: Frame[]}} */
let shown = { pick: null, frames: [] };
/** The last pick that the user made, as against a lesson or a link. @type {Pick | null} */
let clicked = null;
/** The vertex that is written out. Unset: the one that weighs most. @type {number | undefined} */
let chosenCorner;

/** @param {number[]} rgba */
const colorOf = (rgba) => rgba.slice(0, 3).map((byte) => byte / 255);

/**
 * The pixel on each side. With two sides, each is a tab.
 * @param {Values[]} pixels
 * @param {number} side
 */
function resultTabs(pixels, side) {
  const tabs = pixels.map(({ x, y, rgba }, k) => {
    const bytes = make("output", {}, rgba.slice(0, rgba[3] === 255 ? 3 : 4).join(", "));
    const name = make("small", {}, pixels.length > 1 ? sideName(k) : "Red, green, blue");
    const tab = make(
      "button",
      { id: `side-${k}`, ariaPressed: `${k === side}` },
      swatch(colorOf(rgba)),
      box("", name, bytes),
    );
    tab.onclick = () => pickPixel({ x, y, side: k });
    return tab;
  });
  return box("tabs results", ...tabs);
}

/**
 * The boxes change together with the working, so they never name another pixel.
 * @param {{x: number, y: number} | null} pixel
 */
function showBoxes(pixel) {
  [pixel?.x, pixel?.y].forEach((at, k) => {
    if (!("typing" in boxes[k].dataset)) update(boxes[k], { value: `${at ?? ""}` });
  });
  byId("unpick").disabled = !pixel;
}

/** @param {Values[]} pixels @param {Frame[]} frames @param {number} side */
function show(pixels, frames, side) {
  const pixel = pixels[side];
  const fragment = pixel.fragments[pixel.chief_fragment];
  byId("outline").dataset.side = `${side}`;
  drawOutline(pixel, fragment?.ground ? undefined : fragment, frames[side]);
  showBoxes({ x: pixel.x, y: pixel.y });
  const corner = {
    chosen:
      chosenCorner ??
      fragment?.flat_vertex ??
      fragment?.weights.indexOf(Math.max(...fragment.weights)),
    choose(/** @type {number} */ vertex) {
      chosenCorner = vertex;
      show(pixels, frames, side);
    },
  };
  refill(
    byId("steps"),
    resultTabs(pixels, side),
    ...drawBlocks(pixel.blocks, corner),
    fold("The whole working, as text", () => [make("pre", {}, pixel.text)]),
  );
}

/** @param {Pick | null} pick */
function showNothing(pick) {
  const invitation = "Click the image, or type x and y, to see how a pixel got its colour.";
  const words = note(pick ? "The pixel will be worked out once the error is gone." : invitation);
  words.className = "invitation";
  showBoxes(pick);
  refill(byId("outline"));
  refill(byId("steps"), words);
}

/** Works out the picked pixel of the frames shown. Its promise is kept once the panel has it. */
export const explain = latestOnly(async () => {
  const [{ pick }, { frames, error }] = [setup, state];
  if (state.isDraft) return refill(byId("outline")); // It would stay behind as the scene turns.
  const isNewPick = pick !== shown.pick;
  const areNewFrames = [0, 1].some((side) => frames[side] !== shown.frames[side]);
  if (!isNewPick && (error || !areNewFrames)) return;
  if (isNewPick) chosenCorner = undefined;
  if (!pick || error || frames.length === 0) {
    shown = { pick, frames: [] };
    return showNothing(pick);
  }

  const start = performance.now();
  const ask = (/** @type {Frame} */ { settings, values: { image } }) =>
    getWorking(settings, clamp(pick.x, 0, image.width - 1), clamp(pick.y, 0, image.height - 1));
  // If this fails the files have changed, and the next frame says how.
  const pixels = await Promise.all(frames.map(ask)).catch(() => undefined);
  if (!pixels || pick !== setup.pick || frames.length !== state.frames.length) return;
  const side = Math.min(pick.side, frames.length - 1);
  shown = { pick, frames };
  show(pixels, frames, side);

  const fragment = pixels[side].fragments[pixels[side].chief_fragment];
  if (isNewPick && fragment && !fragment.marker && !fragment.ground) {
    chooseSurface(fragment.object, fragment.material, pick === clicked);
  }
  if (!isNewPick) await pause(Math.min(REST * (performance.now() - start), 500));
});

/** @param {Pick | null} pick */
export function pickPixel(pick) {
  clicked = pick;
  adjust({ pick });
}

function pickTyped() {
  const image = state.frames[0]?.values.image;
  for (const each of boxes) delete each.dataset.typing;
  if (!image) return;
  const [x, y] = [image.width, image.height].map((size, k) =>
    clamp(boxes[k].value === "" ? size >> 1 : Math.floor(boxes[k].valueAsNumber), 0, size - 1),
  );
  pickPixel({ x, y, side: setup.pick?.side ?? 0 });
}

export function startWorking() {
  for (const each of boxes) Object.assign(each, TYPING, { onchange: pickTyped });
  byId("unpick").onclick = () => pickPixel(null);
  showNothing(null);
  onDrawn(explain);
}
