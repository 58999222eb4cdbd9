// The buffers, such as normals or depth: what the nearest surface at each pixel's centre is.
#pragma once

#include "renderer/pipeline/image_writing.h"
#include "renderer/pipeline/pipeline.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A row of a tile, as the buffers see it.
struct SurfaceRow {
  int y;
  const PrimitiveIds* ids;
  const Fragment* fragments;  ///< Of its columns from `first_column` on.
  int first_column;
  int column_count;
};

template <class Observer>
struct BufferWriter {
  const PreparedScene& scene;
  const TileMeshlets& meshlets;
  const CellGrid& grid;
  const Output& output;
  Observer& observer;

  HWY_INLINE Color4 background() const { return to_fixed(Rgb(0.F), scene.background_alpha); }

  /// Writes the part of the tile that is outside the grid.
  void write_around(const Rectangle& tile, const Rectangle& inner) const {
    if (output.bytes) return ImageWriter(scene, output, {}).write_around(tile, inner, background());
    const int each = numbers_in_a_pixel(output.show);
    for (int y = tile.top; y < tile.bottom && tile != inner; ++y) {
      const std::size_t first = output.index(tile.left, y);
      if (output.owners) std::fill_n(output.owners + first, tile.width(), PixelOwner{});
      if (output.indices) std::fill_n(output.indices + first, tile.width(), -1);
      if (output.numbers) std::fill_n(output.numbers + first * each, tile.width() * each, 0.F);
    }
  }

  HWY_NOINLINE void write(const SurfaceRow& row) const {
    const int left = grid.area.left + row.first_column * kLanes;
    const int right = std::min(left + row.column_count * kLanes, grid.area.right);
    if (output.bytes) {
      return ImageWriter(scene, output, {})
          .write({left, row.y, right, row.y + 1}, [&](int /*y*/, int i) GOURAUD_INLINE {
            return any(row.ids[i].present()) ? color(row, i) : background();
          });
    }
    for (int i = 0, x = left; x < right; ++i, x += kLanes) {
      const int count = std::min(kLanes, right - x);
      const std::size_t first = output.index(x, row.y);
      if (output.owners || output.indices) write_owners(row.ids[i], first, count);
      if (output.numbers) write_numbers(row, i, first, count);
    }
  }

 private:
  /// Calls `visit(lanes, id, its meshlet)` for each id in the vector.
  HWY_INLINE void for_each_id(PrimitiveIds ids, const auto& visit) const {
    for (Mask left = ids.present(); any(left);) {
      const PrimitiveId id = ids.in_lane(first_lane(left));
      visit(ids == id, id, meshlets.meshlet_of(id));
      left = but_not(left, ids == id);
    }
  }

  HWY_INLINE Vector values(const SurfaceRow& row, int i) const {
    const SurfacePoint& point = row.fragments[i];
    const TexturePoint& uv = row.fragments[i].uv[0];
    if (output.show == Show::kNormal) return unit(point.normal);
    if (output.show == Show::kShadow) return Vector(row.fragments[i].visibility[0]);
    return output.show == Show::kUv ? Vector(uv.u, uv.v, 0.F) : Vector(point.position.z);
  }

  HWY_INLINE Color4 color(const SurfaceRow& row, int i) const {
    Rgb rgb = values(row, i);
    if (output.show == Show::kNormal) rgb = .5F * rgb + Rgb(.5F);
    if (output.show == Show::kDepth) rgb = output.grey_slope * rgb + Rgb(output.grey_offset);
    if (output.show == Show::kUv) {
      // 0 to 1 as they are, so that 1 is full; beyond that, repeating.
      for (Float* u : {&rgb.x, &rgb.y}) *u = select(*u == 1.F, 1.F, wrap(*u, Wrap::kRepeat));
    }
    if (output.show >= Show::kObject) {
      for_each_id(row.ids[i],
                  [&](Mask lanes, PrimitiveId id, const TileMeshlet& meshlet) GOURAUD_INLINE {
                    const Rgba bytes = object_color(number_of(id, meshlet));
                    const auto channel = [&](int k) { return static_cast<float>(bytes[k]) / 255; };
                    rgb = select(lanes, {channel(0), channel(1), channel(2)}, rgb);
                  });
    }
    Color4 fixed = to_fixed(rgb, 1.F);
    observer.buffered(fixed);
    if (scene.buffer_state.wireframe) fixed = under_wireframe(fixed, row.fragments[i].on_edge);
    return select(row.ids[i].present(), fixed, background());
  }

  HWY_INLINE void write_numbers(const SurfaceRow& row, int i, std::size_t first, int count) const {
    const float scale = output.show == Show::kDepth ? static_cast<float>(scene.depth_per_z) : 1;
    const Vector v = select(row.ids[i].present(), scale * values(row, i), Vector(0.F));
    const Lanes<float> components[3] = {Lanes<float>(v.x), Lanes<float>(v.y), Lanes<float>(v.z)};
    const int each = numbers_in_a_pixel(output.show);
    for (int lane = 0; lane < count; ++lane) {
      for (int k = 0; k < each; ++k)
        output.numbers[(first + lane) * each + k] = components[k][lane];
    }
  }

  /// A marker has none.
  PixelOwner owner_of(PrimitiveId id, const TileMeshlet& meshlet) const {
    const Draw& draw = *meshlet.draw;
    if (draw.instance.object >= scene.object_count) return {};
    const bool is_face = draw.meshlets().topology == Topology::kTriangles;
    return {draw.instance.object, draw.material_index(*meshlet.meshlet),
            is_face ? meshlet.index_in_mesh(id) : -1};
  }

  /// Of the object, the part or the material.
  int number_of(PrimitiveId id, const TileMeshlet& meshlet) const {
    if (output.show == Show::kObject) return meshlet.draw->instance.object;
    const auto [object, material, triangle] = owner_of(id, meshlet);
    if (object < 0) return -1;
    return output.show == Show::kPart ? output.numbering->part(object, triangle)
                                      : output.numbering->material(object, material);
  }

  HWY_INLINE void write_owners(PrimitiveIds ids, std::size_t first, int count) const {
    if (output.owners) std::fill_n(output.owners + first, count, PixelOwner{});
    if (output.indices) std::fill_n(output.indices + first, count, -1);
    for_each_id(ids, [&](Mask lanes, PrimitiveId id, const TileMeshlet& meshlet) GOURAUD_INLINE {
      const auto fill_lanes = [&](auto* to, auto value) GOURAUD_INLINE {
        for_each_lane(lanes, [&](int lane) { to[first + lane] = value; });
      };
      if (output.owners) fill_lanes(output.owners, owner_of(id, meshlet));
      if (output.indices) fill_lanes(output.indices, number_of(id, meshlet));
    });
  }
};

/// Stages 4 to 6 for the buffers. The geometry under each pixel is interpolated once for them all.
template <class Observer>
HWY_NOINLINE void write_buffers(const Rectangle& area, std::span<const Output> outputs,
                                Pipeline<Observer>& pipeline) {
  const Tile& tile = pipeline.tile;
  const CellGrid& grid = tile.grid;
  std::vector<BufferWriter<Observer>> writers;
  for (const Output& output : outputs) {
    if (!is_buffer(output.show)) continue;
    writers.push_back({*tile.scene, tile.meshlets, grid, output, pipeline.observer});
    writers.back().write_around(area, tile.meshlets.extent());
  }
  if (tile.empty()) return;
  const bool wants_shadow =
      std::ranges::find(outputs, Show::kShadow, &Output::show) != outputs.end();

  const PipelineState& state = tile.scene->buffer_state;
  const PrimitiveIds* const ids =
      pipeline.vertex_stage.find_visible(pipeline.frame.nearest.data()).ids;
  const Records records = pipeline.vertex_stage.shade(tile.meshlets.drawn_from(0), &state);

  Request requests[kBatch] = {};
  for (int y = grid.area.top; y < grid.area.bottom; ++y) {
    for (int first = 0; first < grid.columns; first += kBatch) {
      // An empty lane is given any primitive of the row, so that it has a record to read.
      const PrimitiveIds* const row = ids + grid.row_start(y) + first;
      const int count = std::min(kBatch, grid.columns - first);
      PrimitiveId any_id = kNoPrimitive;
      for (int i = 0; i < count && any_id == kNoPrimitive; ++i) {
        if (any(row[i].present())) any_id = row[i].in_lane(first_lane(row[i].present()));
      }
      for (int i = 0; i < count; ++i) {
        store(&requests[i].ids->bits, select(row[i].present(), row[i], any_id).bits);
        requests[i].x = grid.x_of(first + i);
        requests[i].y = static_cast<float>(y);
        requests[i].wanted = row[i].present();
        requests[i].run_starts = kEveryLane;
        requests[i].rows = 1;
      }
      PixelShader<Observer>& shader = pipeline.pixel_stage.batcher.shader;
      const Requests asked(requests, any_id == kNoPrimitive ? 0 : count);
      const Fragments fragments = shader.make_fragments(state, records, kManyRuns, asked, false);
      for (Fragment& fragment : fragments) fragment.visibility[0] = 1.F;
      if (wants_shadow) shader.cast_shadows(*tile.scene, state, records, kManyRuns, asked);
      for (const auto& writer : writers) writer.write({y, row, fragments.data(), first, count});
    }
  }
}

/// Stage 6 for a page of a shadow map.
HWY_NOINLINE inline void write_page(const Tile& tile, const Rectangle& area,
                                    const DepthBuffer& depth, const Output& output) {
  ShadowPage& page = *output.page;
  const Rectangle& inner = tile.meshlets.extent();
  Float nearest = page.nearest;
  Float farthest = page.farthest;
  for (int y = area.top; y < area.bottom; ++y) {
    float* const row = &page.depths[output.index(area.left, y)];
    const bool is_drawn = !tile.empty() && y >= inner.top && y < inner.bottom;
    const float* drawn =
        is_drawn ? reinterpret_cast<const float*>(depth.depths() + tile.grid.row_start(y))
                 : nullptr;
    if (!is_drawn || inner.width() < kPageSide) {
      for (int x = 0; x < kPageSide; x += kLanes) store(row + x, Float(kInfinitelyFar));
      if (is_drawn) std::copy_n(drawn, inner.width(), row + (inner.left - area.left));
      drawn = row;
    }
    for (int x = 0; x < kPageSide; x += kLanes) {
      const Float depths = load(drawn + x);
      store(row + x, depths);
      nearest = max(depths, nearest);
      farthest = min(depths, farthest);
    }
  }
  page.nearest = first_of(Float(hn::MaxOfLanes(kFloats, nearest.raw)));
  page.farthest = first_of(Float(hn::MinOfLanes(kFloats, farthest.raw)));
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
