// Stage 5: the colour of a triangle at a pixel.
//
//   pixel = fog(clamp01(D x diffuse texture + S x specular texture))
//
// A row's requests are gathered, and then shaded in batches that have one surface each.
#pragma once

#include <bit>
#include <utility>

#include "pipeline/interpolation.h"
#include "pipeline/texturing.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// What a buffer view shows in place of the lit colour.
HWY_INLINE Rgb buffer_color(const Frame& frame, Show show, const SurfacePoint& point,
                            const TexturePoint& uv) {
  switch (show) {
    case Show::kNormal: return mul_add(.5F, point.normal, Rgb(.5F));
    case Show::kUv: {
      // 0 to 1 as they are, so that 1 is full; beyond that, repeating.
      const Float u = select(uv.u == 1.F, 1.F, wrap(uv.u, Wrap::kRepeat));
      return {u, select(uv.v == 1.F, 1.F, wrap(uv.v, Wrap::kRepeat)), 0.F};
    }
    case Show::kDepth:
      return Rgb(mul_add(point.position.z, frame.depth_grey_slope, frame.depth_grey_offset));
    default: return point.color;
  }
}

/// Whether any of the colour's bytes would be over 0.
HWY_INLINE Mask above_black(const Rgb& color) { return max_component(color) >= .5F / 255; }

template <class Observer>
class PixelShader {
 public:
  void reset(const Frame& frame, const VertexShader& vertices, Observer& observer) {
    frame_ = &frame;
    triangles_ = vertices.triangles();
    records_ = vertices.records();
    observer_ = &observer;
    progress_ = {};
  }

  /// The raster y of the pixels to come. All requests must be finished.
  void set_row(float y) { y_ = y; }

  /// Has the wanted lanes of `result` shaded by the time `finish` returns. One must be wanted.
  HWY_INLINE void request(Mask wanted, const std::int32_t* ids, const float* x, Layer* result) {
    if (size_ + kLanes > kMaxRequests) finish();
    // Idle lanes copy a busy one.
    const int first_id = ids[first_lane(wanted)];
    CornerAddresses& corners = corners_[size_];
    const Int surfaces = corners.set(triangles_, select(wanted, load(ids), first_id), first_id);

    // Neighbouring triangles are shaded together if they share a surface.
    for (int surface = triangles_[first_id].surface;;) {
      const Mask same = wanted & (surfaces == surface);
      requests_[size_++] = {surface, same, result, x, &corners};
      wanted = wanted ^ same;
      if (!any(wanted)) return;
      surface = lane_of(surfaces, first_lane(wanted));
    }
  }

  HWY_NOINLINE void finish() {
    for (std::uint64_t waiting = (std::uint64_t{1} << std::exchange(size_, 0)) - 1; waiting != 0;) {
      const int surface = requests_[std::countr_zero(waiting)].surface;
      int size = 0;
      for (std::uint64_t rest = waiting; rest != 0 && size < Batch::kCapacity; rest &= rest - 1) {
        const int index = std::countr_zero(rest);
        const bool joins = requests_[index].surface == surface;
        batch_.requests[size] = &requests_[index];
        size += joins;
        waiting ^= std::uint64_t{joins} << index;
      }
      batch_.size = size;
      shade_batch(frame_->surfaces[surface]);
    }
  }

  const Progress& progress() const { return progress_; }

 private:
  static constexpr int kMaxRequests = 63;  ///< Each has a bit in `finish`.

  HWY_INLINE void shade_batch(const Surface& surface) {
    interpolate_batch(*frame_, surface, records_, y_, batch_, *observer_);
    if (surface.needs_geometry()) light_batch(surface);
    for (Fragment& fragment : batch_.filled()) {
      observer_->interpolated(fragment);
      if (surface.alpha != AlphaMode::kOpaque) fragment.alpha = surface.opacity;
    }
    if (surface.textured()) texturer_.apply_maps(surface, batch_, *observer_);
    combine_batch(surface);
  }

  /// Phong shading: the equation that otherwise runs at the vertices.
  HWY_NOINLINE void light_batch(const Surface& surface) {
    for (Fragment& fragment : batch_.filled()) fragment.point.normal = unit(fragment.point.normal);
    for (Fragment& fragment : batch_.filled()) {
      const SurfacePoint point = {fragment.point.position, fragment.point.normal,
                                  surface.vertex_colors ? fragment.point.color : kNoColor};
      const LitColors lit =
          surface.lit_per_pixel
              ? light_point(point, surface.reflectance, frame_->lighting, *observer_)
              : LitColors{buffer_color(*frame_, surface.show, point, fragment.uv), Rgb(0.F)};
      fragment.diffuse = lit.diffuse;
      fragment.specular = lit.specular;
      if (surface.fogged) fragment.fog = fog_factor(frame_->fog, point.position);
    }
  }

  HWY_NOINLINE void combine_batch(const Surface& surface) {
    constexpr Float3 kWireColor = {0, .6F, 1};
    Mask opaque = no_lanes();
    Mask lit = no_lanes();
    Mask bright = no_lanes();
    for (int i = 0, size = batch_.size; i < size; ++i) {
      const Fragment& fragment = batch_.fragments[i];
      const Rgb clear = clamp01(fragment.diffuse + fragment.specular);
      const Rgb color = surface.fogged ? apply_fog(frame_->fog, fragment.fog, clear) : clear;

      // A buffer holds one surface's value, so there anything that is seen at all is opaque.
      Float alpha = surface.alpha == AlphaMode::kOpaque ? 1.F : fragment.alpha;
      if (surface.alpha == AlphaMode::kCutout) alpha = select(alpha >= .5F, Float(1.F), 0.F);
      if (surface.show != Show::kColor) alpha = select(alpha > 0.F, Float(1.F), 0.F);
      observer_->combined(surface, fragment, color, alpha);

      Layer layer = make_layer(color, alpha);
      if (surface.wireframe) layer = over(make_layer(kWireColor, fragment.on_edge), layer);
      const Request& request = *batch_.requests[i];
      *request.result = select(request.wanted, layer, *request.result);

      const Mask shows = request.wanted & (layer.transparency < 1.F);
      opaque = opaque | shows;
      if (surface.fogged) lit = lit | (shows & above_black(clear));
      bright = bright | (shows & above_black(color));
    }
    progress_.add({.opaque = any(opaque), .lit = any(lit), .bright = any(bright)});
  }

  Request requests_[kMaxRequests];
  CornerAddresses corners_[kMaxRequests];
  Batch batch_;
  Texturer<Observer> texturer_;
  std::size_t size_ = 0;
  float y_ = 0;
  Progress progress_;
  const Frame* frame_ = nullptr;
  const TriangleRecord* triangles_ = nullptr;
  const float* records_ = nullptr;
  Observer* observer_ = nullptr;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
