// Equations with their numbers filled in. The numbers are the renderer's; none is computed here.
import { box, hex, make } from "./dom.js";

/** @import { Child } from "./dom.js" */
/** @import { Values } from "./api.js" */

/** @param {number} value */
export function number(value) {
  const size = Math.abs(value);
  const places = Number.isInteger(value) ? 0 : size < 10 ? 3 : 1;
  return (size >= 1e4 ? value.toExponential(0) : value.toFixed(places)).replace("-", "−");
}

/** @param {number[]} color */
const isBlack = (color) => color.every((level) => level === 0);

/**
 * A number, or a colour's three on a swatch of it, under its symbol. "M_d" has a subscript.
 * @param {string} symbol @param {number | number[]} value
 */
export function term(symbol, value) {
  const tile = box("tile");
  if (Array.isArray(value)) {
    const isGrey = value.every((level) => level === value[0]);
    tile.append(...(isGrey ? [value[0]] : value).map((level) => make("span", {}, number(level))));
    tile.style.background = hex(value);
    tile.classList.add(0.3 * value[0] + 0.6 * value[1] + 0.1 * value[2] > 0.52 ? "light" : "dark");
  } else {
    tile.append(number(value));
  }
  const [, letter, below, rest] = /^([MLTDSw])_(\w)( G)?$/.exec(symbol) ?? ["", symbol];
  return box(
    "term",
    make("var", { title: symbol }, letter, below && make("sub", {}, below), rest),
    tile,
  );
}

/** @param {string} text */
export const sign = (text) => box("sign", text);

/** @param {string} between @param {Child[]} terms */
export const joined = (between, terms) =>
  terms.filter(Boolean).flatMap((each, i) => (i > 0 ? [sign(between), each] : [each]));

/** @param {Child[]} parts @param {HTMLElement} result */
export function equation(parts, result, relation = "=") {
  result.classList.add("result");
  return box("equation", ...parts, box("outcome", parts.length > 0 && sign(relation), result));
}

/** @param {string} text */
export const note = (text) => make("p", { className: "note" }, text);

/**
 * Named numbers and vectors, in a line.
 * @param {Record<string, number | number[] | false>} named
 */
export function facts(named) {
  const spell = (/** @type {number | number[]} */ value) =>
    Array.isArray(value)
      ? `(${value.map((part) => part.toFixed(2).replace("-", "−")).join(", ")})`
      : number(value);
  const items = Object.entries(named).map(
    ([symbol, value]) =>
      value !== false && make("span", {}, make("var", {}, symbol), ` ${spell(value)}`),
  );
  return box("facts", ...items);
}

/** @param {Values} light */
const nameOf = (light) => light.name || `light ${light.light}`;

/**
 * One light's terms at one point.
 * @param {Values} point
 * @param {Values} light
 * @param {string} model
 */
function lightWorking(point, light, model) {
  const heading = make("h4", {}, nameOf(light), make("small", {}, light.type));
  if (light.why_nothing)
    return box("light-working", heading, note(`Gives nothing: ${light.why_nothing}`));

  const [isPlaced, isSpot, isHalf] = [
    light.type !== "directional",
    light.type === "spot",
    point.highlight === "half",
  ];
  const reach = (attenuated = true) => [
    attenuated && isPlaced && term("att", light.attenuation),
    isSpot && term("spot", light.spot),
  ];
  /** @type {(name: string, whyNot: string | null, factors: Child[]) => HTMLElement} */
  const product = (name, whyNot, factors) =>
    whyNot
      ? note(`No ${name}: ${whyNot}`)
      : equation(joined("×", factors), term(name, light[name]));

  const cosine = isHalf ? "N·H" : "R·V";
  const power = make("span", {}, make("var", {}, "s"), ` = (${cosine})`, make("sup", {}, "p"));
  power.append(
    ` = ${number(light.highlight_cosine)}`,
    make("sup", {}, number(point.power)),
    ` = ${number(light.highlight)}`,
  );
  const shines = !light.why_no_specular;
  return box(
    "light-working",
    heading,
    facts({ L: light.to_light, d: isPlaced && light.distance, ρ: isSpot && light.rho }),
    !isBlack(light.ambient) &&
      product("ambient", null, [
        ...reach(model !== "luna"),
        term("M_a", point.material_ambient),
        term("L_a", light.light_ambient),
      ]),
    product("diffuse", light.why_no_diffuse, [
      ...reach(),
      term("M_d", point.material_diffuse),
      term("L_d", light.light_diffuse),
      term("N·L", light.n_dot_l),
    ]),
    shines &&
      box("facts", ...facts({ [isHalf ? "H" : "R"]: light.half_or_reflection }).children, power),
    product("specular", light.why_no_specular, [
      ...reach(),
      term("M_s", point.material_specular),
      term("L_s", light.light_specular),
      term("s", light.highlight),
    ]),
  );
}

/**
 * D or S from those of its terms that are not black.
 * @param {string} symbol
 * @param {[string, number[]][]} terms
 */
function sum(symbol, terms, /** @type {number[]} */ total, /** @type {number[]} */ clamped) {
  const parts = joined(
    "+",
    terms.map(([name, color]) => !isBlack(color) && term(name, color)),
  );
  const isClamped = total.some((level, i) => level !== clamped[i]);
  return equation(parts, term(symbol, clamped), isClamped ? "→" : "=");
}

/** The lighting equation at a vertex or a pixel. @param {Values} point @param {string} model */
export function pointWorking(point, model) {
  if (!point.lit) return [note("The material is not lit."), equation([], term("D", point.diffuse))];
  /** @type {Values[]} */
  const lights = point.lights;
  /** @type {(name: string, suffix?: string) => [string, number[]][]} */
  const shares = (name, suffix = "") =>
    lights.map((light) => [nameOf(light) + suffix, light[name]]);
  /** @type {[string, number[]][]} */
  const own = [
    ["M_e", point.material_emissive],
    ["M_a G", point.global_ambient],
  ];
  return [
    facts({ N: point.normal, V: point.to_viewer }),
    ...lights.map((light) => lightWorking(point, light, model)),
    box(
      "light-working",
      make(
        "h4",
        {},
        "Sums",
        make(
          "small",
          {},
          lights.length > 0 ? "diffuse D and specular S, clamped to 0…1" : "no light is on",
        ),
      ),
      box(
        "sums",
        sum(
          "D",
          [...own, ...shares("ambient", " ambient"), ...shares("diffuse")],
          point.diffuse_sum,
          point.diffuse,
        ),
        sum("S", shares("specular"), point.specular_sum, point.specular),
      ),
    ),
  ];
}
