// The outline, on the image, of the triangle that the working is about.
import { add, View } from "./camera.js";
import { byId, refill, shape } from "./dom.js";

/** @import { Frame } from "./api.js" */
/** @import { Values } from "./edits.js" */

/** @type {Record<string, number>} */
const VERTEX_COUNTS = { triangle: 3, line: 2, point: 1 };

/** The triangle's corners in the image, cut where it passes behind the eye. */
function visibleCorners(/** @type {Values[]} */ vertices, /** @type {Frame} */ frame) {
  const { width, height } = frame.values.image;
  const view = new View(frame.camera);
  return vertices.flatMap((vertex, k) => {
    const next = vertices[(k + 1) % vertices.length];
    const corners = vertex.screen ? [vertex.screen] : [];
    if (!vertex.screen === !next.screen) return corners;
    const [seen, hidden] = (vertex.screen ? [vertex, next] : [next, vertex]).map((it) =>
      view.clip(it.position),
    );
    const nearlyAtEye = (0.999 * seen[2]) / (seen[2] - hidden[2]);
    const [x, y] = View.onImage(add(seen, add(hidden, seen, -1), nearlyAtEye));
    return [...corners, [x * width, y * height]];
  });
}

/** @param {Values} pixel @param {Values | undefined} fragment @param {Frame} frame */
export function drawOutline(pixel, fragment, frame) {
  const { width, height } = frame.values.image;
  const outline = byId("outline");
  outline.setAttribute("viewBox", `0 0 ${width} ${height}`);
  const size = height / 60;
  const [x, y] = [pixel.x + 0.5, pixel.y + 0.5];
  /** @type {Values[]} */
  const vertices = fragment?.vertices.slice(0, VERTEX_COUNTS[fragment.kind]) ?? [];
  const corners = visibleCorners(vertices, frame);

  // Each number stands off from its corner, away from the triangle's middle.
  const middle = corners.reduce((sum, corner) => add(sum, corner, 1 / corners.length), [0, 0]);
  const numbers = vertices.map(({ screen }, k) => {
    if (!screen) return null;
    const away = add(screen, middle, -1);
    const [atX, atY] = add(screen, away, (1.6 * size) / (Math.hypot(...away) || 1));
    return shape("text", { x: atX, y: atY, "font-size": 1.8 * size }, `${k}`);
  });
  const lines = (/** @type {string} */ layer) => [
    shape("polygon", { class: layer, points: corners.join(" ") }),
    shape("circle", { class: layer, cx: x, cy: y, r: 0.35 * size }),
  ];
  refill(outline, ...lines("under"), ...lines("over"), ...numbers);
}
