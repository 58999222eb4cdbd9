// What the page calls things.
import { mapKey } from "./edits.js";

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
  shadow: "Shadows",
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

/** @type {WeakMap<Values[], string[]>} */
const objectNames = new WeakMap();

/**
 * Its own name, or else its shape or file. If another has that too, its index follows.
 * @param {Values[]} objects @param {number} index @returns {string}
 */
export function objectName(objects, index) {
  let names = objectNames.get(objects);
  if (!names) {
    const kinds = objects.map((it) => it.name || it.shape || fileName(it.mesh));
    const counts = new Map();
    for (const kind of kinds) counts.set(kind, (counts.get(kind) ?? 0) + 1);
    names = kinds.map((it, k) => (!objects[k].name && counts.get(it) > 1 ? `${it} ${k}` : it));
    objectNames.set(objects, names);
  }
  return names[index];
}

/** @param {Values} values @param {string | number} id @returns {string} */
export function materialName(values, id) {
  const { numbered_name, objects, hasNamesake } = values.material[id];
  const owner = hasNamesake ? ` (${objectName(values.object, objects[0])})` : "";
  return (numbered_name || "unnamed") + owner;
}

/**
 * As in "lamp outer cone". The key may have an index, or an edit's identity.
 * @param {Key} key @param {Values} values
 */
export function keyName(key, values) {
  const [table, ...rest] = mapKey(key, (list, id) => {
    if (typeof id === "string") return id.replace(/^=/, "");
    return list === "light" ? lightName(values.light[id], id) : objectName(values.object, id);
  });
  let owner = table === "image" || table === "lighting" ? "" : table;
  if (rest.length > 1) [owner] = rest.splice(0, 1);
  if (table === "material" && values.material[owner]) owner = materialName(values, owner);
  const words = rest.map((part, at) => (at % 2 === 0 && KEY_NAMES[part]) || part);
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
