// The controls of one material.
import { make } from "./dom.js";
import {
  bind,
  chooser,
  chosen,
  color,
  fixed,
  inline,
  list,
  slider,
  toggle,
  when,
} from "./fields.js";
import { materialName } from "./names.js";
import { valueOf } from "./state.js";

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
  const { objects, stage = [] } = values.material[id];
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

  const fraction = { min: 0, max: 1, step: 0.01 };
  return [
    list(
      "Material",
      chooser("material"),
      Object.fromEntries(ids.map((it) => [it, materialName(values, it)])),
    ),
    when(() => hasColors, toggle("Vertex colours", fromVertices("diffuse"))),
    when(
      () => hasColors && fromVertices("diffuse").get(),
      fixed(make("p", { className: "note" }, warning)),
    ),
    color("Diffuse", ownColor("diffuse")),
    color("Specular", ownColor("specular")),
    slider("Power", key("power"), { min: 1, max: 1000, step: 1, log: true }),
    color("Ambient", ownColor("ambient")),
    color("Emissive", ownColor("emissive")),
    slider("Opacity", key("opacity"), fraction),
    list("Blend", key("blend")),
    list("Alpha", key("alpha")),
    when(() => key("alpha").get() === "cutout", slider("Reference", key("alpha_ref"), fraction)),
    list("Filter", key("filter")),
    when(
      () => key("filter").get() === "anisotropic",
      slider("Anisotropy", key("anisotropy"), { min: 1, max: 16, step: 1 }),
    ),
    ...[...stage.keys()].map((at) => list(`Stage ${at}`, bind("material", id, "stage", at, "op"))),
    inline(
      toggle("Lit", key("lit")),
      when(() => Boolean(valueOf(["fog"])), toggle("Fogged", key("fog"))),
    ),
  ];
}
