// One tile, from meshlets to bytes, all within one core's cache.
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
  Progress render(const Frame& frame, const Rectangle& tile, std::span<BinnedMeshlet> meshlets,
                  Image& image) {
    Progress progress;
    if (!meshlets.empty()) {
      rasterize(frame, tile, meshlets);  // Stages 2 and 3.
      if (visibility.overfull()) return render_halves(frame, tile, meshlets, image);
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
  void rasterize(const Frame& frame, const Rectangle& tile, std::span<BinnedMeshlet> meshlets) {
    // Opaque meshlets go first, and from the nearest, so that they hide as much as they can.
    const auto translucent =
        std::partition(meshlets.begin(), meshlets.end(),
                       [&](const auto& binned) { return is_opaque(frame, binned); });
    const auto nearer = [](const auto& a, const auto& b) { return a.nearest > b.nearest; };
    std::sort(meshlets.begin(), translucent, nearer);
    std::sort(translucent, meshlets.end(), nearer);

    assembler.reset(frame, tile);
    visibility.reset(tile, frame.samples);
    draw<false>({meshlets.begin(), translucent});
    draw<true>({translucent, meshlets.end()});
    if (!visibility.overfull()) visibility.sort_stacks(assembler.triangles().order.data());
  }

  Assembler assembler;
  VisibilityBuffer visibility;
  VertexShader vertices;
  Compositor compositor;

 private:
  /// Every translucent layer is kept, so under hundreds of them only a smaller tile bounds memory.
  Progress render_halves(const Frame& frame, const Rectangle& tile,
                         std::span<BinnedMeshlet> meshlets, Image& image) {
    const int middle = tile.top + tile.height() / 2;
    Progress progress = render(frame, {tile.left, tile.top, tile.right, middle}, meshlets, image);
    progress.add(render(frame, {tile.left, middle, tile.right, tile.bottom}, meshlets, image));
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

  static bool is_opaque(const Frame& frame, const BinnedMeshlet& binned) {
    const Draw& draw = frame.draws[binned.draw];
    const int material = draw.material(draw.mesh().meshlets[binned.meshlet]);
    return frame.surfaces[frame.materials[material].surface].alpha == AlphaMode::kOpaque;
  }

  template <bool Translucent>
  void draw(std::span<const BinnedMeshlet> meshlets) {
    const auto shows = [&](const BinnedMeshlet& meshlet) {
      return !visibility.hides(meshlet.box(), meshlet.nearest);
    };
    auto next = std::find_if(meshlets.begin(), meshlets.end(), shows);
    while (next != meshlets.end() && !visibility.overfull()) {
      // The next meshlet comes from memory while this one is drawn.
      const BinnedMeshlet& meshlet = *next;
      next = std::find_if(next + 1, meshlets.end(), shows);
      if (next != meshlets.end()) assembler.prefetch(*next);

      const int first_id = assembler.triangles().size;
      auto& list = assembler.assemble(meshlet);
      if (list.size == 0) continue;
      visibility.draw<Translucent>(list, first_id, assembler.triangles().order.data());
    }
  }
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
