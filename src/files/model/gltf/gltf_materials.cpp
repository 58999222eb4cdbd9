#include "files/model/gltf/gltf_materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "base/angles.h"
#include "files/model/model_assets.h"

namespace gouraud {
namespace {

using tinygltf::Value;

struct TextureUse {
  int texture = -1;
  UvChoice uvs{};
};

/// The transform is translation x rotation x scale, with v pointing down.
TextureUse texture_use(int texture, int set, const Value& transform) {
  const std::vector<double> offset = numbers_in(transform, "offset", {0, 0});
  const std::vector<double> scale = numbers_in(transform, "scale", {1, 1});
  const double degrees = number_in(transform, "rotation", 0) * 180 / std::numbers::pi;
  const SineCosine turn = sin_cos(std::isfinite(degrees) ? degrees : 0);
  return {texture,
          {index_in(transform, "texCoord", set),
           {{{turn.cos * scale[0], turn.sin * scale[1], offset[0]},
             {-turn.sin * scale[0], turn.cos * scale[1], offset[1]}}}}};
}

TextureUse texture_use(const tinygltf::TextureInfo& info) {
  return texture_use(info.index, info.texCoord,
                     extension_of(info.extensions, "KHR_texture_transform"));
}

/// What both of glTF's models of a surface come down to. Colours are linear.
struct Surface {
  std::vector<double> color;  ///< With alpha.
  TextureUse color_map;
  TextureUse emissive_map;
  double roughness;
  double metalness;

  bool emits_by_own_uvs() const {
    return color_map.texture != -1 && emissive_map.texture != -1 &&
           color_map.uvs != emissive_map.uvs;
  }
};

Surface surface_of(const tinygltf::Material& material) {
  // A factor is mostly left at 1 when a map holds the real values, so a usual value stands in.
  constexpr double kUsualRoughness = 0.65;
  const tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
  const bool is_mapped = pbr.metallicRoughnessTexture.index != -1;
  Surface surface = {
      pbr.baseColorFactor, texture_use(pbr.baseColorTexture), texture_use(material.emissiveTexture),
      pbr.roughnessFactor * (is_mapped ? kUsualRoughness : 1), is_mapped ? 0 : pbr.metallicFactor};
  surface.color.resize(4, 1);

  const Value& older = extension_of(material.extensions, "KHR_materials_pbrSpecularGlossiness");
  if (older.IsObject()) {
    const Value& map = member_of(older, "diffuseTexture");
    const double share = older.Has("specularGlossinessTexture") ? 1 - kUsualRoughness : 1;
    surface.color = numbers_in(older, "diffuseFactor", {1, 1, 1, 1});
    surface.color_map =
        texture_use(index_in(map, "index"), index_in(map, "texCoord", 0),
                    member_of(member_of(map, "extensions"), "KHR_texture_transform"));
    surface.roughness = 1 - share * number_in(older, "glossinessFactor", 1);
    surface.metalness = 0;
  }
  return surface;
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

void add_alpha(const tinygltf::Material& source, const Surface& surface, Material& material) {
  material.alpha = source.alphaMode == "MASK"    ? AlphaMode::kCutout
                   : source.alphaMode == "BLEND" ? AlphaMode::kAuto
                                                 : AlphaMode::kOpaque;
  if (material.alpha != AlphaMode::kOpaque) {
    material.opacity = std::clamp(surface.color[3], 0.0, 1.0);
    material.alpha_ref = std::clamp(source.alphaCutoff, 0.0, 1.0);
    material.vertex_color.opacity = true;
  }

  // Glass stays a little visible, in place of its reflections. A map may mark only a small part.
  constexpr double kClearest = 0.7;
  const Value& glass = extension_of(source.extensions, "KHR_materials_transmission");
  const double transmission = std::clamp(number_in(glass, "transmissionFactor", 0), 0.0, 1.0);
  if (transmission > 0 && !glass.Has("transmissionTexture") &&
      material.alpha != AlphaMode::kCutout) {
    material.alpha = AlphaMode::kAuto;
    material.opacity *= 1 - kClearest * transmission;
  }
}

Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::kClamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::kMirror : Wrap::kRepeat;
}

Texture tinted(const Texture& texture, const Color& tint) {
  if (tint == grey(1)) return texture;
  Image image = texture.image();
  for (std::size_t i = 0; i < image.pixels.size(); i += image.channels) {
    for (int c = 0; c < 3; ++c) image.pixels[i + c] = std::lround(image.pixels[i + c] * tint[c]);
  }
  return Texture(image, {texture.file()});
}

class MaterialLoader {
 public:
  MaterialLoader(const Gltf& gltf, ModelAssets& assets) : gltf_(gltf), assets_(assets) {}

  std::vector<Material> load(const std::vector<int>& indices) {
    for (const int index : indices) {
      if (index == -1) continue;
      const Surface surface = surface_of(item_at(gltf_.materials, index, "material"));
      want(surface.color_map);
      want(surface.emissive_map);
    }
    textures_ = assets_.load_textures();
    std::vector<Material> materials;
    materials.reserve(indices.size());
    for (const int index : indices) materials.push_back(index == -1 ? Material() : convert(index));
    return materials;
  }

 private:
  std::optional<std::size_t> want(const TextureUse& use) {
    if (use.texture == -1) return {};
    const int index = item_at(gltf_.textures, use.texture, "texture").source;
    if (index == -1) return {};
    const tinygltf::Image& image = item_at(gltf_.images, index, "image");
    const std::string label = fmt::format("image {}", index);
    if (image.bufferView != -1)
      return assets_.want_texture(label, view_bytes(gltf_, image.bufferView));
    if (!image.uri.empty()) return assets_.want_texture({image.uri, assets_.model});
    return assets_.want_texture(
        label, {reinterpret_cast<const char*>(image.image.data()), image.image.size()});
  }

  tinygltf::Sampler sampler_of(const TextureUse& use) const {
    const int index = gltf_.textures[use.texture].sampler;
    return index == -1 ? tinygltf::Sampler() : item_at(gltf_.samplers, index, "sampler");
  }

  TextureMap map_of(const TextureUse& use) {
    const std::optional<std::size_t> place = want(use);
    if (!place) return {};
    const tinygltf::Sampler sampler = sampler_of(use);
    TextureMap map = {textures_[*place], {.wrap = wrap_of(sampler.wrapS)}};
    if (sampler.wrapT != sampler.wrapS) map.mapping.wrap_v = wrap_of(sampler.wrapT);
    return map;
  }

  void add_emission(const tinygltf::Material& source, const Surface& surface, Material& material) {
    const double strength = number_in(
        extension_of(source.extensions, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    for (std::size_t c = 0; c < 3 && c < source.emissiveFactor.size(); ++c)
      material.emissive[c] = to_srgb(strength * source.emissiveFactor[c]);
    if (surface.emissive_map.texture == -1) return;

    TextureMap map = map_of(surface.emissive_map);
    if (map.texture && !surface.emits_by_own_uvs()) {
      material.emissive_texture = map;
      return;
    }
    // Only a stage can use the second texture coordinates.
    if (map.texture) {
      map.texture = tinted(map.texture, material.emissive);
      material.stages.push_back({.texture = map, .op = StageOp::kAdd, .uv = UvSource::kSecond});
    }
    material.emissive = grey(0);
  }

  Material convert(int index) {
    const tinygltf::Material& source = gltf_.materials[index];
    const Surface surface = surface_of(source);
    Material material{.name = source.name.empty() ? fmt::format("material_{}", index) : source.name,
                      .diffuse = {to_srgb(surface.color[0]), to_srgb(surface.color[1]),
                                  to_srgb(surface.color[2])},
                      .lit = !source.extensions.contains("KHR_materials_unlit"),
                      .diffuse_texture = map_of(surface.color_map)};
    add_alpha(source, surface, material);
    if (material.lit) {
      add_highlight(surface, material);
      add_emission(source, surface, material);
    }

    // The nearest filter has no mipmaps here, so a large texture would sparkle.
    constexpr int kLargestCrisp = 512;
    const Texture& texture = material.diffuse_texture.texture;
    if (texture && std::max(texture.width(), texture.height()) <= kLargestCrisp &&
        sampler_of(surface.color_map).magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST) {
      material.filter = Filter::kNearest;
    }
    return material;
  }

  const Gltf& gltf_;
  ModelAssets& assets_;
  std::vector<Texture> textures_;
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
  const Surface surface = surface_of(item_at(gltf.materials, material, "material"));
  VertexNeeds needs{
      .first_uvs = (surface.color_map.texture != -1 ? surface.color_map : surface.emissive_map).uvs,
      .linear_color = {surface.color[0], surface.color[1], surface.color[2]}};
  if (surface.emits_by_own_uvs()) needs.second_uvs = surface.emissive_map.uvs;
  return needs;
}

std::vector<Material> load_gltf_materials(const Gltf& gltf, const std::vector<int>& materials,
                                          ModelAssets& assets) {
  return MaterialLoader(gltf, assets).load(materials);
}

}  // namespace gouraud
