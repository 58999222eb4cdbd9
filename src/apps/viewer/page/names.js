// What the page calls things.

/** @import { Key, Values } from "./edits.js" */

/** The scene file's words that are not simply given a capital. @type {Record<string, string>} */
const WORD_NAMES = {
  d3d9: "D3D9",
  opengl: "OpenGL",
  half: "N·H",
  reflection: "R·V",
  color: "All terms",
  emissive: "Emissive term",
  ambient: "Ambient term",
  diffuse: "Diffuse term",
  specular: "Specular term",
  normal: "Normals",
  uv: "Texture coordinates",
  object: "Objects",
  part: "Parts",
  material: "Materials",
  auto: "Automatic",
  cutout: "Alpha test",
  modulate2x: "Modulate 2×",
  modulate4x: "Modulate 4×",
  exp2: "Exp²",
  file: "File's normals",
  smooth: "Smooth normals",
  face: "Face normals",
};

/** @param {string} word */
export const wordName = (word) =>
  WORD_NAMES[word] ?? word.replace(/^./, (first) => first.toUpperCase()).replaceAll("_", " ");

/** The keys whose choices the Right menu offers. @type {Key[]} */
export const COMPARED = [
  ...["shading", "model", "highlight", "interpolation"].map((name) => ["lighting", name]),
  ["image", "show"],
];

/** Keys whose controls have other names. @type {Record<string, string>} */
const KEY_NAMES = {
  inner_angle: "inner cone",
  outer_angle: "outer cone",
  space: "fixed to",
  fov: "view angle",
  vertex_color: "vertex colours",
  alpha_ref: "alpha reference",
  color: "colour",
  enabled: "switched",
};

/** @param {string} path */
export const fileName = (path) => path.replace(/^.*[/\\]/s, "");

/** @param {Values} light @param {number} index @returns {string} */
export const lightName = (light, index) => light?.name || `light ${index}`;

/**
 * Its own name, or else its shape or file. If another has that too, its index follows.
 * @param {Values[]} objects @param {number} index @returns {string}
 */
export function objectName(objects, index) {
  if (objects[index].name) return objects[index].name;
  const kindOf = (/** @type {Values} */ it) => it.name || it.shape || fileName(it.mesh);
  const kind = kindOf(objects[index]);
  return objects.some((it, k) => k !== index && kindOf(it) === kind) ? `${kind} ${index}` : kind;
}

/** @param {Values} values @param {string | number} id @returns {string} */
export function materialName(values, id) {
  const { name, objects, hasNamesake } = values.material[id];
  const owner = hasNamesake ? ` (${objectName(values.object, objects[0])})` : "";
  return (name || "unnamed") + owner;
}

/**
 * As in "lamp outer cone". The key may have an index, or an edit's identity.
 * @param {Key} key @param {Values} values
 */
export function keyName([table, ...rest], values) {
  const [id] = rest;
  let owner = table === "image" || table === "lighting" ? "" : table;
  if (table === "material" && values.material[id]) owner = materialName(values, id);
  else if (table === "light" && typeof id === "number") owner = lightName(values.light[id], id);
  else if (table === "object" && typeof id === "number") owner = objectName(values.object, id);
  else if (rest.length > 1) owner = `${id}`.replace(/^=/, "");
  const words = rest.slice(rest.length > 1 ? 1 : 0).map((part) => KEY_NAMES[part] ?? part);
  return [owner, ...words].join(" ").replaceAll("_", " ").trim();
}

/**
 * As in "Phong shading" or "ball segments 40".
 * @param {Key} key @param {any} value @param {Values} values
 */
export function settingName(key, value, values) {
  if (COMPARED.some((it) => `${it}` === `${key}`))
    return wordName(`${value}`) + (key[0] === "lighting" ? ` ${key[1]}` : "");
  /** @param {unknown} part */
  const spell = (part) =>
    typeof part === "number"
      ? Number(part.toPrecision(3))
      : ({ true: "on", false: "off" }[`${part}`] ?? part);
  const parts = [value].flat().map(spell);
  const text = (new Set(parts).size === 1 ? parts[0] : parts.join(" ")) ?? "";
  return `${keyName(key, values)} ${text === "" ? "none" : text}`;
}
