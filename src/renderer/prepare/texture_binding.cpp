#include "renderer/prepare/texture_binding.h"

#include <algorithm>
#include <cmath>

#include "renderer/texture/mipmaps.h"

namespace gouraud {
namespace {

Float2 narrowed(const Vec2& v) { return {static_cast<float>(v[0]), static_cast<float>(v[1])}; }

Texel bytes_of(const Color& color) {
  Texel bytes = 0;
  for (int i = 0; i < 3; ++i) bytes |= std::lround(255 * std::clamp(color[i], 0., 1.)) << 8 * i;
  return bytes;
}

/// The least texel alpha that passes the alpha test. It allows for 4 of the 6 steps of rounding
/// that `test_alpha` does, which leaves 2 for multiplying it by the opacity.
int least_passing_alpha(const Material& material) {
  const double least = (material.alpha_ref - 0x1p-13) / material.opacity;
  return std::max(static_cast<int>(std::ceil(kFullMaskAlpha * least)), 1);
}

/// The anisotropic filter keeps no addresses, the specular map only those that it needed, and a
/// cut-out only those of its coverage.
void share_addresses(std::vector<BoundTexture>& textures) {
  for (std::size_t i = 1; i < textures.size(); ++i) {
    const BoundTexture& before = textures[i - 1];
    const Addressing& addressing = textures[i].sampler.addressing;
    textures[i].shares_addresses =
        before.uv == textures[i].uv && before.sampler.addressing == addressing &&
        addressing.filter != Filter::kAnisotropic && !before.coverage.mipmaps &&
        (before.use != TextureUse::kSpecular || before.shares_addresses);
  }
}

}  // namespace

Sampler TextureBinder::make_sampler(const TextureMap& map, MipmapRequest request, Filter filter,
                                    int anisotropy, UvOrigin origin) {
  const TextureLevels* texture = map.texture.levels();
  if (filter == Filter::kAnisotropic && anisotropy == 1) filter = Filter::kTrilinear;
  if (filter < Filter::kTrilinear) request.finest_level = 0;
  const int required = finest_levels_.try_emplace(texture, finest_level_).first->second;
  request.finest_level = std::min({request.finest_level, required, finest_level_});

  const std::shared_ptr<const Mipmaps> mipmaps = texture->mipmaps(request);
  held_[mipmaps.get()] = {mipmaps, texture};
  const TextureMapping mapping = resolve(map.mapping);
  return {mipmaps.get(),
          {.filter = filter,
           .origin = origin,
           .wrap = {mapping.wrap, *mapping.wrap_v},
           .scale = narrowed(mapping.uv_scale),
           .offset = narrowed(mapping.uv_offset),
           .size = {static_cast<float>(mipmaps->width), static_cast<float>(mipmaps->height)},
           .first_level = mipmaps->first_level,
           .last_level = mipmaps->last_level,
           .anisotropy = filter == Filter::kAnisotropic ? static_cast<float>(anisotropy) : 1}};
}

void TextureBinder::bind(const Material& material, Show term, PipelineState& state) {
  const bool keeps_coverage = state.alpha_test && material.filter >= Filter::kTrilinear &&
                              material.alpha_filter == AlphaFilter::kWeighted &&
                              material.alpha_ref > 0 && material.alpha_ref <= material.opacity;

  const auto add = [&](TextureUse use, const TextureMap& map, MipmapRequest request) {
    if (!map.texture) return;
    const auto sampler = [&] {
      return make_sampler(map, request, material.filter, material.anisotropy, material.uv_origin);
    };
    BoundTexture bound = {.use = use, .sampler = sampler()};
    if (keeps_coverage && (use == TextureUse::kOpacity ||
                           (use == TextureUse::kDiffuse && bound.sampler.mipmaps->translucent))) {
      request.covers_from = least_passing_alpha(material);
      bound.coverage = sampler();
      bound.least_alpha = static_cast<float>(request.covers_from) / kFullMaskAlpha;
      state.dithers = true;
    }
    state.textures.push_back(bound);
  };

  // Where a texture's alpha hides nothing, the colour under alpha 0 is meant to show.
  const MipmapRequest plain = {.alpha_filter = AlphaFilter::kPlain};
  MipmapRequest diffuse = plain;
  if (state.has_alpha) {
    diffuse.alpha_filter = material.alpha_filter;
    if (material.color_key) diffuse.color_key = bytes_of(*material.color_key);
  }
  add(TextureUse::kDiffuse, material.diffuse_texture, diffuse);
  if (state.shiny) add(TextureUse::kSpecular, material.specular_texture, plain);
  if (state.varyings.emissive) add(TextureUse::kEmissive, material.emissive_texture, plain);
  if (state.has_alpha) add(TextureUse::kOpacity, material.opacity_texture, {});

  for (const TextureStage& stage : material.stages) {
    // A stage that adds colour of its own belongs to no one term.
    if (!stage.texture.texture || (term != Show::kColor && stage.op > StageOp::kModulate4x))
      continue;
    const MipmapRequest request = {stage.op == StageOp::kDecal ? material.alpha_filter
                                                               : AlphaFilter::kPlain};
    const UvOrigin origin = stage.uv == UvSource::kNormal ? UvOrigin::kBottom : material.uv_origin;
    state.textures.push_back(
        {.use = TextureUse::kStage,
         .op = stage.op,
         .uv = stage.uv,
         .sampler = make_sampler(stage.texture, request, stage.filter, stage.anisotropy, origin)});
  }

  share_addresses(state.textures);
  for (const BoundTexture& texture : state.textures) {
    state.varyings.declare(state.varyings.uv[static_cast<int>(texture.uv)]);
  }
}

void TextureBinder::require_level(const Mipmaps* mipmaps, int level) {
  int& finest = finest_levels_.at(held_.at(mipmaps).texture);
  finest = std::clamp(level - 1, 0, finest);
}

}  // namespace gouraud
