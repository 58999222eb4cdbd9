// Stage 2: from a meshlet to the screen triangles that matter to one tile. Its vertices are
// transformed; triangles that miss the tile, hold no sample or face the wrong way are dropped; the
// few that cross a clipping plane are cut.
#pragma once

#include "pipeline/meshlet_bounds.h"
#include "prepare/frame.h"
#include "raster/clipping.h"
#include "raster/scan_conversion.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Where each triangle that reached the tile came from, by the number that samples know it by.
struct TileTriangles {
  static constexpr int kBackBit = kMeshletTriangleBits;
  static constexpr int kBehindEyeBit = kBackBit + 1;
  static constexpr int kMeshletShift = kBehindEyeBit + 1;

  int size = 0;
  Buffer<std::int32_t> source;  ///< Its index in `meshlets`, the two bits, and its index there.
  Buffer<std::int32_t> order;   ///< Its place among all of the scene's triangles.
  std::vector<BinnedMeshlet> meshlets;

  int meshlet_of(int id) const { return source[id] >> kMeshletShift; }
  int index_in_meshlet(int id) const { return source[id] & (kMeshletTriangles - 1); }
  int seen_from_back(int id) const { return source[id] >> kBackBit & 1; }
  int reaches_behind_eye(int id) const { return source[id] >> kBehindEyeBit & 1; }
};

class Assembler {
 public:
  static constexpr int kCapacity = kMeshletTriangles * (kMaxPolygonCorners - 2);

  void reset(const Frame& frame, const Rectangle& tile) {
    frame_ = &frame;
    tile_ = tile;
    triangles_.size = 0;
    triangles_.meshlets.clear();
    progress_ = {};
  }

  /// The meshlet's triangles. They are the last of `triangles()`.
  TriangleList<kCapacity>& assemble(const BinnedMeshlet& binned) {
    draw_index_ = binned.draw;
    draw_ = &frame_->draws[binned.draw];
    meshlet_ = &draw_->mesh().meshlets[binned.meshlet];
    list_.size = 0;
    grow(triangles_.source, triangles_.size + kCapacity + kLanes);
    grow(triangles_.order, triangles_.size + kCapacity + kLanes);

    transform_vertices();
    select_triangles();
    if (list_.size > 0) triangles_.meshlets.push_back(binned);
    return list_;
  }

  HWY_INLINE void prefetch(const BinnedMeshlet& binned) const {
    const PreparedMesh& mesh = frame_->draws[binned.draw].mesh();
    const Meshlet& meshlet = mesh.meshlets[binned.meshlet];
    for (const auto& axis : mesh.meshlet_positions)
      prefetch_all(&axis[meshlet.first_vertex], meshlet.vertex_count);
    prefetch_all(&mesh.corners[meshlet.first_triangle], meshlet.triangle_count);
    prefetch_all(&mesh.triangle_index[meshlet.first_triangle], meshlet.triangle_count);
  }

  const TileTriangles& triangles() const { return triangles_; }
  const Progress& progress() const { return progress_; }

 private:
  void transform_vertices() {
    const RasterMatrix matrix = draw_->placement.to_raster;
    const Rectangle tile = tile_;
    const DepthLimits limits = frame_->limits;
    const float close = draw_->placement.close;
    const auto& positions = draw_->mesh().meshlet_positions;
    for (int i = 0, first = meshlet_->first_vertex, end = meshlet_->vertex_count; i < end;
         i += kLanes) {
      const Homogeneous point = to_raster(matrix, load_vector(positions, first + i));
      const ScreenVertex vertex = project(point);
      const Int sides = outcode(point, tile, limits);
      const Int code = select(point.w < close, sides | kNeedsClipping, sides);
      store_quads(vertices_[i], 4,
                  {as_float(vertex.x), as_float(vertex.y), vertex.nearness, as_float(code)});
    }
  }

  void select_triangles() {
    const std::int32_t* words = &draw_->mesh().corners[meshlet_->first_triangle];
    const std::int32_t* indices = &draw_->mesh().triangle_index[meshlet_->first_triangle];
    for (int first = 0, end = meshlet_->triangle_count; first < end; first += kLanes) {
      // Fetch the corners. Idle lanes take the meshlet's first vertex.
      const Mask present = lanes_below(end - first);
      const Int word = select(present, load(words + first), 0);
      ScreenVertex corners[3];
      Int every_corner = kAnySide;
      Int some_corner = 0;
      HWY_UNROLL(3)
      for (int k = 0; k < 3; ++k) {
        const Quad quad = load_quads(vertices_, (word >> (kCornerBits * k) & kCornerMask) << 2);
        corners[k] = {as_int(quad.x), as_int(quad.y), quad.z};
        every_corner = every_corner & as_int(quad.w);
        some_corner = some_corner | as_int(quad.w);
      }

      const Mask in_view = present & (every_corner == 0);
      const Mask to_clip = in_view & ((some_corner & kNeedsClipping) != 0);
      if (!any(in_view)) continue;
      keep(in_view ^ to_clip, corners, lane_index() + first, load(indices + first));
      for (unsigned rest = bits(to_clip); rest != 0; rest &= rest - 1) {
        clip(first + std::countr_zero(rest));
      }
    }
  }

  /// Whether the triangle's bounding box holds a sample of the tile. In a dense mesh most do not.
  HWY_INLINE Mask may_cover_a_sample(const ScreenVertex (&corners)[3]) const {
    const auto& [a, b, c] = corners;
    const Int left = min(min(a.x, b.x), c.x);
    const Int right = max(max(a.x, b.x), c.x);
    const Int top = min(min(a.y, b.y), c.y);
    const Int bottom = max(max(a.y, b.y), c.y);
    Mask holds = no_lanes();
    for (const auto [x, y] : sample_pattern(frame_->samples)) {
      holds = holds | ((pixel_from(left - x) < pixel_from(right - x)) &
                       (pixel_from(top - y) < pixel_from(bottom - y)));
    }
    return holds;
  }

  /// Culls the candidates by their area and their facing, and lists the rest. `tag` is the index in
  /// the meshlet, with kBehindEyeBit.
  HWY_INLINE void keep(Mask candidates, const ScreenVertex (&corners)[3], Int tag,
                       Int index_in_mesh) {
    const Float area = doubled_area(corners[0], corners[1], corners[2]);
    const Float facing = draw_->placement.front_is_clockwise ? area : -area;
    const Mask front = candidates & (facing > 0.F);
    const Mask back = candidates & (facing < 0.F);
    const Cull cull = draw_->cull;
    const Mask facing_right = cull == Cull::kNone   ? front | back
                              : cull == Cull::kBack ? front
                                                    : back;
    progress_.in_view |= any(candidates);
    progress_.culled |= any((front | back) ^ facing_right);
    const Mask kept = facing_right & may_cover_a_sample(corners);

    const int meshlet = static_cast<int>(triangles_.meshlets.size())
                        << TileTriangles::kMeshletShift;
    const Int source = select(back, Int(meshlet | 1 << TileTriangles::kBackBit), meshlet);
    const int end = triangles_.size;
    store_packed(&triangles_.source[end], kept, source | tag);
    store_packed(&triangles_.order[end], kept, index_in_mesh + draw_->first_triangle);
    triangles_.size = end + count(kept);
    list_.append(kept, corners);
  }

  /// Clips one triangle, and keeps what is left as a fan.
  HWY_NOINLINE void clip(int index) {
    const PreparedMesh& mesh = draw_->mesh();
    const auto& [x, y, z] = mesh.meshlet_positions;
    std::array<Float3, 3> in_mesh;
    std::array<ClipVertex, 3> triangle;
    int tag = index;
    for (int k = 0; k < 3; ++k) {
      const int i =
          meshlet_->first_vertex + corner_of(mesh.corners[meshlet_->first_triangle + index], k);
      in_mesh[k] = {x[i], y[i], z[i]};
      const Homogeneous point = to_raster(draw_->placement.to_raster, in_mesh[k]);
      triangle[k] = {first_of(point.x), first_of(point.y), first_of(point.d), first_of(point.w)};
      if (first_of(point.w) <= 0) tag |= 1 << TileTriangles::kBehindEyeBit;
    }

    switch (contact(frame_->eye, draw_->instance, in_mesh)) {
      case Contact::kNone: break;
      case Contact::kEdgeOn: progress_.in_view = true; return;
      case Contact::kUncertain: progress_.add({.uncertain_draw = draw_index_}); break;
    }

    const Polygon polygon = clip_triangle(triangle, frame_->limits);
    ScreenVertex fan[3];
    for (int i = 0; i < polygon.size; ++i) {
      const ClipVertex& corner = polygon.corners[i];
      fan[std::min(i, 2)] = project({static_cast<float>(corner[0]), static_cast<float>(corner[1]),
                                     static_cast<float>(corner[2]), static_cast<float>(corner[3])});
      if (i < 2) continue;
      keep(lanes_below(1), fan, tag, mesh.triangle_index[meshlet_->first_triangle + index]);
      fan[1] = fan[2];
    }
  }

  const Frame* frame_ = nullptr;
  Rectangle tile_{};
  int draw_index_ = 0;
  const Draw* draw_ = nullptr;
  const Meshlet* meshlet_ = nullptr;
  Progress progress_;
  TileTriangles triangles_;
  TriangleList<kCapacity> list_;
  alignas(kVectorAlignment) float vertices_[kMeshletVertices][4];  ///< x, y, nearness and outcode.
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
