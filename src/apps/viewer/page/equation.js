// Draws the sections and equations that the renderer lays out. No number is computed here.
// docs/explain.md describes these "blocks".
import { box, hex, make } from "./dom.js";

/** @import { Values } from "./edits.js" */

/** @typedef {{symbol: string, digits: string[], color: boolean, bytes: boolean}} Term */
/** @typedef {Term | {sign: string}} Part */
/** @typedef {{parts: Part[], relation: string, result: Term}} Equation */
/** @typedef {{chosen: number, choose: (vertex: number) => void}} Corner Whose working is shown. */

/** @param {string} text */
export const note = (text) => make("p", { className: "note" }, text);

/** @param {string} digits */
const number = (digits) => digits.replace(/^-/, "−");

/** In "M_d", the d is a subscript. @param {string} symbol */
function symbolOf(symbol) {
  const [, letter, below, rest] = /^([^_]*)_(\w+)(.*)$/.exec(symbol) ?? ["", symbol];
  return make("var", { title: symbol }, letter, below && make("sub", {}, below), rest);
}

/** @param {Term} term */
const valueOf = ({ digits }) =>
  digits.length > 1 ? `(${digits.map(number).join(", ")})` : number(digits[0]);

/** A number, or a colour's three on a swatch of it, under its symbol. @param {Term} term */
function tileOf({ symbol, digits, color, bytes }) {
  const tile = box("tile", ...digits.map((each) => make("span", {}, number(each))));
  if (color || bytes) {
    const [red, green = red, blue = red] = digits.map((it) => Number(it) / (bytes ? 255 : 1));
    tile.style.background = hex([red, green, blue]);
    tile.classList.add(0.3 * red + 0.6 * green + 0.1 * blue > 0.52 ? "light" : "dark");
  }
  return box("term", symbolOf(symbol), tile);
}

/**
 * The parts in a line, with what follows a ^ raised.
 * @param {Part[]} parts @param {(term: Term) => Node | string} draw
 */
const inLine = (parts, draw) =>
  parts.map((part, i) => {
    if ("sign" in part)
      return part.sign === "^" ? "" : /[()]/.test(part.sign) ? part.sign : ` ${part.sign} `;
    return Object(parts[i - 1]).sign === "^" ? make("sup", {}, draw(part)) : draw(part);
  });

/**
 * An equation of single numbers is one line: in symbols, then in numbers.
 * @param {Equation} equation
 */
function formula({ parts, relation, result }) {
  const symbols = inLine(parts, (term) => (term.symbol ? symbolOf(term.symbol) : valueOf(term)));
  const sides = parts.length > 0 ? [symbols, inLine(parts, valueOf)] : [];
  const spans = [...sides, [valueOf(result)]].map((side, i) =>
    make("span", {}, i === 2 ? `${relation} ` : "= ", ...side),
  );
  return box("formula", symbolOf(result.symbol), ...spans);
}

/**
 * One with colours is a row of tiles. A long row breaks before a sum's next term.
 * @param {Equation} equation
 */
function drawEquation(equation) {
  const { parts, relation, result } = equation;
  const terms = [...parts, result].filter((part) => "digits" in part);
  if (terms.every(({ digits, color, bytes }) => digits.length === 1 && !color && !bytes))
    return formula(equation);
  const products = [box("product")];
  for (const part of parts) {
    if (Object(part).sign === "+") products.push(box("product"));
    products.at(-1)?.append("sign" in part ? box("sign", part.sign) : tileOf(part));
  }
  return box(
    "equation",
    ...products,
    box("outcome", parts.length > 0 && box("sign", relation), tileOf(result)),
  );
}

const opened = new Set();

/**
 * A part that is drawn only when it is opened. It stays open from one pixel to the next.
 * @param {string} title @param {() => HTMLElement[]} content
 */
export function fold(title, content) {
  const element = make(
    "details",
    { open: opened.has(title) },
    make("summary", { id: `fold ${title}` }, title),
  );
  const fill = () => element.open && element.children.length === 1 && element.append(...content());
  element.ontoggle = () => {
    if (element.open) opened.add(title);
    else opened.delete(title);
    fill();
  };
  fill();
  return element;
}

/** @param {Values} section @param {"h3" | "h4"} tag */
const headingOf = ({ title, detail }, tag) =>
  make(tag, {}, title, detail && make("small", {}, detail));

/** @param {Values} block @returns {HTMLElement} */
function drawBlock(block) {
  if (block.note) return note(block.note);
  if (block.result) return drawEquation(/** @type {Equation} */ (block));
  if (block.facts) {
    const fact = (/** @type {Term} */ term) =>
      make("span", {}, symbolOf(term.symbol), ` ${valueOf(term)}`);
    return box("facts", ...block.facts.map(fact));
  }
  const content = () => block.blocks.map(drawBlock);
  return block.minor
    ? fold(block.title, content)
    : box("part", headingOf(block, "h4"), ...content());
}

/** One vertex is written out at a time. @param {Values[]} vertices @param {Corner} corner */
function vertexStep(vertices, { chosen, choose }) {
  const shown = vertices[chosen] ?? vertices[0];
  const tabs = vertices.map((each, k) =>
    make(
      "button",
      { id: `corner-${k}`, ariaPressed: `${each === shown}`, onclick: () => choose(k) },
      `Corner ${k}`,
    ),
  );
  const heading = headingOf({ title: "At the vertices" }, "h3");
  return make(
    "section",
    {},
    heading,
    box("tabs", ...tabs),
    headingOf(shown, "h4"),
    ...shown.blocks.map(drawBlock),
  );
}

/** The outermost sections are numbered steps. @param {Values[]} blocks @param {Corner} corner */
export function drawBlocks(blocks, corner) {
  const vertices = blocks.filter(({ vertex }) => Number.isInteger(vertex));
  return blocks.map((block) => {
    if (vertices.includes(block)) return block === vertices[0] && vertexStep(vertices, corner);
    if (!block.blocks || block.minor) return drawBlock(block);
    if (block.blocks.length === 0) return Object.assign(headingOf(block, "h4"), { id: "surface" });
    return make("section", {}, headingOf(block, "h3"), ...block.blocks.map(drawBlock));
  });
}
