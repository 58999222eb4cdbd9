// The pointer, fingers and keys that move the camera.
import { ARROWS, clamp, onDrag } from "./dom.js";

/** @import { Camera, View } from "./camera.js" */
/** @import { Move } from "./dom.js" */

/** Radians, for a drag as long as the image is high. */
const TURN = 3;
/** Of the image's height, for one press of an arrow key. */
const KEY_STEP = 0.03;

/**
 * @param {HTMLElement} element
 * @param {() => View} latestView
 * @param {(changes: Partial<Camera>) => void} move
 * @param {(press: PointerEvent) => void} [click]
 * @param {(pressed: EventTarget | null) => Move | undefined} [grab] Drags a handle on the image.
 */
export function steerCamera(element, latestView, move, click, grab) {
  /**
   * By image heights.
   * @type {(view: View, pans: boolean, right: number, up: number, zoom?: number) => void}
   */
  const turnOrPan = (view, pans, right, up, zoom) =>
    move(pans ? view.pan(right, up, zoom) : view.orbit(TURN * right, TURN * up));

  /** @type {Parameters<onDrag>[1]} */
  const beginDrag = (press, count, isAlone) => {
    const handle = isAlone && grab?.(press.target);
    if (handle) return handle;
    const [view, height] = [latestView(), element.clientHeight];
    const pans = press.shiftKey || press.button > 0 || count > 1;
    return (right, down, spread) =>
      turnOrPan(view, pans, right / height, -down / height, 1 / spread);
  };
  onDrag(element, beginDrag, click);
  element.oncontextmenu = (event) => event.preventDefault();
  element.addEventListener("keydown", (event) => {
    if (event.target !== element || event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const factor = { "+": 0.9, "=": 0.9, "-": 1 / 0.9 }[event.key];
    if (arrow) turnOrPan(latestView(), event.shiftKey, KEY_STEP * arrow[0], KEY_STEP * arrow[1]);
    else if (factor) move(latestView().zoom(factor));
    else return;
    event.preventDefault();
  });
}

/** @param {WheelEvent} event The zoom that it asks for. */
export function wheelZoom(event) {
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
  return Math.exp(clamp(pixels, -300, 300) / 1000);
}
