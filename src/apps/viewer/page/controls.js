// The panel of controls. Every one of them comes to a `-D` setting.
import { tidy, View } from "./camera.js";
import { byId, h, patch } from "./dom.js";
import {
  bind,
  choice,
  choicesOf,
  choose,
  chosen,
  color,
  group,
  list,
  numberBox,
  numeric,
  objectMenu,
  row,
  segments,
  slider,
  toggle,
  upTo,
} from "./fields.js";
import { isModel, lightFields } from "./light-controls.js";
import { materialFields } from "./material-controls.js";
import { lightName, objectName } from "./names.js";
import { poseFields } from "./pose-controls.js";
import { change, setup } from "./setup.js";
import { edit, editedSide, latestCamera, onDrawn, plan, state, valueOf } from "./state.js";

/** @import { Frame } from "./api.js" */
/** @import { VNode } from "./dom.js" */
/** @import { Edit, Values } from "./edits.js" */

/** With more objects than this, only the chosen one's tessellation is shown. */
const MOST_OBJECTS_LISTED = 6;

/**
 * Brings up the controls of what was clicked.
 * @param {number} object @param {number} material @param {boolean} scrolls
 */
export async function chooseSurface(object, material, scrolls) {
  const ids = plan().saved.material_ids[object] ?? [];
  await choose({ object, material: ids[material] ?? ids[0] });
  const materials = byId("Materials")?.closest("details");
  if (!scrolls || !materials) return;
  materials.open = true;
  materials.scrollIntoView({ block: "nearest" });
}

/** @param {string} title @param {VNode[]} parts */
const section = (title, parts, open = true) =>
  parts.length > 0 && h("details", { open }, h("summary", { id: title }, title), ...parts);

const shadingFields = () => [
  segments("Shading", bind("lighting", "shading")),
  list("Show", bind("image", "show")),
  group(
    "inline",
    toggle("Wireframe", bind("image", "wireframe")),
    toggle("Normals", bind("image", "normal_markers")),
  ),
];

const modelFields = () => [
  segments("Lighting model", bind("lighting", "model")),
  choice("Highlight", bind("lighting", "highlight")),
  list("Interpolate", bind("lighting", "interpolation")),
  color("Ambient", bind("lighting", "ambient")),
  group(
    "inline",
    toggle("Unit normals", bind("lighting", "normalize")),
    !isModel("luna") && toggle("Local viewer", bind("lighting", "local_viewer")),
  ),
];

/** @param {Values[]} objects */
function meshFields(objects) {
  const fieldOf = (/** @type {number} */ index) => {
    const [{ shape }, name] = [objects[index], objectName(objects, index)];
    if (!shape) return list(name, bind("object", index, "normals"));
    const min = shape === "plane" || shape === "cube" ? 1 : 3;
    const range = { min, max: state.status?.max_segments ?? min, step: 1, log: true };
    return slider(name, bind("object", index, "segments"), range);
  };
  if (objects.length <= MOST_OBJECTS_LISTED) return [...objects.keys()].map(fieldOf);
  return [objectMenu("chosen-mesh", objects), fieldOf(chosen.object)];
}

/** An object has no `cull` of its own while its materials differ in theirs. */
function cullMenu() {
  const cull = bind("object", chosen.object, "cull");
  if (plan().saved.object[chosen.object]?.cull) return list("Cull", cull);
  const get = () => cull.get() ?? "";
  const set = (/** @type {string} */ word) => cull.set(word || undefined);
  return list("Cull", { ...cull, get, set }, { "": "As each material", ...choicesOf(cull) });
}

/** @param {Values} values */
function objectFields({ object: objects, light: lights }) {
  if (objects.length === 0) return [];
  const key = (/** @type {string} */ name) => bind("object", chosen.object, name);
  const pixels = { min: 1, max: 16, step: 0.5 };
  // An object lists its lights by name, so lights of one name have one switch.
  /** @type {string[]} */
  const names = lights.map((/** @type {Values} */ light) => light.name);
  const switches = names.map(
    (name, at) =>
      (!name || names.indexOf(name) === at) &&
      toggle(`Lit by ${lightName(lights[at], at)}`, bind("object", chosen.object, "lit_by", at)),
  );
  return [
    objectMenu("chosen-object", objects),
    list("Own shading", key("shading"), { scene: "As the scene", ...choicesOf(key("shading")) }),
    list("Fill", key("fill")),
    slider("Line width", key("line_width"), pixels),
    slider("Point size", key("point_size"), pixels),
    slider("Layer", key("layer"), { min: -4, max: 4, step: 1 }),
    cullMenu(),
    toggle("Two-sided lighting", key("two_sided")),
    toggle("Casts shadows", key("casts_shadows")),
    ...switches,
  ];
}

/** For fog that the files do not have. It thickens across the target. @param {boolean} on */
function switchFog(on) {
  const isFog = (/** @type {Edit} */ [[table]]) => table === "fog";
  const cleared = (/** @type {Edit[]} */ edits) => edits.filter((it) => !isFog(it));
  if (editedSide()) change({ right: cleared(setup.right) });
  else if (!on) change({ edits: cleared(setup.edits), right: cleared(setup.right) });

  // The right image starts from the left one's fog.
  if (editedSide() && plan().sides[0].some(isFog)) return on || edit(["fog", "enabled"], false);
  if (!on) return;
  const { size } = new View(latestCamera());
  const [start, end] = tidy([size / 2, 2 * size], size);
  const fog = {
    mode: "linear",
    color: valueOf(["image", "background"]).slice(0, 3),
    start,
    end,
    density: Number((1 / size).toPrecision(2)),
  };
  for (const [name, value] of Object.entries(fog)) edit(["fog", name], value);
}

/** @param {Frame} frame */
function fogFields({ camera, values }) {
  const key = (/** @type {string} */ name) => bind("fog", name);
  const onOff = !plan().saved.fog.enabled && toggle("Fog", { ...key("enabled"), set: switchFog });
  if (!values.fog.enabled) return [onOff];

  const { size } = new View(camera);
  const isLinear = key("mode").get() === "linear";
  return [
    onOff,
    segments("Fog mode", key("mode")),
    color("Colour", key("color")),
    isLinear && slider("Start", key("start"), upTo(4 * size)),
    isLinear && slider("End", key("end"), upTo(4 * size)),
    !isLinear && slider("Density", key("density"), upTo(4 / size)),
    group("inline", toggle("Per pixel", key("per_pixel")), toggle("Radial", key("radial"))),
  ];
}

/** @param {Values} values */
function imageFields({ camera }) {
  const key = (/** @type {string} */ name) => bind("image", name);
  const hasLens = !camera.projection_matrix && !camera.intrinsics;
  return [
    hasLens && segments("Projection", bind("camera", "projection")),
    hasLens &&
      camera.projection === "perspective" &&
      slider("View angle", bind("camera", "fov"), { min: 5, max: 120, step: 1 }),
    // Intrinsics are in pixels of the file's own size.
    !camera.intrinsics &&
      row("Size", numberBox("Width", key("width")), numberBox("Height", key("height"))),
    choice("Samples", numeric(key("samples")), { 1: "1", 2: "2", 4: "4", 8: "8" }),
    color("Background", key("background")),
    toggle("Light markers", key("light_markers")),
  ];
}

function showControls() {
  const frame = state.frames[editedSide()];
  if (!frame) return patch(byId("controls"), []);
  const { values } = frame;
  if (chosen.object >= values.object.length) chosen.object = 0;
  patch(byId("controls"), [
    section("Shading", shadingFields()),
    section("Pose", poseFields(values.object)),
    section("Tessellation", meshFields(values.object)),
    section("Lights", lightFields(frame)),
    section("Materials", materialFields(frame)),
    section("Lighting model", modelFields()),
    section("Objects", objectFields(values), false),
    section("Fog", fogFields(frame), false),
    section("Camera and image", imageFields(values), false),
  ]);
}

export const startControls = () => onDrawn(showControls);
