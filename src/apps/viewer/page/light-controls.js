// The controls of the lights.
import { add, scale, tidy, unit, View } from "./camera.js";
import { box, hex, make, update } from "./dom.js";
import { addedLights } from "./edits.js";
import {
  bind,
  choice,
  choose,
  chosen,
  color,
  fixed,
  group,
  segments,
  slider,
  toggle,
  triple,
  upTo,
  when,
} from "./fields.js";
import { lightName } from "./names.js";
import { change, setup } from "./setup.js";
import { editedSide, plan, state, valueOf } from "./state.js";

/** @import { Frame } from "./api.js" */
/** @import { Edit, Values } from "./edits.js" */
/** @import { Binding, Field } from "./fields.js" */

export const isModel = (/** @type {string} */ model) => valueOf(["lighting", "model"]) === model;

const countLights = () => plan().ids.light?.length ?? 0;

/** Above and to the left of the target, as the camera sees it. */
function addLight() {
  const { camera } = state.frames[0];
  const view = new View(camera);
  const offset = view.toWorld(scale([-0.35, 0.25, 0.25 * view.hand], view.heightAt()), 0);
  const id = Math.max(0, ...addedLights(setup.edits)) + 1;
  /** @type {Edit[]} */
  const light = Object.entries({
    type: "point",
    position: tidy(add(camera.target, offset), view.distance),
    direction: tidy(scale(unit(offset), -1)),
    diffuse: [0.6, 0.6, 0.6],
  }).map(([name, value]) => [["light", id, name], value]);
  chosen.light = countLights();
  change({ edits: [...setup.edits, ...light] });
}

/** Takes away a light that the page added, and chooses one that is on. @param {number} index */
function removeLight(index) {
  const removed = plan().ids.light?.[index];
  const others = [...Array(countLights()).keys()].filter((other) => other !== index);
  const on = others.filter((other) => valueOf(["light", other, "enabled"]));
  const next = chosen.light === index ? (on.at(-1) ?? others[0]) : chosen.light;
  chosen.light = Math.max(others.indexOf(next), 0);
  const isKept = (/** @type {Edit} */ [[table, id]]) => table !== "light" || id !== removed;
  change({ edits: setup.edits.filter(isKept), right: setup.right.filter(isKept) });
}

/** @param {Values} light @param {number} index @param {boolean} isChosen @returns {Field} */
function lightEntry(light, index, isChosen) {
  const name = lightName(light, index);
  const enabled = toggle(`${name} on`, bind("light", index, "enabled"), false);
  const open = make("button", { id: `open-light-${index}`, ariaPressed: `${isChosen}` });
  open.onclick = () => choose({ light: index });
  const isAdded = index >= plan().saved.light.length && !editedSide();
  const remove = make("button", { className: "plain", ariaLabel: `Remove ${name}` }, "×");
  // The second click of a double click would land on the next light's button.
  remove.onclick = ({ detail }) => detail <= 1 && removeLight(index);
  const [dot, kind] = [box("swatch"), make("small")];
  open.append(dot, make("span", {}, name), kind);
  return {
    element: box("entry", open, isAdded && remove, enabled.element),
    show() {
      enabled.show();
      dot.style.background = hex(valueOf(["light", index, "diffuse"]));
      update(kind, { textContent: valueOf(["light", index, "type"]) });
    },
  };
}

/**
 * Changes the space that a light is fixed in, and leaves it where it is.
 * @param {(name: string) => Binding} key @returns {Binding}
 */
const spaceOf = (key) => ({
  ...key("space"),
  set(space) {
    const view = new View(state.frames[0].camera);
    const convert = space === "camera" ? view.toView : view.toWorld;
    key("position").set(tidy(convert(key("position").get(), 1), view.distance / 10));
    key("direction").set(tidy(convert(unit(key("direction").get()), 0), 0.1));
    key("space").set(space);
  },
});

/** @param {number} index @param {Frame} frame */
function oneLightFields(index, { camera, values }) {
  const key = (/** @type {string} */ name) => bind("light", index, name);
  const isType = (/** @type {string} */ type) => key("type").get() === type;
  const isPlaced = () => !isType("directional");

  const view = new View(camera);
  const { size } = view;
  const { step } = upTo(2 * size);
  const centre = values.light[index].space === "world" ? camera.target : view.centre;
  const places = centre.map((at) => Math.round(at / step) * step);
  const around = places.map((at) => ({ min: at - size, max: at + size, step }));
  const signed = { min: -1, max: 1, step: 0.01 };
  const fading = [0, 1, 2].map((power) => upTo(4 / (size / 2) ** power));
  const angles = { min: 0, max: 180, step: 1 };
  const isSpot = () => isType("spot");
  return [
    segments("Type", key("type")),
    color("Diffuse", key("diffuse"), 2),
    color("Specular", key("specular"), 2),
    color("Ambient", key("ambient")),
    when(isPlaced, triple("Position", key("position"), around)),
    when(
      () => !isType("point"),
      triple("Direction", key("direction"), [signed, signed, signed], { isNeverZero: true }),
    ),
    when(() => isSpot() && isModel("d3d9"), slider("Inner cone", cone(key, "inner_angle"), angles)),
    when(
      () => isSpot() && !isModel("luna"),
      slider("Outer cone", cone(key, "outer_angle"), angles),
    ),
    when(
      () => isSpot() && isModel("d3d9"),
      slider("Falloff", key("falloff"), { min: 0, max: 8, step: 0.1 }),
    ),
    when(
      () => isSpot() && !isModel("d3d9"),
      slider("Exponent", key("exponent"), { min: 0, max: 128, step: 1 }),
    ),
    when(() => isPlaced() && isModel("d3d9"), slider("Range", key("range"), upTo(2 * size), "inf")),
    when(
      isPlaced,
      triple("Attenuation", key("attenuation"), fading, {
        names: ["constant", "linear", "quadratic"],
        isNeverZero: true,
      }),
    ),
    choice("Fixed to", spaceOf(key)),
  ];
}

/**
 * Each cone pushes the other along, since the inner may not be the wider.
 * @param {(name: string) => Binding} key @param {string} name @returns {Binding}
 */
const cone = (key, name) => ({
  ...key(name),
  set(angle) {
    const isOuter = name === "outer_angle";
    const other = key(isOuter ? "inner_angle" : "outer_angle");
    if (isOuter ? angle < other.get() : angle > other.get()) other.set(angle);
    key(name).set(angle);
  },
});

/** @param {Frame} frame */
export function lightFields(frame) {
  /** @type {Values[]} */
  const lights = frame.values.light;
  const button = make("button", { id: "add-light", className: "plain" }, "+ Add a light");
  button.disabled = lights.length >= (state.status?.max_lights ?? 0) || editedSide() === 1;
  button.onclick = addLight;
  if (chosen.light >= countLights()) chosen.light = 0;
  const index = Math.min(chosen.light, lights.length - 1);
  const entries = lights.map((light, at) => lightEntry(light, at, at === index));
  return [
    group(box("entries", ...entries.map((entry) => entry.element)), entries),
    fixed(button),
    ...(index < 0 ? [] : oneLightFields(index, frame)),
  ];
}
