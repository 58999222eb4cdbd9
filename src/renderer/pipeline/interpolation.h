// The first step of stage 5: mixes what a primitive's vertices handed on, for each pixel. Each
// function fills in one kind of varying for a whole batch.
#pragma once

#include "renderer/pipeline/alpha_test.h"
#include "renderer/pipeline/record_fetch.h"
#include "renderer/shading/gouraud.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A request, with the records of its primitives and a fragment for each of its rows.
template <int Runs>
struct FetchedRequest {
  const Request* request;
  RecordFetcher<Runs> corners;
  Fragments fragments;
};

template <int Runs>
using Fetched = std::span<const FetchedRequest<Runs>>;

/// Looks up the primitives of some requests, whose fragments start at `first`.
template <int Runs>
class FetchedBatch {
 public:
  HWY_INLINE FetchedBatch(const Records& records, Requests asked, Fragment* first)
      : size_(asked.size()) {
    Fragment* end = first;
    for (std::size_t i = 0; i < size_; end += asked[i++].rows)
      requests_[i] = {&asked[i], {records, asked[i]}, {end, end + asked[i].rows}};
    fragments = {first, end};
  }

  Fetched<Runs> requests() const { return {requests_, size_}; }

  Fragments fragments;

 private:
  FetchedRequest<Runs> requests_[kBatch];
  std::size_t size_;
};

/// Goes down the rows of a request, and finds the barycentric weights of each pixel's centre.
class RowWeigher {
 public:
  /// The callers' planes are not const, since g++ 12 would then keep them in memory.
  HWY_INLINE RowWeigher(const Request& request, const WeightPlanes& planes)
      : planes_(planes),
        dx_(request.x - planes.origin_x),
        dy_(request.y - planes.origin_y),
        wanted_(request.wanted),
        result_(request.result),
        stride_(request.result_stride) {}

  /// Starts the next row's fragment.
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
  Float dx_, dy_;  ///< Multiples of 1/256, so each step is exact.
  Mask wanted_;
  Color4* result_;
  std::ptrdiff_t stride_;
};

template <int Runs>
HWY_NOINLINE void weigh(Fetched<Runs> batch) {
  for (const auto& [request, corners, fragments] : batch) {
    WeightPlanes planes = corners.planes();
    RowWeigher rows(*request, planes);
    for (Fragment& out : fragments) rows.weigh_next(out);
  }
}

/// The same, with texture coordinates and how fast they change: those need the planes too.
template <int Runs>
HWY_NOINLINE void weigh_with_uv(Fetched<Runs> batch, const float* varying, int source,
                                bool multisampled, auto& observer) {
  for (const auto& [request, corners, fragments] : batch) {
    WeightPlanes planes = corners.planes();
    const auto [ua, va] = corners.first_two(varying, 0);
    const auto [ub, vb] = corners.first_two(varying, 1);
    const auto [uc, vc] = corners.first_two(varying, 2);
    const CornerValues u(ua, ub, uc), v(va, vb, vc);
    const ValueSlopes u_slopes(planes, u), v_slopes(planes, v);
    RowWeigher rows(*request, planes);
    for (Fragment& out : fragments) {
      Barycentrics at = rows.weigh_next(out);
      const auto [du_dx, du_dy] = u_slopes.at(planes, at, u.change(at.weights));
      const auto [dv_dx, dv_dy] = v_slopes.at(planes, at, v.change(at.weights));
      const bool moves = multisampled && any(is_outside(at.weights));
      const WeightPair inside = moves ? move_inside(at.weights, slopes(planes, at)) : at.weights;
      out.uv[source] = {u.at(inside), v.at(inside), du_dx, dv_dx, du_dy, dv_dy};
      observer.uv_weights(inside);
    }
  }
}

/// How much of the wireframe's line covers each pixel.
template <int Runs>
HWY_NOINLINE void find_edges(Fetched<Runs> batch) {
  for (const auto& [request, corners, fragments] : batch) {
    WeightPlanes planes = corners.planes();
    RowWeigher rows(*request, planes);
    for (Fragment& out : fragments)
      out.on_edge = clamp01(1.F - distance_to_nearest_edge(planes, rows.weigh_next(out)));
  }
}

template <int Runs>
HWY_NOINLINE void find_dither(Fetched<Runs> batch) {
  for (const auto& [request, corners, fragments] : batch) {
    WeightPlanes planes = corners.planes();
    Float y = request->y;
    for (Fragment& out : fragments) {
      out.dither = dither_pattern(request->x, y, planes.origin_x, planes.origin_y);
      y = y + 1.F;
    }
  }
}

/// Gouraud shading, of both colours.
template <int Runs>
HWY_NOINLINE void interpolate_colors(Fetched<Runs> batch, const float* varying, bool multisampled,
                                     Color4 Fragment::*first, Color4 Fragment::*second) {
  for (const auto& [request, corners, fragments] : batch) {
    const Float4 a = corners.varying(varying, 0);
    const Float4 b = corners.varying(varying, 1);
    const Float4 c = corners.varying(varying, 2);
    const CornerColors firsts(first_color(a), first_color(b), first_color(c));
    const CornerColors seconds(second_color(a), second_color(b), second_color(c));
    for (Fragment& out : fragments) {
      const Float w1 = out.weights.second;
      const Float w2 = out.weights.third;
      if (multisampled) {
        out.*first = extrapolate_color(firsts, w1, w2);
        out.*second = extrapolate_color(seconds, w1, w2);
      } else {
        out.*first = interpolate_color(firsts, w1, w2);
        out.*second = interpolate_color(seconds, w1, w2);
      }
    }
  }
}

/// Flat shading, or a material of one colour: every pixel takes the provoking vertex's colours. The
/// fog factor stays.
template <int Runs>
HWY_NOINLINE void flatten_colors(Fetched<Runs> batch, const float* varying, Color4 Fragment::*first,
                                 Color4 Fragment::*second) {
  for (const auto& [request, corners, fragments] : batch) {
    const Float4 provoking = corners.varying(varying, PrimitiveRecord::kProvoking);
    for (Fragment& out : fragments) {
      out.*second = with_alpha(second_color(provoking), out.*second);
      out.*first = first_color(provoking);
    }
  }
}

/// Whichever of those the state needs. Flat shading still interpolates the fog factor.
template <int Runs>
HWY_INLINE void shade_colors(Fetched<Runs> batch, const PipelineState& state, const float* varying,
                             bool multisampled, Color4 Fragment::*first, Color4 Fragment::*second) {
  if (!state.uniform_colors || state.fog == FogRate::kPerVertex)
    interpolate_colors(batch, varying, multisampled, first, second);
  if (state.uniform_colors) flatten_colors(batch, varying, first, second);
}

template <int Runs>
HWY_NOINLINE void interpolate_vectors(Fetched<Runs> batch, const float* varying, bool multisampled,
                                      Vector SurfacePoint::*member) {
  for (const auto& [request, corners, fragments] : batch) {
    const Float4 a = corners.varying(varying, 0);
    const Float4 b = corners.varying(varying, 1);
    const Float4 c = corners.varying(varying, 2);
    const CornerValues x(a.x, b.x, c.x), y(a.y, b.y, c.y), z(a.z, b.z, c.z);
    for (Fragment& out : fragments) {
      const WeightPair weights = out.weights;
      Vector value = {x.at(weights), y.at(weights), z.at(weights)};
      if (multisampled) {
        value = {confine(value.x, a.x, b.x, c.x), confine(value.y, a.y, b.y, c.y),
                 confine(value.z, a.z, b.z, c.z)};
      }
      out.*member = value;
    }
  }
}

/// Makes a fragment for each row of each request, from `first` on, with every varying that the
/// state declares.
template <int Runs, class Observer>
Fragments interpolate(const PipelineState& state, const Records& records, Requests requests,
                      bool multisampled, Fragment* first, Observer& observer) {
  if (requests.empty()) return {first, first};

  const FetchedBatch<Runs> fetched(records, requests, first);
  const Fetched<Runs> batch = fetched.requests();
  const Varyings& varyings = state.varyings;

  // The weights, and the texture coordinates.
  bool has_uv = false;
  for (int source = 0; source < kUvSources; ++source) {
    if (!varyings.uv[source]) continue;
    weigh_with_uv(batch, records.vertices + varyings.uv[source], source, multisampled, observer);
    has_uv = true;
  }
  if (!has_uv) weigh(batch);
  if (state.wireframe) find_edges(batch);
  if (state.dithers) find_dither(batch);
  observer.weights(first->weights, has_uv);

  // The lit colours. The emissive colour is both halves of its varying.
  const auto colors = [&](int offset, Color4 Fragment::*one, Color4 Fragment::*other) {
    if (offset) shade_colors(batch, state, records.vertices + offset, multisampled, one, other);
  };
  colors(varyings.colors, &Fragment::diffuse, &Fragment::specular);
  colors(varyings.emissive, &Fragment::emissive, &Fragment::emissive);

  // The geometry, for lighting or fog at the pixel.
  const auto vectors = [&](int offset, Vector SurfacePoint::*member) {
    if (offset) interpolate_vectors(batch, records.vertices + offset, multisampled, member);
  };
  const bool only_for_shadows = state.receives_shadows && !state.lit_per_pixel;
  if (!only_for_shadows) vectors(varyings.normal, &SurfacePoint::normal);
  if (!only_for_shadows || state.fog == FogRate::kPerPixel)
    vectors(varyings.position, &SurfacePoint::position);
  vectors(varyings.vertex_color, &SurfacePoint::color);
  return fetched.fragments;
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
