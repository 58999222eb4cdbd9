// The pictures, and the pointer and keys on them.
import { View } from "./camera.js";
import { sideName } from "./compare.js";
import { ARROWS, byId, clamp, onDrag, update } from "./dom.js";
import { latestCamera, moveCamera, onDrawn, state } from "./state.js";
import { pickPixel } from "./working.js";

const pictures = byId("pictures");
const divider = byId("divider");
const canvases = [...pictures.querySelectorAll("canvas")];
const tags = [...pictures.querySelectorAll(".tag")];

/** Radians, for a drag as long as the picture is high. */
const TURN = 3;
/** Of the picture's height, for one press of an arrow key. */
const KEY_STEP = 0.03;

/** Where the right picture starts in the split layout, from 0 to 1. */
let split = 0.5;

const latestView = () => new View(latestCamera(), state.frames[0].values.image);

function showFrames() {
  pictures.hidden = state.frames.length === 0;
  update(pictures.dataset, { layout: state.frames.length > 1 ? state.layout : "single" });
  state.frames.forEach(({ bitmap, values }, side) => {
    const [canvas, { width, height }] = [canvases[side], bitmap];
    update(canvas, { width, height });
    canvas.getContext("2d")?.clearRect(0, 0, width, height);
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    canvas.classList.toggle("coarse", width < 400);
    canvas.classList.toggle("see-through", values.image.background.length > 3);
    update(tags[side], { textContent: sideName(side) });
    if (side === 0) pictures.style.setProperty("--aspect", `${width / height}`);
  });
}

/** @param {number} fraction */
function moveDivider(fraction) {
  split = clamp(fraction, 0, 1);
  pictures.style.setProperty("--split", `${100 * split}%`);
  divider.ariaValueNow = `${Math.round(100 * split)}`;
}

/** @param {PointerEvent} press */
function pickAt(press) {
  const whole = pictures.getBoundingClientRect();
  const boundary = { split, pair: 0.5 }[pictures.dataset.layout ?? ""] ?? Infinity;
  const side = press.clientX > whole.left + boundary * whole.width ? 1 : 0;
  const canvas = canvases[side];
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const x = Math.floor(((press.clientX - left) / width) * canvas.width);
  pickPixel({ x, y: Math.floor(((press.clientY - top) / height) * canvas.height), side });
}

/** By picture heights. @param {View} view @param {boolean} pans @param {number[]} by */
function turnOrPan(view, pans, [right, up]) {
  moveCamera(pans ? view.pan(right, up) : view.orbit(TURN * right, TURN * up));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.target !== pictures || event.ctrlKey || event.metaKey || event.altKey) return;
  const arrow = ARROWS[event.key]?.map((sign) => sign * KEY_STEP);
  const factor = { "+": 0.9, "=": 0.9, "-": 1 / 0.9 }[event.key];
  const { width, height } = canvases[0];
  if (arrow) turnOrPan(latestView(), event.shiftKey, arrow);
  else if (factor) moveCamera(latestView().zoom(factor));
  else if (event.key === "Enter") pickPixel({ x: width >> 1, y: height >> 1, side: 0 });
  else if (event.key === "Escape") pickPixel(undefined);
  else return;
  event.preventDefault();
}

/** @param {WheelEvent} event */
function onWheel(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  moveCamera(latestView().zoom(Math.exp(clamp(pixels, -300, 300) / 1000)));
}

export function startStage() {
  onDrawn(showFrames);
  moveDivider(split);
  pictures.addEventListener("keydown", onKey);
  pictures.addEventListener("wheel", onWheel, { passive: false });
  pictures.addEventListener("contextmenu", (event) => event.preventDefault());
  const beginDrag = (/** @type {PointerEvent} */ press) => {
    const [view, pans, height] = [
      latestView(),
      press.shiftKey || press.button > 0,
      canvases[0].clientHeight,
    ];
    return (/** @type {number} */ right, /** @type {number} */ down) =>
      turnOrPan(view, pans, [right / height, -down / height]);
  };
  onDrag(pictures, beginDrag, pickAt);

  onDrag(divider, () => {
    const start = split;
    return (right) => moveDivider(start + right / pictures.clientWidth);
  });
  divider.addEventListener("keydown", (event) => {
    moveDivider(split + KEY_STEP * (ARROWS[event.key]?.[0] ?? 0));
  });
}
