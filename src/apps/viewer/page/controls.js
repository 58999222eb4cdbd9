// The panel of controls. Every one of them is a `-D` setting.
import { tidy, View } from "./camera.js";
import { byId, make, refill } from "./dom.js";
import { materialId } from "./edits.js";
import {
  bind,
  choice,
  choose,
  chosen,
  color,
  group,
  inline,
  list,
  numberBox,
  numeric,
  objectMenu,
  row,
  segments,
  slider,
  toggle,
  upTo,
  when,
} from "./fields.js";
import { isModel, lightFields } from "./light-controls.js";
import { materialFields } from "./material-controls.js";
import { objectName } from "./names.js";
import { poseFields, poseStructure } from "./pose-controls.js";
import { change, setup } from "./setup.js";
import { edit, editedSide, onDrawn, plan, state, valueOf } from "./state.js";

/** @import { Frame } from "./api.js" */
/** @import { Edit, Values } from "./edits.js" */
/** @import { Binding, Field } from "./fields.js" */

/** With more objects than this, only the chosen one's tessellation is shown. */
const MOST_OBJECTS_LISTED = 6;

const closed = new Set(["Objects", "Fog", "Camera and image"]);

/** @type {Field[]} */
let fields = [];
let builtFor = "";

/**
 * Brings up the controls of what was clicked.
 * @param {number} object @param {string} name Of the material. @param {boolean} scrolls
 */
export async function chooseSurface(object, name, scrolls) {
  await choose({ object, material: materialId(state.frames[0].values.object[object], name) });
  const materials = /** @type {HTMLDetailsElement} */ (byId("Materials").parentElement);
  if (!scrolls) return;
  materials.open = true;
  materials.scrollIntoView({ block: "nearest" });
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

const shadingFields = () => [
  segments("Shading", bind("lighting", "shading")),
  list("Show", bind("image", "show")),
  inline(
    toggle("Wireframe", bind("image", "wireframe")),
    toggle("Normals", bind("image", "normal_markers")),
  ),
];

const modelFields = () => [
  segments("Lighting model", bind("lighting", "model")),
  choice("Highlight", bind("lighting", "highlight")),
  list("Interpolate", bind("lighting", "interpolation")),
  color("Ambient", bind("lighting", "ambient")),
  inline(
    toggle("Unit normals", bind("lighting", "normalize")),
    when(() => !isModel("luna"), toggle("Local viewer", bind("lighting", "local_viewer"))),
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

/** @param {Values} values */
function objectFields({ object: objects, light: lights }) {
  if (objects.length === 0) return [];
  const key = (/** @type {string} */ name) => bind("object", chosen.object, name);
  const shading = {
    ...key("shading"),
    get: () => key("shading").get() ?? valueOf(["lighting", "shading"]),
  };
  const pixels = { min: 1, max: 16, step: 0.5 };

  // An object names its lights, so they can be chosen only if each has a name.
  /** @type {string[]} */
  const names = lights.map((/** @type {Values} */ light) => light.name);
  /** @type {() => string[]} */
  const reaching = () => key("lights").get() ?? names;
  const litBy = (/** @type {string} */ name) =>
    toggle(`Lit by ${name}`, {
      id: `${key("lights").id}.${name}`,
      get: () => reaching().includes(name),
      set: (on) =>
        key("lights").set(names.filter((it) => (it === name ? on : reaching().includes(it)))),
    });
  return [
    objectMenu("chosen-object", objects),
    list("Own shading", shading),
    list("Fill", key("fill")),
    slider("Line width", key("line_width"), pixels),
    slider("Point size", key("point_size"), pixels),
    slider("Layer", key("layer"), { min: -4, max: 4, step: 1 }),
    list("Cull", key("cull")),
    toggle("Two-sided lighting", key("two_sided")),
    ...(names.every(Boolean) ? [...new Set(names)].map(litBy) : []),
  ];
}

/** @param {Frame} frame */
function fogFields({ camera, values }) {
  const key = (/** @type {string} */ name) => bind("fog", name);
  const size = new View(camera).size;
  /** Fog that the files do not have. It thickens across the target. @type {Binding} */
  const added = {
    id: "fog",
    get: () => Boolean(values.fog),
    set(on) {
      const isKept = (/** @type {Edit} */ [[table]]) => table !== "fog";
      const edits =
        editedSide() && !state.frames[0].values.fog ? setup.edits : setup.edits.filter(isKept);
      if (!on) return change({ edits, right: setup.right.filter(isKept) });
      const [start, end] = tidy([size / 2, 2 * size], size);
      const fog = {
        mode: "linear",
        color: values.image.background.slice(0, 3),
        start,
        end,
        density: Number((1 / size).toPrecision(2)),
      };
      for (const [name, value] of Object.entries(fog)) edit(["fog", name], value);
    },
  };
  const onOff = plan().saved.fog ? [] : [toggle("Fog", added)];
  if (!values.fog) return onOff;

  const isLinear = () => key("mode").get() === "linear";
  return [
    ...onOff,
    segments("Fog mode", key("mode")),
    color("Colour", key("color")),
    when(isLinear, slider("Start", key("start"), upTo(4 * size))),
    when(isLinear, slider("End", key("end"), upTo(4 * size))),
    when(() => !isLinear(), slider("Density", key("density"), upTo(4 / size))),
    inline(toggle("Per pixel", key("per_pixel")), toggle("Radial", key("radial"))),
  ];
}

function imageFields() {
  const hasLens = () =>
    !valueOf(["camera", "projection_matrix"]) && !valueOf(["camera", "intrinsics"]);
  const hasAngle = () => hasLens() && valueOf(["camera", "projection"]) === "perspective";
  return [
    when(hasLens, segments("Projection", bind("camera", "projection"))),
    when(hasAngle, slider("View angle", bind("camera", "fov"), { min: 5, max: 120, step: 1 })),
    // Intrinsics are in pixels of the file's own size.
    when(
      () => !valueOf(["camera", "intrinsics"]),
      row(
        "Size",
        numberBox("Width", bind("image", "width")),
        numberBox("Height", bind("image", "height")),
      ),
    ),
    choice("Samples", numeric(bind("image", "samples")), { 1: "1", 2: "2", 4: "4", 8: "8" }),
    color("Background", bind("image", "background")),
    toggle("Light markers", bind("image", "light_markers")),
  ];
}

function showControls() {
  const frame = state.frames[editedSide()];
  if (!frame) {
    builtFor = "";
    return refill(byId("controls"));
  }
  const { light, material, object, fog } = frame.values;
  if (chosen.object >= object.length) chosen.object = 0;

  // The fields are made again only when they would be other fields, so that no drag is cut short.
  const outline = (/** @type {Values} */ it) => [
    it.name,
    it.space,
    it.shape,
    it.mesh,
    it.objects,
    it.stage?.length,
  ];
  const { saved } = plan();
  const lists = [light, object, Object.values(material)].map((entries) => entries.map(outline));
  const others = [frame.meshes.map((it) => it.has_colors), !fog, !saved.fog, saved.light.length];
  const structure = () =>
    JSON.stringify([lists, others, poseStructure(object), chosen, editedSide()]);
  if (structure() !== builtFor) {
    const pose = poseFields(object);
    fields = [
      section("Shading", shadingFields()),
      ...(pose.length > 0 ? [section("Pose", pose)] : []),
      section("Tessellation", meshFields(object)),
      section("Lights", lightFields(frame)),
      section("Materials", materialFields(frame)),
      section("Lighting model", modelFields()),
      section("Objects", objectFields(frame.values)),
      section("Fog", fogFields(frame)),
      section("Camera and image", imageFields()),
    ];
    builtFor = structure();
    refill(byId("controls"), ...fields.map((field) => field.element));
  }
  for (const field of fields) field.show();
}

export const startControls = () => onDrawn(showControls);
