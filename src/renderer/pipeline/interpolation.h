// Blends what a primitive's vertices handed on, for each pixel: the heart of Gouraud shading.
#pragma once

#include "renderer/pipeline/alpha_test.h"
#include "renderer/pipeline/record_fetch.h"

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
    // Keeping only a float's exponent rounds it down to a power of two.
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

/// Goes down the rows of a request, and starts a fragment for each.
class RowWeigher {
 public:
  HWY_INLINE RowWeigher(const Request& request, const WeightPlanes& planes)
      : planes_(planes),
        dx_(request.x - planes.origin_x),
        dy_(request.y - planes.origin_y),
        wanted_(request.wanted),
        result_(request.result),
        stride_(request.result_stride) {}

  HWY_INLINE Barycentrics weigh_next(Fragment& out) {
    Barycentrics at = barycentrics(planes_, dx_, dy_);
    out.weights = {at.weights.second, at.weights.third};
    out.wanted = wanted_;
    out.result = result_;
    dy_ = dy_ + 1.F;
    result_ += stride_;
    return at;
  }

 private:
  const WeightPlanes& planes_;
  Float dx_, dy_;  ///< Whole numbers of subpixels, so each step is exact.
  Mask wanted_;
  Color4* result_;
  std::ptrdiff_t stride_;
};

/// The planes are not const, here or in RecordFetcher: g++ 12 would then keep them in memory.
template <int Runs, bool Multisampled>
class Interpolator {
 public:
  HWY_INLINE Interpolator(const Records& records, Requests requests, Fragment* fragments)
      : vertices_(records.vertices), requests_(requests), fragments_(fragments) {
    for (std::size_t i = 0; i < requests.size(); ++i) corners_[i] = {records, requests[i]};
  }

  /// The first step: weighs the corners. Returns the end of the fragments.
  HWY_NOINLINE Fragment* weigh() {
    const auto visit = [](const Request& request, const auto& corners, auto each) GOURAUD_INLINE {
      WeightPlanes planes = corners.planes();
      RowWeigher rows(request, planes);
      each([&](Fragment& out) GOURAUD_INLINE { rows.weigh_next(out); });
    };
    return for_each_request(visit);
  }

  /// The same, with texture coordinates and how fast they change: those need the planes too.
  HWY_NOINLINE Fragment* weigh_with_uv(int offset, int source, auto& observer) {
    const float* const varying = vertices_ + offset;
    return for_each_request([&](const Request& request, const auto& corners,
                                auto each) GOURAUD_INLINE {
      WeightPlanes planes = corners.planes();
      const auto [ua, va] = corners.first_two(varying, 0);
      const auto [ub, vb] = corners.first_two(varying, 1);
      const auto [uc, vc] = corners.first_two(varying, 2);
      const CornerValues u(ua, ub, uc), v(va, vb, vc);
      const ValueSlopes u_slopes(planes, u), v_slopes(planes, v);
      RowWeigher rows(request, planes);
      each([&](Fragment& out) GOURAUD_INLINE {
        Barycentrics at = rows.weigh_next(out);
        const auto [du_dx, du_dy] = u_slopes.at(planes, at, u.change(at.weights));
        const auto [dv_dx, dv_dy] = v_slopes.at(planes, at, v.change(at.weights));
        const bool moves = Multisampled && any(is_outside(at.weights));
        const WeightPair inside = moves ? move_inside(at.weights, slopes(planes, at)) : at.weights;
        out.uv[source] = {u.at(inside), v.at(inside), du_dx, dv_dx, du_dy, dv_dy};
        observer.uv_weights(inside);
      });
    });
  }

  HWY_NOINLINE void find_edges() {
    for_each_request([&](const Request& request, const auto& corners, auto each) GOURAUD_INLINE {
      WeightPlanes planes = corners.planes();
      RowWeigher rows(request, planes);
      each([&](Fragment& out) GOURAUD_INLINE {
        out.on_edge = clamp01(1.F - distance_to_nearest_edge(planes, rows.weigh_next(out)));
      });
    });
  }

  HWY_NOINLINE void find_dither() {
    for_each_request([&](const Request& request, const auto& corners, auto each) GOURAUD_INLINE {
      WeightPlanes planes = corners.planes();
      Float y = request.y;
      each([&](Fragment& out) GOURAUD_INLINE {
        out.dither = dither_pattern(request.x, y, planes.origin_x, planes.origin_y);
        y = y + 1.F;
      });
    });
  }

  /// A varying's first colour, and with `Both` its specular one.
  template <Color4 Fragment::*First, bool Both>
  HWY_NOINLINE void colors(int offset) {
    const float* const varying = vertices_ + offset;
    for_each_request([&](const Request&, const auto& corners, auto each) GOURAUD_INLINE {
      const Float4 a = corners.varying(varying, 0);
      const Float4 b = corners.varying(varying, 1);
      const Float4 c = corners.varying(varying, 2);
      const CornerColors firsts(color_of(a.x, a.y), color_of(b.x, b.y), color_of(c.x, c.y));
      const CornerColors seconds(color_of(a.z, a.w), color_of(b.z, b.w), color_of(c.z, c.w));
      each([&](Fragment& out) GOURAUD_INLINE {
        const std::conditional_t<Multisampled, OuterWeights, InnerWeights> weights(out.weights);
        out.*First = weights.blend(firsts);
        if (Both) out.specular = weights.blend(seconds);
      });
    });
  }

  /// The provoking vertex's, in place of those. The fog factor stays.
  template <Color4 Fragment::*First, bool Both>
  HWY_NOINLINE void uniform_colors(int offset) {
    const float* const varying = vertices_ + offset;
    for_each_request([&](const Request&, const auto& corners, auto each) GOURAUD_INLINE {
      const Float4 provoking = corners.varying(varying, PrimitiveRecord::kProvoking);
      each([&](Fragment& out) GOURAUD_INLINE {
        out.*First = color_of(provoking.x, provoking.y);
        if (Both) out.specular = with_alpha(color_of(provoking.z, provoking.w), out.specular);
      });
    });
  }

  HWY_NOINLINE void vectors(int offset, Vector SurfacePoint::*member) {
    const float* const varying = vertices_ + offset;
    for_each_request([&](const Request&, const auto& corners, auto each) GOURAUD_INLINE {
      const Float4 a = corners.varying(varying, 0);
      const Float4 b = corners.varying(varying, 1);
      const Float4 c = corners.varying(varying, 2);
      const CornerValues x(a.x, b.x, c.x), y(a.y, b.y, c.y), z(a.z, b.z, c.z);
      each([&](Fragment& out) GOURAUD_INLINE {
        const WeightPair weights = out.weights;
        Vector value = {x.at(weights), y.at(weights), z.at(weights)};
        if (Multisampled) {
          value = {confine(value.x, a.x, b.x, c.x), confine(value.y, a.y, b.y, c.y),
                   confine(value.z, a.z, b.z, c.z)};
        }
        out.*member = value;
      });
    });
  }

 private:
  /// Calls `visit(request, corners, each)` for each request, so that it can prepare the corners
  /// once. `each(work)` then calls `work(fragment)` for each row.
  template <class Visit>
  HWY_INLINE Fragment* for_each_request(const Visit& visit) const {
    Fragment* first = fragments_;
    const RecordFetcher<Runs>* corners = corners_;
    for (const Request& request : requests_) {
      Fragment* const end = first + request.rows;
      visit(request, *corners++, [=](const auto& work) GOURAUD_INLINE {
        Fragment* fragment = first;
        do work(*fragment);
        while (++fragment != end);
      });
      first = end;
    }
    return first;
  }

  const float* vertices_;
  Requests requests_;
  Fragment* fragments_;
  RecordFetcher<Runs> corners_[kBatch];
};

/// Fills in each varying that the state declares.
template <int Runs, bool Multisampled, class Observer>
Fragments interpolate_varyings(const PipelineState& state, const Records& records,
                               Requests requests, Fragment* fragments, Observer& observer) {
  const Varyings& varyings = state.varyings;
  Interpolator<Runs, Multisampled> blend(records, requests, fragments);

  // The weights, and the texture coordinates.
  Fragment* end = nullptr;
  for (int source = 0; source < kUvSources; ++source) {
    if (varyings.uv[source]) end = blend.weigh_with_uv(varyings.uv[source], source, observer);
  }
  const bool has_uv = end != nullptr;
  if (!has_uv) end = blend.weigh();
  if (state.wireframe) blend.find_edges();
  if (state.dithers) blend.find_dither();
  observer.weights(fragments->weights, has_uv);

  // The lit colours, or the geometry that is to be lit at the pixel.
  const auto colors = [&]<Color4 Fragment::*First, bool Both>(int offset) {
    if (!state.uniform_colors || (Both && state.fog == FogRate::kPerVertex))
      blend.template colors<First, Both>(offset);
    if (state.uniform_colors) blend.template uniform_colors<First, Both>(offset);
  };
  if (varyings.colors && (state.shiny || state.fog == FogRate::kPerVertex || Observer::kWatching)) {
    colors.template operator()<&Fragment::diffuse, true>(varyings.colors);
  } else if (varyings.colors) {
    colors.template operator()<&Fragment::diffuse, false>(varyings.colors);
  }
  if (varyings.emissive) colors.template operator()<&Fragment::emissive, false>(varyings.emissive);
  if (varyings.normal) blend.vectors(varyings.normal, &SurfacePoint::normal);
  if (varyings.position) blend.vectors(varyings.position, &SurfacePoint::position);
  if (varyings.vertex_color) blend.vectors(varyings.vertex_color, &SurfacePoint::color);
  return {fragments, end};
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
