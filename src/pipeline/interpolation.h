// Blends what a primitive's vertices handed on, for each pixel: the heart of Gouraud shading.
#pragma once

#include "pipeline/record_fetch.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

HWY_INLINE Color4 color_of(Float red_blue, Float green_alpha) {
  return {{as_int(red_blue)}, {as_int(green_alpha)}};
}

/// colour = a + second (b - a) + third (c - a), for a pixel whose centre is in the triangle.
class InnerWeights {
 public:
  HWY_INLINE explicit InnerWeights(const WeightPair& weights)
      : second_(fixed(weights.second)), third_(fixed(weights.third)) {}

  HWY_INLINE Color4 blend(const Color4& a, const Color4& b, const Color4& c) const {
    return not_negative(a + scaled(b - a, second_) + scaled(c - a, third_));
  }

 private:
  static HWY_INLINE Color4 fixed(Float weight) {
    return all_channels(both_low(round_to_low_bits(clamp01(weight) * static_cast<float>(kFull))));
  }

  Color4 second_, third_;
};

/// The same for a centre that may be outside, as with multisampling. The weights may then pass 1,
/// so they are held divided by a power of two; and the colour stays between its corners'.
class OuterWeights {
 public:
  HWY_INLINE explicit OuterWeights(const WeightPair& weights) {
    const Float size = abs(weights.second) + abs(weights.third);
    const Float gain = 2.F * as_float(as_int(clamp(size, .5F, 32.F)) & 0x7F800000);
    const Float scale = static_cast<float>(kFull) / max(size, gain);
    const auto fixed = [](Float value) HWY_ATTR {
      return all_channels(both_low(round_to_low_bits(clamp(value, -kFull, kFull))));
    };
    second_ = fixed(scale * weights.second);
    third_ = fixed(scale * weights.third);
    gain_ = both_low(round_to_low_bits(gain));
    most_ = all_channels(both_low(round_to_low_bits(floor(static_cast<float>(kFull) / gain))));
  }

  HWY_INLINE Color4 blend(const Color4& a, const Color4& b, const Color4& c) const {
    const Color4 part = scaled(b - a, second_) + scaled(c - a, third_);
    const Color4 bounded = min(max(part, all_channels(0) - most_), most_);
    const Color4 value =
        a + Color4{multiply_low(bounded.red_blue, gain_), multiply_low(bounded.green_alpha, gain_)};
    return min(max(value, min(min(a, b), c)), max(max(a, b), c));
  }

 private:
  Color4 second_, third_;
  Pair gain_;
  Color4 most_;  ///< The most that can be multiplied by the gain.
};

template <Runs Count, bool Multisampled>
struct Interpolator {
  using ColorWeights = std::conditional_t<Multisampled, OuterWeights, InnerWeights>;

  const RecordFetcher<Count>& corners;
  const PipelineState& state;
  WeightPair weights;

  /// The two colours of a varying. Flat shading takes the provoking vertex's, but for the fog.
  HWY_INLINE void colors(int varying, bool both, Color4& first, Color4& second) const {
    const ColorWeights fixed(weights);
    const Float4 a = corners.varying(varying, 0);
    const Float4 b = corners.varying(varying, 1);
    const Float4 c = corners.varying(varying, 2);
    first = fixed.blend(color_of(a.x, a.y), color_of(b.x, b.y), color_of(c.x, c.y));
    if (both) second = fixed.blend(color_of(a.z, a.w), color_of(b.z, b.w), color_of(c.z, c.w));
    if (state.provoking_corner < 0) return;
    const Float4 provoking = corners.varying(varying, PrimitiveRecord::kProvoking);
    first = color_of(provoking.x, provoking.y);
    if (both) second = with_alpha(color_of(provoking.z, provoking.w), second);
  }

  HWY_INLINE Vector vector(int varying) const {
    const Float4 a = corners.varying(varying, 0);
    const Float4 b = corners.varying(varying, 1);
    const Float4 c = corners.varying(varying, 2);
    const auto blend = [&](Float at_a, Float at_b, Float at_c) HWY_ATTR {
      const Float value = interpolate(weights, at_a, at_b, at_c);
      return Multisampled ? confine(value, at_a, at_b, at_c) : value;
    };
    return {blend(a.x, b.x, c.x), blend(a.y, b.y, c.y), blend(a.z, b.z, c.z)};
  }

  HWY_INLINE void texture_point(int varying, const WeightPair& inner, const WeightSlopes& slope,
                                TexturePoint& point) const {
    const auto [ua, va] = corners.first_two(varying, 0);
    const auto [ub, vb] = corners.first_two(varying, 1);
    const auto [uc, vc] = corners.first_two(varying, 2);
    point.u = interpolate(inner, ua, ub, uc);
    point.v = interpolate(inner, va, vb, vc);
    if (!state.needs_footprints) return;
    point.du_dx = change(slope.per_x, ua, ub, uc);
    point.dv_dx = change(slope.per_x, va, vb, vc);
    point.du_dy = change(slope.per_y, ua, ub, uc);
    point.dv_dy = change(slope.per_y, va, vb, vc);
  }
};

/// Fills in each varying that the state declares.
template <Runs Count, bool Multisampled, class Observer>
HWY_NOINLINE void interpolate_varyings(const PipelineState& state, const Records records,
                                       Requests requests, Fragments& out, Observer& observer) {
  const Varyings varyings = state.varyings;
  const bool has_second = state.shiny || state.fog == FogRate::kPerVertex || Observer::kWatching;
  const bool has_uv = varyings.uv != decltype(varyings.uv){};
  for (std::size_t i = 0; i < requests.size(); ++i) {
    // Weigh the corners.
    const RecordFetcher<Count> corners(records, requests[i]);
    const WeightPlanes planes = corners.planes();
    const Barycentrics at = barycentrics(planes, requests[i].x, requests[i].y);
    const Interpolator<Count, Multisampled> blend = {corners, state, at.weights};
    if (state.wireframe) out.on_edge[i] = clamp01(1.F - distance_to_nearest_edge(planes, at));

    // Texture coordinates, with how fast they change.
    WeightPair inner = at.weights;
    if (has_uv) {
      const WeightSlopes slope = slopes(planes, at);
      if (Multisampled && any(is_outside(inner))) inner = move_inside(inner, slope);
      for (int source = 0; source < kUvSources; ++source) {
        if (varyings.uv[source])
          blend.texture_point(varyings.uv[source], inner, slope, out.uv[source][i]);
      }
    }
    observer.weights(at.weights, inner);

    // The lit colours, or the geometry that is to be lit at the pixel.
    if (varyings.colors) blend.colors(varyings.colors, has_second, out.diffuse[i], out.specular[i]);
    if (varyings.emissive) blend.colors(varyings.emissive, false, out.emissive[i], out.emissive[i]);
    if (varyings.normal) out.points[i].normal = blend.vector(varyings.normal);
    if (varyings.position) out.points[i].position = blend.vector(varyings.position);
    if (varyings.vertex_color) out.points[i].color = blend.vector(varyings.vertex_color);
  }
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
