// Starts each part of the page, and shows the heading, errors and warnings.
import { startCompare } from "./compare.js";
import { startControls } from "./controls.js";
import { byId, update } from "./dom.js";
import { startExports } from "./exports.js";
import { startLamps } from "./lamps.js";
import { showStep } from "./lesson.js";
import { startStage } from "./stage.js";
import { followFiles, onDrawn, redraw, state } from "./state.js";
import { startWorking } from "./working.js";

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function showMessages() {
  update(byId("error"), { hidden: state.error === "", textContent: state.error });

  const warnings = [...new Set(state.frames.flatMap((frame) => frame.warnings))];
  const [summary, list] = byId("warnings").children;
  byId("warnings").hidden = warnings.length === 0;
  update(summary, { textContent: `${counted(warnings.length, "warning")}: ${warnings[0]}` });
  update(list, { textContent: warnings.join("\n") });

  if (state.frames.length === 0) return;
  const { values, triangles } = state.frames[0];
  const size = `${values.image.width} × ${values.image.height}`;
  update(byId("figures"), { textContent: `${size} · ${counted(triangles, "triangle")}` });
}

function reset() {
  if (state.status.lesson) return showStep();
  state.edits.settings = [];
  state.rightEdits.settings = [];
  Object.assign(state, { layout: "single", editsRightOnly: false });
  redraw();
}

const name = state.status.lesson ? "Lesson: lighting per vertex" : state.status.name;
document.title = `${name} · gouraud`;
byId("name").textContent = name;
byId("reset").onclick = reset;
onDrawn(showMessages);
startStage();
startLamps();
startCompare();
startControls();
startWorking();
startExports();
reset();
followFiles();
