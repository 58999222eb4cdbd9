// All that is known of one scene or submission.
import { commandLine, find, fromTemplate, KINDS, make } from "./dom.js";
import { ROLES, Viewer } from "./viewer.js";

/** @typedef {import("./dom.js").View} View */

const LISTED = 8;
const CHANGES_IN_SUMMARY = 3;

/** @param {string[]} lines */
const firstFew = (lines) =>
  lines.length > LISTED ? [...lines.slice(0, LISTED), `and ${lines.length - LISTED} more`] : lines;

/** @param {View} view @param {() => void} showWorst */
function facts(view, showWorst) {
  /** @type {HTMLElement[]} */
  const items = [];
  /** @type {(title: string, ...lines: (string | Node)[]) => void} */
  const add = (title, ...lines) => {
    if (lines.length === 0) return;
    items.push(make("dt", {}, title), ...lines.map((line) => make("dd", {}, line)));
  };

  const { bounds: b, worst, mean_error: mean = 0, psnr } = view.comparison ?? {};
  if (worst) {
    const { expected, actual } = view.comparison?.worst_in_16_bits ?? worst;
    const values = `expected ${expected.join(" ")}, actual ${actual.join(" ")}`;
    const link = make("a", { href: "#" }, `${worst.x},${worst.y}: ${values}`);
    link.onclick = (event) => {
      event.preventDefault();
      showWorst();
    };
    add("Worst pixel", link);
  }
  if (view.changes.length > CHANGES_IN_SUMMARY) add("Changes", make("pre", { className: "changes" }, view.changes.join("\n")));
  add("Changed", ...firstFew(view.changed_files ?? []));
  add("Surfaces", ...firstFew(view.surfaces.map((surface) => surface.summary)));
  add("Falls on", ...firstFew(view.objects.map((object) => object.summary)));
  if (b) add("Bounds", `x ${b.left} to ${b.right}, y ${b.top} to ${b.bottom}`);
  if (psnr) add("Mean error", `${Number(mean.toPrecision(3))} levels; PSNR ${psnr.toFixed(1)} dB`);
  if (view.scene) add("File", view.scene);
  if (view.reference && view.outcome !== "error") add("Reference", view.reference);
  add("Warnings", ...view.warnings.map((warning) => `${warning.file}: ${warning.message}`));
  return items;
}

/** What the reader should know about the images on the card. @param {View} view */
function notices(view) {
  const { actual, refitted } = view.pictures;
  const lines = [];
  if (view.actual && (!actual || actual.crop)) {
    const kept = actual ? "the part round the worst pixel" : "a small copy at most";
    lines.push(`The report is full, so it has only ${kept}. The whole image is ${view.actual}.`);
  }
  if (refitted) lines.push("Accepting stores the image from a new camera, at the end of this card.");
  return lines.join(" ");
}

/** @param {View[]} views @param {View} shown @param {(view: View) => void} show */
function viewButtons(views, shown, show) {
  return views.map((view) => {
    const button = make("button", { type: "button", title: view.summary }, `View ${view.view}`);
    button.classList.toggle("fine", ["passed", "updated", "moved"].includes(view.outcome));
    button.setAttribute("aria-pressed", String(view === shown));
    button.onclick = () => show(view);
    return button;
  });
}

/**
 * @param {HTMLElement} place @param {View[]} views @param {View} view The one to show.
 * @param {(view: View) => void} show Is called to show another.
 */
export function showCard(place, views, view, show) {
  const card = fromTemplate("failure");
  place.replaceChildren(card);
  card.dataset.name = view.label;
  card.dataset.outcome = view.outcome;
  find(card, ".badge").textContent = KINDS[view.outcome];
  find(card, "h3").textContent = view.label;
  find(card, ".summary").textContent = view.summary;
  find(card, ".notice").textContent = notices(view);
  find(card, ".notice").hidden = notices(view) === "";
  if (views.length > 1) find(card, ".views").append(...viewButtons(views, view, show));

  const present = ROLES.filter((role) => role in view.pictures);
  find(card, ".modes").hidden = present.length < ROLES.length;
  find(card, ".full-size").hidden = present.length === 0;
  find(card, ".stage").hidden = find(card, ".inspector").hidden = present.length === 0;
  const viewer = present.length > 0 ? new Viewer(card, view) : null;
  find(card, "dl").append(...facts(view, () => viewer?.showWorst()));

  const { refitted, thumbnail } = view.pictures;
  const other = refitted ?? thumbnail;
  if (other) {
    const title = refitted ? "From a camera fitted afresh: accepting stores this" : "A small copy";
    const image = make("img", { src: other.url, alt: title });
    card.append(make("figure", { className: "picture" }, make("figcaption", {}, title), image));
  }
  const accept = views.find((each) => each.accept)?.accept;
  if (accept) card.append(commandLine("Accept", accept));
  card.append(make("div", { className: "accept-group" }));
  // The marking page adds to the card.
  card.dispatchEvent(new CustomEvent("cardshown", { bubbles: true, detail: view }));
}
