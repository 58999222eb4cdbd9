// The controls of one material.
import {
  bind,
  chooser,
  chosen,
  color,
  FRACTION,
  group,
  list,
  remark,
  slider,
  toggle,
} from "./fields.js";
import { materialName } from "./names.js";

/** @import { Frame } from "./api.js" */
/** @import { Binding } from "./fields.js" */

/** @param {Frame} frame */
export function materialFields({ values, meshes }) {
  const ids = Object.keys(values.material);
  if (ids.length === 0) return [];
  if (!ids.includes(chosen.material)) chosen.material = ids[0];
  const id = chosen.material;
  const key = (/** @type {string} */ name) => bind("material", id, name);

  // A vertex colour replaces the material's. So choosing that colour turns the vertices' off.
  const { objects, stage, has_stage_list } = values.material[id];
  const hasColors = objects.some((/** @type {number} */ at) => meshes[at].has_colors);
  const targets = key("vertex_color");
  /** @type {(name: string) => Binding} */
  const fromVertices = (name) => ({
    id: `${targets.id}.${name}`,
    get: () => targets.get().includes(name),
    set(on) {
      const others = targets.get().filter((/** @type {string} */ other) => other !== name);
      targets.set(on ? [...others, name] : others);
    },
  });
  /** @type {(name: string) => Binding} */
  const ownColor = (name) => ({
    ...key(name),
    set(value) {
      if (hasColors && fromVertices(name).get()) fromVertices(name).set(false);
      key(name).set(value);
    },
  });
  const warning = "The vertices' colours are in use. Choosing a diffuse colour turns them off.";

  const names = Object.fromEntries(ids.map((it) => [it, materialName(values, it)]));
  // No setting reaches a stage that a model brings.
  const stages = has_stage_list ? [...stage.keys()] : [];
  return [
    list("Material", chooser("material"), names),
    hasColors && toggle("Vertex colours", fromVertices("diffuse")),
    hasColors && fromVertices("diffuse").get() && remark(warning),
    color("Diffuse", ownColor("diffuse")),
    color("Specular", ownColor("specular")),
    slider("Power", key("power"), { min: 1, max: 1000, step: 1, log: true }),
    color("Ambient", ownColor("ambient")),
    color("Emissive", ownColor("emissive")),
    slider("Opacity", key("opacity"), FRACTION),
    list("Blend", key("blend")),
    list("Alpha", key("alpha")),
    key("alpha").get() === "cutout" && slider("Reference", key("alpha_ref"), FRACTION),
    list("Filter", key("filter")),
    key("filter").get() === "anisotropic" &&
      slider("Anisotropy", key("anisotropy"), { min: 1, max: 16, step: 1 }),
    ...stages.map((at) => list(`Stage ${at}`, bind("material", id, "stage", at, "op"))),
    group("inline", toggle("Lit", key("lit")), values.fog.enabled && toggle("Fogged", key("fog"))),
  ];
}
