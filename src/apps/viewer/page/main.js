// Starts each part of the page, and runs its heading and messages.
import { startCompare } from "./compare.js";
import { startControls } from "./controls.js";
import { byId, update } from "./dom.js";
import { startExports } from "./exports.js";
import { startLamps } from "./lamps.js";
import { startLesson, stepSetup } from "./lesson.js";
import { startLink } from "./link.js";
import { keyName } from "./names.js";
import {
  BLANK,
  change,
  firstSetup,
  readAddress,
  restart,
  setup,
  stacks,
  startSetup,
  travel,
} from "./setup.js";
import { startStage } from "./stage.js";
import { followFiles, onDrawn, plan, redraw, state } from "./state.js";
import { startWorking } from "./working.js";

/** @import { Status } from "./api.js" */
/** @import { Edit } from "./edits.js" */

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {boolean} isRead */
function reportAddress(isRead) {
  if (!isRead) state.refusal = "This link is damaged, so its settings are not used.";
}

/** The edits that are kept, but do not apply to the files as they are. */
function showIdleEdits() {
  const { overruled, homeless, refused, saved } = plan();
  /** @type {(edits: Edit[], why: string) => string} */
  const sentence = (edits, why) =>
    edits.length === 0 ? "" : `${why}: ${edits.map(([key]) => keyName(key, saved)).join(", ")}. `;
  const text =
    sentence(overruled, "The saved files overrule your changes to") +
    sentence(homeless, "The saved files have nothing for your changes to") +
    sentence(refused, "The saved files cannot take your changes to");
  update(byId("idle"), { hidden: text === "" || !state.saved });
  update(byId("idle").children[0], { textContent: text });
}

function forgetIdleEdits() {
  const idle = [...plan().overruled, ...plan().homeless, ...plan().refused];
  const applies = (/** @type {Edit} */ edit) => !idle.includes(edit);
  change({ edits: setup.edits.filter(applies), right: setup.right.filter(applies) });
}

function showMessages() {
  update(byId("fault"), { hidden: state.error === "" });
  update(byId("error"), { textContent: state.error });
  update(byId("refusal"), { hidden: state.refusal === "", textContent: state.refusal });
  update(byId("undo"), { disabled: stacks.undo.length === 0 });
  update(byId("redo"), { disabled: stacks.redo.length === 0 });

  const warnings = [...new Set(state.frames.flatMap((frame) => frame.warnings))];
  const [summary, list] = byId("warnings").children;
  byId("warnings").hidden = warnings.length === 0;
  update(summary, { textContent: `${counted(warnings.length, "warning")}: ${warnings[0]}` });
  update(list, { textContent: warnings.join("\n") });

  const counts = state.frames.map(({ meshes }) =>
    meshes.reduce((sum, it) => sum + it.triangles, 0),
  );
  const triangles = [...new Set(counts)].map((count) => counted(count, "triangle")).join(" and ");
  const image = state.frames[0]?.values.image;
  update(byId("figures"), {
    textContent: image ? `${image.width} × ${image.height} · ${triangles}` : "",
  });
}

/** @param {KeyboardEvent} event */
function onUndoKey(event) {
  const letter = event.key.toLowerCase();
  const isTyping = event.target instanceof HTMLElement && "typing" in event.target.dataset;
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(letter) || isTyping) return;
  event.preventDefault();
  travel(letter === "y" || event.shiftKey ? "redo" : "undo");
}

/** A narrow window has room for one panel. */
function startPanels() {
  const narrow = matchMedia("(max-width: 760px)");
  const panels = [byId("show-controls"), byId("show-working")];
  const showOnly = (/** @type {HTMLInputElement} */ shown) => {
    if (narrow.matches) for (const panel of panels) panel.checked = panel === shown;
  };
  for (const panel of panels) panel.onchange = () => showOnly(panel);
  narrow.onchange = () => showOnly(panels[0]);
  showOnly(panels[0]);
}

/** @param {Status} status */
function onInput({ lesson, name, input }) {
  const title = lesson ? "Lesson: lighting per vertex" : name;
  document.title = `${title} · gouraud`;
  byId("name").textContent = title;
  reportAddress(restart(lesson ? stepSetup(0) : BLANK));
  startLink(input);
}

byId("reset").onclick = () => change(firstSetup);
byId("undo").onclick = () => travel("undo");
byId("redo").onclick = () => travel("redo");
byId("forget").onclick = forgetIdleEdits;
addEventListener("keydown", onUndoKey);
addEventListener("hashchange", () => {
  reportAddress(readAddress());
  redraw();
});
onDrawn(showMessages);
onDrawn(showIdleEdits);
startSetup(() => {
  state.refusal = "";
  redraw();
});
startPanels();
startStage();
startLamps();
startCompare();
startControls();
startLesson();
startWorking();
startExports();
followFiles(onInput);
