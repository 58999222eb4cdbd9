// The page's keys are the scene file's, but for those below, which give each control one key that
// it can set and take back alone. This file translates both ways.
//
//   material.ID.KEY      ID tells apart materials that have one name
//   object.N.lit_by.K    whether light K reaches the object, in place of a list of names
//   object.N.shading     may be "scene"
//   fog.enabled          false takes the left image's fog from the right one
import { idsOf, same, valueUnder, withEdit } from "./edits.js";
import { lightName } from "./names.js";

/** @import { Setting, Values } from "./edits.js" */

/**
 * Every material by its identity, with the `objects` that use it and whether it `hasNamesake`, and
 * the identities that each object uses.
 * @param {Values} values @param {Values} [saved] An edit must not change an identity.
 */
function materialsApart(values, saved) {
  /** @type {Values} */
  const material = Object.create(null);
  const [counts, objectIds] = [new Map(), idsOf(values.object)];
  const material_ids = values.object.map((/** @type {Values} */ object, /** @type {number} */ at) =>
    object.uses.map((/** @type {Values} */ use, /** @type {number} */ k) => {
      const { name, numbered_name, has_own_table } = use;
      const own = Object.hasOwn(object.materials, numbered_name)
        ? object.materials[numbered_name]
        : values.material[name];
      if (!own) return ""; // Its name is not UTF-8, so no setting could name it.
      const isTheScenes = !object.mesh || [object.material, object.default_material].includes(name);
      const model = isTheScenes ? "" : ` in ${object.mesh}`;
      const owner = has_own_table ? ` of ${objectIds[at]}` : model;
      const id = saved?.material_ids[at]?.[k] ?? numbered_name + owner;
      if (!material[id]) counts.set(name, (counts.get(name) ?? 0) + 1);
      (material[id] ??= { ...own, ...use, objects: [] }).objects.push(at);
      return id;
    }),
  );
  for (const each of Object.values(material)) each.hasNamesake = counts.get(each.name) > 1;
  return { material, material_ids };
}

/**
 * The renderer's values, under the page's keys.
 * @param {Values} values @param {Values} [saved] The files' own, if these are a frame's.
 * @returns {Values}
 */
export function forPage(values, saved) {
  const litBy = (/** @type {string[] | undefined} */ names) =>
    values.light.map((/** @type {Values} */ light) => names?.includes(light.name) ?? true);
  return {
    ...values,
    ...materialsApart(values, saved),
    object: values.object.map((/** @type {Values} */ it) => ({ ...it, lit_by: litBy(it.lights) })),
    fog: { ...values.fog, enabled: Boolean(values.fog) },
  };
}

/**
 * The `lights` of each object with a changed switch. A light in them is named if need be.
 * @param {Setting[]} settings @param {Values} saved @returns {Setting[]}
 */
function lightLists(settings, saved) {
  /** @type {string[]} */
  const given = saved.light.map((/** @type {Values} */ light) => light.name);
  for (const [[table, at]] of settings) if (table === "light") given[Number(at)] ??= "";
  const names = given.map((name, at) => {
    if (name) return name;
    for (name = lightName({}, at); given.includes(name);) name += "+";
    return name;
  });

  const objects = new Set(settings.filter(([key]) => key[2] === "lit_by").map(([key]) => key[1]));
  const lists = [...objects].flatMap((object) => {
    const listed = valueUnder(settings, saved, ["object", object, "lights"]);
    const lit = names.filter(
      (name) =>
        valueUnder(settings, {}, ["object", object, "lit_by", names.indexOf(name)]) ??
        listed?.includes(name) ??
        true,
    );
    return listed || lit.length < names.length ? [[["object", object, "lights"], lit]] : [];
  });
  const used = new Set(lists.flatMap(([, lit]) => lit));
  const namings = names.map((name, at) => [["light", at, "name"], name]);
  const needed = namings.filter((_, at) => !given[at] && used.has(names[at]));
  return /** @type {Setting[]} */ ([...needed, ...lists]);
}

/**
 * One side's settings, under the scene file's keys.
 * @param {Setting[]} settings @param {Values} saved @returns {Setting[]}
 */
export function forRenderer(settings, saved) {
  const isClear = settings.some(([key]) => same(key, ["fog", "enabled"]));
  /** @type {(setting: Setting) => Setting[]} */
  const translate = ([key, value]) => {
    const [table, id, ...rest] = key;
    if (rest[0] === "lit_by" || (table === "fog" && isClear)) return [];
    if (rest[0] === "shading" && value === "scene") {
      const scenes = valueUnder(settings, saved, ["lighting", "shading"]);
      return saved.object[id].shading === "scene" ? [] : [[key, scenes]];
    }
    if (table !== "material") return [[key, value]];

    // An object's own table reaches that object alone, and overrules the scene's.
    const { name, numbered_name, objects, hasNamesake, has_own_table } = saved.material[id];
    if (rest[0] === "stage" || !(hasNamesake || has_own_table))
      return [[[table, name, ...rest], value]];
    return objects.map((/** @type {number} */ at) => [
      ["object", at, "materials", numbered_name, ...rest],
      value,
    ]);
  };
  return lightLists(settings, saved).reduce(withEdit, settings.flatMap(translate));
}
