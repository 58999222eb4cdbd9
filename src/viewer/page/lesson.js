// The steps of the built-in lesson. Each is some settings on ../lesson.toml and a pixel to look at.
import { box, byId, make, refill } from "./dom.js";
import { redraw, state } from "./state.js";
import { pickPixel } from "./working.js";

/** @import { Setting } from "./edits.js" */

/** @type {Setting[]} */
const PHONG = [[["lighting", "shading"], "phong"]];
/** @type {Setting} */
const WIREFRAME = [["image", "wireframe"], true];

/** @param {number[]} counts @returns {Setting[]} */
const segments = (...counts) =>
  counts.map((count, object) => [["object", object, "segments"], count]);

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
      "A highlight that falls between vertices is never computed. S is near 0 at A, B and C, so" +
      " no blend of them can shine. Orbit, and it flashes whenever a vertex passes through it.",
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
    both: [[["object", 3, "segments"], 1]],
    right: PHONG,
    pixel: [330, 480],
  },
  {
    title: "Finer mesh",
    text:
      "As triangles shrink towards the size of a pixel, lighting the vertices comes to the same" +
      " as lighting the pixels. The price is the count at the top of the page.",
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

/** Sets the page to one step, the first unless told. */
export function showStep(index = 0) {
  const { text, both, right, pixel } = STEPS[index];
  state.edits.settings = both;
  state.rightEdits.settings = right;
  state.editsRightOnly = false;
  if (state.layout === "single") state.layout = "split";
  pickPixel(undefined);
  redraw().then(() => pickPixel({ x: pixel[0], y: pixel[1], side: pixel[0] < 400 ? 0 : 1 }));

  const buttons = STEPS.map(({ title }, i) =>
    make(
      "button",
      { id: `step-${i}`, ariaPressed: `${i === index}`, onclick: () => showStep(i) },
      title,
    ),
  );
  refill(byId("lesson"), box("steps", ...buttons), make("p", {}, text));
  byId("lesson").hidden = false;
}
