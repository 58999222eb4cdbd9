// Blends what a primitive's vertices handed on, for each pixel: the heart of Gouraud shading.
#pragma once

#include "pipeline/record_fetch.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

HWY_INLINE Color4 color_of(Float red_blue, Float green_alpha) {
  return {{as_int(red_blue)}, {as_int(green_alpha)}};
}

/// A colour at corner 0, and how much more it is at corners 1 and 2.
struct CornerColors {
  Color4 first, to_second, to_third;

  HWY_INLINE CornerColors(const Color4& a, const Color4& b, const Color4& c)
      : first(a), to_second(b - a), to_third(c - a) {}
};

/// Blends colours for a pixel whose centre is in the triangle.
class InnerWeights {
 public:
  HWY_INLINE explicit InnerWeights(const WeightPair& weights)
      : second_(fixed(weights.second)), third_(fixed(weights.third)) {}

  HWY_INLINE Color4 blend(const CornerColors& c) const {
    return not_negative(c.first + scaled(c.to_second, second_) + scaled(c.to_third, third_));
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
    const auto fixed = [](Float value) GOURAUD_INLINE {
      return all_channels(both_low(round_to_low_bits(clamp(value, -kFull, kFull))));
    };
    second_ = fixed(scale * weights.second);
    third_ = fixed(scale * weights.third);
    gain_ = both_low(round_to_low_bits(gain));
    most_ = all_channels(both_low(round_to_low_bits(floor(static_cast<float>(kFull) / gain))));
  }

  HWY_INLINE Color4 blend(const CornerColors& c) const {
    const Color4 none = all_channels(0);
    const Color4 part = scaled(c.to_second, second_) + scaled(c.to_third, third_);
    const Color4 bounded = min(max(part, none - most_), most_);
    const Color4 change = {multiply_low(bounded.red_blue, gain_),
                           multiply_low(bounded.green_alpha, gain_)};
    return c.first + min(max(change, min(min(c.to_second, c.to_third), none)),
                         max(max(c.to_second, c.to_third), none));
  }

 private:
  Color4 second_, third_;
  Pair gain_;
  Color4 most_;  ///< The most that can be multiplied by the gain.
};

template <int Runs, bool Multisampled>
class Interpolator {
 public:
  HWY_INLINE Interpolator(const Records& records, Requests requests, Fragments& fragments)
      : vertices_(records.vertices), requests_(requests), out_(fragments) {
    std::size_t groups = 0;
    for (std::size_t i = 0; i < requests.size(); ++i) {
      if (Runs > 1 || i == 0 || requests[i].ids[0] != requests[i - 1].ids[0]) {
        corners_[groups++] = {records, requests[i]};
      }
      if (Runs == 1) ends_[groups - 1] = i + 1;
    }
  }

  /// The first step: weighs the corners.
  HWY_NOINLINE void weigh(const PipelineState& state) {
    const Requests requests = requests_;
    const bool wireframe = state.wireframe;
    const bool slopes_too = state.needs_footprints || (Multisampled && !state.textures.empty());
    Fragments& out = out_;
    for_each_group([&](const auto& corners, auto each) GOURAUD_INLINE {
      const WeightPlanes planes = corners.planes();
      each([&](std::size_t i) GOURAUD_INLINE {
        const Barycentrics at = barycentrics(planes, requests[i].x, requests[i].y);
        out.weights[i] = at.weights;
        if (slopes_too) out.slopes[i] = slopes(planes, at);
        if (wireframe) out.on_edge[i] = clamp01(1.F - distance_to_nearest_edge(planes, at));
      });
    });
  }

  /// The two colours of a varying. Flat shading takes the provoking vertex's, but for the fog.
  template <bool Both>
  HWY_NOINLINE void colors(int offset, bool flat, Color4* first, Color4* second) {
    const float* const varying = vertices_ + offset;
    Fragments& out = out_;
    for_each_group([&](const auto& corners, auto each) GOURAUD_INLINE {
      const Float4 a = corners.varying(varying, 0);
      const Float4 b = corners.varying(varying, 1);
      const Float4 c = corners.varying(varying, 2);
      const CornerColors firsts(color_of(a.x, a.y), color_of(b.x, b.y), color_of(c.x, c.y));
      const CornerColors seconds(color_of(a.z, a.w), color_of(b.z, b.w), color_of(c.z, c.w));
      each([&](std::size_t i) GOURAUD_INLINE {
        const std::conditional_t<Multisampled, OuterWeights, InnerWeights> weights(out.weights[i]);
        first[i] = weights.blend(firsts);
        if (Both) second[i] = weights.blend(seconds);
      });
      if (!flat) return;
      const Float4 provoking = corners.varying(varying, PrimitiveRecord::kProvoking);
      each([&](std::size_t i) GOURAUD_INLINE {
        first[i] = color_of(provoking.x, provoking.y);
        if (Both) second[i] = with_alpha(color_of(provoking.z, provoking.w), second[i]);
      });
    });
  }

  HWY_NOINLINE void vectors(int offset, Vector SurfacePoint::*member) {
    const float* const varying = vertices_ + offset;
    Fragments& out = out_;
    for_each_group([&](const auto& corners, auto each) GOURAUD_INLINE {
      const Float4 a = corners.varying(varying, 0);
      const Float4 b = corners.varying(varying, 1);
      const Float4 c = corners.varying(varying, 2);
      const CornerValues x(a.x, b.x, c.x), y(a.y, b.y, c.y), z(a.z, b.z, c.z);
      each([&](std::size_t i) GOURAUD_INLINE {
        const WeightPair weights = out.weights[i];
        Vector value = {x.at(weights), y.at(weights), z.at(weights)};
        if (Multisampled) {
          value = {confine(value.x, a.x, b.x, c.x), confine(value.y, a.y, b.y, c.y),
                   confine(value.z, a.z, b.z, c.z)};
        }
        out.points[i].*member = value;
      });
    });
  }

  /// Texture coordinates, and if need be how fast they change.
  HWY_NOINLINE void texture_points(int offset, bool footprints, TexturePoint* points) {
    const float* const varying = vertices_ + offset;
    Fragments& out = out_;
    for_each_group([&](const auto& corners, auto each) GOURAUD_INLINE {
      const auto [ua, va] = corners.first_two(varying, 0);
      const auto [ub, vb] = corners.first_two(varying, 1);
      const auto [uc, vc] = corners.first_two(varying, 2);
      const CornerValues u(ua, ub, uc), v(va, vb, vc);
      each([&](std::size_t i) GOURAUD_INLINE {
        const WeightPair weights = out.weights[i];
        points[i].u = u.at(weights);
        points[i].v = v.at(weights);
        if (!footprints) return;
        const auto [per_x, per_y] = out.slopes[i];
        points[i].du_dx = u.change(per_x);
        points[i].dv_dx = v.change(per_x);
        points[i].du_dy = u.change(per_y);
        points[i].dv_dy = v.change(per_y);
      });
    });
  }

 private:
  /// Calls `visit(corners, each)` for each group of requests that have the same records, so that
  /// it can prepare those once. `each(work)` then calls `work(index)` for each request in it.
  template <class Visit>
  HWY_INLINE void for_each_group(const Visit& visit) const {
    for (std::size_t first = 0, group = 0, size = requests_.size(); first < size; ++group) {
      const std::size_t end = Runs == 1 ? ends_[group] : first + 1;
      visit(corners_[group], [=](const auto& work) GOURAUD_INLINE {
        std::size_t i = first;
        do work(i);
        while (++i < end);
      });
      first = end;
    }
  }

  const float* vertices_;
  Requests requests_;
  Fragments& out_;
  RecordFetcher<Runs> corners_[kBatch];
  std::size_t ends_[kBatch];
};

/// Fills in each varying that the state declares.
template <int Runs, bool Multisampled, class Observer>
void interpolate_varyings(const PipelineState& state, const Records& records, Requests requests,
                          Fragments& out, Observer& observer) {
  const Varyings& varyings = state.varyings;
  Interpolator<Runs, Multisampled> blend(records, requests, out);
  blend.weigh(state);
  const WeightPair at_centre = out.weights[0];

  // The lit colours, or the geometry that is to be lit at the pixel.
  const bool flat = state.provoking_corner >= 0;
  if (varyings.colors && (state.shiny || state.fog == FogRate::kPerVertex || Observer::kWatching)) {
    blend.template colors<true>(varyings.colors, flat, out.diffuse, out.specular);
  } else if (varyings.colors) {
    blend.template colors<false>(varyings.colors, flat, out.diffuse, nullptr);
  }
  if (varyings.emissive)
    blend.template colors<false>(varyings.emissive, flat, out.emissive, nullptr);
  if (varyings.normal) blend.vectors(varyings.normal, &SurfacePoint::normal);
  if (varyings.position) blend.vectors(varyings.position, &SurfacePoint::position);
  if (varyings.vertex_color) blend.vectors(varyings.vertex_color, &SurfacePoint::color);

  // The texture coordinates.
  for (std::size_t i = 0; Multisampled && !state.textures.empty() && i < requests.size(); ++i) {
    if (any(is_outside(out.weights[i])))
      out.weights[i] = move_inside(out.weights[i], out.slopes[i]);
  }
  for (int source = 0; source < kUvSources; ++source) {
    if (!varyings.uv[source]) continue;
    blend.texture_points(varyings.uv[source], state.needs_footprints, out.uv[source]);
  }
  observer.weights(at_centre, out.weights[0]);
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
