// The changes made on the page, and the `-D` settings that they come to.
//
// No save removes an edit. An edit names its light, object or material by identity, not by place,
// and it remembers the files' value that it replaced. It applies whenever the files have that thing
// with that value. So it outlasts a file that is broken for a while, and it never hides a save.

/** @typedef {Record<string, any>} Values In the layout of a scene file. */
/** @typedef {(string | number)[]} Key As in ["light", 0, "range"]. */
/** @typedef {[Key, any]} Setting */
/**
 * Its key has an identity in place of an index. The third part is what it replaced; without one, it
 * applies whatever the files say.
 * @typedef {[Key, any] | [Key, any, unknown]} Edit
 */

const LISTS = ["light", "object"];

/** Keys that take another's value unless they are set. @type {Record<string, string>} */
const FOLLOWS = { "material.ambient": "diffuse", "light.specular": "diffuse" };

/** Keys that hide others, and so give way when those are saved. @type {Record<string, string[]>} */
const HIDES = {
  "camera.position": ["azimuth", "elevation", "world_to_camera"],
  "camera.target": ["world_to_camera"],
  "camera.up": ["world_to_camera"],
};

/** Keys that replace a part of the camera's fit, and so hide its zoom. */
const HIDES_ZOOM = ["camera.position", "camera.height"];

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {Values | undefined} values @param {Key} key @returns {any} */
export const lookUp = (values, key) => key.reduce((table, part) => table?.[part], values);

/**
 * Two models may each have a material of one name. This lists every material under an identity of
 * its own, with its `name`, the `objects` that use it, and whether it `hasNamesake`.
 * @param {Values} values @returns {Values}
 */
export function withMaterialsApart(values) {
  /** @type {Values} */
  const material = Object.create(null);
  const counts = new Map();
  values.object.forEach((/** @type {Values} */ object, /** @type {number} */ index) => {
    for (const name of new Set(object.uses)) {
      const own = Object.hasOwn(object.materials ?? {}, name)
        ? object.materials[name]
        : values.material[name];
      if (!own) continue; // Its name is not UTF-8, so no setting could name it.
      const id = materialId(object, name);
      if (!material[id]) counts.set(name, (counts.get(name) ?? 0) + 1);
      (material[id] ??= { ...own, name, objects: [] }).objects.push(index);
    }
  });
  for (const each of Object.values(material)) each.hasNamesake = counts.get(each.name) > 1;
  return { ...values, material };
}

/** @param {Values} object @param {string} name */
export function materialId(object, name) {
  const isTheScenes = !object.mesh || [object.material, object.default_material].includes(name);
  return isTheScenes ? name : `${name} in ${object.mesh}`;
}

/**
 * The identities of lights or objects: each one's name, or else its kind.
 * @param {Values[]} list
 */
function idsOf(list) {
  const counts = new Map();
  return list.map(({ name, mesh, shape, type }) => {
    const label = name ? `=${name}` : (mesh ?? shape ?? type);
    counts.set(label, (counts.get(label) ?? 0) + 1);
    return counts.get(label) > 1 ? `${label} ${counts.get(label)}` : label;
  });
}

/** A light that the page added has a number for its identity. @param {Edit[]} edits */
export const addedLights = (edits) => [
  ...new Set(
    edits.flatMap(([[table, id]]) => (table === "light" && id === Number(id) ? [id] : [])),
  ),
];

/**
 * The identity at each index of the two lists.
 * @param {Values} saved @param {Edit[]} edits @returns {Record<string, Key | undefined>}
 */
export const identities = (saved, edits) => ({
  light: [...idsOf(saved.light), ...addedLights(edits)],
  object: idsOf(saved.object),
});

/**
 * What the files say that an edit of this key would hide.
 * @param {Values} saved @param {Key} key
 */
export function replacedBy(saved, key) {
  const [kind, table] = [`${key[0]}.${key.at(-1)}`, lookUp(saved, key.slice(0, -1))];
  const value = lookUp(saved, key) ?? null;
  if (table && kind in FOLLOWS && same(value, table[FOLLOWS[kind]])) return FOLLOWS[kind];
  const hidden = kind in HIDES ? [value, ...HIDES[kind].map((name) => table[name] ?? null)] : value;
  return HIDES_ZOOM.includes(kind) && (table.zoom ?? 1) !== 1 ? [hidden, table.zoom] : hidden;
}

/**
 * Keys stay in the order first set, since a light is added before the next one.
 * @template {Edit} T @param {T[]} edits @param {T} edit
 */
export const withEdit = (edits, edit) =>
  edits.some(([key]) => same(key, edit[0]))
    ? edits.map((other) => (same(other[0], edit[0]) ? edit : other))
    : [...edits, edit];

/**
 * Sorts edits into those that apply, with their indices, and those that do not.
 * @param {Edit[]} edits @param {Values} saved @param {ReturnType<identities>} ids
 */
export function place(edits, saved, ids) {
  const sorted = {
    applied: /** @type {Setting[]} */ ([]),
    overruled: /** @type {Edit[]} */ ([]),
    homeless: /** @type {Edit[]} */ ([]),
  };
  for (const edit of edits) {
    const [[table, id, ...rest], value, replaced] = edit;
    const index = ids[table]?.indexOf(id);
    const key = [table, index ?? id, ...rest];
    const isLost = index === -1 || (table === "material" && !lookUp(saved, key.slice(0, -1)));
    if (isLost) sorted.homeless.push(edit);
    else if (edit.length > 2 && !same(replaced, replacedBy(saved, key)))
      sorted.overruled.push(edit);
    else sorted.applied.push([key, value]);
  }
  return sorted;
}

/**
 * Adds settings to those below them. A spot light's inner cone may not be the wider, so the angle
 * that the upper settings give pushes the other along.
 * @param {Setting[]} below @param {Setting[]} above @param {Values} saved
 */
export function stack(below, above, saved) {
  let all = above.reduce(withEdit, below);
  for (const [[table, index, name], angle] of above) {
    if (table !== "light" || !`${name}`.endsWith("er_angle")) continue;
    const isOuter = name === "outer_angle";
    const other = [table, index, isOuter ? "inner_angle" : "outer_angle"];
    const limit = all.find(([key]) => same(key, other))?.[1] ?? lookUp(saved, other);
    if (isOuter ? angle < limit : angle > limit) all = withEdit(all, [other, angle]);
  }
  return all;
}

/**
 * The same settings with each material's identity replaced by its name, or by its objects' own
 * tables if another material has that name. Only a scene file's table has stages.
 * @param {Setting[]} settings @param {Values} saved @returns {Setting[]}
 */
export const forRenderer = (settings, saved) =>
  settings.flatMap(([key, value]) => {
    const [table, id, ...rest] = key;
    if (table !== "material") return [[key, value]];
    const { name, objects, hasNamesake } = saved.material[id];
    if (!hasNamesake || rest[0] === "stage") return [[[table, name, ...rest], value]];
    return objects.map((/** @type {number} */ at) => [
      ["object", at, "materials", name, ...rest],
      value,
    ]);
  });

/**
 * A save can change an identity: it renames a light, or puts another of the same kind before it.
 * Returns a function that makes edits follow their lights and objects through this save.
 * @param {Values} before @param {Values} after @returns {(edits: Edit[]) => Edit[]}
 */
export function followSave(before, after) {
  const moves = new Map(LISTS.map((list) => [list, matchEntries(before[list], after[list])]));
  return (edits) =>
    edits.map(([[table, id, ...rest], ...values]) => [
      [table, moves.get(`${table}`)?.get(id) ?? id, ...rest],
      ...values,
    ]);
}

/** The new identity for each old one. @param {Values[]} before @param {Values[]} after */
function matchEntries(before, after) {
  const [oldIds, newIds] = [idsOf(before), idsOf(after)];
  const [oldTexts, newTexts] = [before, after].map((list) => list.map((it) => JSON.stringify(it)));
  const [byText, byId] = [newTexts, newIds].map((list) => new Map(list.map((it, k) => [it, k])));
  /** @type {(i: number, k: number) => boolean} */
  const differInOneKey = (i, k) =>
    Object.keys({ ...before[i], ...after[k] }).filter((key) => !same(before[i][key], after[k][key]))
      .length <= 1;

  /** @type {((i: number) => number | undefined)[]} The surest first. */
  const guesses = [
    (i) => (oldTexts[i] === newTexts[i] ? i : undefined),
    (i) => byText.get(oldTexts[i]),
    (i) => byId.get(oldIds[i]),
    (i) => (i < after.length && differInOneKey(i, i) ? i : undefined),
  ];
  const [moves, taken] = [new Map(), new Set()];
  for (const guess of guesses) {
    oldIds.forEach((id, i) => {
      const k = moves.has(id) ? undefined : guess(i);
      if (k === undefined || taken.has(k)) return;
      taken.add(k);
      moves.set(id, newIds[k]);
    });
  }
  // What is gone keeps its identity, for when it returns, unless another has taken that over.
  for (const id of oldIds) if (!moves.has(id) && byId.has(id)) moves.set(id, `${id} (removed)`);
  return moves;
}
