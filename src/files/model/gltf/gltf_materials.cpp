#include "files/model/gltf/gltf_materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "base/angles.h"
#include "base/strings.h"
#include "files/model/gltf/reflections.h"
#include "files/model/model_assets.h"

namespace gouraud {
namespace {

struct TextureUse {
  GltfValue texture{};
  UvChoice uvs{};
};

/// The transform is translation x rotation x scale, with v pointing down.
TextureUse texture_use(const GltfValue& info) {
  if (!info) return {};
  const GltfValue transform = info.extension("KHR_texture_transform");
  const std::array offset = transform["offset"].numbers<2>({0, 0});
  const std::array scale = transform["scale"].numbers<2>({1, 1});
  const double degrees = transform["rotation"].number(0) * 180 / std::numbers::pi;
  const SineCosine turn = sin_cos(std::isfinite(degrees) ? degrees : 0);
  return {info["index"].required().item_of("textures"),
          {transform["texCoord"].whole(info["texCoord"].whole(0)),
           {{{turn.cos * scale[0], turn.sin * scale[1], offset[0]},
             {-turn.sin * scale[0], turn.cos * scale[1], offset[1]}}}}};
}

/// What both of glTF's models of a surface come down to. Colours are linear.
struct Surface {
  Color color{};
  double alpha = 1;
  double roughness = 1;
  double metalness = 0;
  TextureUse color_map{};
  TextureUse emissive_map{};
  double transmission = 0;
  TextureUse transmission_map{};
  Color sheen{};
  TextureUse sheen_map{};
  Color specular{};           ///< With `specular_map`, it colours the metal texels of `color_map`.
  TextureUse specular_map{};  ///< Its alpha is the glossiness.

  /// The first texture coordinates are this one's.
  const TextureUse& first_map() const {
    return color_map.texture ? color_map : emissive_map.texture ? emissive_map : transmission_map;
  }
};

/// A factor is mostly left at 1 when a map holds the real values, so a usual value stands in.
constexpr double kUsualRoughness = 0.65;

Surface metallic_roughness(const GltfValue& pbr) {
  const auto [red, green, blue, alpha] = pbr["baseColorFactor"].numbers<4>({1, 1, 1, 1});
  const bool is_mapped = static_cast<bool>(pbr["metallicRoughnessTexture"]["index"]);
  return {.color = {red, green, blue},
          .alpha = alpha,
          .roughness = pbr["roughnessFactor"].number(1) * (is_mapped ? kUsualRoughness : 1),
          .metalness = is_mapped ? 0 : pbr["metallicFactor"].number(1),
          .color_map = texture_use(pbr["baseColorTexture"])};
}

/// In this older model a metal's diffuse colour is black, and what shows is its specular colour.
Surface specular_glossiness(const GltfValue& older) {
  const auto [red, green, blue, alpha] = older["diffuseFactor"].numbers<4>({1, 1, 1, 1});
  const Color specular = older["specularFactor"].numbers<3>({1, 1, 1});
  const TextureUse map = texture_use(older["specularGlossinessTexture"]);
  const double share = map.texture ? 1 - kUsualRoughness : 1;
  Surface surface{.color = {red, green, blue},
                  .alpha = alpha,
                  .roughness = 1 - share * older["glossinessFactor"].number(1),
                  .color_map = texture_use(older["diffuseTexture"])};
  if (surface.color_map.texture) {
    // With no map, a grey is more likely an exporter's default than a metal.
    if (map.texture ? map.uvs == surface.color_map.uvs : specular != grey(specular[0])) {
      surface.specular = specular;
      surface.specular_map = map;
    }
    return surface;
  }
  const double metalness = metalness_of(std::max({red, green, blue}), std::ranges::max(specular));
  if (map.texture && metalness < 0.5) return surface;
  for (int c = 0; c < 3; ++c) surface.color[c] += metalness * (specular[c] - surface.color[c]);
  surface.metalness = map.texture ? 0 : metalness;
  surface.color_map = surface.specular_map = map;
  return surface;
}

Surface surface_of(const GltfValue& material) {
  const GltfValue older = material.extension("KHR_materials_pbrSpecularGlossiness");
  Surface surface =
      older ? specular_glossiness(older) : metallic_roughness(material["pbrMetallicRoughness"]);
  surface.metalness = std::clamp(surface.metalness, 0.0, 1.0);
  surface.emissive_map = texture_use(material["emissiveTexture"]);
  const GltfValue glass = material.extension("KHR_materials_transmission");
  surface.transmission = std::clamp(glass["transmissionFactor"].number(0), 0.0, 1.0);
  if (surface.transmission > 0)
    surface.transmission_map = texture_use(glass["transmissionTexture"]);
  const GltfValue cloth = material.extension("KHR_materials_sheen");
  surface.sheen = cloth["sheenColorFactor"].numbers<3>({0, 0, 0});
  if (surface.sheen != grey(0)) surface.sheen_map = texture_use(cloth["sheenColorTexture"]);
  return surface;
}

/// Light adds as linear values. So where sRGB `emitted` is added, this share of the lit sRGB colour
/// gives the right sum, for a surface whose linear colour is `base`.
double share_beside(std::uint8_t emitted, double base) {
  const double own = linear_level(emitted);
  return base > 0 ? (to_srgb(own + base) - to_srgb(own)) / to_srgb(base) : 1;
}

/// Beckmann's distribution of width a = roughness^2 is close to Blinn's of power 2 / a^2 - 2. The
/// highlight fades as it widens, and a metal's has the metal's colour.
void add_highlight(const Surface& surface, Material& material) {
  constexpr double kSharpest = 128;  // A smaller highlight would fall between the vertices.
  const double roughness = std::clamp(surface.roughness, 0.1, 1.0);
  const double metalness = surface.metalness;
  const double width = roughness * roughness;
  material.power = std::clamp(2 / (width * width) - 2, 4.0, kSharpest);
  for (int c = 0; c < 3; ++c) {
    material.specular[c] =
        (1 - roughness) * (0.5 * (1 - metalness) + material.diffuse[c] * metalness);
  }
}

/// Some writers give -1 for no sampler.
GltfValue sampler_of(const TextureUse& use) {
  const GltfValue index = use.texture["sampler"];
  return index.is(-1) ? GltfValue() : index.item_of("samplers");
}

Wrap wrap_of(const GltfValue& mode) {
  enum : int { kRepeat = 10497, kClampToEdge = 33071, kMirroredRepeat = 33648 };
  switch (mode.one_of({kRepeat, kClampToEdge, kMirroredRepeat})) {
    case kClampToEdge: return Wrap::kClamp;
    case kMirroredRepeat: return Wrap::kMirror;
    default: return Wrap::kRepeat;
  }
}

enum : int { kNearest = 9728, kLinear = 9729 };

/// Some writers give one of the four filters that are for mipmaps, and viewers then use LINEAR.
bool is_nearest(const GltfValue& filter) {
  return filter.one_of({kLinear, kNearest, 9984, 9985, 9986, 9987}) == kNearest;
}

/// A texture's own image is a PNG or a JPEG. One that has none may name another kind.
GltfValue source_of(const GltfValue& texture) {
  GltfValue source = texture["source"];
  for (const char* name : {"EXT_texture_webp", "MSFT_texture_dds"}) {
    if (!source) source = texture.extension(name)["source"];
  }
  return source;
}

class MaterialLoader {
 public:
  MaterialLoader(const Gltf& gltf, ModelAssets& assets) : gltf_(gltf), assets_(assets) {}

  std::vector<Material> load(const std::vector<int>& indices) {
    for (const int index : indices) {
      if (index == -1) continue;
      const Surface surface = surface_of(gltf_["materials"].item(index));
      for (const TextureUse& use : {surface.color_map, surface.emissive_map, surface.specular_map,
                                    surface.transmission_map, surface.sheen_map})
        want(use);
    }
    for (const GltfValue& image : gltf_["images"].items()) {
      const std::string_view uri = image.label("uri");
      if (!uri.empty() && !is_data_uri(uri))
        assets_.check_texture({std::string(uri), assets_.model});
    }
    textures_ = assets_.load_textures();
    std::vector<Material> materials;
    materials.reserve(indices.size());
    for (const int index : indices)
      materials.push_back(index == -1 ? Material{.cull = Cull::kBack} : convert(index));
    return materials;
  }

 private:
  void want(const TextureUse& use) {
    if (!use.texture || places_.contains(use.texture.place())) return;
    const GltfValue source = source_of(use.texture);
    if (source) {
      places_[use.texture.place()] = want_image(source.index_into("images"));
      return;
    }
    const std::vector<std::string> extensions = use.texture["extensions"].keys();
    const bool is_ktx2 = static_cast<bool>(use.texture.extension("KHR_texture_basisu"));
    const std::string fault =
        extensions.empty()
            ? "has no source"
            : fmt::format("has its {}image only in the extension {}, which is not read",
                          is_ktx2 ? "KTX2 " : "", quote(extensions.front()));
    assets_.warnings.add(fault, [&] {
      return Diagnostic{
          fmt::format("{} {}; export it with PNG or JPEG textures", use.texture.place(), fault),
          assets_.model.string(), use.texture.line()};
    });
  }

  std::size_t want_image(int index) {
    const GltfValue image = gltf_["images"].item(index);
    const std::string label = fmt::format("image {}", index);
    if (const GltfValue view = image["bufferView"].item_of("bufferViews"))
      return assets_.want_texture(label, gltf_.bytes_of(view));
    const GltfValue uri = image["uri"];
    if (!is_data_uri(uri.text()))
      return assets_.want_texture({std::string(uri.text()), assets_.model});
    const auto [bytes, is_new] = embedded_.try_emplace(index);
    if (is_new) bytes->second = decode_data_uri(uri);
    return assets_.want_texture(label, bytes->second);
  }

  TextureMap map_of(const TextureUse& use) {
    const auto place = places_.find(use.texture.place());
    if (place == places_.end()) return {};
    const Wrap wrap_u = wrap_of(sampler_of(use)["wrapS"]);
    const Wrap wrap_v = wrap_of(sampler_of(use)["wrapT"]);
    TextureMap map = {textures_[place->second], {.wrap = wrap_u}};
    if (wrap_v != wrap_u) map.mapping.wrap_v = wrap_v;
    return map;
  }

  TextureMap color_map_of(const Surface& surface) {
    TextureMap map = map_of(surface.color_map);
    const Texture specular =
        surface.specular_map.texture ? map_of(surface.specular_map).texture : white_texture();
    if (specular && surface.specular != grey(0)) {
      map.texture = with_metal_texels(decoder_, map.texture, specular, surface.specular);
    } else if (map.texture == specular) {
      map.texture = without_alpha(decoder_, specular);
    }
    return map;
  }

  void add_alpha(const GltfValue& source, const Surface& surface, Material& material) {
    const std::string_view mode = source["alphaMode"].one_of({"OPAQUE", "MASK", "BLEND"});
    material.alpha = mode == "MASK"    ? AlphaMode::kCutout
                     : mode == "BLEND" ? AlphaMode::kAuto
                                       : AlphaMode::kOpaque;
    if (mode != "OPAQUE") {
      material.opacity = std::clamp(surface.alpha, 0.0, 1.0);
      material.alpha_ref = std::clamp(source["alphaCutoff"].number(0.5), 0.0, 1.0);
      material.vertex_color.opacity = true;
    }
    if (surface.transmission == 0 || mode == "MASK") return;

    // Glass stays a little visible, in place of its refraction.
    constexpr double kClearest = 0.7;
    const double clearness = kClearest * surface.transmission;
    TextureMap map = map_of(surface.transmission_map);
    if (!surface.transmission_map.texture) {
      material.opacity *= 1 - clearness;
    } else if (!map.texture) {
      return;  // It may have marked only a small part.
    } else if (surface.transmission_map.uvs != surface.first_map().uvs) {
      material.opacity *= 1 - clearness * mean_color(map.texture)[0];
    } else {
      const auto opacity = [&](int, std::uint8_t red) { return 1 - clearness * red / 255; };
      material.opacity_texture = {recolor(decoder_, map.texture, opacity, true), map.mapping};
    }
    material.alpha = AlphaMode::kAuto;
    if (mode == "OPAQUE")
      material.diffuse_texture.texture = without_alpha(decoder_, material.diffuse_texture.texture);
  }

  void add_reflections(const GltfValue& source, const Surface& surface, Material& material) {
    Finish finish{.brightness = std::ranges::max(surface.color),
                  .roughness = surface.roughness,
                  .metalness = surface.metalness,
                  .gloss_roughness = surface.roughness,
                  .sheen = surface.sheen};
    if (surface.sheen_map.texture) {
      const Texture texture = map_of(surface.sheen_map).texture;
      const Color mean = texture ? mean_color(texture) : grey(0);
      for (int c = 0; c < 3; ++c) finish.sheen[c] *= linear_level(std::lround(255 * mean[c]));
    }

    // A rough surface's reflection is noticed only if nothing else shows its shape.
    constexpr double kRoughestGloss = 0.35;
    constexpr double kNearlyBlack = 0.015;
    const bool is_black = finish.brightness < kNearlyBlack &&
                          source["emissiveFactor"].numbers<3>({0, 0, 0}) == grey(0);
    if (is_black || surface.roughness < kRoughestGloss) {
      finish.gloss = (is_black ? 1 : 1 - surface.metalness) *
                     source.extension("KHR_materials_specular")["specularFactor"].number(1);
    }
    const GltfValue coat = source.extension("KHR_materials_clearcoat");
    const double coat_roughness = coat["clearcoatRoughnessFactor"].number(0);
    if (const double share = coat["clearcoatFactor"].number(0);
        share > 0 && share >= finish.gloss && coat_roughness < kRoughestGloss) {
      finish.gloss = share;
      finish.gloss_roughness = coat_roughness;
    }
    material.stages = reflection_stages(finish, decoder_);
  }

  void add_emission(const GltfValue& source, const Surface& surface, Material& material) {
    const double strength =
        source.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1);
    Color factor = source["emissiveFactor"].numbers<3>({0, 0, 0});
    for (double& level : factor) level *= strength;
    const bool is_mapped = static_cast<bool>(surface.emissive_map.texture);
    const TextureMap map = is_mapped ? map_of(surface.emissive_map) : TextureMap{white_texture()};
    if (!map.texture || to_srgb(factor) == grey(0)) return;

    const auto emitted = [&](int c, std::uint8_t byte) {
      return to_srgb(factor[c] * linear_level(byte));
    };
    const auto dimming = [&](int c, std::uint8_t byte) {
      return share_beside(std::lround(255 * emitted(c, byte)), surface.color[c]);
    };
    const bool has_own_uvs = is_mapped && surface.emissive_map.uvs != surface.first_map().uvs;
    const auto add_stage = [&](StageOp op, const ToneCurve& curve) {
      material.stages.push_back({.texture = {recolor(decoder_, map.texture, curve), map.mapping},
                                 .op = op,
                                 .uv = has_own_uvs ? UvSource::kSecond : UvSource::kFirst});
    };
    if (surface.color != grey(0)) add_stage(StageOp::kModulate, dimming);

    if (has_own_uvs) {
      add_stage(StageOp::kAdd, emitted);  // Only a stage can use the second texture coordinates.
    } else if (is_mapped && std::ranges::max(factor) > 1) {
      material.emissive = grey(1);  // A colour is clamped before its texture multiplies it.
      material.emissive_texture = {recolor(decoder_, map.texture, emitted), map.mapping};
    } else {
      // With a texture, even a white one, emission is added after the base texture and the stages.
      material.emissive = to_srgb(factor);
      if (is_mapped || !material.stages.empty() || material.diffuse_texture.texture)
        material.emissive_texture = map;
    }
  }

  Material convert(int index) {
    const GltfValue source = gltf_["materials"].item(index);
    const std::string name(source.label("name"));
    const Surface surface = surface_of(source);
    Material material{.name = name.empty() ? fmt::format("material_{}", index) : name,
                      .diffuse = to_srgb(surface.color),
                      .lit = !source.extension("KHR_materials_unlit"),
                      .diffuse_texture = color_map_of(surface)};
    material.two_sided = source["doubleSided"].flag(false);
    material.cull = material.two_sided ? Cull::kNone : Cull::kBack;
    add_alpha(source, surface, material);
    if (material.lit) {
      add_highlight(surface, material);
      add_reflections(source, surface, material);
      add_emission(source, surface, material);
    }

    // The nearest filter has no mipmaps here, so a large texture would sparkle.
    constexpr int kLargestCrisp = 512;
    const Texture& texture = material.diffuse_texture.texture;
    if (texture && std::max(texture.width(), texture.height()) <= kLargestCrisp &&
        is_nearest(sampler_of(surface.color_map)["magFilter"])) {
      material.filter = Filter::kNearest;
    }
    return material;
  }

  const Gltf& gltf_;
  ModelAssets& assets_;
  TextureDecoder& decoder_ = assets_.decoder();
  std::map<int, std::string> embedded_;  ///< The bytes of the images in data URIs.
  std::vector<Texture> textures_;
  std::map<std::string, std::size_t> places_;  ///< In `textures_`, by the place in the file.
};

}  // namespace

VertexNeeds vertex_needs(const Gltf& gltf, int material) {
  if (material == -1) return {};
  const Surface surface = surface_of(gltf["materials"].item(material));
  VertexNeeds needs{.first_uvs = surface.first_map().uvs, .linear_color = surface.color};
  if (surface.emissive_map.texture && surface.emissive_map.uvs != needs.first_uvs)
    needs.second_uvs = surface.emissive_map.uvs;
  return needs;
}

bool asks_for_linear_filter(const Gltf& gltf, int material) {
  if (material == -1) return false;
  const Surface surface = surface_of(gltf["materials"].item(material));
  const GltfValue filter = sampler_of(surface.first_map())["magFilter"];
  return filter && !filter.is(kNearest);
}

std::vector<Material> load_gltf_materials(const Gltf& gltf, const std::vector<int>& materials,
                                          ModelAssets& assets) {
  return MaterialLoader(gltf, assets).load(materials);
}

}  // namespace gouraud
