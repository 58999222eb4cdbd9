// Stage 5: the colour of a primitive at a pixel.
//
//   pixel = fog(clamp01(stages(D x diffuse texture) + S x specular texture + Me x emissive
//   texture))
#pragma once

#include "pipeline/interpolation.h"
#include "pipeline/texturing.h"
#include "shading/blending.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Alpha is 1 where it reaches `reference`, and 0 elsewhere. The texture filter's rounding may not
/// decide an alpha that is meant to be equal to it.
HWY_INLINE Color4 test_alpha(const Color4& color, Float reference) {
  constexpr float kRounding = 6;
  const Mask passes = to_float(alpha_bits(color)) >= reference * 0x1p15F - kRounding;
  return select(passes, with_full_alpha(color), without_alpha(color));
}

HWY_INLINE Color4 under_wireframe(const Color4& layer, Float on_edge) {
  constexpr Float3 kWire = {kWireframeColor[0], static_cast<float>(kWireframeColor[1]),
                            kWireframeColor[2]};
  const Color4 lined = over(premultiplied(to_fixed(kWire, on_edge)), layer);
  return select(layer.green_alpha.bits < 0, with_alpha(lined, layer), lined);
}

template <class Observer>
class PixelShader {
 public:
  PixelShader(Statistics& statistics, Observer& observer)
      : texturer_(statistics, observer), observer_(observer) {}

  /// Writes a layer, as blending.h defines it, to the wanted lanes of each request's result.
  HWY_NOINLINE void shade(const PreparedScene& scene, const PipelineState& state,
                          const Records& records, int runs, Requests requests) {
    interpolate(runs, scene.samples > 1, state, records, requests);
    if (state.lit_per_pixel) light(scene, state, requests.size());
    if (state.fog == FogRate::kPerPixel) find_fog(scene, requests.size());
    observer_.interpolated(state, fragments_);
    if (state.alpha_test) fill(fragments_.alpha_ref, kBatch, Float(state.alpha_ref));
    if (!state.textures.empty()) texturer_.apply(state, requests, fragments_);
    combine(scene, state, requests);
  }

  HWY_INLINE const Fragments& interpolate(int runs, bool multisampled, const PipelineState& state,
                                          const Records& records, Requests requests) {
    constexpr Runs kFew = kGroups > 1 ? kFewRuns : kOneRun;
    constexpr Runs kMany = kLanes > 1 ? kManyRuns : kOneRun;
    static constexpr decltype(&interpolate_varyings<kOneRun, false, Observer>) kLoops[3][2] = {
        {interpolate_varyings<kOneRun, false>, interpolate_varyings<kOneRun, true>},
        {interpolate_varyings<kFew, false>, interpolate_varyings<kFew, true>},
        {interpolate_varyings<kMany, false>, interpolate_varyings<kMany, true>}};
    kLoops[runs][multisampled](state, records, requests, fragments_, observer_);
    return fragments_;
  }

 private:
  /// Phong shading: the equation that otherwise runs at the vertices.
  HWY_NOINLINE void light(const PreparedScene& scene, const PipelineState& state,
                          std::size_t size) {
    const EyeLighting& lighting = scene.lightings[state.lighting];
    const Reflectance material = state.reflectance;
    const std::span points(fragments_.points, size);
    if (lighting.normalizes) {
      for (SurfacePoint& point : points) point.normal = unit(point.normal);
    }
    gather_light(points, material, lighting, observer_);
    for (std::size_t i = 0; i < size; ++i) {
      const auto [diffuse, specular] = reflect(points[i], material, observer_);
      Color4& color = fragments_.diffuse[i];
      color = with_alpha(to_fixed(diffuse), state.has_alpha ? color : all_channels(kFull));
      fragments_.specular[i] = to_fixed(specular);
    }
  }

  HWY_NOINLINE void find_fog(const PreparedScene& scene, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) {
      const Float fog = fog_factor(scene.pixel_fog, fragments_.points[i].position);
      fragments_.specular[i] = with_alpha(fragments_.specular[i], all_channels(fog));
    }
  }

  HWY_NOINLINE void combine(const PreparedScene& scene, const PipelineState& state,
                            Requests requests) {
    const Color4 fog_color = to_fixed(scene.fog_color);
    const bool shiny = state.shiny;
    const bool glows = state.varyings.emissive != 0;
    const bool fogged = state.fog != FogRate::kNone;
    const bool opaque = state.pass == Pass::kOpaque;
    const bool wireframe = state.wireframe;
    for (std::size_t i = 0; i < requests.size(); ++i) {
      Color4 color = fragments_.diffuse[i];
      if (shiny) color = color + without_alpha(fragments_.specular[i]);
      if (glows) color = color + without_alpha(fragments_.emissive[i]);
      if (fogged) color = apply_fog(color, alpha_of(fragments_.specular[i]), fog_color);

      if (opaque) {
        color = with_full_alpha(color);
        observer_.combined(state, fragments_, color);
      } else {
        if (!state.has_alpha) color = with_full_alpha(color);
        if (state.alpha_test) color = test_alpha(color, fragments_.alpha_ref[i]);
        observer_.combined(state, fragments_, color);
        color = make_layer(color, state.blend);
      }
      if (wireframe) color = under_wireframe(color, fragments_.on_edge[i]);
      *requests[i].result = select(requests[i].wanted, color, *requests[i].result);
    }
  }

  Fragments fragments_{};
  Texturer<Observer> texturer_;
  Observer& observer_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
