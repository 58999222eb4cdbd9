// The pixel shader: the colour of a primitive at a pixel.
//
//   pixel = fog(clamp01(texture_stages(D x Td) + S x Ts + Me x Te))
//
// D and S are the lit colours of lighting.h, and Me is the emissive colour.
// Td, Ts and Te are the diffuse, specular and emissive textures.
#pragma once

#include "renderer/pipeline/interpolation.h"
#include "renderer/pipeline/shadowing.h"
#include "renderer/pipeline/texturing.h"
#include "renderer/shading/blending.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

HWY_INLINE Color4 under_wireframe(const Color4& source, Float on_edge) {
  constexpr Float3 kWire = {static_cast<float>(kWireframeColor[0]),
                            static_cast<float>(kWireframeColor[1]),
                            static_cast<float>(kWireframeColor[2])};
  const Color4 lined = over(premultiplied(to_fixed(kWire, on_edge)), source);
  return select(multiplies(source), with_alpha(lined, source), lined);
}

template <class Observer>
class PixelShader {
 public:
  PixelShader(Tile& tile, Observer& observer)
      : texturer_(fragments_, tile.statistics, observer),
        pages_(tile.shadow_pages),
        observer_(observer) {}

  /// Writes a source, as blending.h defines it, to the wanted lanes of each request's result.
  HWY_NOINLINE void shade(const PreparedScene& scene, const PipelineState& state,
                          const Records& records, RunCount runs, Requests requests) {
    const Fragments fragments = make_fragments(state, records, runs, requests, scene.samples > 1);
    if (state.lit_per_pixel) gather_at_pixels(scene, state, fragments);
    if (state.receives_shadows) cast_shadows(scene, state, records, runs, requests);
    if (state.lit_per_pixel) reflect_at_pixels(scene, state, fragments);
    if (state.fog == FogRate::kPerPixel) find_fog(scene, fragments);
    observer_.interpolated(state, fragments[0]);
    if (!state.textures.empty()) texturer_.apply(state, fragments);
    if (state.alpha_test) cut_out(state, fragments);
    combine(scene, state, fragments);
  }

  HWY_INLINE Fragments make_fragments(const PipelineState& state, const Records& records,
                                      RunCount runs, Requests requests, bool multisampled) {
    return with_runs_known(runs, [&](auto known) GOURAUD_INLINE {
      return interpolate<known>(state, records, requests, multisampled, fragments_, observer_);
    });
  }

  /// On the fragments that were last made.
  HWY_INLINE void cast_shadows(const PreparedScene& scene, const PipelineState& state,
                               const Records& records, RunCount runs, Requests requests) {
    with_runs_known(runs, [&](auto known) GOURAUD_INLINE {
      apply_shadows<known>(scene, state, records, requests, fragments_, pages_, observer_);
    });
  }

 private:
  /// Phong shading: this and `reflect_at_pixels` are the equation that otherwise runs at the
  /// vertices.
  HWY_NOINLINE void gather_at_pixels(const PreparedScene& scene, const PipelineState& state,
                                     Fragments fragments) {
    const EyeLighting& lighting = scene.lightings[state.lighting];
    const Reflectance material = state.reflectance;
    if (lighting.normalizes) {
      for (Fragment& fragment : fragments) fragment.normal = unit(fragment.normal);
    }
    gather_light(fragments, material, lighting, observer_);
  }

  HWY_NOINLINE void reflect_at_pixels(const PreparedScene& scene, const PipelineState& state,
                                      Fragments fragments) {
    const Reflectance material = state.reflectance;
    for (Fragment& fragment : fragments) {
      const auto [diffuse, specular] = reflect(fragment, material, observer_);
      Color4& color = fragment.diffuse;
      color = with_alpha(to_fixed(diffuse), state.has_alpha ? color : all_channels(kFull));
      fragment.specular = to_fixed(specular);
    }
    if (state.ground_shadow == 0) return;
    for (Fragment& fragment : fragments) {
      const Float lost = lost_share(fragment, static_cast<int>(scene.shadows.size()));
      fragment.diffuse = to_fixed(Rgb(0.F), state.ground_shadow * lost);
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
    // Copies, which no store in the loop can change.
    const Color4 fog_color = to_fixed(scene.fog_color);
    const Int forced_alpha_bits = state.has_alpha && state.pass != Pass::kOpaque ? 0 : kFull << 16;
    const bool shiny = state.shiny;
    const bool emissive = state.varyings.emissive != 0;
    const bool fog = state.fog != FogRate::kNone;
    const bool translucent = state.pass == Pass::kTranslucent;
    const bool wireframe = state.wireframe;
    const Blend mode = state.blend;

    for (const Fragment& fragment : fragments) {
      Color4 color = fragment.diffuse;
      if (shiny) color = color + without_alpha(fragment.specular);
      if (emissive) color = color + without_alpha(fragment.emissive);
      if (fog) color = apply_fog(color, alpha_of(fragment.specular), fog_color);
      color.green_alpha.bits = color.green_alpha.bits | forced_alpha_bits;
      observer_.combined(state, fragment, color);

      if (translucent) color = make_source(color, mode);
      if (wireframe) color = under_wireframe(color, fragment.on_edge);
      Color4& result = *fragment.result;
      result = select(fragment.wanted, color, result);
    }
  }

  Fragment fragments_[kBatch]{};
  Texturer<Observer> texturer_;
  PageReader& pages_;
  Observer& observer_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
