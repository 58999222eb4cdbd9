// The observer that `explain` hands to the shading functions. It notes down what they report for
// their first lane, and computes nothing that reaches a pixel.
#pragma once

#include "gouraud/explain.h"
#include "renderer/pipeline/pixel_shading.h"
#include "renderer/raster/cells.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

inline Vec3 noted(const Vector& v, double scale = 1) {
  return {first_of(v.x) * scale, first_of(v.y) * scale, first_of(v.z) * scale};
}

inline double noted(Float value) { return first_of(value); }
inline Vec3 noted(const Color4& color) { return noted(rgb_of(color)); }
inline double noted_alpha(const Color4& color) { return noted(from_fixed(alpha_bits(color))); }

inline Vec3 noted(const WeightPair& weights) {
  return noted({1.F - weights.second - weights.third, weights.second, weights.third});
}

/// A primitive that a pass found at one of the pixel's samples.
struct NotedHit {
  Pass pass;
  int sample;
  float depth;
  PrimitiveId id;
};

class Recorder {
 public:
  static constexpr bool kWatching = true;

  void begin(const PreparedScene& scene, Highlight highlight) {
    unit_ = std::abs(scene.depth_per_z);
    highlight_ = highlight;
    shadow_count_ = static_cast<int>(scene.shadows.size());
    global_ambient_ = scene.lightings[0].global_ambient;
  }

  // What the depth test and the vertex stage report.

  void hits(Pass pass, const Float* depths, const PrimitiveIds* ids, int entries, int samples) {
    for (int i = 0; i < entries * samples; ++i)
      noted_hits.push_back({pass, i % samples, first_of(depths[i]), ids[i].in_lane(0)});
  }

  void vertex(const SurfacePoint& point, const Homogeneous& place, Float fog) {
    vertex_ = {.position = noted(point.position, unit_),
               .normal = noted(point.normal),
               .fog = first_of(fog)};
    if (!(noted(place.w) > 0)) return;
    const ScreenVertex snapped = project(place);
    const Mask on_screen = within_guard_band(place);
    vertex_.screen = {
        noted(select(on_screen, to_float(snapped.x), place.x / place.w)) / kSubpixels,
        noted(select(on_screen, to_float(snapped.y), place.y / place.w)) / kSubpixels};
  }

  // What the lighting equation reports.

  void light(const EyeLight& light, const LightPath& path, Float n_dot_l, const SpecularTerm& term,
             const Vector& factors) {
    lights_.push_back({.light = static_cast<std::size_t>(light.index),
                       .to_light = noted(path.to_light),
                       .distance = first_of(path.distance) * unit_,
                       .in_range = light.directional || first_of(path.distance) <= light.range,
                       .attenuation = first_of(path.attenuation),
                       .rho = first_of(path.rho),
                       .spot = first_of(path.spot),
                       .n_dot_l = first_of(n_dot_l),
                       .half_or_reflection = noted(
                           highlight_ == Highlight::kHalf ? unit(term.direction) : term.direction),
                       .highlight_cosine = first_of(term.cosine),
                       .highlight = first_of(term.strength)});
    incident_.push_back({factors.x * Rgb(light.ambient),
                         {factors.y * Rgb(light.diffuse), factors.z * Rgb(light.specular)}});
  }

  void lit(const SurfacePoint& point, const MaterialColors& material, float power,
           const LitColors& total) {
    for (std::size_t i = 0; i < lights_.size(); ++i) {
      const auto v = static_cast<float>(lights_[i].visibility.value_or(1));
      lights_[i].ambient = noted(material.ambient * incident_[i].ambient);
      lights_[i].diffuse = noted(v * (material.diffuse * incident_[i].direct.diffuse));
      lights_[i].specular = noted(v * (material.specular * incident_[i].direct.specular));
    }
    incident_.clear();
    lighting_ = {.lit = true,
                 .position = noted(point.position, unit_),
                 .normal = noted(point.normal),
                 .to_viewer = noted(point.to_viewer),
                 .highlight = highlight_,
                 .material_emissive = noted(material.emissive),
                 .material_ambient = noted(material.ambient),
                 .material_diffuse = noted(material.diffuse),
                 .material_specular = noted(material.specular),
                 .power = power,
                 .global_ambient = noted(material.ambient * global_ambient_),
                 .lights = std::exchange(lights_, {}),
                 .diffuse_sum = noted(total.diffuse),
                 .specular_sum = noted(total.specular),
                 .diffuse = noted(clamp01(total.diffuse)),
                 .specular = noted(clamp01(total.specular))};
  }

  void unlit(const Rgb& color) { lighting_ = LightingWorking{.diffuse = noted(clamp01(color))}; }

  // What the pixel stage reports.

  void uv_weights(const WeightPair& weights) { fragment_.uv_weights = noted(weights); }

  void weights(const WeightPair& weights, bool has_uv) {
    fragment_.weights = noted(weights);
    if (!has_uv) uv_weights(weights);
  }

  void shadow(std::size_t light, Float visibility) {
    fragment_.shadows.push_back({light, noted(visibility)});
    for (LightWorking& gathered : lights_) {
      if (gathered.light == light) gathered.visibility = noted(visibility);
    }
  }

  void darkened(int shadow, const Fragment& fragment, const Color4& dark_diffuse,
                const Color4& dark_specular, const Color4 (&alone)[2]) {
    fragment_.unshadowed = {noted(fragment.diffuse), noted(fragment.specular)};
    fragment_.dark = {noted(dark_diffuse), noted(dark_specular)};
    fragment_.shadows.end()[shadow - shadow_count_].alone = {noted(alone[0]), noted(alone[1])};
  }

  void interpolated(const PipelineState& state, const Fragment& fragment) {
    fragment_.lighting = take_lighting();
    fragment_.diffuse = fragment_.textured_diffuse = noted(fragment.diffuse);
    fragment_.specular = noted(fragment.specular);
    if (state.varyings.emissive) fragment_.emissive = noted(fragment.emissive);
    if (state.varyings.uv[0]) fragment_.uv = {noted(fragment.uv[0].u), noted(fragment.uv[0].v)};
  }

  void footprint(const Sampler& sampler, const SamplePoint& at, Float probes) {
    mipmaps_ = sampler.mipmaps;
    texture_ = {.uv = {noted(at.u), noted(at.v)},
                .level_of_detail = first_of(at.level) * 0x1p-16,
                .probes = static_cast<int>(noted(probes))};
  }

  void block(Int level, Int x, Int y, Pair share, bool flipped, const Block& block) {
    const double right = (first_of(x) & (kTexelOne - 1)) / double{kTexelOne};
    const double up = (first_of(y) & (kTexelOne - 1)) / double{kTexelOne};
    std::array<Rgba, 4> texels;
    std::memcpy(&texels[flipped ? 2 : 0], &mipmaps_->texels[block.first[0]], 2 * sizeof(Texel));
    std::memcpy(&texels[flipped ? 0 : 2], &mipmaps_->texels[block.first[0] + kRowStride],
                2 * sizeof(Texel));
    texture_.levels.push_back(
        {.level = first_of(level),
         .width = mipmaps_->width_of(first_of(level)),
         .height = mipmaps_->height_of(first_of(level)),
         .x = first_of(whole_part(x)) - 1,
         .y = first_of(whole_part(y)) - 1,
         .texels = texels,
         .weights = {(1 - right) * (1 - up), right * (1 - up), (1 - right) * up, right * up},
         .share = first_of(low(share)) / double{kWholeShare} / texture_.probes});
  }

  void texel(const Color4& texel) {
    texture_.color = noted(texel);
    texture_.alpha = noted_alpha(texel);
  }

  void textured(const BoundTexture& texture, const Fragment& fragment) {
    const Color color = noted(fragment.diffuse);
    switch (texture.use) {
      case TextureUse::kDiffuse:
        fragment_.diffuse_texture = texture_;
        fragment_.textured_diffuse = color;
        break;
      case TextureUse::kSpecular: fragment_.specular_texture = texture_; break;
      case TextureUse::kEmissive: fragment_.emissive_texture = texture_; break;
      case TextureUse::kOpacity: fragment_.opacity_texture = texture_; break;
      case TextureUse::kStage: fragment_.stages.push_back({texture.op, texture_, color}); break;
    }
  }

  void resampled(const Sampler& sampler) { mipmaps_ = sampler.mipmaps; }

  void covered(const BoundTexture& texture, const Coverage& coverage) {
    auto& working =
        texture.use == TextureUse::kDiffuse ? fragment_.diffuse_texture : fragment_.opacity_texture;
    working->coverage = {noted(coverage.share), noted(coverage.needed),
                         noted(clamp01(coverage.alpha))};
  }

  void alpha_tested(const Color4& color, Float threshold) {
    fragment_.tested_alpha = noted_alpha(color);
    fragment_.alpha_ref = noted(threshold);
  }

  void combined(const PipelineState& state, const Fragment& fragment, const Color4& color) {
    fragment_.textured_specular = noted(fragment.specular);
    if (state.varyings.emissive) fragment_.textured_emissive = noted(fragment.emissive);
    fragment_.color = noted(color);
    fragment_.alpha = noted_alpha(color);
    if (!state.alpha_test) fragment_.tested_alpha = fragment_.alpha;
    fragment_.blend = state.blend;
    if (state.provoking_corner >= 0) fragment_.flat_vertex = state.provoking_corner;
    if (state.fog != FogRate::kNone) fragment_.fog = noted_alpha(fragment.specular);
    if (state.wireframe) fragment_.wireframe = noted(fragment.on_edge);
  }

  void buffered(const Color4& color) { buffer_color = noted(color); }

  // The notes.

  std::vector<NotedHit> noted_hits;
  Color buffer_color{};

  std::optional<LightingWorking> take_lighting() { return std::exchange(lighting_, {}); }
  FragmentWorking take_fragment() { return std::exchange(fragment_, {}); }

  /// Its screen position counts from the middle pixel's centre.
  VertexWorking take_vertex() {
    vertex_.lighting = take_lighting();
    return std::exchange(vertex_, {});
  }

 private:
  double unit_ = 1;
  int shadow_count_ = 0;
  Highlight highlight_ = Highlight::kHalf;
  Float3 global_ambient_{};
  const Mipmaps* mipmaps_ = nullptr;
  VertexWorking vertex_;
  std::vector<LightWorking> lights_;
  std::vector<Incident> incident_;
  std::optional<LightingWorking> lighting_;
  TextureWorking texture_;
  FragmentWorking fragment_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
