// The page on which a student's own images are held against an assignment's references.
import { readAnswer, readImage } from "./answer.js";
import { byId, make, paint, refill } from "./dom.js";
import { onFiles } from "./drop.js";
import { fileName } from "./names.js";
import { latestOnly } from "./pacing.js";
import { inWorker } from "./renderer.js";

/** @import { Dropped } from "./drop.js" */

const CAPTIONS = ["The reference", "Yours", "Where they differ, in red"];

const menu = /** @type {HTMLSelectElement} */ (document.querySelector("#scene"));

/** @type {{image: Dropped, namesake?: HTMLOptionElement}[]} */
let given = [];

/** @param {string} caption @param {Node} content */
const captioned = (caption, content) =>
  make("figure", {}, content, make("figcaption", {}, caption));

/** The share of pixels that plainly differ. @param {ImageData} a @param {ImageData} b */
function unlikeness(a, b) {
  if (a.width !== b.width || a.height !== b.height) return 1;
  let count = 0;
  for (let at = 0; at < a.data.length; at += 4) {
    if ([0, 1, 2].some((c) => Math.abs(a.data[at + c] - b.data[at + c]) > 8)) count++;
  }
  return count / (a.width * a.height);
}

/** @param {HTMLOptionElement} scene */
async function referenceOf(scene) {
  const image = make("img", { src: scene.dataset.reference });
  await image.decode();
  const context = make("canvas", { width: image.width, height: image.height }).getContext("2d");
  context?.drawImage(image, 0, 0);
  return /** @type {ImageData} */ (context?.getImageData(0, 0, image.width, image.height));
}

/**
 * A hint, if an image is much more like another step's reference. An empty image is like any step
 * that has little in it, so the image must also be unlike that.
 * @param {Dropped} image @param {ImageData} pixels @param {HTMLOptionElement} scene
 */
async function hintAtStep(image, pixels, scene) {
  const scenes = [...menu.options];
  const shares = (await Promise.all(scenes.map(referenceOf))).map((it) => unlikeness(it, pixels));
  const empty = new ImageData(pixels.data.map((_, at) => pixels.data[at % 4]), pixels.width);
  const least = Math.min(...shares);
  if (least >= Math.min(shares[scene.index], unlikeness(empty, pixels)) * 0.7) return [];
  const other = scenes[shares.indexOf(least)];
  const onclick = () => {
    given = given.map((it) => (it.image === image ? { image, namesake: other } : it));
    if (given.length === 1) other.selected = true;
    examine();
  };
  const button = make("button", { onclick }, `Check it as step ${other.index + 1}`);
  return [make("p", { className: "hint" }, `This image looks like step ${other.text}. `, button)];
}

/**
 * A section that is named after the image, and the function that fills in its verdict.
 * @param {Dropped} image @param {HTMLOptionElement} scene
 */
function resultFor(image, scene) {
  const verdict = make("pre", { className: "verdict", role: "status" }, "Not looked at yet.");
  const figures = make("div", { className: "images" });
  const heading = make("h2", {}, `${image.path}, as step ${scene.text}`);
  /** @param {string} kind @param {string} textContent */
  const say = (kind, textContent) =>
    Object.assign(verdict, { className: `verdict ${kind}`, textContent });

  async function judge() {
    say("", "Loading the scene and looking at your image. This can take a few seconds.");
    try {
      const answer = await inWorker("mark", scene.value, scene.dataset.reference, image);
      const { facts, rest } = readAnswer(answer);
      const images = [];
      let pixels = rest;
      for (const [k, caption] of CAPTIONS.entries()) {
        const [canvas, each] = [make("canvas"), readImage(pixels, facts.images[k])];
        paint(canvas, each);
        images.push(each);
        pixels = pixels.subarray(each.data.length);
        figures.append(captioned(caption, canvas));
      }
      const file = fileName(scene.value);
      if (facts.match) return say("right", `Correct. ${image.path} matches the reference of ${file}.`);
      verdict.before(...(await hintAtStep(image, images[1], scene).catch(() => [])));
      say("wrong", `Not correct yet. ${image.path} differs from the reference of ${file}.\n\n${facts.text}`);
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
  byId("scene-file").textContent = `scenes/${fileName(chosen.value)}`;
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
