// The steps of the built-in lesson. Each is some settings on ../lesson.toml and a pixel to look at.
import { byId, h, patch } from "./dom.js";
import { BLANK, change, setup } from "./setup.js";
import { onDrawn, state } from "./state.js";

/** @import { Setting } from "./edits.js" */

/** The identities of the scene's objects. */
const OBJECTS = ["=ball", "=left ring", "=right ring", "=floor"];

/** @type {Setting[]} */
const PHONG = [[["lighting", "shading"], "phong"]];
/** @type {Setting} */
const WIREFRAME = [["image", "wireframe"], true];

/** @param {number[]} counts @returns {Setting[]} */
const segments = (...counts) =>
  counts.map((count, object) => [["object", OBJECTS[object], "segments"], count]);

/** @type {{title: string, text: string, both: Setting[], right: Setting[], pixel: number[]}[]} */
const STEPS = [
  {
    title: "Per vertex",
    text:
      "Both halves use one lighting equation. Gouraud shading solves it at each vertex and " +
      "blends the colours; Phong shading solves it at each pixel. Drag the lamp and watch the " +
      "highlights.",
    both: [],
    right: PHONG,
    pixel: [215, 492],
  },
  {
    title: "Lost highlight",
    text:
      "A highlight that falls between vertices is never computed. S is near 0 at each corner," +
      " so no blend of them can shine. Orbit, and it flashes whenever a vertex passes through it.",
    both: [WIREFRAME, ...segments(16), [["material", "red", "power"], 150]],
    right: PHONG,
    pixel: [396, 229],
  },
  {
    title: "Lost spot",
    text:
      "The floor is now two triangles. Their corners all lie outside the lamp's cone, so per " +
      "vertex the lamp does not reach the floor at all. Raise the floor's tessellation to bring" +
      " it back.",
    both: [[["object", "=floor", "segments"], 1]],
    right: PHONG,
    pixel: [330, 480],
  },
  {
    title: "Finer mesh",
    text:
      "As triangles shrink towards the size of a pixel, lighting the vertices comes to the same" +
      " as lighting the pixels. The price is the number of triangles, shown under the image.",
    both: segments(128, 128, 128, 128),
    right: PHONG,
    pixel: [215, 492],
  },
  {
    title: "Terms",
    text:
      "A colour is a sum of terms. The diffuse term depends on N·L and stays put as you orbit. " +
      "The specular term depends on the viewer too, and slides over the surface.",
    both: [...PHONG, ...segments(64, 64, 64), [["image", "show"], "diffuse"]],
    right: [[["image", "show"], "specular"]],
    pixel: [250, 480],
  },
  {
    title: "N·H or R·V",
    text:
      "Direct3D raises N·H to the material's power; Phong's own model raises R·V. The angle " +
      "between R and V is about twice that between N and H, so the same power gives a smaller " +
      "highlight.",
    both: [...PHONG, ...segments(64, 64, 64), [["material", "red", "power"], 16]],
    right: [[["lighting", "highlight"], "reflection"]],
    pixel: [425, 240],
  },
];

/** @param {number} step */
export function stepSetup(step) {
  const {
    both,
    right,
    pixel: [x, y],
  } = STEPS[step];
  const pick = { x, y, side: x < 400 ? 0 : 1 };
  return { ...BLANK, edits: both, preset: right, layout: "split", pick, step };
}

function showLesson() {
  byId("lesson").hidden = !state.status?.lesson;
  const buttons = STEPS.map(({ title }, step) => {
    const [ariaPressed, onclick] = [`${step === setup.step}`, () => change(stepSetup(step))];
    return h("button", { id: `step-${step}`, ariaPressed, onclick }, title);
  });
  const text = h("p", {}, STEPS[setup.step]?.text);
  patch(byId("lesson"), [h("div", { className: "steps" }, ...buttons), text]);
}

export const startLesson = () => onDrawn(showLesson);
