// Builds the report from the JSON in the page. Text from files is only ever added as text nodes.

/**
 * @typedef {{width: number, height: number, url: string, opaque_url: string}} Picture
 * @typedef {"expected" | "actual" | "diff"} Role
 *
 * @typedef {object} Comparison
 * @property {{left: number, top: number, right: number, bottom: number} | null} bounds
 * @property {{x: number, y: number, delta: number} | null} worst
 * @property {number} mean_error
 * @property {number | null} psnr
 *
 * @typedef {object} Scene
 * @property {string} label
 * @property {keyof typeof BADGES | "updated" | "passed"} outcome
 * @property {string} summary
 * @property {string} scene
 * @property {string} reference
 * @property {string | null} actual
 * @property {string | null} accept
 * @property {{file: string, message: string}[]} warnings
 * @property {Comparison | null} comparison
 * @property {{summary: string}[]} objects
 * @property {Partial<Record<Role | "thumbnail", Picture>>} pictures
 *
 * @typedef {{summary: string, accept: string | null, orphans: string[], scenes: Scene[]}} Suite
 */

const BADGES = {
  different: "Different",
  missing: "No reference",
  bad_reference: "Unreadable reference",
  error: "Error",
};
const TITLES = { expected: "Expected", actual: "Actual", diff: "Diff" };
const ROLES = /** @type {Role[]} */ (Object.keys(TITLES));
const ZOOMED_PIXELS = 11;
const LISTED_OBJECTS = 8;

/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {(parent: ParentNode, selector: string) => HTMLElement} */
const find = (parent, selector) => /** @type {HTMLElement} */ (parent.querySelector(selector));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} id */
function fromTemplate(id) {
  const template = /** @type {HTMLTemplateElement} */ (find(document, `template#${id}`));
  return document.importNode(find(template.content, "*"), true);
}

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

/** One picture's pixels around a point, enlarged, with the value of the one in the middle. */
class Zoom {
  /** @param {Role} role @param {Picture} picture */
  constructor(role, picture) {
    this.picture = picture;
    this.element = fromTemplate("zoom");
    this.element.dataset.role = role;
    this.images = Promise.all([picture.url, picture.opaque_url].filter(Boolean).map(loadImage));
    find(this.element, "span").textContent = role === "diff" ? "Difference" : TITLES[role];
  }

  /** @param {number} x @param {number} y @returns {Promise<number[] | null>} RGBA. */
  async show(x, y) {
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
    return [...readPixel(opaque, x, y).slice(0, 3), readPixel(image, x, y)[3]];
  }

  /** @param {string} text */
  setValue(text) {
    find(this.element, "output").textContent = text;
  }
}

/** A failure's pictures: side by side, wiped, flipped, and zoomed at one pixel. */
class Viewer {
  /** @param {HTMLElement} card @param {Scene} scene */
  constructor(card, scene) {
    this.card = card;
    this.stage = find(card, ".stage");
    this.pictures = /** @type {Record<Role, Picture>} */ (scene.pictures);
    this.roles = ROLES.filter((role) => role in scene.pictures);
    this.width = Math.max(...this.roles.map((role) => this.pictures[role].width));
    this.height = Math.max(...this.roles.map((role) => this.pictures[role].height));
    this.zooms = this.roles.map((role) => new Zoom(role, this.pictures[role]));
    this.held = false;
    this.x = scene.comparison?.worst?.x ?? this.width >> 1;
    this.y = scene.comparison?.worst?.y ?? this.height >> 1;

    this.stage.style.setProperty("--aspect", String(this.width / this.height));
    find(card, ".inspector").append(...this.zooms.map((zoom) => zoom.element));
    for (const button of find(card, ".modes").querySelectorAll("button")) {
      button.onclick = () => this.setMode(button.value);
    }
    this.setMode("side");
    this.inspect(this.x, this.y);
  }

  /** @param {string} mode */
  setMode(mode) {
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
    this.stage.classList.toggle("enlarged", figure.clientWidth >= this.width);
  }

  wipe() {
    const figure = this.figure(["expected", "actual"]);
    const slider = make("input", { type: "range", step: "0.1", ariaLabel: "Wipe" });
    const move = () => figure.style.setProperty("--wipe", `${slider.value}%`);
    slider.oninput = move;
    move();
    find(figure, ".layer.actual").classList.add("wiped");
    find(figure, ".marker").before(make("div", { className: "divider" }));
    figure.append(slider);
    return figure;
  }

  flip() {
    const figure = this.figure(["expected", "actual"]);
    const actual = find(figure, ".layer.actual");
    const button = make("button", { type: "button" });
    const turn = () => {
      actual.hidden = !actual.hidden;
      find(figure, "figcaption").textContent = actual.hidden ? TITLES.expected : TITLES.actual;
      button.textContent = actual.hidden ? "Show actual" : "Show expected";
    };
    button.onclick = turn;
    turn();
    figure.append(button);
    return figure;
  }

  /** @param {Role[]} roles The pictures to stack, the last on top. */
  figure(roles) {
    const layers = roles.map((role) => {
      const image = make("img", { src: this.pictures[role].url, alt: TITLES[role] });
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
      if (!this.held) follow(event);
    };
    frame.onclick = (event) => {
      this.held = !this.held;
      follow(event);
    };
    frame.onkeydown = (event) => {
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      this.held = true;
      this.inspect(this.x + STEPS[event.key][0], this.y + STEPS[event.key][1]);
    };
    const titles = roles.map((role) => make("span", {}, TITLES[role]));
    return make("figure", {}, make("figcaption", {}, ...titles), frame);
  }

  /** @param {number} x @param {number} y */
  async inspect(x, y) {
    x = this.x = Math.min(Math.max(x, 0), this.width - 1);
    y = this.y = Math.min(Math.max(y, 0), this.height - 1);
    this.stage.style.setProperty("--x", `${(100 * (x + 0.5)) / this.width}%`);
    this.stage.style.setProperty("--y", `${(100 * (y + 0.5)) / this.height}%`);

    const values = await Promise.all(this.zooms.map((zoom) => zoom.show(x, y)));
    const expected = values[this.roles.indexOf("expected")];
    const actual = values[this.roles.indexOf("actual")];
    const changes = expected && actual ? actual.map((level, i) => level - expected[i]) : null;
    const signed = changes?.map((change) => (change > 0 ? `+${change}` : change));
    this.roles.forEach((role, i) => {
      this.zooms[i].setValue((role === "diff" ? signed : values[i])?.join(" ") ?? "no pixel");
    });
    find(this.card, ".position").textContent = `RGBA at ${x},${y}`;
    find(this.card, ".inspector p span").textContent = this.held
      ? "Arrow keys move, a click lets go"
      : "Point to move, click to hold";
  }
}

/** @param {string} title @param {string} command */
function commandLine(title, command) {
  const line = fromTemplate("command");
  const button = find(line, "button");
  find(line, "span").textContent = title;
  find(line, "code").textContent = command;
  button.hidden = !navigator.clipboard;
  button.onclick = async () => {
    await navigator.clipboard.writeText(command);
    button.textContent = "Copied";
  };
  return line;
}

/** @param {Scene} scene */
function facts(scene) {
  /** @type {HTMLElement[]} */
  const items = [];
  /** @type {(title: string, ...lines: string[]) => void} */
  const add = (title, ...lines) => {
    if (lines.length === 0) return;
    items.push(make("dt", {}, title), ...lines.map((line) => make("dd", {}, line)));
  };

  const objects = scene.objects.slice(0, LISTED_OBJECTS).map((object) => object.summary);
  const unlisted = scene.objects.length - objects.length;
  add("What changed", ...objects, ...(unlisted > 0 ? [`and ${unlisted} more`] : []));
  const { bounds: b, worst, mean_error: mean = 0, psnr } = scene.comparison ?? {};
  if (b) add("Bounds", `x ${b.left} to ${b.right}, y ${b.top} to ${b.bottom}`);
  if (worst) add("Worst pixel", `${worst.x},${worst.y}, off by ${worst.delta}`);
  if (psnr) add("Mean error", `${Number(mean.toPrecision(3))} levels; PSNR ${psnr.toFixed(1)} dB`);
  add("Scene", scene.scene);
  if (scene.outcome !== "error") add("Reference", scene.reference);
  if (scene.actual && !scene.pictures.actual) {
    add("Pictures", `This report has no room for them; see ${scene.actual}`);
  }
  add("Warnings", ...scene.warnings.map((warning) => `${warning.file}: ${warning.message}`));
  return items;
}

/** @param {Scene} scene */
function failureCard(scene) {
  const card = fromTemplate("failure");
  card.dataset.name = scene.label;
  card.dataset.outcome = scene.outcome;
  find(card, ".badge").textContent = BADGES[/** @type {keyof typeof BADGES} */ (scene.outcome)];
  find(card, "h3").textContent = scene.label;
  find(card, ".summary").textContent = scene.summary;
  find(card, "dl").append(...facts(scene));
  if (scene.accept) card.append(commandLine("Accept", scene.accept));

  const present = ROLES.filter((role) => role in scene.pictures);
  find(card, ".modes").hidden = present.length < ROLES.length;
  find(card, ".stage").hidden = find(card, ".inspector").hidden = present.length === 0;

  // A report can hold thousands of pictures, so each is decoded when it is first scrolled to.
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      new Viewer(card, scene);
    },
    { rootMargin: "3000px" },
  );
  if (present.length > 0) observer.observe(card);
  return card;
}

/** @param {Scene} scene */
function tile(scene) {
  const item = make("li", { title: scene.summary }, scene.label);
  item.dataset.name = scene.label;
  const { thumbnail } = scene.pictures;
  if (thumbnail) item.prepend(make("img", { loading: "lazy", src: thumbnail.url, alt: "" }));
  if (scene.outcome === "passed" && scene.comparison?.worst) {
    item.append(make("small", {}, "within tolerance"));
  }
  return item;
}

/** @param {string} name @param {HTMLElement[]} items */
function fillSection(name, items) {
  const section = find(document, `section.${name}`);
  const list = section.querySelector("ul") ?? section;
  section.hidden = items.length === 0;
  for (const item of items) list.append(item);
}

/** @param {Suite} suite */
function showSuite(suite) {
  /** @param {string} outcome */
  const having = (outcome) => suite.scenes.filter((scene) => scene.outcome === outcome);
  const failures = Object.keys(BADGES).flatMap(having);
  const total = `${suite.scenes.length} ${suite.scenes.length === 1 ? "scene" : "scenes"}`;
  const verdict = failures.length > 0 ? `${failures.length} of ${total} failed` : "No scene failed";

  document.title = `${verdict} · gouraud test`;
  find(document, "h1").textContent = verdict;
  find(document, "h1").classList.toggle("good", failures.length === 0);
  find(document, ".totals").textContent = suite.summary;
  if (suite.accept) find(document, "main").prepend(commandLine("Accept all", suite.accept));
  fillSection("failures", failures.map(failureCard));
  fillSection("orphans", suite.orphans.map((path) => make("li", {}, path)));
  fillSection("updated", having("updated").map(tile));
  fillSection("passed", having("passed").map(tile));

  const search = /** @type {HTMLInputElement} */ (find(document, "input[type=search]"));
  search.oninput = () => {
    for (const item of document.querySelectorAll("[data-name]")) {
      const name = item.getAttribute("data-name") ?? "";
      item.toggleAttribute("hidden", !name.toLowerCase().includes(search.value.toLowerCase()));
    }
  };
}

showSuite(JSON.parse(find(document, "#data").textContent ?? ""));
