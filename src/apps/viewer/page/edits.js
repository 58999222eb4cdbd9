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

/** A spot light's angles, with the scene file's defaults. @type {Record<string, number>} */
const CONES = { inner_angle: 0, outer_angle: 45 };

/** Keys that replace a part of the camera's fit, and so hide its zoom. */
const HIDES_ZOOM = ["camera.position", "camera.height"];

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {Values | undefined} values @param {Key} key @returns {any} */
export const lookUp = (values, key) => key.reduce((table, part) => table?.[part], values);

/**
 * A setting's value, or else the one in `values`.
 * @param {Setting[]} settings @param {Values | undefined} values @param {Key} key
 */
export const valueUnder = (settings, values, key) =>
  settings.find(([other]) => same(other, key))?.[1] ?? lookUp(values, key);

/**
 * The key with each light and object in it replaced.
 * @param {Key} key @param {(list: string, entry: Key[0]) => Key[0]} replace @returns {Key}
 */
export const mapKey = (key, replace) =>
  key.map((part, at) => {
    if (at === 3 && key[2] === "lit_by") return replace("light", part);
    return at === 1 && LISTS.includes(`${key[0]}`) ? replace(`${key[0]}`, part) : part;
  });

/**
 * The identities of lights or objects: each one's name, or else its kind.
 * @param {Values[]} list
 */
export function idsOf(list) {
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
 * @param {Values} saved @param {Edit[]} edits @returns {Record<string, Key>}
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
  if (kind === "object.shading" && value === "scene") return saved.lighting.shading;
  if (table && kind in FOLLOWS && same(value, table[FOLLOWS[kind]])) return FOLLOWS[kind];
  const hidden = kind in HIDES ? [value, ...HIDES[kind].map((name) => table[name] ?? null)] : value;
  return HIDES_ZOOM.includes(kind) && (table.zoom ?? 1) !== 1 ? [hidden, table.zoom] : hidden;
}

/**
 * Keys stay in the order first set, since a light is added before the next one. A cone's angle goes
 * last, since the later angle pushes the earlier.
 * @template {Edit} T @param {T[]} edits @param {T} edit
 */
export function withEdit(edits, edit) {
  const at = edits.findIndex(([key]) => same(key, edit[0]));
  if (at >= 0 && !(edit[0][2] in CONES)) return Object.assign([...edits], { [at]: edit });
  return [...edits.filter((_, k) => k !== at), edit];
}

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
    const [lasting, value, replaced] = edit;
    const key = mapKey(lasting, (list, id) => ids[list].indexOf(id));
    const isLost = key.includes(-1) || (key[0] === "material" && !lookUp(saved, key.slice(0, -1)));
    if (isLost) sorted.homeless.push(edit);
    else if (edit.length > 2 && !same(replaced, replacedBy(saved, key)))
      sorted.overruled.push(edit);
    else sorted.applied.push([key, value]);
  }
  return sorted;
}

/**
 * Adds settings to those below them. A spot light's inner cone may not be the wider, so each angle
 * pushes the other along. That makes no edit, so the other comes back when there is room.
 * @param {Setting[]} below @param {Setting[]} above @param {Values} saved
 */
export function stack(below, above, saved) {
  let all = below;
  for (const [key, value] of above) {
    all = withEdit(all, [key, value]);
    if (!(key[2] in CONES)) continue;
    const isOuter = key[2] === "outer_angle";
    const other = ["light", key[1], isOuter ? "inner_angle" : "outer_angle"];
    const limit = valueUnder(all, saved, other) ?? CONES[other[2]];
    if (isOuter ? value < limit : value > limit) all = withEdit(all, [other, value]);
  }
  return all;
}

/**
 * A save can change an identity: it renames a light, or puts another of the same kind before it.
 * Returns a function that makes edits follow their lights and objects through this save.
 * @param {Values} before @param {Values} after @returns {(edits: Edit[]) => Edit[]}
 */
export function followSave(before, after) {
  // An object's `lit_by` changes with the lights, so it does not help to recognise the object.
  const own = (/** @type {Values[]} */ list) => list.map((it) => ({ ...it, lit_by: null }));
  const moves = new Map(LISTS.map((it) => [it, matchEntries(own(before[it]), own(after[it]))]));
  return (edits) =>
    edits.map(([key, ...values]) => [
      mapKey(key, (list, id) => moves.get(list)?.get(id) ?? id),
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
