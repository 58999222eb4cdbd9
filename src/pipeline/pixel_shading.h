// Stage 5: the colour of a triangle at a pixel.
//
//   pixel = fog(clamp01(D x diffuse texture + S x specular texture))
//
// Requests for one surface are gathered into a batch, and each step runs over the whole batch. The
// processor can then overlap one vector's waits for memory with the next one's arithmetic.
#pragma once

#include "pipeline/vertex_shading.h"
#include "raster/barycentrics.h"
#include "shading/blending.h"
#include "shading/sampling.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// What the steps know so far about a vector of pixels.
struct Fragment {
  Rgb diffuse;
  Rgb specular;
  Float alpha;
  Float fog;
  Float on_edge;  ///< How much of the wireframe's line covers the pixel.
  TexturePoint uv;
};

/// A vector of pixels on one row, and the triangle to shade at each.
struct Request {
  Offsets corners[3];
  Float x;
  Mask wanted;
  bool one_triangle;
  Layer* result;
};

template <bool OneTriangle>
struct CornerQuads {
  Quad a, b, c;

  HWY_INLINE CornerQuads(const float* records, const Request& request)
      : a(fetch(records, request.corners[0])),
        b(fetch(records, request.corners[1])),
        c(fetch(records, request.corners[2])) {}

  static HWY_INLINE Quad fetch(const float* records, const Offsets& at) {
    return OneTriangle ? broadcast_quad(records + at.of_lane[0]) : load_quads(records, at);
  }

  /// Flat shading takes one corner's value; otherwise the three are blended.
  HWY_INLINE Vector blend(const WeightPair& weights, int flat_corner) const {
    if (flat_corner >= 0) return xyz(flat_corner == 0 ? a : c);
    return {interpolate(weights, a.x, b.x, c.x), interpolate(weights, a.y, b.y, c.y),
            interpolate(weights, a.z, b.z, c.z)};
  }

  HWY_INLINE Float departure_w(const WeightPair& weights) const {
    return departure(weights, a.w, b.w, c.w);
  }
};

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

template <class Observer>
class PixelShader {
 public:
  void reset(const Frame& frame, const VertexShader& vertices, Observer& observer) {
    frame_ = &frame;
    triangles_ = vertices.triangles();
    records_ = vertices.records();
    observer_ = &observer;
    opaque_ = bright_ = false;
  }

  /// The raster y of the pixels to come. The batch must be finished.
  void set_row(float y) { y_ = y; }

  /// Has the wanted lanes of `result` shaded by the time `finish` returns. One must be wanted.
  HWY_INLINE void request(Mask wanted, Int ids, Float x, Layer* result) {
    const int first_id = lane_of(ids, first_lane(wanted));
    if (!any(wanted & (ids != first_id))) {
      const TriangleRecord& triangle = triangles_[first_id];
      Request& next = add_request(triangle.surface, wanted, x, result);
      next.one_triangle = true;
      for (int k = 0; k < 3; ++k) next.corners[k].of_lane[0] = triangle.corners[k];
      return;
    }

    // Neighbouring triangles are shaded together if they share a surface. Idle lanes copy a busy
    // one.
    const Quad triangle = load_quads(triangles_, select(wanted, ids, first_id) << 2);
    const Int surfaces = as_int(triangle.w);
    while (any(wanted)) {
      const int surface = lane_of(surfaces, first_lane(wanted));
      const Mask same = wanted & (surfaces == surface);
      Request& next = add_request(surface, same, x, result);
      next.one_triangle = false;
      next.corners[0].set(as_int(triangle.x));
      next.corners[1].set(as_int(triangle.y));
      next.corners[2].set(as_int(triangle.z));
      wanted = wanted ^ same;
    }
  }

  HWY_NOINLINE void finish() {
    if (size_ == 0) return;
    const Surface& surface = frame_->surfaces[surface_];
    interpolate_batch(surface);
    if (surface.needs_geometry()) light_batch(surface);
    texture_batch(surface);
    combine_batch(surface);
    size_ = 0;
  }

  bool opaque() const { return opaque_; }
  bool bright() const { return bright_; }

 private:
  static constexpr int kBatch = 16;

  /// A highlight fainter than the texture filter's own step, 1/16 of a level, counts as none, so
  /// that the specular map need not be fetched for it.
  static constexpr float kFaintest = 1.F / (255 * 16);

  HWY_INLINE Request& add_request(int surface, Mask wanted, Float x, Layer* result) {
    if (surface != surface_ || size_ == kBatch) finish();
    surface_ = surface;
    Request& next = requests_[size_++];
    next.x = x;
    next.wanted = wanted;
    next.result = result;
    return next;
  }

  HWY_NOINLINE void interpolate_batch(const Surface& surface) {
    for (int i = 0; i < size_; ++i) {
      if (requests_[i].one_triangle) {
        interpolate_corners<true>(surface, requests_[i], fragments_[i], points_[i]);
      } else {
        interpolate_corners<false>(surface, requests_[i], fragments_[i], points_[i]);
      }
    }
  }

  template <bool OneTriangle>
  HWY_INLINE void interpolate_corners(const Surface& surface, const Request& request,
                                      Fragment& fragment, SurfacePoint& point) {
    // Weigh the corners.
    const CornerQuads<OneTriangle> place(records_ + kPlaceAndFog, request);
    const Barycentrics at =
        barycentrics({place.a.x, place.a.y, place.a.z}, {place.b.x, place.b.y, place.b.z},
                     {place.c.x, place.c.y, place.c.z}, request.x, y_, frame_->affine);
    const WeightPair weights = {at.second, at.third};
    observer_->weights(weights);
    if (surface.fogged) fragment.fog = interpolate(weights, place.a.w, place.b.w, place.c.w);
    if (surface.wireframe) fragment.on_edge = clamp01(1.F - distance_to_nearest_edge(at));
    const WeightPair per_x = change_per_pixel(at, at.raw_dx);
    const WeightPair per_y = change_per_pixel(at, at.raw_dy);

    // Blend what the vertices handed on: lit colours, or the geometry to be lit here.
    const bool geometry = surface.needs_geometry();
    const bool needs_uv = surface.textured() || geometry || Observer::kWatching;
    TexturePoint& uv = fragment.uv;
    const CornerQuads<OneTriangle> first(records_ + kFirstAndU, request);
    (geometry ? point.normal : fragment.diffuse) = first.blend(weights, surface.flat_corner);
    if (needs_uv) {
      uv.u = first.a.w + first.departure_w(weights);
      uv.du_dx = first.departure_w(per_x);
      uv.du_dy = first.departure_w(per_y);
    }
    const CornerQuads<OneTriangle> second(records_ + kSecondAndV, request);
    (geometry ? point.position : fragment.specular) = second.blend(weights, surface.flat_corner);
    if (needs_uv) {
      uv.v = second.a.w + second.departure_w(weights);
      uv.dv_dx = second.departure_w(per_x);
      uv.dv_dy = second.departure_w(per_y);
    }
    point.color =
        surface.vertex_colors
            ? CornerQuads<OneTriangle>(records_ + kVertexColor, request).blend(weights, -1)
            : kNoColor;
  }

  /// Phong shading: the equation that otherwise runs at the vertices.
  HWY_NOINLINE void light_batch(const Surface& surface) {
    for (int i = 0; i < size_; ++i) {
      Fragment& fragment = fragments_[i];
      const SurfacePoint point = {points_[i].position, unit(points_[i].normal), points_[i].color};
      const LitColors lit =
          surface.lit_per_pixel
              ? light_point(point, surface.reflectance, frame_->lighting, *observer_)
              : LitColors{buffer_color(*frame_, surface.show, point, fragment.uv), Rgb(0.F)};
      fragment.diffuse = lit.diffuse;
      fragment.specular = lit.specular;
      if (surface.fogged) fragment.fog = fog_factor(frame_->fog, point.position);
    }
  }

  HWY_NOINLINE void texture_batch(const Surface& surface) {
    int chosen[kBatch];
    for (int i = 0; i < size_; ++i) {
      observer_->interpolated(fragments_[i]);
      fragments_[i].alpha = surface.opacity;
      chosen[i] = i;
    }

    if (const Sampler& map = surface.diffuse_map) {
      find_footprints(map, chosen, size_);
      for (int i = 0; i < size_; ++i) {
        const Texel texel = fetch(map, i);
        if (surface.show == Show::kColor) fragments_[i].diffuse = fragments_[i].diffuse * texel.rgb;
        fragments_[i].alpha = fragments_[i].alpha * texel.alpha;
      }
    }

    if (const Sampler& map = surface.opacity_map) {
      find_footprints(map, chosen, size_);
      for (int i = 0; i < size_; ++i) {
        const Texel texel = fetch(map, i);
        const Float grey = (texel.rgb.x + texel.rgb.y + texel.rgb.z) / 3.F;
        fragments_[i].alpha = fragments_[i].alpha * (map.mipmaps->translucent ? texel.alpha : grey);
      }
    }

    if (const Sampler& map = surface.specular_map) {
      int shining = 0;
      for (int i = 0; i < size_; ++i) {
        Rgb& specular = fragments_[i].specular;
        const Mask shines = requests_[i].wanted & (max_component(specular) >= kFaintest);
        specular = select(shines, specular, Rgb(0.F));
        chosen[shining] = i;
        shining += any(shines) || Observer::kWatching;
      }
      find_footprints(map, chosen, shining);
      for (int i = 0; i < shining; ++i) {
        Rgb& specular = fragments_[chosen[i]].specular;
        specular = specular * fetch(map, i).rgb;
      }
    }
  }

  HWY_NOINLINE void find_footprints(const Sampler& map, const int* chosen, int count) {
    for (int i = 0; i < count; ++i) {
      find_footprint(map, fragments_[chosen[i]].uv, footprints_[i], *observer_);
    }
  }

  HWY_INLINE Texel fetch(const Sampler& map, int footprint) {
    const Texel texel = filter_texels(*map.mipmaps, footprints_[footprint]);
    observer_->texel(frame_->surfaces[surface_], map, texel);
    return texel;
  }

  HWY_NOINLINE void combine_batch(const Surface& surface) {
    constexpr Float3 kWireColor = {0, .6F, 1};
    Mask opaque = no_lanes();
    Mask bright = no_lanes();
    for (int i = 0; i < size_; ++i) {
      const Fragment& fragment = fragments_[i];
      Rgb color = clamp01(fragment.diffuse + fragment.specular);
      if (surface.fogged) color = apply_fog(frame_->fog, fragment.fog, color);

      // A buffer holds one surface's value, so there anything that is seen at all is opaque.
      Float alpha = surface.alpha == AlphaMode::kOpaque ? 1.F : fragment.alpha;
      if (surface.alpha == AlphaMode::kCutout) alpha = select(alpha >= .5F, Float(1.F), 0.F);
      if (surface.show != Show::kColor) alpha = select(alpha > 0.F, Float(1.F), 0.F);
      observer_->combined(surface, fragment, color, alpha);

      Layer layer = make_layer(color, alpha);
      if (surface.wireframe) layer = over(make_layer(kWireColor, fragment.on_edge), layer);
      const Request& request = requests_[i];
      *request.result = select(request.wanted, layer, *request.result);
      opaque = opaque | (request.wanted & (layer.transparency < 1.F));
      bright = bright | (request.wanted & (max_component(layer.color) > 0.F));
    }
    opaque_ |= any(opaque);
    bright_ |= any(bright);
  }

  Request requests_[kBatch];
  Fragment fragments_[kBatch];
  SurfacePoint points_[kBatch];
  Footprint footprints_[kBatch];
  int size_ = 0;
  int surface_ = 0;
  float y_ = 0;
  bool opaque_ = false;
  bool bright_ = false;
  const Frame* frame_ = nullptr;
  const TriangleRecord* triangles_ = nullptr;
  const float* records_ = nullptr;
  Observer* observer_ = nullptr;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
