// Stage 5: the colour of a primitive at a pixel.
//
//   pixel = fog(clamp01(stages(D x Td) + S x Ts + Me x Te))
//
// Td, Ts and Te are the diffuse, specular and emissive textures.
#pragma once

#include "renderer/pipeline/interpolation.h"
#include "renderer/pipeline/texturing.h"
#include "renderer/shading/blending.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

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
    const Fragments fragments = interpolate(way, scene.samples > 1, state, records, requests);
    if (state.lit_per_pixel) light(scene, state, fragments);
    if (state.fog == FogRate::kPerPixel) find_fog(scene, fragments);
    observer_.interpolated(state, fragments[0]);
    if (!state.textures.empty()) texturer_.apply(state, fragments);
    if (state.alpha_test) cut_out(state, fragments);
    combine(scene, state, fragments);
  }

  HWY_INLINE Fragments interpolate(int way, bool multisampled, const PipelineState& state,
                                   const Records& records, Requests requests) {
    static constexpr auto kLoops = []<std::size_t... Way>(std::index_sequence<Way...>) {
      return std::array{std::array{&interpolate_varyings<kMostRuns[Way], false, Observer>,
                                   &interpolate_varyings<kMostRuns[Way], true, Observer>}...};
    }
    (std::make_index_sequence<kFetchWays>());
    return kLoops[way][multisampled](state, records, requests, fragments_, observer_);
  }

 private:
  /// Phong shading: the equation that otherwise runs at the vertices.
  HWY_NOINLINE void light(const PreparedScene& scene, const PipelineState& state,
                          Fragments fragments) {
    const EyeLighting& lighting = scene.lightings[state.lighting];
    const Reflectance material = state.reflectance;
    if (lighting.normalizes) {
      for (Fragment& fragment : fragments) fragment.normal = unit(fragment.normal);
    }
    gather_light(fragments, material, lighting, observer_);
    for (Fragment& fragment : fragments) {
      const auto [diffuse, specular] = reflect(fragment, material, observer_);
      Color4& color = fragment.diffuse;
      color = with_alpha(to_fixed(diffuse), state.has_alpha ? color : all_channels(kFull));
      fragment.specular = to_fixed(specular);
    }
  }

  HWY_NOINLINE void find_fog(const PreparedScene& scene, Fragments fragments) {
    for (Fragment& fragment : fragments) {
      const Float fog = fog_factor(scene.pixel_fog, fragment.position);
      fragment.specular = with_alpha(fragment.specular, all_channels(fog));
    }
  }

  HWY_NOINLINE void cut_out(const PipelineState& state, Fragments fragments) {
    for (Fragment& fragment : fragments) {
      observer_.alpha_tested(fragment.diffuse, state.alpha_ref);
      fragment.diffuse = test_alpha(fragment.diffuse, state.alpha_ref);
    }
  }

  HWY_NOINLINE void combine(const PreparedScene& scene, const PipelineState& state,
                            Fragments fragments) {
    const Color4 fog_color = to_fixed(scene.fog_color);
    const bool shiny = state.shiny;
    const bool has_alpha = state.has_alpha && state.pass != Pass::kOpaque;
    const Int least_alpha = has_alpha ? 0 : kFull << 16;
    const auto loop = [&](const Combiner how) GOURAUD_INLINE {
      for (const Fragment& fragment : fragments) {
        Color4 color = fragment.diffuse;
        if (shiny) color = color + without_alpha(fragment.specular);
        if (how.emissive) color = color + without_alpha(fragment.emissive);
        if (how.fog) color = apply_fog(color, alpha_of(fragment.specular), fog_color);
        color.green_alpha.bits = color.green_alpha.bits | least_alpha;
        observer_.combined(state, fragment, color);

        if (how.blends) color = make_layer(color, how.blend);
        if (how.wireframe) color = under_wireframe(color, fragment.on_edge);
        Color4& result = *fragment.result;
        result = select(fragment.wanted, color, result);
      }
    };

    // The commonest states each get a copy of the loop without the others' tests.
    const Combiner how = {.emissive = state.varyings.emissive != 0,
                          .fog = state.fog != FogRate::kNone,
                          .blends = state.pass == Pass::kTranslucent,
                          .blend = state.blend,
                          .wireframe = state.wireframe};
    constexpr Combiner kSolid = {};
    constexpr Combiner kTranslucent = {.blends = true};
    constexpr Combiner kAdditive = {.blends = true, .blend = Blend::kAdd};
    if (how == kSolid) return loop(kSolid);
    if (how == kTranslucent) return loop(kTranslucent);
    if (how == kAdditive) return loop(kAdditive);
    loop(how);
  }

  Fragment fragments_[kBatch]{};
  Texturer<Observer> texturer_;
  Observer& observer_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
