// A handle on the image for each light. Dragging slides a light across the view, or swings a
// directional one around the camera's target.
import { add, scale, tidy, unit, View } from "./camera.js";
import { ARROWS, byId, clamp, hex, make, onDrag, refill, update } from "./dom.js";
import { choose } from "./fields.js";
import { lightName } from "./names.js";
import { edit, editedSide, onDrawn, state, valueOf } from "./state.js";

/** @import { Vector } from "./camera.js" */

const lamps = byId("lamps");

/** In image heights: the radius of the sphere that directional lights' handles lie on. */
const SKY = 0.42;
const KEY_STEP = 0.02;

/**
 * Where a light's handle is in view space, and how to move it right and up by image heights.
 * @param {number} index
 * @returns {{view: View, point: Vector, move: (right: number, up: number) => void}}
 */
function handleOf(index) {
  const view = new View(state.frames[0].camera);
  const key = (/** @type {string} */ name) => ["light", index, name];
  const inWorld = valueOf(key("space")) === "world";
  const toOwnSpace = (/** @type {Vector} */ vector) => (inWorld ? view.toWorld(vector, 0) : vector);

  if (valueOf(key("type")) === "directional") {
    const direction = valueOf(key("direction"));
    const [x, y, z] = scale(unit(inWorld ? view.toView(direction, 0) : direction), -1);
    return {
      view,
      point: add(view.centre, [x, y, 0], SKY * view.heightAt()),
      move(right, up) {
        // Past the sphere's rim, the light goes round to the other side of the scene.
        const across = add([x, y], [right, up], 1 / SKY);
        const squared = Math.hypot(...across) ** 2;
        const depth = (z < 0 ? -1 : 1) * Math.sign(1 - squared) * Math.sqrt(Math.abs(1 - squared));
        edit(key("direction"), tidy(toOwnSpace(scale(unit([...across, depth]), -1))));
      },
    };
  }
  const position = valueOf(key("position"));
  const point = inWorld ? view.toView(position) : position;
  const move = (/** @type {number} */ right, /** @type {number} */ up) => {
    const span = view.clip(point)[2] > 0 ? view.heightAt(point) : view.heightAt();
    const moved = add(position, toOwnSpace([right, up, 0]), span);
    edit(key("position"), tidy(moved, view.distance));
  };
  return { view, point, move };
}

/** @param {number} index */
function makeLamp(index) {
  const lamp = make("button", { id: `lamp-${index}`, className: "lamp" }, make("span"));
  onDrag(lamp, () => {
    choose({ light: index });
    const { move } = handleOf(index);
    return (right, down) => move(right / lamps.clientHeight, -down / lamps.clientHeight);
  });
  lamp.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    handleOf(index).move(KEY_STEP * arrow[0], KEY_STEP * arrow[1]);
  };
  return lamp;
}

function showLamps() {
  const lights = state.frames[editedSide()]?.values.light.slice(0, state.status?.max_lights) ?? [];
  if (lamps.children.length !== lights.length) refill(lamps, ...[...lights.keys()].map(makeLamp));
  lamps.dataset.side = `${editedSide()}`;

  lamps.querySelectorAll("button").forEach((lamp, index) => {
    const { view, point } = handleOf(index);
    lamp.hidden = !lights[index].enabled;
    // One that is out of the image, or behind the eye, waits at the edge.
    const [across, up, w] = view.clip(point);
    const behind = [
      across,
      across || up ? up : 1,
      0.9 * Math.max(Math.abs(across), Math.abs(up)) || 0.9,
    ];
    const [x, y] = View.onImage(w > 0 ? [across, up, w] : behind);
    lamp.classList.toggle("outside", Math.min(x, y) < 0 || Math.max(x, y) > 1);
    lamp.classList.toggle("far-right", x > 0.8);
    lamp.style.left = `${100 * clamp(x, 0.03, 0.97)}%`;
    lamp.style.top = `${100 * clamp(y, 0.04, 0.96)}%`;
    const { diffuse } = lights[index];
    lamp.style.setProperty("--glow", hex(scale(diffuse, 1 / Math.max(...diffuse, 1e-9))));
    lamp.ariaLabel = `Move ${lightName(lights[index], index)}`;
    update(lamp.children[0], { textContent: lightName(lights[index], index) });
  });
}

export const startLamps = () => onDrawn(showLamps);
