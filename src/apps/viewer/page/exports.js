// Taking the image away: as a command, a scene file or a PNG.
import { getFrame } from "./api.js";
import { byId, make, patch } from "./dom.js";
import { segments } from "./fields.js";
import { withItsFiles } from "./link.js";
import { onDrawn, redraw, state } from "./state.js";

/** @import { Frame } from "./api.js" */

let side = 0;

const chosenFrame = () => state.frames[side] ?? state.frames[0];

/** A raw frame is drawn again, for its PNG and its scene file. @param {Frame} frame */
const withFiles = async (frame) =>
  /** @type {Required<Frame>} */ (
    frame.png ? frame : await getFrame(frame.settings, state.saved, false)
  );

/** The name differs from the input's, so that saving beside it replaces nothing. */
const savedName = () => `${state.status?.name.replace(/\.[^.]*$/, "")}-view`;

function download(/** @type {Blob} */ blob, /** @type {string} */ extension) {
  const name = `${savedName()}.${extension}`;
  const link = make("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Runs `action` once the image has caught up with the controls, and says how it went.
 * @param {string} id @param {string} done @param {(frame: Frame) => Promise<void> | void} action
 */
function onPress(id, done, action) {
  const button = byId(id);
  const label = button.textContent;
  button.onclick = async () => {
    button.style.minWidth = `${button.offsetWidth}px`;
    try {
      await redraw();
      await action(chosenFrame());
      button.textContent = done;
    } catch (error) {
      button.textContent = "Failed";
      button.title = /** @type {Error} */ (error).message;
    }
    setTimeout(() => (button.textContent = label), 1500);
  };
}

function showExports() {
  const set = (/** @type {string} */ to) => {
    side = Number(to);
    showExports();
  };
  const [binding, sides] = [
    { id: "export", get: () => side, set },
    { 0: "Left", 1: "Right" },
  ];
  patch(
    byId("export-side"),
    state.frames.length > 1 ? [segments("Side to export", binding, sides)] : [],
  );
  byId("command").textContent = chosenFrame()?.command.split("\n")[0] ?? "";
  for (const id of ["copy", "save-scene", "save-png"]) byId(id).disabled = !chosenFrame();
}

export function startExports() {
  onDrawn(showExports);
  onPress("copy", "Copied", (frame) => navigator.clipboard.writeText(frame.command));
  onPress("save-scene", "Saved", async (frame) => {
    const { scene } = await withFiles(frame);
    if (scene.text === undefined) throw new Error(scene.error);
    const zip = await withItsFiles(savedName(), scene.text);
    download(zip ?? new Blob([scene.text], { type: "application/toml" }), zip ? "zip" : "toml");
  });
  onPress("save-png", "Saved", async (frame) => download((await withFiles(frame)).png, "png"));
}
