// Stage 2: from a meshlet to the screen triangles that matter to one tile. Its vertices are
// transformed; triangles that miss the tile or face the wrong way are dropped; the
// few that cross a clipping plane are cut; lines and points are widened into triangles.
#pragma once

#include "renderer/pipeline/meshlet_bounds.h"
#include "renderer/pipeline/tile_context.h"
#include "renderer/raster/depth_buffer.h"
#include "renderer/raster/fan.h"
#include "renderer/raster/lines.h"
#include "renderer/raster/spans.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

static_assert(TriangleList::kCapacity >= kMeshletPrimitives * (kMaxPolygonCorners - 2));

/// What sorting needs to know of the translucent triangles that have been assembled.
struct TranslucentNotes {
  std::vector<PrimitiveId> flipped;  ///< Those that snapping turned over.
  bool needs_order = false;  ///< One does more than add light, or is a back that a front may hide.
};

class Assembler {
 public:
  explicit Assembler(Tile& tile) : tile_(tile) {}

  /// The meshlet's triangles that may be seen in `region`. They last until the next call.
  HWY_NOINLINE TriangleList& assemble(const TileMeshlet& meshlet, const Rectangle& region,
                                      const DepthBuffer& depth) {
    // Leave out the pixels in which the whole meshlet is hidden.
    list_.size = 0;
    list_.most_depth = meshlet.binned->nearest;
    list_.region = intersection(meshlet.binned->box(), region);
    if (list_.region.empty()) return list_;
    with_samples_known(tile_.grid.samples, [&](int samples) GOURAUD_INLINE {
      list_.region = depth.unoccluded_part(list_.region, list_.most_depth, samples);
    });
    if (list_.region.empty()) return list_;

    if (meshlet.next) prefetch(*meshlet.next);
    begin(meshlet);
    if (draw_->drawn_as != Topology::kTriangles) {
      widen_lines_or_points();
    } else if (meshlet.binned->needs_clipping) {
      assemble_triangles<true>();
    } else {
      assemble_triangles<false>();
    }
    if (list_.size > 0) tile_.meshlets.note_drawn(meshlet);
    return list_;
  }

  TranslucentNotes notes;

 private:
  HWY_INLINE void begin(const TileMeshlet& meshlet) {
    draw_ = meshlet.draw;
    meshlet_ = &meshlet;
    cull_ = tile_.scene->material(*draw_, *meshlet.meshlet).cull;
    const Rectangle& region = list_.region;
    const auto edge = [](int pixel) { return pixel * kSubpixels - kSubpixels / 2; };
    edges_ = {edge(region.left), edge(region.top), edge(region.right), edge(region.bottom)};
    const PipelineState& state = tile_.scene->states[meshlet.binned->state];
    translucent_ = state.pass == Pass::kTranslucent;
    notes.needs_order |= translucent_ && (state.blend != Blend::kAdd || state.wireframe);
  }

  static HWY_INLINE void prefetch(const TileMeshlet& next) {
    const Meshlets& meshlets = next.draw->meshlets();
    const Meshlet& meshlet = *next.meshlet;
    for (int axis = 0; axis < 3; ++axis) {
      prefetch_all(&meshlets.attributes[kPosition + axis][meshlet.first_vertex],
                   meshlet.vertex_count);
    }
    prefetch_all(&meshlets.corners[meshlet.first_primitive], meshlet.primitive_count);
  }

  /// Fills `vertices_` with what `make(point in raster space)` gives.
  template <class Make>
  HWY_INLINE void transform_vertices(const Make& make) {
    const RasterMatrix matrix = draw_->transform.to_raster;
    const auto& attributes = draw_->meshlets().attributes;
    const int first = meshlet_->meshlet->first_vertex;
    const float* const x = &attributes[kPosition][first];
    const float* const y = &attributes[kPosition + 1][first];
    const float* const z = &attributes[kPosition + 2][first];
    for (int i = 0, end = meshlet_->meshlet->vertex_count; i < end; i += kLanes) {
      store_float4(vertices_[i], 4,
                   make(to_raster(matrix, {load(x + i), load(y + i), load(z + i)})));
    }
  }

  /// Calls `visit(lanes in use, corners from vertices_, ids)` for each vector of primitives.
  template <class Visit>
  HWY_INLINE void for_each_primitive(const Visit& visit) {
    const std::int32_t* words = &draw_->meshlets().corners[meshlet_->meshlet->first_primitive];
    const int first_number = meshlet_->first_number;
    const int end = meshlet_->meshlet->primitive_count;

    // Unpacking the indices beforehand shortens the wait for each vector's corners.
    Lanes<std::int32_t> offsets[kMeshletPrimitives / kLanes][3];
    for (int first = 0; first < end; first += kLanes) {
      const Int word = select(lanes_below(end - first), load(words + first), 0);
      for (int k = 0; k < 3; ++k)
        offsets[first >> kLaneBits][k].set((word >> (kCornerBits * k) & kCornerMask) << 2);
    }
    for (int first = 0; first < end; first += kLanes) {
      const Mask in_use = lanes_below(end - first);
      const auto corner = [&](int k) GOURAUD_INLINE {
        return load_float4(
            [&](int lane) { return &vertices_[0][0] + offsets[first >> kLaneBits][k][lane]; });
      };
      const Float4 corners[3] = {corner(0), corner(1), corner(2)};
      visit(in_use, corners, PrimitiveIds::fronts_of(lane_index() + (first_number + first)));
    }
  }

  template <bool Clips>
  HWY_NOINLINE void assemble_triangles() {
    // Project each vertex once. The four words of its place are x, y, depth and its outcode.
    transform_vertices([&](const Homogeneous& point) GOURAUD_INLINE {
      const ScreenVertex vertex = project(point);
      const Int code = Clips ? clip_code(point, list_.region, *tile_.scene, *draw_) : 0;
      return Float4{as_float(vertex.x), as_float(vertex.y), vertex.depth, as_float(code)};
    });

    const std::size_t earlier_flips = notes.flipped.size();
    for_each_primitive([&](Mask whole, const Float4(&words)[3], PrimitiveIds id) GOURAUD_INLINE {
      // A triangle that crosses a clipping plane is set aside and cut.
      const auto& [a, b, c] = words;
      if constexpr (Clips) {
        const Mask inside = whole & ((as_int(a.w) & as_int(b.w) & as_int(c.w) & kAnySide) == 0);
        whole = inside & (((as_int(a.w) | as_int(b.w) | as_int(c.w)) & kNeedsClipping) == 0);
        for_each_lane(inside ^ whole, [&](int lane) GOURAUD_INLINE { clip(id.in_lane(lane)); });
      }

      // Of the others, keep those that touch the region and face the right way.
      const ScreenVertex corners[3] = {{as_int(a.x), as_int(a.y), a.z},
                                       {as_int(b.x), as_int(b.y), b.z},
                                       {as_int(c.x), as_int(c.y), c.z}};
      const Mask in_view = whole & touches_region(corners);
      if (!any(in_view)) return;
      Float area = doubled_area(corners[0], corners[1], corners[2]);
      if (translucent_) area = unflip_slivers(in_view, corners, area, id);
      const Mask kept = cull(in_view, area, id);
      list_.append(kept, corners, id);
    });
    if (list_.size == 0) notes.flipped.resize(earlier_flips);
  }

  struct Box {
    Int left, top, right, bottom;
  };

  static HWY_INLINE Box box_of(const ScreenVertex (&corners)[3]) {
    const auto& [a, b, c] = corners;
    return {min(min(a.x, b.x), c.x), min(min(a.y, b.y), c.y), max(max(a.x, b.x), c.x),
            max(max(a.y, b.y), c.y)};
  }

  HWY_INLINE Mask touches_region(const ScreenVertex (&corners)[3]) const {
    const Box box = box_of(corners);
    return (box.right > edges_.left) & (box.left < edges_.right) & (box.bottom > edges_.top) &
           (box.top < edges_.bottom);
  }

  /// The candidates that face the right way. Marks the ids of those that are seen from the back.
  HWY_INLINE Mask cull(Mask candidates, Float area, PrimitiveIds& id) {
    const Float facing = draw_->transform.front_is_clockwise ? area : -area;
    const Mask front = candidates & (facing > 0.F);
    const Mask back = candidates & (facing < 0.F);
    const Mask kept = cull_ == Cull::kNone ? front | back : cull_ == Cull::kBack ? front : back;
    tile_.statistics.in_view = true;
    tile_.statistics.culled |= any((front | back) ^ kept);
    notes.needs_order |= translucent_ && any(kept & back);
    id = id.seen_from_back(back);
    return kept;
  }

  /// Snapping moves each corner by half a subpixel at most, so it can flip only a sliver.
  HWY_INLINE Float unflip_slivers(Mask lanes, const ScreenVertex (&corners)[3], Float area,
                                  PrimitiveIds id) {
    const Box box = box_of(corners);
    const Float girth = 2.F * to_float(box.right - box.left + box.bottom - box.top);
    for_each_lane(lanes & (abs(area) < girth), [&](int lane) GOURAUD_INLINE {
      area = select(lane_index() == lane, unflip(id.in_lane(lane), first_of(broadcast(area, lane))),
                    area);
    });
    return area;
  }

  /// The snapped area of a triangle, with the sign that it had before snapping.
  HWY_NOINLINE float unflip(PrimitiveId id, float area) {
    const MeshTransform& transform = draw_->transform;
    const double facing = facing_of(transform, meshlet_->corners_of(id));
    if (!((transform.front_is_clockwise ? facing : -facing) * area < 0)) return area;
    notes.flipped.push_back(id.seen_from_back(facing < 0));
    return -area;
  }

  /// Clips one triangle, and keeps what is left as a fan.
  HWY_NOINLINE void clip(PrimitiveId id) {
    const std::array<Float3, 3> in_mesh = meshlet_->corners_of(id);
    std::array<ClipVertex, 3> triangle;
    for (int k = 0; k < 3; ++k) {
      const Homogeneous point = to_raster(draw_->transform.to_raster, in_mesh[k]);
      triangle[k] = {first_of(point.x), first_of(point.y), first_of(point.d), first_of(point.w)};
    }

    switch (contact(tile_.scene->eye, draw_->instance, in_mesh)) {
      case Contact::kNone: break;
      case Contact::kEdgeOn: tile_.statistics.in_view = true; return;
      case Contact::kUncertain: tile_.statistics.add({.uncertain_object = draw_->instance.object});
    }

    const Fan fan = make_fan(clip_triangle(triangle, tile_.scene->limits));
    if (fan.size < 3) return;
    PrimitiveIds ids = id;
    const Mask kept = cull(lanes_below(1), translucent_ ? unflip(id, fan.area) : fan.area, ids);
    for (int i = 2; i < fan.size; ++i) {
      const ScreenVertex piece[3] = {fan.corners[0], fan.corners[i - 1], fan.corners[i]};
      const Float area = doubled_area(piece[0], piece[1], piece[2]);
      list_.append(kept & (area * fan.area > 0.F) & touches_region(piece), piece, ids);
    }
  }

  HWY_NOINLINE void widen_lines_or_points() {
    transform_vertices([](const Homogeneous& p) GOURAUD_INLINE {
      return Float4{p.x, p.y, p.d, p.w};
    });

    const bool lines = draw_->drawn_as == Topology::kLines;
    const int part = meshlet_->binned->part;
    for_each_primitive([&](Mask kept, const Float4(&words)[3], PrimitiveIds id) GOURAUD_INLINE {
      // A triangle that is drawn as its edges or corners is still culled as a triangle.
      if (draw_->parts() > 1) {
        const auto place = [&](int k) GOURAUD_INLINE {
          return Vector(words[k].x, words[k].y, words[k].w);
        };
        const Float area = dot(place(0), cross(place(1) - place(0), place(2) - place(0)));
        kept = cull(kept, select(area == 0.F, 1.F, area), id);
      }

      const auto end = [&](int k) GOURAUD_INLINE {
        return Homogeneous{words[k].x, words[k].y, words[k].z, words[k].w};
      };
      Homogeneous from = end(part);
      Homogeneous to = end(lines ? (part + 1) % 3 : part);
      if (meshlet_->binned->needs_clipping) kept = kept & clip_line(from, to, tile_.scene->limits);

      const auto [corners] = lines ? widen_line(project(from), project(to), draw_->half_size)
                                   : widen_point(project(from), draw_->half_size);
      for (int i = 2; i < 4; ++i) {
        const ScreenVertex half[3] = {corners[0], corners[i - 1], corners[i]};
        const Mask in_view = kept & touches_region(half);
        tile_.statistics.in_view |= any(in_view);
        list_.append(but_not(in_view, doubled_area(half[0], half[1], half[2]) == 0.F), half, id);
      }
    });
  }

  Tile& tile_;
  TriangleList list_;
  const Draw* draw_ = nullptr;
  const TileMeshlet* meshlet_ = nullptr;
  Box edges_;  ///< Of the region, in subpixels.
  bool translucent_ = false;
  Cull cull_ = Cull::kNone;
  alignas(kVectorAlignment) float vertices_[kMeshletVertices][4];
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
