// The page on which a student's own images are held against an assignment's references.
import { readAnswer, readImage } from "./answer.js";
import { byId, make, paint, refill } from "./dom.js";
import { onFiles } from "./drop.js";
import { latestOnly } from "./pacing.js";
import { inWorker } from "./renderer.js";

/** @import { Dropped } from "./drop.js" */

const CAPTIONS = ["The reference", "Yours", "Where they differ"];

const menu = /** @type {HTMLSelectElement} */ (document.querySelector("#scene"));

/** @type {{image: Dropped, namesake?: HTMLOptionElement}[]} */
let given = [];

/** @param {string} caption @param {Node} content */
const captioned = (caption, content) =>
  make("figure", {}, content, make("figcaption", {}, caption));

/**
 * A section that is named after the image, and the function that fills in its verdict.
 * @param {Dropped} image @param {HTMLOptionElement} scene
 */
function resultFor(image, scene) {
  const verdict = make("pre", { className: "verdict", role: "status" }, "Not looked at yet.");
  const figures = make("div", { className: "images" });
  const heading = make("h2", {}, `${image.path}, against ${scene.text}`);
  /** @param {string} kind @param {string} textContent */
  const say = (kind, textContent) =>
    Object.assign(verdict, { className: `verdict ${kind}`, textContent });

  async function judge() {
    say("", "Looking at it. This can take a few seconds.");
    try {
      const answer = await inWorker("mark", scene.value, scene.dataset.reference, image);
      const { facts, rest } = readAnswer(answer);
      let pixels = rest;
      for (const [k, caption] of CAPTIONS.entries()) {
        const [canvas, each] = [make("canvas"), readImage(pixels, facts.images[k])];
        paint(canvas, each);
        pixels = pixels.subarray(each.data.length);
        figures.append(captioned(caption, canvas));
      }
      say(facts.match ? "right" : "wrong", facts.text);
    } catch (error) {
      const { reason, message } = Object(error);
      say("wrong", `${image.path}: ${reason ?? message}`);
    }
  }
  return { section: make("section", {}, heading, verdict, figures), judge };
}

const examine = latestOnly(async () => {
  const [chosen, batch] = [menu.selectedOptions[0], given];
  history.replaceState(null, "", `?${new URLSearchParams({ scene: chosen.value })}`);
  byId("view-scene").setAttribute("href", `viewer/${location.search}`);
  if (batch.length === 0) {
    const reference = make("img", { src: chosen.dataset.reference, alt: CAPTIONS[0] });
    refill(byId("results"), make("div", { className: "images" }, captioned(CAPTIONS[0], reference)));
    return;
  }
  const results = batch.map(({ image, namesake }) => resultFor(image, namesake ?? chosen));
  refill(byId("results"), ...results.map(({ section }) => section));
  for (const { judge } of results) if (batch === given) await judge();
});

/** An image that is named after a scene is held against it. @param {Dropped[]} files */
function take(files) {
  if (files.length === 0) return;
  const stem = (/** @type {string} */ path) => path.replace(/^.*\/|\.[^.]*$/g, "");
  given = files.map((image) => ({
    image,
    namesake: [...menu.options].find(({ value }) => stem(value) === stem(image.path)),
  }));
  if (given.length === 1 && given[0].namesake) given[0].namesake.selected = true;
  examine();
}

menu.value = new URLSearchParams(location.search).get("scene") ?? "";
if (menu.selectedIndex < 0) menu.selectedIndex = 0;
menu.onchange = () => {
  // A lone image follows the menu, whatever its name.
  given = given.length === 1 ? [{ image: given[0].image }] : [...given];
  examine();
};
byId("choose").onclick = () => byId("image").click();
onFiles([byId("image")], (reading) => reading.then(take));
examine();
