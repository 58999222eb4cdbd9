// The whole calculation of a pixel as JSON, and its layout.

#include "base/json_text.h"
#include "gouraud/teaching.h"
#include "tools/explain/layout.h"
#include "tools/explain/wording.h"

namespace gouraud {
namespace teaching {
namespace {

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json describe(const Scene& scene, const LightingWorking& point, const LightWorking& light) {
  const Light& source = scene.lights.at(light.light);
  const Reasons why = reasons(scene, point, light);
  Json out;
  out["light"] = light.light;
  out["name"] = source.name;
  out["type"] = spelling(source.type);
  out["light_ambient"] = source.ambient;
  out["light_diffuse"] = source.diffuse;
  out["light_specular"] = resolve(source).specular.value();
  out["to_light"] = light.to_light;
  out["distance"] = light.distance;
  out["in_range"] = light.in_range;
  out["attenuation"] = light.attenuation;
  out["rho"] = light.rho;
  out["spot"] = light.spot;
  out["n_dot_l"] = light.n_dot_l;
  out["half_or_reflection"] = light.half_or_reflection;
  out["highlight_cosine"] = light.highlight_cosine;
  out["highlight"] = light.highlight;
  out["visibility"] = or_null(light.visibility);
  out["ambient"] = light.ambient;
  out["diffuse"] = light.diffuse;
  out["specular"] = light.specular;
  out["why_nothing"] = text_or_null(why.nothing);
  out["why_no_diffuse"] = text_or_null(why.no_diffuse);
  out["why_no_specular"] = text_or_null(why.no_specular);
  return out;
}

Json describe(const Scene& scene, const std::optional<LightingWorking>& point) {
  Json out;
  if (!point) return out;
  out["lit"] = point->lit;
  out["position"] = point->position;
  out["normal"] = point->normal;
  out["to_viewer"] = point->to_viewer;
  out["highlight"] = spelling(point->highlight);
  out["material_emissive"] = point->material_emissive;
  out["material_ambient"] = point->material_ambient;
  out["material_diffuse"] = point->material_diffuse;
  out["material_specular"] = point->material_specular;
  out["power"] = point->power;
  out["global_ambient"] = point->global_ambient;
  out["diffuse_sum"] = point->diffuse_sum;
  out["specular_sum"] = point->specular_sum;
  out["diffuse"] = point->diffuse;
  out["specular"] = point->specular;
  Json& lights = out["lights"] = Json::array();
  for (const LightWorking& light : point->lights) lights.push_back(describe(scene, *point, light));
  return out;
}

Json describe(const Scene& scene, const VertexWorking& vertex) {
  Json out;
  out["index"] = vertex.index;
  out["mesh_position"] = vertex.mesh_position;
  out["mesh_normal"] = vertex.mesh_normal;
  out["uv"] = vertex.uv;
  out["color"] = or_null(vertex.color);
  out["alpha"] = vertex.alpha;
  out["position"] = vertex.position;
  out["normal"] = vertex.normal;
  out["normal_turned"] = vertex.normal_turned;
  out["clip"] = vertex.clip;
  out["screen"] = or_null(vertex.screen);
  out["fog"] = vertex.fog;
  out["lighting"] = describe(scene, vertex.lighting);
  return out;
}

Json describe(const LevelWorking& level) {
  Json out;
  out["level"] = level.level;
  out["width"] = level.width;
  out["height"] = level.height;
  out["x"] = level.x;
  out["y"] = level.y;
  out["texels"] = level.texels;
  out["weights"] = level.weights;
  out["share"] = level.share;
  return out;
}

Json describe(const std::optional<TextureWorking>& texture) {
  Json out;
  if (!texture) return out;
  out["uv"] = texture->uv;
  out["level_of_detail"] = texture->level_of_detail;
  out["probes"] = texture->probes;
  out["color"] = texture->color;
  out["alpha"] = texture->alpha;
  out["coverage"] = nullptr;
  if (const std::optional<CoverageWorking>& coverage = texture->coverage) {
    out["coverage"] = {
        {"share", coverage->share}, {"needed", coverage->needed}, {"alpha", coverage->alpha}};
  }
  for (const LevelWorking& level : texture->levels) out["levels"].push_back(describe(level));
  return out;
}

Json describe(const Scene& scene, const FragmentWorking& fragment) {
  Json out;
  out["object"] = fragment.object;
  out["object_name"] = fragment.ground ? kGroundName : object_name(scene, fragment.object);
  out["marker"] = fragment.object >= scene.objects.size() && !fragment.ground;
  out["ground"] = fragment.ground;
  out["material"] = fragment.material;
  out["material_name"] = material_name(scene, fragment.object, fragment.material);
  out["triangle"] = fragment.triangle;
  out["kind"] = primitive_name(fragment.kind);
  out["part_name"] = part_name(scene, fragment);
  out["front"] = fragment.front;
  out["model"] = fragment.model;
  out["clipped"] = Json::array();
  for (const auto& [from, to, t, clip, screen] : fragment.clipped) {
    out["clipped"].push_back(
        {{"from", from}, {"to", to}, {"t", t}, {"clip", clip}, {"screen", screen}});
  }
  out["screen_weights"] = fragment.screen_weights;
  out["w"] = fragment.w;
  out["depth"] = fragment.depth;
  out["weights"] = fragment.weights;
  out["uv_weights"] = fragment.uv_weights;
  out["flat_vertex"] = or_null(fragment.flat_vertex);
  out["diffuse"] = fragment.diffuse;
  out["specular"] = fragment.specular;
  out["uv"] = fragment.uv;
  out["diffuse_texture"] = describe(fragment.diffuse_texture);
  out["specular_texture"] = describe(fragment.specular_texture);
  out["opacity_texture"] = describe(fragment.opacity_texture);
  out["emissive_texture"] = describe(fragment.emissive_texture);
  out["textured_diffuse"] = fragment.textured_diffuse;
  out["textured_specular"] = fragment.textured_specular;
  out["stages"] = Json::array();
  for (const StageWorking& stage : fragment.stages) {
    out["stages"].push_back({{"op", spelling(stage.op)},
                             {"texture", describe(stage.texture)},
                             {"result", stage.result}});
  }
  out["emissive"] = fragment.emissive;
  out["textured_emissive"] = fragment.textured_emissive;
  out["vertex_alpha"] = fragment.vertex_alpha;
  out["tested_alpha"] = fragment.tested_alpha;
  out["alpha_ref"] = or_null(fragment.alpha_ref);
  out["blend"] = spelling(fragment.blend);
  out["fog"] = or_null(fragment.fog);
  out["color"] = fragment.color;
  out["alpha"] = fragment.alpha;
  out["wireframe"] = fragment.wireframe;
  out["lighting"] = describe(scene, fragment.lighting);
  const auto if_mixed = [&](const LitWorking& lit) {
    return mixes_shadows(scene, fragment)
               ? Json{{"diffuse", lit.diffuse}, {"specular", lit.specular}}
               : Json();
  };
  out["shadows"] = Json::array();
  for (const ShadowWorking& shadow : fragment.shadows) {
    out["shadows"].push_back({{"light", shadow.light},
                              {"visibility", shadow.visibility},
                              {"alone", if_mixed(shadow.alone)}});
  }
  out["unshadowed"] = if_mixed(fragment.unshadowed);
  out["dark"] = if_mixed(fragment.dark);
  for (const VertexWorking& vertex : fragment.vertices) {
    out["vertices"].push_back(describe(scene, vertex));
  }
  return out;
}

Json describe(const SampleWorking& sample) {
  Json out;
  out["offset"] = sample.offset;
  out["fragments"] = sample.fragments;
  out["sees_background"] = sample.sees_background;
  out["color"] = sample.color;
  out["alpha"] = sample.alpha;
  return out;
}

Json describe(const Term& term, int precision = kUsualPrecision) {
  std::string symbol = term.symbol;
  if (const std::size_t dot = symbol.find('.'); dot != std::string::npos) {
    symbol.replace(dot, 1, "\u00B7");
  }
  return {{"symbol", symbol},
          {"digits", term.digits(precision)},
          {"color", term.kind == Term::Kind::kColor},
          {"bytes", term.kind == Term::Kind::kBytes}};
}

Json describe(const Equation& equation) {
  Json parts = Json::array();
  for (const auto& [term, sign] : equation.expression.tokens()) {
    const std::string typeset = sign == "x" ? "\u00D7" : sign == "-" ? "\u2212" : sign;
    parts.push_back(term ? describe(*term, equation.precision) : Json{{"sign", typeset}});
  }
  return {{"parts", parts},
          {"relation", equation.exact ? "=" : "\u2248"},
          {"result", describe(equation.result, equation.result_precision)}};
}

Json describe(const std::vector<Block>& blocks) {
  Json list = Json::array();
  for (const Block& block : blocks) {
    Json out;
    if (const auto* note = std::get_if<std::string>(&block.content)) {
      out["note"] = *note;
    } else if (const auto* facts = std::get_if<std::vector<Term>>(&block.content)) {
      for (const Term& term : *facts) out["facts"].push_back(describe(term));
    } else if (const auto* equation = std::get_if<Equation>(&block.content)) {
      out = describe(*equation);
    } else {
      const auto& section = std::get<Section>(block.content);
      out = {{"title", section.title}, {"detail", section.detail}, {"minor", section.minor}};
      if (section.vertex) out["vertex"] = *section.vertex;
      out["blocks"] = describe(section.blocks);
    }
    list.push_back(std::move(out));
  }
  return list;
}

}  // namespace

std::string json_string(std::string_view text) { return json_text(text); }

}  // namespace teaching

std::string pixel_json(const Scene& scene, const PixelWorking& working) {
  using namespace teaching;
  Json out;
  out["x"] = working.x;
  out["y"] = working.y;
  out["rgba"] = working.rgba;
  out["view"] = working.view;
  out["projection"] = working.projection;
  out["model"] = spelling(scene.lighting.model);
  out["shading"] = spelling(scene.lighting.shading);
  out["show"] = spelling(scene.image.show);
  out["background"] = scene.image.background;
  out["disabled_lights"] = Json::array();
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    if (scene.lights[i].enabled) continue;
    out["disabled_lights"].push_back({{"light", i}, {"name", scene.lights[i].name}});
  }
  const FragmentWorking* chief = chief_fragment(working);
  out["chief_fragment"] = chief != nullptr ? Json(chief - working.fragments.data()) : Json();
  for (const SampleWorking& sample : working.samples) out["samples"].push_back(describe(sample));
  Json& fragments = out["fragments"] = Json::array();
  for (const FragmentWorking& each : working.fragments) fragments.push_back(describe(scene, each));
  out["blocks"] = describe(lay_out_pixel(scene, working));
  return json_text(out, kIndented) + "\n";
}

}  // namespace gouraud
