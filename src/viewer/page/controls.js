// The panel of controls. Every one of them is a `-D` setting.
import { add, scale, tidy, View } from "./camera.js";
import { box, byId, hex, make, refill, update } from "./dom.js";
import {
  bind,
  color,
  group,
  menu,
  numberBox,
  row,
  segments,
  slider,
  toggle,
  triple,
  when,
} from "./fields.js";
import { edit, editedSide, onDrawn, redraw, state, valueOf } from "./state.js";

/** @import { Frame, Values } from "./api.js" */
/** @import { Binding, Choices, Field } from "./fields.js" */

export const SHADINGS = { flat: "Flat", gouraud: "Gouraud", phong: "Phong" };
export const MODELS = { d3d9: "D3D9", luna: "Luna", opengl: "OpenGL" };
export const TERMS = {
  color: "All terms",
  emissive: "Emissive term",
  ambient: "Ambient term",
  diffuse: "Diffuse term",
  specular: "Specular term",
  normal: "Normals",
  uv: "Texture coordinates",
  depth: "Depth",
  object: "Objects",
};

/** With more objects than this, one is chosen from a menu. */
const MOST_OBJECTS_LISTED = 6;

const chosen = { light: 0, material: "", object: 0 };
const closed = new Set(["Camera and picture"]);

/** @type {Field[]} */
let fields = [];
let builtFor = "";

/** @param {Values} light @param {number} index @returns {string} */
export const lightName = (light, index) => light.name || `light ${index}`;

/** @param {HTMLElement} element @returns {Field} */
const fixed = (element) => ({ element, show() {} });

/** @param {string} label @param {Binding} value @param {Choices} choices */
const choice = (label, value, choices) => row(label, segments(label, value, choices));

/** @param {string} label @param {Binding} value @param {Choices} choices */
const list = (label, value, choices) => row(label, menu(label, value, choices));

/** For a menu or segments, which give text. @param {Binding} value @returns {Binding} */
const numeric = (value) => ({ ...value, set: (text) => value.set(Number(text)) });

/** @param {keyof chosen} kind @returns {Binding} */
const chooser = (kind) => ({
  id: `chosen-${kind}`,
  get: () => chosen[kind],
  set(value) {
    Object.assign(chosen, { [kind]: value });
    showControls();
  },
});

/** @param {number} index */
export const chooseLight = (index) => chooser("light").set(index);

/** Brings up the controls of what was clicked. @param {number} object @param {string} material */
export function chooseSurface(object, material) {
  chosen.object = object;
  chooser("material").set(material);
}

/** @param {string} title @param {Field[]} parts */
function section(title, parts) {
  const element = make(
    "details",
    { open: !closed.has(title) },
    make("summary", { id: title }, title),
  );
  element.append(...parts.map((part) => part.element));
  element.ontoggle = () => (element.open ? closed.delete(title) : closed.add(title));
  return group(element, parts);
}

/** @param {Field[]} parts */
const inline = (...parts) => group(box("inline", ...parts.map((part) => part.element)), parts);

const shadingFields = () => [
  segments("Shading", bind("lighting", "shading"), SHADINGS),
  list("Show", bind("image", "show"), TERMS),
  inline(
    toggle("Wireframe", bind("image", "wireframe")),
    toggle("Normals", bind("image", "normal_markers")),
  ),
];

const isModel = (/** @type {string} */ model) => valueOf(["lighting", "model"]) === model;

const modelFields = () => [
  segments("Lighting model", bind("lighting", "model"), MODELS),
  choice("Highlight", bind("lighting", "highlight"), { half: "N·H", reflection: "R·V" }),
  list("Interpolate", bind("lighting", "interpolation"), {
    perspective: "In perspective",
    affine: "Affine",
  }),
  color("Ambient", bind("lighting", "ambient")),
  when(() => !isModel("luna"), toggle("Local viewer", bind("lighting", "local_viewer"))),
];

/** @param {Values[]} objects */
function meshFields(objects) {
  /** @type {string[]} */
  const names = objects.map(
    (it, i) => it.name || it.shape || it.mesh.split(/[/\\]/).pop() || `object ${i}`,
  );
  const fieldOf = (/** @type {number} */ index) => {
    const { shape } = objects[index];
    const normals = { file: "File's normals", smooth: "Smooth normals", face: "Face normals" };
    if (!shape) return list(names[index], bind("object", index, "normals"), normals);
    const min = shape === "plane" || shape === "cube" ? 1 : 3;
    const range = { min, max: state.status.max_segments, step: 1, log: true };
    return slider(names[index], bind("object", index, "segments"), range);
  };
  if (objects.length <= MOST_OBJECTS_LISTED) return [...objects.keys()].map(fieldOf);
  if (chosen.object >= objects.length) chosen.object = 0;
  const choices = Object.fromEntries(names.entries());
  return [list("Object", numeric(chooser("object")), choices), fieldOf(chosen.object)];
}

/** Above and to the left of the target, as the camera sees it. @param {Frame} frame */
function addLight({ camera, values }) {
  const view = new View(camera, values.image);
  const offset = view.toWorld(scale([-0.35, 0.25, 0.25 * view.hand], view.heightAt()));
  const index = (chosen.light = values.light.length);
  edit(["light", index, "type"], "point");
  edit(["light", index, "position"], tidy(add(camera.target, offset), view.distance));
  edit(["light", index, "direction"], tidy(scale(offset, -1 / Math.hypot(...offset))));
  edit(["light", index, "diffuse"], [0.6, 0.6, 0.6]);
}

/** @param {number} index */
function removeLight(index) {
  state.edits.removeLight(index);
  state.rightEdits.removeLight(index);
  redraw();
}

/** @param {Values} light @param {number} index @returns {Field} */
function lightEntry(light, index) {
  const name = lightName(light, index);
  const enabled = toggle(`${name} on`, bind("light", index, "enabled"), false);
  const open = make("button", {
    id: `open-light-${index}`,
    ariaPressed: `${index === chosen.light}`,
  });
  open.onclick = () => chooseLight(index);
  const isAdded = index >= state.saved?.light.length && !editedSide();
  const remove = make("button", { className: "plain", ariaLabel: `Remove ${name}` }, "×");
  remove.onclick = () => removeLight(index);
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

/** @param {number} index @param {Frame} frame */
function oneLightFields(index, { camera, values }) {
  const key = (/** @type {string} */ name) => bind("light", index, name);
  const isType = (/** @type {string} */ type) => key("type").get() === type;
  const isPlaced = () => !isType("directional");

  // Lengths slide over about the scene's size, rounded so that the tracks' steps are round too.
  const view = new View(camera, values.image);
  const size = Number(view.distance.toPrecision(1));
  const upTo = (/** @type {number} */ max) => ({
    min: 0,
    max,
    step: 10 ** Math.round(Math.log10(max) - 2.5),
  });
  const { step } = upTo(2 * size);
  const centre = values.light[index].space === "world" ? camera.target : view.centre;
  const places = centre.map((at) => Math.round(at / step) * step);
  const around = places.map((at) => ({ min: at - size, max: at + size, step }));
  const signed = { min: -1, max: 1, step: 0.01 };
  const fading = [0, 1, 2].map((power) => upTo(4 / (size / 2) ** power));

  // Each cone pushes the other along, since the inner may not be the wider.
  /** @type {(name: string, other: string, keep: typeof Math.min) => Binding} */
  const cone = (name, other, keep) => ({
    ...key(name),
    set(angle) {
      key(name).set(angle);
      if (keep(angle, key(other).get()) === angle) key(other).set(angle);
    },
  });
  const angles = { min: 0, max: 180, step: 1 };
  return [
    segments("Type", key("type"), { directional: "Directional", point: "Point", spot: "Spot" }),
    color("Diffuse", key("diffuse"), 2),
    color("Specular", key("specular"), 2),
    color("Ambient", key("ambient")),
    when(isPlaced, triple("Position", key("position"), around)),
    when(() => !isType("point"), triple("Direction", key("direction"), [signed, signed, signed])),
    when(
      () => isType("spot") && isModel("d3d9"),
      slider("Inner cone", cone("inner_angle", "outer_angle", Math.max), angles),
    ),
    when(
      () => isType("spot") && !isModel("luna"),
      slider("Outer cone", cone("outer_angle", "inner_angle", Math.min), angles),
    ),
    when(
      () => isType("spot") && isModel("d3d9"),
      slider("Falloff", key("falloff"), { min: 0, max: 8, step: 0.1 }),
    ),
    when(
      () => isType("spot") && !isModel("d3d9"),
      slider("Exponent", key("exponent"), { min: 0, max: 128, step: 1 }),
    ),
    when(() => isPlaced() && isModel("d3d9"), slider("Range", key("range"), upTo(2 * size), "inf")),
    when(
      isPlaced,
      triple("Attenuation", key("attenuation"), fading, ["constant", "linear", "quadratic"]),
    ),
    choice("Fixed to", key("space"), { world: "World", camera: "Camera" }),
  ];
}

/** @param {Frame} frame */
function lightFields(frame) {
  /** @type {Values[]} */
  const lights = frame.values.light;
  const button = make("button", { id: "add-light", className: "plain" }, "+ Add a light");
  button.disabled = lights.length >= state.status.max_lights || editedSide() === 1;
  button.onclick = () => addLight(state.frames[0]);
  const entries = lights.map(lightEntry);
  const index = Math.min(chosen.light, lights.length - 1);
  return [
    group(box("entries", ...entries.map((entry) => entry.element)), entries),
    fixed(button),
    ...(index < 0 ? [] : oneLightFields(index, frame)),
  ];
}

/** @param {Record<string, Values>} materials */
function materialFields(materials) {
  const names = Object.keys(materials);
  if (names.length === 0) return [];
  if (!names.includes(chosen.material)) chosen.material = names[0];
  const material = chosen.material;
  const key = (/** @type {string} */ name) => bind("material", material, name);
  return [
    list(
      "Material",
      chooser("material"),
      Object.fromEntries(names.map((name) => [name, name || "(unnamed)"])),
    ),
    color("Diffuse", key("diffuse")),
    color("Specular", key("specular")),
    slider("Power", key("power"), { min: 1, max: 1000, step: 1, log: true }),
    color("Ambient", key("ambient")),
    color("Emissive", key("emissive")),
    slider("Opacity", key("opacity"), { min: 0, max: 1, step: 0.01 }),
    toggle("Lit", key("lit")),
  ];
}

function pictureFields() {
  const hasLens = () => !valueOf(["camera", "projection_matrix"]);
  const hasAngle = () => hasLens() && valueOf(["camera", "projection"]) === "perspective";
  const projections = { perspective: "Perspective", orthographic: "Orthographic" };
  return [
    when(hasLens, segments("Projection", bind("camera", "projection"), projections)),
    when(hasAngle, slider("View angle", bind("camera", "fov"), { min: 5, max: 120, step: 1 })),
    row(
      "Size",
      numberBox("Width", bind("image", "width")),
      numberBox("Height", bind("image", "height")),
    ),
    choice("Samples", numeric(bind("image", "samples")), { 1: "1", 2: "2", 4: "4", 8: "8" }),
    color("Background", bind("image", "background")),
    toggle("Light markers", bind("image", "light_markers")),
  ];
}

function showControls() {
  const frame = state.frames[editedSide()];
  if (!frame) return;
  const { light, material, object } = frame.values;

  // The fields are made again only when they would be other fields, so that no drag is cut short.
  const outline = (/** @type {Values} */ it) => [it.name, it.space, it.shape, it.mesh];
  const lists = [light.map(outline), object.map(outline), Object.keys(material)];
  const structure = () => JSON.stringify([lists, chosen, editedSide(), state.saved?.light.length]);
  if (structure() !== builtFor) {
    fields = [
      section("Shading", shadingFields()),
      section("Tessellation", meshFields(object)),
      section("Lights", lightFields(frame)),
      section("Materials", materialFields(material)),
      section("Lighting model", modelFields()),
      section("Camera and picture", pictureFields()),
    ];
    builtFor = structure();
    refill(byId("controls"), ...fields.map((field) => field.element));
  }
  for (const field of fields) field.show();
}

export const startControls = () => onDrawn(showControls);
