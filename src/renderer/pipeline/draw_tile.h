// Stages 2 to 6, for one tile. Start reading here; docs/pipeline.md follows one triangle through.
#pragma once

#include "renderer/pipeline/buffer_writing.h"
#include "renderer/pipeline/cut_outs.h"
#include "renderer/pipeline/translucency.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Draws the objects of one layer over the tile's colours. False if hundreds of faces in one plane
/// have filled the depth buffer's memory for near ties, so that the tile has to be split.
template <class Observer>
bool draw_layer(const TileLayer& layer, Pipeline<Observer>& pipeline) {
  Tile& tile = pipeline.tile;
  Framebuffer& frame = pipeline.frame;
  frame.depth.clear(tile.grid, tile.scene->tolerance);

  // Find the nearest opaque triangle at each sample.
  const std::size_t first_drawn = tile.meshlets.drawn_count();
  for (const TileMeshlet* meshlet : layer[Pass::kOpaque]) {
    // 2. Transform, cull and clip.
    TriangleList& triangles = pipeline.assembler.assemble(*meshlet, tile.grid.area, frame.depth);
    if (triangles.size == 0) continue;

    // 3. Scan-convert, and test depth.
    scan_convert(triangles, tile.grid, frame.depth.test_for(triangles.largest_depth(), tile.order));
    if (frame.depth.overfull()) return false;
  }
  const bool has_opaque = tile.meshlets.drawn_count() > first_drawn;

  // Cut-outs may hide some of those, so they are drawn before any is shaded.
  const bool has_cut_outs = draw_cut_outs(layer[Pass::kAlphaTested], pipeline);
  if (frame.depth.overfull()) return false;
  if (!tile.wants_colors && !tile.wants_buffers) return true;  // A shadow map needs no more.

  if (const PrimitiveIds* ids = frame.find_unshaded(tile, has_opaque, has_cut_outs)) {
    // 4. Light the vertices of the triangles that turned out to be visible.
    const VisibleSamples visible = pipeline.vertex_stage.find_visible(ids);
    const Records records = pipeline.vertex_stage.shade(tile.meshlets.drawn_from(first_drawn));

    // 5. Interpolate, texture and fog.
    if (tile.wants_colors) pipeline.pixel_stage.shade(visible, records, frame.colors);
  }
  frame.note_opaque(tile);
  pipeline.observer.hits(Pass::kOpaque, frame.depth.depths(), frame.depth.ids(), 1,
                         tile.grid.samples);

  // Translucent surfaces take the same stages, and are then blended over all that.
  draw_translucent(layer[Pass::kTranslucent], pipeline);
  return true;
}

/// `binned` holds every meshlet that touches the area. Among the outputs, images come first.
template <class Observer>
void draw_tile(const PreparedScene& scene, const Rectangle& area,
               std::span<const BinnedMeshlet> binned, std::span<const Output> outputs,
               Pipeline<Observer>& pipeline) {
  Tile& tile = pipeline.tile;
  const auto draw_in_halves = [&] {
    const int middle = area.top + area.height() / 2;
    ++tile.statistics.split_tiles;
    draw_tile(scene, {area.left, area.top, area.right, middle}, binned, outputs, pipeline);
    draw_tile(scene, {area.left, middle, area.right, area.bottom}, binned, outputs, pipeline);
  };
  if (is_crowded(area, binned)) return draw_in_halves();

  tile.begin(scene, area, binned, outputs);
  if (!tile.empty()) {
    pipeline.frame.clear(tile);
    pipeline.a_buffer.reset(tile.grid);
  }

  for (const TileLayer& layer : tile.meshlets.layers()) {
    if (!draw_layer(layer, pipeline)) return draw_in_halves();
  }

  // 6. Average each pixel's samples, and write its bytes.
  for (const Output& output : outputs) {
    if (output.page) {
      write_page(tile, area, pipeline.frame.depth, output);
    } else if (!is_buffer(output.show)) {
      write_image(tile, area, pipeline.frame.colors, output);
    }
  }
  if (tile.wants_buffers) write_buffers(area, outputs, pipeline);
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
