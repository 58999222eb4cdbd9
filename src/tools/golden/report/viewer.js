// A failure's images: side by side, wiped, flipped, and zoomed at one pixel.
import { find, fromTemplate, make } from "./dom.js";

/** @typedef {import("./dom.js").Picture} Picture */
/** @typedef {import("./dom.js").Role} Role */

const TITLES = { expected: "Expected", actual: "Actual", diff: "Diff" };
export const ROLES = /** @type {Role[]} */ (Object.keys(TITLES));
const ZOOMED_PIXELS = 11;

/** The next failure opens in the same way. */
export const look = { mode: "side", isFullSize: false };

/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} */
const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @type {(url: string) => Promise<HTMLImageElement>} */
const loadImage = (url) =>
  new Promise((resolve) => {
    const image = make("img", { src: url });
    image.onload = () => resolve(image);
  });

/** @type {(image: HTMLImageElement, x: number, y: number) => number[]} */
function readPixel(image, x, y) {
  const context = contextOf(make("canvas", { width: 1, height: 1 }));
  context.drawImage(image, x, y, 1, 1, 0, 0, 1, 1);
  return [...context.getImageData(0, 0, 1, 1).data];
}

/** One image's pixels around a point, enlarged, with the value of the one in the middle. */
class Zoom {
  /** @param {Role} role @param {Picture} picture */
  constructor(role, picture) {
    this.picture = picture;
    this.element = fromTemplate("zoom");
    this.element.dataset.role = role;
    this.images = Promise.all([picture.url, picture.opaque_url].filter(Boolean).map(loadImage));
    this.deepImages = Promise.all(picture.deep_urls.map(loadImage));
    find(this.element, "span").textContent = role === "diff" ? "Difference" : TITLES[role];
  }

  /** @param {number} x @param {number} y @param {boolean} isDeep @returns {Promise<number[] | null>} RGBA. */
  async show(x, y, isDeep) {
    const [image, opaque = image] = await this.images;
    const canvas = /** @type {HTMLCanvasElement} */ (find(this.element, "canvas"));
    const context = contextOf(canvas);
    const side = canvas.width;
    const cell = side / ZOOMED_PIXELS;
    const reach = (ZOOMED_PIXELS - 1) / 2;
    context.clearRect(0, 0, side, side);
    context.imageSmoothingEnabled = false;
    context.drawImage(image, x - reach, y - reach, ZOOMED_PIXELS, ZOOMED_PIXELS, 0, 0, side, side);
    ["#fff", "#000"].forEach((color, ring) => {
      const start = reach * cell - ring - 0.5;
      context.strokeStyle = color;
      context.strokeRect(start, start, side - 2 * start, side - 2 * start);
    });
    if (x >= this.picture.width || y >= this.picture.height) return null;
    const bytes = (await this.deepImages).flatMap((part) => readPixel(part, x, y).slice(0, 3));
    if (bytes.length > 0) return [0, 2, 4, 6].map((high) => 256 * bytes[high] + bytes[high + 1]);
    const levels = [...readPixel(opaque, x, y).slice(0, 3), readPixel(image, x, y)[3]];
    return levels.map((level) => (isDeep ? 257 * level : level));
  }

  /** @param {string} text */
  setValue(text) {
    find(this.element, "output").textContent = text;
  }
}

/** Its x and y count from the top left of what the report holds, which may be a crop. */
export class Viewer {
  /** @param {HTMLElement} card @param {import("./dom.js").View} scene */
  constructor(card, scene) {
    this.card = card;
    this.stage = find(card, ".stage");
    this.pictures = /** @type {Record<Role, Picture>} */ (scene.pictures);
    this.roles = ROLES.filter((role) => role in scene.pictures);
    this.width = Math.max(...this.roles.map((role) => this.pictures[role].width));
    this.height = Math.max(...this.roles.map((role) => this.pictures[role].height));
    this.zooms = this.roles.map((role) => new Zoom(role, this.pictures[role]));
    this.origin = this.pictures[this.roles[0]].crop ?? { left: 0, top: 0 };
    const worst = scene.comparison?.worst;
    this.start = worst
      ? { x: worst.x - this.origin.left, y: worst.y - this.origin.top }
      : { x: this.width >> 1, y: this.height >> 1 };
    this.x = this.start.x;
    this.y = this.start.y;
    this.pinned = true;
    this.isDeep = this.roles.some((role) => this.pictures[role].deep_urls.length > 0);

    this.stage.style.setProperty("--width", `${this.width}px`);
    this.stage.style.setProperty("--aspect", String(this.width / this.height));
    find(card, ".inspector").append(...this.zooms.map((zoom) => zoom.element));
    for (const button of find(card, ".modes").querySelectorAll("button")) {
      button.onclick = () => this.changeLook({ mode: button.value });
    }
    find(card, ".full-size").onclick = () => this.changeLook({ isFullSize: !look.isFullSize });
    find(card, ".inspector button").onclick = () => {
      this.pinned = !this.pinned;
      this.inspect(this.x, this.y);
    };
    this.layOut();
    this.showWorst();
  }

  /** @param {Partial<typeof look>} change */
  changeLook(change) {
    Object.assign(look, change);
    this.layOut();
    this.card.dispatchEvent(new Event("lookchanged", { bubbles: true }));
  }

  /** Brings the pinned pixel to the middle of each image that scrolls. */
  scrollToPin() {
    for (const port of this.stage.querySelectorAll(".port")) {
      port.scrollTo(this.x - port.clientWidth / 2, this.y - port.clientHeight / 2);
    }
  }

  showWorst() {
    this.pinned = true;
    this.inspect(this.start.x, this.start.y);
    this.scrollToPin();
  }

  layOut() {
    const mode = this.roles.length === ROLES.length ? look.mode : "side";
    this.card.dataset.mode = mode;
    this.stage.classList.toggle("full", look.isFullSize);
    find(this.card, ".full-size").setAttribute("aria-pressed", String(look.isFullSize));
    for (const button of find(this.card, ".modes").querySelectorAll("button")) {
      button.setAttribute("aria-pressed", String(button.value === mode));
    }
    if (mode === "wipe") {
      this.stage.replaceChildren(this.wipe());
    } else if (mode === "flip") {
      this.stage.replaceChildren(this.flip());
    } else {
      const shown = this.roles.filter((role) => mode === "side" || role === mode);
      this.stage.replaceChildren(...shown.map((role) => this.figure([role])));
    }
    const figure = find(this.stage, "figure");
    figure.classList.toggle("lone", this.roles.length === 1);
    this.stage.classList.toggle("enlarged", find(figure, ".frame").clientWidth >= this.width);
    this.scrollToPin();
  }

  wipe() {
    const figure = this.figure(["expected", "actual"]);
    const slider = make("input", { type: "range", step: "0.1", ariaLabel: "Wipe" });
    const move = () => figure.style.setProperty("--wipe", `${slider.value}%`);
    slider.oninput = move;
    move();
    find(figure, ".layer.actual").classList.add("wiped");
    const frame = find(figure, ".frame");
    const divider = make("div", { className: "divider" });
    divider.onpointerdown = (event) => divider.setPointerCapture(event.pointerId);
    divider.onpointermove = (event) => {
      if (!divider.hasPointerCapture(event.pointerId)) return;
      event.stopPropagation();
      const box = frame.getBoundingClientRect();
      slider.value = String((100 * (event.clientX - box.left)) / box.width);
      move();
    };
    divider.onclick = (event) => event.stopPropagation();
    frame.append(divider);
    find(figure, "figcaption span").after(slider);
    return figure;
  }

  flip() {
    const figure = this.figure(["expected", "actual"]);
    const actual = find(figure, ".layer.actual");
    const button = make("button", { type: "button" });
    const title = make("span", {});
    const turn = () => {
      actual.hidden = !actual.hidden;
      title.textContent = actual.hidden ? TITLES.expected : TITLES.actual;
      button.textContent = actual.hidden ? "Show actual" : "Show expected";
    };
    button.onclick = turn;
    turn();
    find(figure, "figcaption").replaceChildren(title, button);
    return figure;
  }

  /** @param {Role[]} roles The images to stack, the last on top. */
  figure(roles) {
    const layers = roles.map((role) => {
      const image = make("img", { src: this.pictures[role].url, alt: TITLES[role], draggable: false });
      image.style.width = `${(100 * this.pictures[role].width) / this.width}%`;
      return make("div", { className: `layer ${role}` }, image);
    });
    const marker = make("div", { className: "marker" });
    const frame = make("div", { className: "frame", tabIndex: 0 }, ...layers, marker);

    /** @param {MouseEvent} event */
    const follow = (event) => {
      const box = frame.getBoundingClientRect();
      this.inspect(
        Math.floor(((event.clientX - box.left) / box.width) * this.width),
        Math.floor(((event.clientY - box.top) / box.height) * this.height),
      );
    };
    frame.onpointermove = (event) => {
      if (!this.pinned) follow(event);
    };
    frame.onclick = (event) => {
      this.pinned = true;
      follow(event);
    };
    frame.onkeydown = (event) => {
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      this.pinned = true;
      this.inspect(this.x + STEPS[event.key][0], this.y + STEPS[event.key][1]);
    };
    const titles = roles.map((role) => make("span", {}, TITLES[role]));
    const port = make("div", { className: "port", tabIndex: -1 }, frame);
    port.onscroll = () => {
      for (const other of this.stage.querySelectorAll(".port")) other.scrollTo(port.scrollLeft, port.scrollTop);
    };
    return make("figure", {}, make("figcaption", {}, ...titles), port);
  }

  /** @param {number} x @param {number} y */
  async inspect(x, y) {
    x = this.x = Math.min(Math.max(x, 0), this.width - 1);
    y = this.y = Math.min(Math.max(y, 0), this.height - 1);
    this.stage.style.setProperty("--x", `${(100 * (x + 0.5)) / this.width}%`);
    this.stage.style.setProperty("--y", `${(100 * (y + 0.5)) / this.height}%`);

    const values = await Promise.all(this.zooms.map((zoom) => zoom.show(x, y, this.isDeep)));
    const expected = values[this.roles.indexOf("expected")];
    const actual = values[this.roles.indexOf("actual")];
    const changes = expected && actual ? actual.map((level, i) => level - expected[i]) : null;
    const signed = changes?.map((change) => (change > 0 ? `+${change}` : change));
    this.roles.forEach((role, i) => {
      this.zooms[i].setValue((role === "diff" ? signed : values[i])?.join(" ") ?? "no pixel");
    });
    const at = `${x + this.origin.left},${y + this.origin.top}`;
    find(this.card, ".position").textContent = `${this.isDeep ? "16-bit " : ""}RGBA at ${at}`;
    find(this.card, ".inspector p span").textContent = this.pinned
      ? "A click or the arrow keys move the pin"
      : "A click pins a pixel";
    find(this.card, ".inspector button").setAttribute("aria-pressed", String(!this.pinned));
  }
}
