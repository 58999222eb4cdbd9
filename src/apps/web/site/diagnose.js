// The page on which a student's own image is held against an assignment's reference.
import { readAnswer, readImage } from "./answer.js";
import { byId, make, paint, refill } from "./dom.js";
import { onFiles } from "./drop.js";
import { latestOnly } from "./pacing.js";
import { inWorker } from "./renderer.js";

/** @import { Dropped } from "./drop.js" */

const CAPTIONS = ["The reference", "Yours", "Where they differ"];

const menu = /** @type {HTMLSelectElement} */ (document.querySelector("#scene"));
const images = byId("images");

/** @type {Dropped | undefined} */
let image;

/** @param {string} className @param {string} textContent */
const say = (className, textContent) => Object.assign(byId("verdict"), { className, textContent });

/** @param {string} caption @param {Node} content */
const captioned = (caption, content) =>
  make("figure", {}, content, make("figcaption", {}, caption));

const examine = latestOnly(async () => {
  const [scene, { reference }] = [menu.value, menu.selectedOptions[0].dataset];
  history.replaceState(null, "", `?${new URLSearchParams({ scene })}`);
  byId("view-scene").setAttribute("href", `viewer/${location.search}`);
  refill(images, captioned(CAPTIONS[0], make("img", { src: reference, alt: CAPTIONS[0] })));
  if (!image) return;
  say("", `Looking at ${image.path}. This can take a few seconds.`);
  try {
    const { facts, rest } = readAnswer(await inWorker("mark", scene, reference, image));
    let pixels = rest;
    const figures = CAPTIONS.map((caption, k) => {
      const [canvas, each] = [make("canvas"), readImage(pixels, facts.images[k])];
      paint(canvas, each);
      pixels = pixels.subarray(each.data.length);
      return captioned(caption, canvas);
    });
    refill(images, ...figures);
    say(facts.match ? "right" : "wrong", facts.text);
  } catch (error) {
    const { reason, message } = Object(error);
    say("wrong", `${image.path}: ${reason ?? message}`);
  }
});

/** An image that is named after a scene chooses it. @param {Dropped[]} files */
function take([first]) {
  if (!first) return;
  image = first;
  const stem = (/** @type {string} */ path) => path.replace(/^.*\/|\.[^.]*$/g, "");
  const namesake = [...menu.options].find(({ value }) => stem(value) === stem(first.path));
  if (namesake) namesake.selected = true;
  examine();
}

menu.value = new URLSearchParams(location.search).get("scene") ?? "";
if (menu.selectedIndex < 0) menu.selectedIndex = 0;
menu.onchange = examine;
byId("choose").onclick = () => byId("image").click();
onFiles([byId("image")], (reading) => reading.then(take));
examine();
