// The panel that works out one pixel, and the outline of its triangle on the picture.
import { getWorking, latestOnly, pause } from "./api.js";
import { add, View } from "./camera.js";
import { sideName } from "./compare.js";
import { chooseSurface, TERMS } from "./controls.js";
import { box, byId, clamp, make, refill, shape, swatch } from "./dom.js";
import { equation, joined, note, pointWorking, sign, term } from "./equation.js";
import { onDrawn, state } from "./state.js";

/** @import { Frame, Values } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Pick } from "./state.js" */

/** Laying out the working costs more than a frame, so during a drag it is done less often. */
const REST_MS = 100;

const CORNERS = ["A", "B", "C"];
const BUFFERS = ["normal", "uv", "depth", "object"];

/**
 * The vertex whose lighting is written out. Unset: the one that weighs most.
 * @type {number | undefined}
 */
let chosenCorner;
let isNewPick = false;
let showsText = false;

/** @param {string} title @param {Child[]} parts */
const step = (title, ...parts) => make("section", {}, make("h3", {}, title), ...parts);

/** @param {number[]} rgba */
const colorOf = (rgba) => rgba.slice(0, 3).map((byte) => byte / 255);

/** The triangle's corners in the picture, cut where it passes behind the eye. */
function visibleCorners(/** @type {Values[]} */ vertices, /** @type {Frame} */ frame) {
  const { width, height } = frame.values.image;
  const view = new View(frame.camera, frame.values.image);
  return vertices.flatMap((vertex, k) => {
    const next = vertices[(k + 1) % 3];
    const corners = vertex.screen ? [vertex.screen] : [];
    if (!vertex.screen === !next.screen) return corners;
    const [seen, hidden] = (vertex.screen ? [vertex, next] : [next, vertex]).map((it) =>
      view.clip(it.position),
    );
    const nearlyAtEye = (0.999 * seen[2]) / (seen[2] - hidden[2]);
    const [x, y] = View.onPicture(add(seen, add(hidden, seen, -1), nearlyAtEye));
    return [...corners, [x * width, y * height]];
  });
}

/** @param {Values} pixel @param {Values | undefined} fragment @param {Frame} frame */
function drawOutline(pixel, fragment, frame) {
  const { width, height } = frame.values.image;
  const outline = byId("outline");
  outline.setAttribute("viewBox", `0 0 ${width} ${height}`);
  const size = height / 60;
  const [x, y] = [pixel.x + 0.5, pixel.y + 0.5];
  /** @type {Values[]} */
  const vertices = fragment?.vertices ?? [];
  const corners = visibleCorners(vertices, frame);

  // Each letter stands off from its corner, away from the triangle's middle.
  const middle = corners.reduce((sum, corner) => add(sum, corner, 1 / corners.length), [0, 0]);
  const letters = vertices.map(({ screen, lighting }, k) => {
    if (!screen || !lighting) return null;
    const away = add(screen, middle, -1);
    const [atX, atY] = add(screen, away, (1.6 * size) / (Math.hypot(...away) || 1));
    return shape("text", { x: atX, y: atY, "font-size": 1.8 * size }, CORNERS[k]);
  });
  const lines = (/** @type {string} */ layer) => [
    shape("polygon", { class: layer, points: corners.join(" ") }),
    shape("circle", { class: layer, cx: x, cy: y, r: 0.35 * size }),
  ];
  refill(outline, ...lines("under"), ...lines("over"), ...letters);
}

/** @param {Values} fragment @param {string} model @param {() => void} showAgain */
function vertexStep(fragment, model, showAgain) {
  const isFlat = fragment.flat_vertex !== null;
  const corner =
    fragment.flat_vertex ?? chosenCorner ?? fragment.weights.indexOf(Math.max(...fragment.weights));
  const tabs = CORNERS.map((letter, k) => {
    const { index, lighting } = fragment.vertices[k];
    const tab = make(
      "button",
      { id: `corner-${k}`, ariaPressed: `${k === corner}`, title: `Vertex ${index}` },
      letter,
    );
    tab.disabled = isFlat && k !== corner;
    if (!tab.disabled) tab.append(swatch(lighting.diffuse), swatch(lighting.specular));
    tab.onclick = () => {
      chosenCorner = k;
      showAgain();
    };
    return tab;
  });
  const title = isFlat ? "Light one vertex" : "Light each vertex";
  return step(
    title,
    box("tabs", ...tabs),
    ...pointWorking(fragment.vertices[corner].lighting, model),
  );
}

/** @param {Values} fragment */
function blendStep(fragment) {
  const blend = (/** @type {string} */ symbol, /** @type {string} */ name) => {
    const terms = CORNERS.map((letter, k) =>
      box(
        "product",
        term(`w_${letter}`, fragment.weights[k]),
        term(`${symbol}_${letter}`, fragment.vertices[k].lighting[name]),
      ),
    );
    return equation(joined("+", terms), term(symbol, fragment[name]));
  };
  return step("Blend across the triangle", blend("D", "diffuse"), blend("S", "specular"));
}

/** @param {Values} pixel @param {Values} fragment @param {Values} values */
function finalStep(pixel, fragment, values) {
  /** @type {(symbol: string, name: string) => Child[]} */
  const textured = (symbol, name) => {
    const texture = fragment[`${name}_texture`];
    return joined("×", [
      term(symbol, fragment[name]),
      texture && term(`T_${symbol.toLowerCase()}`, texture.color),
    ]);
  };
  const sum = [
    sign("clamp ("),
    ...textured("D", "diffuse"),
    sign("+"),
    ...textured("S", "specular"),
    sign(")"),
  ];
  const isFogged = fragment.fog !== null && values.fog;
  const fog = isFogged
    ? [
        sign("×"),
        term("f", fragment.fog),
        sign("+"),
        term("1 − f", 1 - fragment.fog),
        sign("×"),
        term("fog", values.fog.color),
      ]
    : [];
  const isMixed =
    pixel.fragments.length > 1 ||
    pixel.samples.some((/** @type {Values} */ it) => it.sees_background);
  return step(
    "Add them up",
    equation([...sum, ...fog], term("colour", fragment.color)),
    fragment.alpha < 1 && note(`Its alpha is ${fragment.alpha.toFixed(3)}.`),
    fragment.wireframe > 0 && note("A line of the wireframe lies over it."),
    isMixed &&
      note("The pixel also sees another triangle or the background. The text below has each."),
    note(
      `Bytes = round(255 × ${isMixed ? "the mix" : "colour"}) = ${pixel.rgba.slice(0, 3).join(", ")}`,
    ),
  );
}

/**
 * @param {Values} pixel
 * @param {Values | undefined} fragment
 * @param {Frame} frame
 * @param {() => void} showAgain
 */
function stepsOf(pixel, fragment, frame, showAgain) {
  if (!fragment) return [note("This pixel sees only the background.")];
  if (fragment.marker) return [note("This pixel sees a marker, which is not lit.")];
  const surface = [
    fragment.object_name || `object ${fragment.object}`,
    fragment.material_name,
    `triangle ${fragment.triangle}`,
  ];
  const heading = make("p", { id: "surface" }, surface.filter(Boolean).join(" · "));
  const shown = TERMS[/** @type {keyof TERMS} */ (pixel.show)];
  if (BUFFERS.includes(pixel.show))
    return [
      heading,
      note("A buffer is shown, so nothing is lit."),
      equation([], term(shown, fragment.color)),
    ];

  /** @type {Child[]} */
  const steps = [heading, pixel.show !== "color" && note(`${shown} only: the others count as 0.`)];
  if (fragment.lighting) {
    steps.push(step("Light the pixel itself", ...pointWorking(fragment.lighting, pixel.model)));
  } else if (fragment.vertices[fragment.flat_vertex ?? 0].lighting) {
    steps.push(
      vertexStep(fragment, pixel.model, showAgain),
      fragment.flat_vertex === null && blendStep(fragment),
    );
  }
  return [...steps, finalStep(pixel, fragment, frame.values)];
}

/**
 * The pixel on each side. With two sides, each is a tab.
 * @param {Values[]} pixels
 * @param {number} side
 */
function resultTabs(pixels, side) {
  const tabs = pixels.map(({ x, y, rgba }, k) => {
    const bytes = make("output", {}, rgba.slice(0, rgba[3] === 255 ? 3 : 4).join(", "));
    const name = make("small", {}, pixels.length > 1 ? sideName(k) : "Red, green, blue");
    const tab = make(
      "button",
      { id: `side-${k}`, ariaPressed: `${k === side}` },
      swatch(colorOf(rgba)),
      box("", name, bytes),
    );
    tab.onclick = () => pickPixel({ x, y, side: k });
    return tab;
  });
  return box("tabs results", ...tabs);
}

/** @param {Values[]} pixels @param {Frame[]} frames @param {number} side */
function show(pixels, frames, side) {
  const pixel = pixels[side];
  const fragment = pixel.fragments[pixel.chief_fragment];
  if (isNewPick && fragment && !fragment.marker)
    chooseSurface(fragment.object, fragment.material_name);
  isNewPick = false;
  byId("outline").dataset.side = `${side}`;
  drawOutline(pixel, fragment, frames[side]);

  const text = make(
    "details",
    { open: showsText },
    make("summary", { id: "as-text" }, "The whole working, as text"),
    make("pre", {}, pixel.text),
  );
  text.ontoggle = () => (showsText = text.open);
  const steps = stepsOf(pixel, fragment, frames[side], () => show(pixels, frames, side));
  refill(byId("steps"), resultTabs(pixels, side), ...steps, text);
}

function showInvitation() {
  refill(byId("outline"));
  refill(
    byId("steps"),
    make(
      "p",
      { className: "invitation" },
      "Click the picture, or type x and y, to see how a pixel got its colour.",
    ),
  );
}

const explain = latestOnly(async () => {
  const { pick, frames, error } = state;
  // After an error, the files do not match the picture.
  if (!pick || error || frames.length === 0) return;
  const ask = (/** @type {Frame} */ { settings, values: { image } }) =>
    getWorking(settings, clamp(pick.x, 0, image.width - 1), clamp(pick.y, 0, image.height - 1));
  // If this fails the files have changed, and the next frame says how.
  const pixels = await Promise.all(frames.map(ask)).catch(() => undefined);
  const isCurrent = pick === state.pick && frames.length === state.frames.length;
  if (pixels && isCurrent) show(pixels, frames, Math.min(pick.side, frames.length - 1));
  await pause(REST_MS);
});

/** @param {Pick | undefined} pick */
export function pickPixel(pick) {
  state.pick = pick;
  chosenCorner = undefined;
  isNewPick = true;
  byId("pixel-x").value = `${pick?.x ?? ""}`;
  byId("pixel-y").value = `${pick?.y ?? ""}`;
  byId("unpick").disabled = !pick;
  if (pick) explain();
  else showInvitation();
}

export function startWorking() {
  const typed = (/** @type {string} */ id, /** @type {number} */ size) =>
    clamp(byId(id).value === "" ? size >> 1 : Math.floor(byId(id).valueAsNumber), 0, size - 1);
  byId("pixel-x").onchange = byId("pixel-y").onchange = () => {
    const side = state.pick?.side ?? 0;
    const image = state.frames[0]?.values.image;
    if (image)
      pickPixel({ x: typed("pixel-x", image.width), y: typed("pixel-y", image.height), side });
  };
  byId("unpick").onclick = () => pickPixel(undefined);
  pickPixel(undefined);
  onDrawn(explain);
}
