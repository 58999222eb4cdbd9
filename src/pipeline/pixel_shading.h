// Stage 5: the colour of a primitive at a pixel.
//
//   pixel = fog(clamp01(stages(D x Td) + S x Ts + Me x Te))
//
// Td, Ts and Te are the diffuse, specular and emissive textures.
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
  constexpr Float3 kWire = {static_cast<float>(kWireframeColor[0]),
                            static_cast<float>(kWireframeColor[1]),
                            static_cast<float>(kWireframeColor[2])};
  const Color4 lined = over(premultiplied(to_fixed(kWire, on_edge)), layer);
  return select(layer.green_alpha.bits < 0, with_alpha(lined, layer), lined);
}

/// Which of its steps the end of the pixel stage takes.
struct Combiner {
  bool emissive = false;
  bool fog = false;
  bool alpha_test = false;
  bool blends = false;
  Blend blend = Blend::kOver;
  bool wireframe = false;

  bool operator==(const Combiner&) const = default;
};

template <class Observer>
class PixelShader {
 public:
  PixelShader(Statistics& statistics, Observer& observer)
      : texturer_(statistics, observer), observer_(observer) {}

  /// Writes a layer, as blending.h defines it, to the wanted lanes of each request's result.
  HWY_NOINLINE void shade(const PreparedScene& scene, const PipelineState& state,
                          const Records& records, int way, Requests requests) {
    interpolate(way, scene.samples > 1, state, records, requests);
    if (state.lit_per_pixel) light(scene, state, fragments_.size);
    if (state.fog == FogRate::kPerPixel) find_fog(scene, fragments_.size);
    observer_.interpolated(state, fragments_);
    if (state.alpha_test) fill(fragments_.alpha_ref, kBatch, Float(state.alpha_ref));
    if (!state.textures.empty()) texturer_.apply(state, requests, fragments_);
    combine(scene, state);
  }

  HWY_INLINE const Fragments& interpolate(int way, bool multisampled, const PipelineState& state,
                                          const Records& records, Requests requests) {
    static constexpr auto kLoops = []<std::size_t... Way>(std::index_sequence<Way...>) {
      return std::array{std::array{&interpolate_varyings<kMostRuns[Way], false, Observer>,
                                   &interpolate_varyings<kMostRuns[Way], true, Observer>}...};
    }
    (std::make_index_sequence<kFetchWays>());
    kLoops[way][multisampled](state, records, requests, fragments_, observer_);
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

  HWY_NOINLINE void combine(const PreparedScene& scene, const PipelineState& state) {
    const Color4 fog_color = to_fixed(scene.fog_color);
    const bool shiny = state.shiny;
    const bool has_alpha = state.has_alpha && state.pass != Pass::kOpaque;
    const Int least_alpha = has_alpha ? 0 : kFull << 16;
    const auto loop = [&](const Combiner how) GOURAUD_INLINE {
      for (std::size_t i = 0, size = fragments_.size; i < size; ++i) {
        Color4 color = fragments_.diffuse[i];
        if (shiny) color = color + without_alpha(fragments_.specular[i]);
        if (how.emissive) color = color + without_alpha(fragments_.emissive[i]);
        if (how.fog) color = apply_fog(color, alpha_of(fragments_.specular[i]), fog_color);
        color.green_alpha.bits = color.green_alpha.bits | least_alpha;
        if (how.alpha_test) color = test_alpha(color, fragments_.alpha_ref[i]);
        observer_.combined(state, fragments_, color);

        if (how.blends) color = make_layer(color, how.blend);
        if (how.wireframe) color = under_wireframe(color, fragments_.on_edge[i]);
        Color4& result = *fragments_.results[i];
        result = select(fragments_.wanted[i], color, result);
      }
    };

    // The commonest states each get a copy of the loop without the others' tests.
    const Combiner how = {.emissive = state.varyings.emissive != 0,
                          .fog = state.fog != FogRate::kNone,
                          .alpha_test = has_alpha && state.alpha_test,
                          .blends = state.pass == Pass::kTranslucent,
                          .blend = state.blend,
                          .wireframe = state.wireframe};
    constexpr Combiner kOpaque = {};
    constexpr Combiner kCutOut = {.alpha_test = true};
    constexpr Combiner kTranslucent = {.blends = true};
    constexpr Combiner kAdditive = {.blends = true, .blend = Blend::kAdd};
    if (how == kOpaque) return loop(kOpaque);
    if (how == kCutOut) return loop(kCutOut);
    if (how == kTranslucent) return loop(kTranslucent);
    if (how == kAdditive) return loop(kAdditive);
    loop(how);
  }

  Fragments fragments_{};
  Texturer<Observer> texturer_;
  Observer& observer_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
