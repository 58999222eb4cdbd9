// Blends what a triangle's three vertices handed on, for each pixel: the heart of Gouraud shading.
#pragma once

#include "pipeline/fragments.h"
#include "pipeline/vertex_shading.h"
#include "raster/barycentrics.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// What is the same for every pixel of a batch.
struct Interpolator {
  const float* records;
  float y;
  int flat_corner;
  bool affine;
  bool confined;  ///< Whether a pixel's centre can be outside its triangle.
  bool geometry;
  bool needs_uv;
  bool vertex_colors;
  bool fogged;
  bool wireframe;

  HWY_INLINE Vector smooth(const WeightPair& weights, const Corners& corners) const {
    const auto& [a, b, c] = corners;
    const Vector blend = {interpolate(weights, a.x, b.x, c.x), interpolate(weights, a.y, b.y, c.y),
                          interpolate(weights, a.z, b.z, c.z)};
    if (!confined) return blend;
    return {confine(blend.x, a.x, b.x, c.x), confine(blend.y, a.y, b.y, c.y),
            confine(blend.z, a.z, b.z, c.z)};
  }

  /// Flat shading takes one corner's value; otherwise the three are blended.
  HWY_INLINE Vector shade(const WeightPair& weights, const Corners& corners) const {
    if (flat_corner < 0) return smooth(weights, corners);
    return flat_corner == 0 ? xyz(corners.a) : xyz(corners.c);
  }

  template <Triangles Count, class Observer>
  HWY_INLINE void run(const Request& request, Fragment& fragment, Observer& observer) const {
    const CornerAddresses& corners = *request.corners;

    // Weigh the corners.
    const auto [a, b, c] = corners.fetch<Count>(records + kPlaceAndFog);
    const Barycentrics at =
        barycentrics({a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}, load(request.x), y, affine);
    const WeightPair weights = {at.second, at.third};
    observer.weights(weights);
    if (fogged) fragment.fog = confine(interpolate(weights, a.w, b.w, c.w), a.w, b.w, c.w);
    if (wireframe) fragment.on_edge = clamp01(1.F - distance_to_nearest_edge(at));
    const WeightPair per_x = change_per_pixel(at, at.raw_dx);
    const WeightPair per_y = change_per_pixel(at, at.raw_dy);

    // Blend the lit colours, or the geometry that is to be lit at the pixel.
    TexturePoint& uv = fragment.uv;
    const Corners first = corners.fetch<Count>(records + kFirstAndU);
    (geometry ? fragment.point.normal : fragment.diffuse) = shade(weights, first);
    if (needs_uv) {
      uv.u = interpolate(weights, first.a.w, first.b.w, first.c.w);
      uv.du_dx = change(per_x, first.a.w, first.b.w, first.c.w);
      uv.du_dy = change(per_y, first.a.w, first.b.w, first.c.w);
    }
    const Corners second = corners.fetch<Count>(records + kSecondAndV);
    (geometry ? fragment.point.position : fragment.specular) = shade(weights, second);
    if (needs_uv) {
      uv.v = interpolate(weights, second.a.w, second.b.w, second.c.w);
      uv.dv_dx = change(per_x, second.a.w, second.b.w, second.c.w);
      uv.dv_dy = change(per_y, second.a.w, second.b.w, second.c.w);
    }
    if (vertex_colors)
      fragment.point.color = smooth(weights, corners.fetch<Count>(records + kVertexColor));
  }
};

template <class Observer>
HWY_NOINLINE void interpolate_batch(const Frame& frame, const Surface& surface,
                                    const float* records, float y, Batch& batch,
                                    Observer& observer) {
  const Interpolator interpolator = {.records = records,
                                     .y = y,
                                     .flat_corner = surface.flat_corner,
                                     .affine = frame.affine,
                                     .confined = frame.samples > 1,
                                     .geometry = surface.needs_geometry(),
                                     .needs_uv = surface.needs_uv() || Observer::kWatching,
                                     .vertex_colors = surface.vertex_colors,
                                     .fogged = surface.fogged,
                                     .wireframe = surface.wireframe};
  for (int i = 0, size = batch.size; i < size; ++i) {
    const Request& request = *batch.requests[i];
    Fragment& fragment = batch.fragments[i];
    switch (request.corners->how_many()) {
      case Triangles::kOne: interpolator.run<Triangles::kOne>(request, fragment, observer); break;
      case Triangles::kFew: interpolator.run<Triangles::kFew>(request, fragment, observer); break;
      case Triangles::kMany: interpolator.run<Triangles::kMany>(request, fragment, observer); break;
    }
  }
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
