// One tile, from chunks to bytes, all within one core's cache.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "pipeline/assembly.h"
#include "pipeline/compositing.h"
#include "pipeline/vertex_shading.h"
#include "raster/visibility.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

struct alignas(kVectorAlignment) TileRenderer {
  Progress render(const Frame& frame, const Rectangle& tile, std::span<BinnedChunk> chunks,
                  Image& image) {
    Progress progress;
    if (!chunks.empty()) {
      rasterize(frame, tile, chunks);  // Stages 2 and 3.
      if (visibility.overfull()) return render_halves(frame, tile, chunks, image);
      vertices.run(frame, assembler.triangles(), visibility);  // Stage 4.
      progress = assembler.progress();
      progress.covered = vertices.any_visible();
    }
    compositor.reset(frame, vertices);
    write_rows(frame, tile, progress.covered, image);  // Stages 5 and 6.
    progress.add(compositor.progress());
    return progress;
  }

  /// Finds the triangles that each sample sees, unless `visibility` becomes overfull.
  void rasterize(const Frame& frame, const Rectangle& tile, std::span<BinnedChunk> chunks) {
    // Opaque chunks go first, and from the nearest, so that they hide as much as they can.
    const auto translucent = std::partition(
        chunks.begin(), chunks.end(), [&](const auto& binned) { return is_opaque(frame, binned); });
    const auto nearer = [](const auto& a, const auto& b) { return a.nearest > b.nearest; };
    std::sort(chunks.begin(), translucent, nearer);
    std::sort(translucent, chunks.end(), nearer);

    assembler.reset(frame, tile);
    visibility.reset(tile, frame.samples);
    draw<false>({chunks.begin(), translucent});
    draw<true>({translucent, chunks.end()});
    if (!visibility.overfull()) visibility.sort_stacks(assembler.triangles().order.data());
  }

  Assembler assembler;
  VisibilityBuffer visibility;
  VertexShader vertices;
  Compositor compositor;

 private:
  /// Every translucent layer is kept, so under hundreds of them only a smaller tile bounds memory.
  Progress render_halves(const Frame& frame, const Rectangle& tile, std::span<BinnedChunk> chunks,
                         Image& image) {
    const int middle = tile.top + tile.height() / 2;
    Progress progress = render(frame, {tile.left, tile.top, tile.right, middle}, chunks, image);
    progress.add(render(frame, {tile.left, middle, tile.right, tile.bottom}, chunks, image));
    return progress;
  }

  void write_rows(const Frame& frame, const Rectangle& tile, bool covered, Image& image) {
    const Rectangle picture = frame.picture();
    const std::uint8_t* const empty = covered ? nullptr : compositor.empty_row();
    const int bytes = tile.width() * image.channels;
    for (int row = 0; row < tile.height(); ++row) {
      std::uint8_t* const to =
          &image.pixels[image.offset(tile.left - picture.left, tile.top - picture.top + row)];
      // The picture is far from the cache, and a store that waits holds up all those after it.
      prefetch_all(to, bytes);
      std::memcpy(to, empty ? empty : compositor.row(visibility, row), bytes);
    }
  }

  static bool is_opaque(const Frame& frame, const BinnedChunk& binned) {
    const Draw& draw = frame.draws[binned.draw];
    const int material = draw.material(draw.mesh().chunks[binned.chunk]);
    return frame.surfaces[frame.materials[material].surface].alpha == AlphaMode::kOpaque;
  }

  template <bool Translucent>
  void draw(std::span<const BinnedChunk> chunks) {
    const auto shows = [&](const BinnedChunk& chunk) {
      return !visibility.hides(chunk.box(), chunk.nearest);
    };
    auto next = std::find_if(chunks.begin(), chunks.end(), shows);
    while (next != chunks.end() && !visibility.overfull()) {
      // The next chunk comes from memory while this one is drawn.
      const BinnedChunk& chunk = *next;
      next = std::find_if(next + 1, chunks.end(), shows);
      if (next != chunks.end()) assembler.prefetch(*next);

      const int first_id = assembler.triangles().size;
      auto& list = assembler.assemble(chunk);
      if (list.size == 0) continue;
      visibility.draw<Translucent>(list, first_id, assembler.triangles().order.data());
    }
  }
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
