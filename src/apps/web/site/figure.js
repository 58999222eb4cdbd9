// Makes the lessons' figures live. Each names a scene, and has controls that are `-D` settings.
import { readAnswer, readImage } from "./answer.js";
import { cameraSettings, View } from "./camera.js";
import { box, make, paint } from "./dom.js";
import { steerCamera } from "./orbit.js";
import { latestOnly } from "./pacing.js";
import { inWorker } from "./renderer.js";

/** @import { Camera } from "./camera.js" */

/**
 * @typedef {object} Control A row of buttons, or else a slider.
 * @property {string} key
 * @property {string} label
 * @property {Record<string, string>} [choices] Values by label. The first is the start.
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [step]
 * @property {number} [value]
 */

/** @typedef {{scene: string, settings?: string[], caption?: string, controls?: Control[]}} Live */

let groups = 0;

/** @param {Control} control @param {() => void} changed */
function makeControl({ key, label, choices, min, max, step, value }, changed) {
  const name = `control-${groups++}`;
  const options = Object.entries(choices ?? {});
  let now = options[0]?.[1] ?? value;
  const shown = make("output", {}, `${now}`);
  const oninput = (/** @type {Event} */ { target }) => {
    shown.value = now = /** @type {HTMLInputElement} */ (target).value;
    changed();
  };
  const radios = options.map(([text, choice], index) =>
    make(
      "label",
      {},
      make("input", { type: "radio", name, value: choice, checked: index === 0, oninput }),
      text,
    ),
  );
  const track = make("input", { type: "range", ariaLabel: label, oninput });
  Object.assign(track, { min, max, step: step ?? "any", value });
  const parts = choices
    ? [make("div", { role: "radiogroup", ariaLabel: label }, ...radios)]
    : [track, shown];
  return {
    element: box("control", make("span", {}, label), ...parts),
    setting: () => `${key}=${now}`,
  };
}

/** @param {HTMLElement} figure */
function startFigure(figure) {
  /** @type {Live} */
  const { scene, settings = [], caption, controls = [] } = JSON.parse(figure.dataset.live ?? "");
  const canvas = make("canvas", { tabIndex: 0, role: "application", ariaLabel: "Live figure" });
  const fault = make("p", { className: "fault", role: "alert" });
  const link = make("a", {}, "Open it in the viewer");
  /** @type {Camera} */
  let camera;
  /** @type {Partial<Camera>} */
  let moves = {};

  const draw = latestOnly(async () => {
    const all = [...settings, ...fields.map((field) => field.setting())];
    const query = new URLSearchParams([["scene", scene], ...all.map((it) => ["D", it])]);
    link.href = new URL(`./?${query}`, import.meta.url).href;
    try {
      const { facts, rest } = readAnswer(
        await inWorker("draw", scene, all, { settings: cameraSettings(moves), raw: true }),
      );
      paint(canvas, readImage(rest, facts.values.image));
      if (!camera) steerCamera(canvas, () => new View({ ...camera, ...moves }), move);
      camera = facts.camera;
      fault.textContent = "";
      figure.classList.add("drawn");
    } catch (error) {
      fault.textContent = /** @type {Error} */ (error).message;
      figure.querySelector(".loading")?.remove();
    }
  });
  const move = (/** @type {Partial<Camera>} */ changes) => {
    moves = { ...moves, ...changes };
    draw();
  };
  const turnBack = make("button", {}, "Reset the view");
  turnBack.onclick = () => {
    moves = {};
    draw();
  };
  const fields = controls.map((control) => makeControl(control, draw));
  const words = make(
    "figcaption",
    {},
    caption,
    " Drag the image to turn it. ",
    link,
    " ",
    turnBack,
  );
  figure.append(canvas, fault, ...fields.map((field) => field.element), words);
  draw();
}

for (const figure of document.querySelectorAll("figure")) startFigure(figure);
