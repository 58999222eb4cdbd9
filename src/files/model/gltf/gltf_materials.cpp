#include "files/model/gltf/gltf_materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "base/angles.h"
#include "base/strings.h"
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
  std::array<double, 4> color;  ///< With alpha.
  TextureUse color_map;
  TextureUse emissive_map;
  double roughness;
  double metalness;

  bool emits_by_own_uvs() const {
    return color_map.texture && emissive_map.texture && color_map.uvs != emissive_map.uvs;
  }
};

Surface surface_of(const GltfValue& material) {
  // A factor is mostly left at 1 when a map holds the real values, so a usual value stands in.
  constexpr double kUsualRoughness = 0.65;
  const TextureUse emissive_map = texture_use(material["emissiveTexture"]);
  if (const GltfValue older = material.extension("KHR_materials_pbrSpecularGlossiness")) {
    const double share = older["specularGlossinessTexture"]["index"] ? 1 - kUsualRoughness : 1;
    return {older["diffuseFactor"].numbers<4>({1, 1, 1, 1}), texture_use(older["diffuseTexture"]),
            emissive_map, 1 - share * older["glossinessFactor"].number(1), 0};
  }
  const GltfValue pbr = material["pbrMetallicRoughness"];
  const bool is_mapped = static_cast<bool>(pbr["metallicRoughnessTexture"]["index"]);
  return {pbr["baseColorFactor"].numbers<4>({1, 1, 1, 1}), texture_use(pbr["baseColorTexture"]),
          emissive_map, pbr["roughnessFactor"].number(1) * (is_mapped ? kUsualRoughness : 1),
          is_mapped ? 0 : pbr["metallicFactor"].number(1)};
}

/// Beckmann's distribution of width a = roughness^2 is close to Blinn's of power 2 / a^2 - 2. The
/// highlight fades as it widens, and a metal's has the metal's colour.
void add_highlight(const Surface& surface, Material& material) {
  constexpr double kSharpest = 128;  // A smaller highlight would fall between the vertices.
  const double roughness = std::clamp(surface.roughness, 0.1, 1.0);
  const double metalness = std::clamp(surface.metalness, 0.0, 1.0);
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

/// Some writers give one of the four filters that are for mipmaps, and viewers then use LINEAR.
bool is_nearest(const GltfValue& filter) {
  enum : int { kNearest = 9728, kLinear = 9729 };
  return filter.one_of({kLinear, kNearest, 9984, 9985, 9986, 9987}) == kNearest;
}

/// A texture's own image is a PNG or a JPEG. One that has none may name another kind.
GltfValue source_of(const GltfValue& texture) {
  GltfValue source = texture["source"];
  for (const char* name : {"EXT_texture_webp", "MSFT_texture_dds", "KHR_texture_basisu"}) {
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
      want(surface.color_map);
      want(surface.emissive_map);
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
    const std::string fault =
        extensions.empty()
            ? "has no source"
            : fmt::format("has its image only in the extension {}, which is not read",
                          quote(extensions.front()));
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

  void add_alpha(const GltfValue& source, const Surface& surface, Material& material) {
    const std::string_view mode = source["alphaMode"].one_of({"OPAQUE", "MASK", "BLEND"});
    material.alpha = mode == "MASK"    ? AlphaMode::kCutout
                     : mode == "BLEND" ? AlphaMode::kAuto
                                       : AlphaMode::kOpaque;
    if (mode != "OPAQUE") {
      material.opacity = std::clamp(surface.color[3], 0.0, 1.0);
      material.alpha_ref = std::clamp(source["alphaCutoff"].number(0.5), 0.0, 1.0);
      material.vertex_color.opacity = true;
    }

    // Glass stays a little visible, in place of its reflections. A map may mark only a small part.
    constexpr double kClearest = 0.7;
    const GltfValue glass = source.extension("KHR_materials_transmission");
    const double transmission = std::clamp(glass["transmissionFactor"].number(0), 0.0, 1.0);
    if (transmission == 0 || glass["transmissionTexture"]["index"] || mode == "MASK") return;
    material.alpha = AlphaMode::kAuto;
    material.opacity *= 1 - kClearest * transmission;
    if (mode == "OPAQUE")
      material.diffuse_texture.texture = assets_.decoder().opaque(material.diffuse_texture.texture);
  }

  void add_emission(const GltfValue& source, const Surface& surface, Material& material) {
    const double strength =
        source.extension("KHR_materials_emissive_strength")["emissiveStrength"].number(1);
    const std::array factor = source["emissiveFactor"].numbers<3>({0, 0, 0});
    for (int c = 0; c < 3; ++c) material.emissive[c] = to_srgb(strength * factor[c]);
    if (!surface.emissive_map.texture) return;

    TextureMap map = map_of(surface.emissive_map);
    if (map.texture && !surface.emits_by_own_uvs()) {
      material.emissive_texture = map;
      return;
    }
    // Only a stage can use the second texture coordinates.
    if (map.texture) {
      map.texture = assets_.decoder().opaque(map.texture, material.emissive);
      material.stages.push_back({.texture = map, .op = StageOp::kAdd, .uv = UvSource::kSecond});
    }
    material.emissive = grey(0);
  }

  Material convert(int index) {
    const GltfValue source = gltf_["materials"].item(index);
    const std::string name(source.label("name"));
    const Surface surface = surface_of(source);
    Material material{.name = name.empty() ? fmt::format("material_{}", index) : name,
                      .diffuse = {to_srgb(surface.color[0]), to_srgb(surface.color[1]),
                                  to_srgb(surface.color[2])},
                      .lit = !source.extension("KHR_materials_unlit"),
                      .diffuse_texture = map_of(surface.color_map)};
    material.two_sided = source["doubleSided"].flag(false);
    material.cull = material.two_sided ? Cull::kNone : Cull::kBack;
    add_alpha(source, surface, material);
    if (material.lit) {
      add_highlight(surface, material);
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
  std::map<int, std::string> embedded_;  ///< The bytes of the images in data URIs.
  std::vector<Texture> textures_;
  std::map<std::string, std::size_t> places_;  ///< In `textures_`, by the place in the file.
};

}  // namespace

double to_srgb(double linear) {
  if (!(linear > 0.0031308)) return linear > 0 ? 12.92 * linear : 0;
  if (linear >= 1) return 1;
  // x^(1 / 2.4) is the cube root of x^(5 / 4). Newton's method finds it, from x^(7 / 16).
  const double half = std::sqrt(linear);
  const double quarter = std::sqrt(half);
  const double cube = linear * quarter;
  double root = half / std::sqrt(std::sqrt(quarter));
  for (int step = 0; step < 4; ++step) root = (2 * root + cube / (root * root)) / 3;
  return 1.055 * root - 0.055;
}

VertexNeeds vertex_needs(const Gltf& gltf, int material) {
  if (material == -1) return {};
  const Surface surface = surface_of(gltf["materials"].item(material));
  VertexNeeds needs{
      .first_uvs = (surface.color_map.texture ? surface.color_map : surface.emissive_map).uvs,
      .linear_color = {surface.color[0], surface.color[1], surface.color[2]}};
  if (surface.emits_by_own_uvs()) needs.second_uvs = surface.emissive_map.uvs;
  return needs;
}

std::vector<Material> load_gltf_materials(const Gltf& gltf, const std::vector<int>& materials,
                                          ModelAssets& assets) {
  return MaterialLoader(gltf, assets).load(materials);
}

}  // namespace gouraud
