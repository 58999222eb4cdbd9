// The images, and the pointer and keys on them.
import { View } from "./camera.js";
import { sideName } from "./compare.js";
import { ARROWS, byId, clamp, paint, update } from "./dom.js";
import { grabLamp } from "./lamps.js";
import { steerCamera, wheelZoom } from "./orbit.js";
import { change, setup } from "./setup.js";
import { latestCamera, moveCamera, onDrawn, state } from "./state.js";
import { pickPixel } from "./working.js";

const pictures = byId("pictures");
const divider = byId("divider");
const canvases = [...pictures.querySelectorAll("canvas")];
const tags = [...pictures.querySelectorAll(".tag")];

/** Of the image's width, for one press of an arrow key. */
const DIVIDER_STEP = 0.03;

/** @type {unknown[]} The image on each canvas. */
const painted = [];

const latestView = () => new View(latestCamera());

function showFrames() {
  pictures.hidden = state.frames.length === 0;
  update(pictures.dataset, { layout: state.frames.length > 1 ? setup.layout : "single" });
  pictures.style.setProperty("--split", `${100 * setup.split}%`);
  divider.ariaValueNow = `${Math.round(100 * setup.split)}`;
  state.frames.forEach(({ image, values }, side) => {
    const [canvas, { width, height }] = [canvases[side], image];
    if (painted[side] !== image) paint(canvas, (painted[side] = image));
    canvas.classList.toggle("coarse", width < 400);
    canvas.classList.toggle("see-through", values.image.background.length > 3);
    update(tags[side], { textContent: sideName(side) });
    if (side === 0) pictures.style.setProperty("--aspect", `${width / height}`);
  });
}

/** @param {number} fraction */
const moveDivider = (fraction) => change({ split: Number(clamp(fraction, 0, 1).toFixed(3)) });

/** @param {PointerEvent} press */
function pickAt(press) {
  if (!(press.target instanceof HTMLCanvasElement)) return;
  const whole = pictures.getBoundingClientRect();
  const boundary = { split: setup.split, pair: 0.5 }[pictures.dataset.layout ?? ""] ?? Infinity;
  const side = press.clientX > whole.left + boundary * whole.width ? 1 : 0;
  const canvas = canvases[side];
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const x = Math.floor(((press.clientX - left) / width) * canvas.width);
  pickPixel({ x, y: Math.floor(((press.clientY - top) / height) * canvas.height), side });
}

/** @param {EventTarget | null} pressed */
function grabHandle(pressed) {
  if (pressed !== divider) return grabLamp(pressed);
  const start = setup.split;
  return (/** @type {number} */ right) => moveDivider(start + right / pictures.clientWidth);
}

export function startStage() {
  onDrawn(showFrames);
  steerCamera(pictures, latestView, moveCamera, pickAt, grabHandle);
  pictures.addEventListener("keydown", ({ target, key }) => {
    const { width, height } = canvases[0];
    if (target !== pictures) return;
    if (key === "Enter") pickPixel({ x: width >> 1, y: height >> 1, side: 0 });
    if (key === "Escape") pickPixel(null);
  });
  const onWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    moveCamera(latestView().zoom(wheelZoom(event)));
  };
  pictures.addEventListener("wheel", onWheel, { passive: false });
  divider.onkeydown = ({ key }) =>
    moveDivider(setup.split + DIVIDER_STEP * (ARROWS[key]?.[0] ?? 0));
}
