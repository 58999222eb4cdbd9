// The observer that `explain` hands to the shading functions. It notes down what they report for
// their first lane, and computes nothing that reaches a pixel.
#pragma once

#include "gouraud/explain.h"
#include "pipeline/pixel_shading.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

inline Vec3 noted(const Vector& v, double scale = 1) {
  return {first_of(v.x) * scale, first_of(v.y) * scale, first_of(v.z) * scale};
}

class Recorder {
 public:
  static constexpr bool kWatching = true;

  Recorder(const Frame& frame, double unit) : frame_(frame), unit_(unit) {}

  // What the vertex stage reports.

  void vertex(const SurfacePoint& point, const Vector& place, Float fog) {
    point_ = point;
    vertex_ = {.position = noted(point.position, unit_),
               .normal = noted(point.normal),
               .fog = first_of(fog)};
    if (const auto [x, y, w] = noted(place); w > 0) {
      vertex_.screen = {x / w / kSubpixels, y / w / kSubpixels};
    }
  }

  // What the lighting equation reports.

  void light(const EyeLight& light, const LightPath& path, Float n_dot_l, const Glint& glint,
             const Vector& factors) {
    lights_.push_back({.light = static_cast<std::size_t>(light.index),
                       .to_light = noted(path.to_light),
                       .distance = first_of(path.distance) * unit_,
                       .in_range = first_of(path.in_range) > 0,
                       .attenuation = first_of(path.attenuation),
                       .rho = first_of(path.rho),
                       .spot = first_of(path.spot),
                       .n_dot_l = first_of(n_dot_l),
                       .half_or_reflection = noted(glint.direction),
                       .highlight_cosine = first_of(glint.cosine),
                       .highlight = first_of(glint.strength)});
    incident_.push_back({factors.x * Rgb(light.ambient), factors.y * Rgb(light.diffuse),
                         factors.z * Rgb(light.specular)});
  }

  void lit(const SurfacePoint& point, const Vector& to_viewer, const MaterialColors& material,
           float power, const LitColors& total, const LitColors& clamped) {
    for (std::size_t i = 0; i < lights_.size(); ++i) {
      lights_[i].ambient = noted(material.ambient * incident_[i].ambient);
      lights_[i].diffuse = noted(material.diffuse * incident_[i].diffuse);
      lights_[i].specular = noted(material.specular * incident_[i].specular);
    }
    incident_.clear();
    lighting_ = {.lit = true,
                 .position = noted(point.position, unit_),
                 .normal = noted(point.normal),
                 .to_viewer = noted(to_viewer),
                 .highlight = frame_.lighting.highlight,
                 .material_emissive = noted(material.emissive),
                 .material_ambient = noted(material.ambient),
                 .material_diffuse = noted(material.diffuse),
                 .material_specular = noted(material.specular),
                 .power = power,
                 .global_ambient = noted(material.ambient * frame_.lighting.global_ambient),
                 .lights = std::exchange(lights_, {}),
                 .diffuse_sum = noted(total.diffuse),
                 .specular_sum = noted(total.specular),
                 .diffuse = noted(clamped.diffuse),
                 .specular = noted(clamped.specular)};
  }

  void unlit(const Rgb& color) { lighting_ = LightingWorking{.diffuse = noted(color)}; }

  // What the pixel stage reports.

  void weights(const WeightPair& weights) {
    fragment_.weights =
        noted({1.F - weights.second - weights.third, weights.second, weights.third});
  }

  void interpolated(const Fragment& fragment) {
    fragment_.lighting = std::exchange(lighting_, {});
    fragment_.diffuse = noted(fragment.diffuse);
    fragment_.specular = noted(fragment.specular);
    fragment_.uv = {first_of(fragment.uv.u), first_of(fragment.uv.v)};
  }

  void footprint(Float u, Float v, Float level_of_detail) {
    texture_ = {.uv = {first_of(u), first_of(v)}, .level_of_detail = first_of(level_of_detail)};
  }

  void tap(const Sampler& map, Int level, Int x, Int y, Int share, const Tap& tap) {
    const MipLevel size = map.mipmaps->level(first_of(level));
    const double right = (first_of(x) & (kTexelOne - 1)) / double{kTexelOne};
    const double up = (first_of(y) & (kTexelOne - 1)) / double{kTexelOne};
    std::array<Rgba, 4> block;
    std::memcpy(block.data(), &map.mipmaps->words[tap.block.of_lane[0]], sizeof block);
    texture_.levels.push_back(
        {.level = first_of(level),
         .width = size.width,
         .height = size.height,
         .x = first_of(x) >> kTexelFractionBits,
         .y = first_of(y) >> kTexelFractionBits,
         .texels = {block[0], block[2], block[1], block[3]},
         .weights = {(1 - right) * (1 - up), right * (1 - up), (1 - right) * up, right * up},
         .share = first_of(share) / double{kWholeShare}});
  }

  void texel(const Surface& surface, const Sampler& map, const Texel& texel) {
    texture_.color = noted(texel.rgb);
    texture_.alpha = first_of(texel.alpha);
    if (&map == &surface.diffuse_map) fragment_.diffuse_texture = texture_;
    if (&map == &surface.specular_map) fragment_.specular_texture = texture_;
    if (&map == &surface.opacity_map) fragment_.opacity_texture = texture_;
  }

  void combined(const Surface& surface, const Fragment& fragment, const Rgb& color, Float alpha) {
    fragment_.textured_diffuse = noted(fragment.diffuse);
    fragment_.textured_specular = noted(fragment.specular);
    fragment_.color = noted(color);
    fragment_.alpha = first_of(alpha);
    if (surface.flat_corner >= 0) fragment_.flat_vertex = surface.flat_corner;
    if (surface.fogged) fragment_.fog = first_of(fragment.fog);
    if (surface.wireframe) fragment_.wireframe = first_of(fragment.on_edge);
  }

  // The notes.

  const SurfacePoint& last_point() const { return point_; }
  std::optional<LightingWorking> take_lighting() { return std::exchange(lighting_, {}); }
  FragmentWorking take_fragment() { return std::exchange(fragment_, {}); }

  /// Its screen position counts from the middle pixel's centre.
  VertexWorking take_vertex() {
    vertex_.lighting = take_lighting();
    return std::exchange(vertex_, {});
  }

 private:
  const Frame& frame_;
  double unit_;
  SurfacePoint point_{};
  VertexWorking vertex_;
  std::vector<LightWorking> lights_;
  std::vector<Incident> incident_;
  std::optional<LightingWorking> lighting_;
  TextureWorking texture_;
  FragmentWorking fragment_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
