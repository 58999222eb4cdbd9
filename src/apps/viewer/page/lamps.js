// A handle on the image for each light. Dragging slides a light across the view, or swings a
// directional one around the camera's target.
import { add, scale, tidy, unit, View } from "./camera.js";
import { ARROWS, byId, clamp, h, hex, patch } from "./dom.js";
import { choose } from "./fields.js";
import { lightName } from "./names.js";
import { edit, editedSide, onDrawn, state, valueOf } from "./state.js";

/** @import { Vector } from "./camera.js" */
/** @import { Values } from "./edits.js" */

const lamps = byId("lamps");

/** In image heights: the radius of the sphere that directional lights' handles lie on. */
const SKY = 0.42;
const KEY_STEP = 0.02;

/**
 * Where a light's handle is in view space, and how to move it to another point there.
 * @param {number} index @param {View} view @returns {{point: Vector, put: (to: Vector) => void}}
 */
function pointOf(index, view) {
  const key = (/** @type {string} */ name) => ["light", index, name];
  const isDirectional = valueOf(key("type")) === "directional";
  const [own, w] = isDirectional ? [key("direction"), 0] : [key("position"), 1];
  const inWorld = valueOf(key("space")) === "world";
  const seen = inWorld ? view.toView(valueOf(own), w) : valueOf(own);
  /** @type {(to: Vector, size: number) => void} */
  const set = (to, size) => edit(own, tidy(inWorld ? view.toWorld(to, w) : to, size));
  if (!isDirectional) return { point: seen, put: (to) => set(to, view.distance) };

  const [x, y, z] = scale(unit(seen), -1);
  const radius = SKY * view.heightAt();
  return {
    point: add(view.centre, [x, y, 0], radius),
    put(to) {
      // Past the sphere's rim, the light goes round to the other side of the scene.
      const across = scale(to.slice(0, 2), 1 / radius);
      const rest = 1 - Math.hypot(...across) ** 2;
      const depth = (z < 0 ? -1 : 1) * Math.sign(rest) * Math.sqrt(Math.abs(rest));
      set(scale(unit([...across, depth]), -1), 1);
    },
  };
}

/**
 * Places are fractions of the image. A light that is out of it, or behind the eye, has its handle
 * `shown` at the edge. One that is dragged from behind the eye comes to the target's depth.
 * @param {number} index
 */
function handleOf(index) {
  const view = new View(state.frames[0].camera);
  const { point, put } = pointOf(index, view);
  const [x, y, w] = view.clip(point);
  const behind = [x, x || y ? y : 1, 0.9 * Math.max(Math.abs(x), Math.abs(y)) || 0.9];
  const place = View.onImage(w > 0 ? [x, y, w] : behind);
  return {
    place,
    shown: [clamp(place[0], 0.03, 0.97), clamp(place[1], 0.04, 0.96)],
    moveTo: (/** @type {Vector} */ to) => put(view.slide(w > 0 ? point : view.centre, to)),
  };
}

/** If a handle is pressed, chooses its light and drags it. @param {EventTarget | null} pressed */
export function grabLamp(pressed) {
  const index = [...lamps.children].findIndex((lamp) => lamp.contains(Object(pressed)));
  if (index < 0) return undefined;
  choose({ light: index });
  const { shown, moveTo } = handleOf(index);
  return (/** @type {number} */ right, /** @type {number} */ down) =>
    moveTo(add(shown, [right / lamps.clientWidth, down / lamps.clientHeight]));
}

/** @param {Values} light @param {number} index */
function lamp(light, index) {
  const { place, shown } = handleOf(index);
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const now = handleOf(index);
    const step = [(arrow[0] * lamps.clientHeight) / lamps.clientWidth, -arrow[1]];
    now.moveTo(add(now.place, step, KEY_STEP));
  };
  const { diffuse, enabled } = light;
  const style = {
    left: `${100 * shown[0]}%`,
    top: `${100 * shown[1]}%`,
    "border-style": place.every((at) => at >= 0 && at <= 1) ? "solid" : "dotted",
    "--glow": hex(scale(diffuse, 1 / Math.max(...diffuse, 1e-9))),
  };
  const name = lightName(light, index);
  return h(
    "button",
    { className: "lamp", ariaLabel: `Move ${name}`, hidden: !enabled, style, onkeydown },
    h("span", { style: { inset: place[0] > 0.8 ? "-0.1rem 1.6rem auto auto" : "" } }, name),
  );
}

function showLamps() {
  const lights = state.frames[editedSide()]?.values.light.slice(0, state.status?.max_lights) ?? [];
  lamps.dataset.side = `${editedSide()}`;
  patch(lamps, lights.map(lamp));
}

export const startLamps = () => onDrawn(showLamps);
