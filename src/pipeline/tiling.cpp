#include "pipeline/tiling.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

namespace gouraud {
namespace {

constexpr int kSliceMeshlets = 256;

int divide_up(int count, int size) { return (count + size - 1) / size; }

}  // namespace

Tiler::Worker& Tiler::worker() {
  Worker& worker = workers_.local();
  if (!worker.kernels) worker.kernels = instruction_set_.make_kernels();
  return worker;
}

/// As large as stays in a core's cache, since a meshlet is transformed for each tile that it
/// touches; then smaller, until every thread has several.
void Tiler::choose_tile_size(const Frame& frame) {
  constexpr int kTilesPerThread = 8;
  tile_width_ = kMaxTileWidth;
  tile_height_ = frame.samples > 2 ? 32 : 64;
  const int wanted = kTilesPerThread * tbb::this_task_arena::max_concurrency();
  while (tile_width_ > 32 &&
         divide_up(frame.width, tile_width_) * divide_up(frame.height, tile_height_) < wanted) {
    (tile_width_ > 2 * tile_height_ ? tile_width_ : tile_height_) /= 2;
  }
}

void Tiler::slice_draws(const Frame& frame) {
  slices_.clear();
  for (int draw = 0; draw < std::ssize(frame.draws); ++draw) {
    const auto meshlets = static_cast<int>(frame.draws[draw].mesh().meshlets.size());
    for (int first = 0; first < meshlets; first += kSliceMeshlets) {
      slices_.push_back({draw, first, std::min(first + kSliceMeshlets, meshlets)});
    }
  }
}

void Tiler::bin_meshlets(const Frame& frame) {
  choose_tile_size(frame);
  slice_draws(frame);
  const int top = frame.picture().top;
  const int band_count = divide_up(frame.height, tile_height_);
  for (Bands& bands : bins_) {
    bands.resize(band_count);
    for (auto& band : bands) band.clear();
  }

  // Each thread fills bands of its own, so none waits for another.
  tbb::parallel_for(tbb::blocked_range(slices_.begin(), slices_.end(), 4), [&](const auto& slices) {
    Worker& self = worker();
    Bands& bands = bins_.local();
    bands.resize(band_count);
    for (const Slice& slice : slices) {
      self.meshlets.clear();
      self.kernels->bound_meshlets(frame, slice.draw, slice.first, slice.end, self.meshlets);
      for (const BinnedMeshlet& meshlet : self.meshlets) {
        const int end = divide_up(meshlet.bottom - top, tile_height_);
        for (int band = (meshlet.top - top) / tile_height_; band < end; ++band) {
          bands[band].push_back(meshlet);
        }
      }
    }
  });
}

void Tiler::collect(const Frame& frame, const Rectangle& region,
                    std::vector<BinnedMeshlet>& meshlets) const {
  meshlets.clear();
  for (const Bands& bands : bins_) {
    for (const BinnedMeshlet& meshlet : bands[(region.top - frame.picture().top) / tile_height_]) {
      if ((meshlet.left < region.right) & (meshlet.right > region.left))
        meshlets.push_back(meshlet);
    }
  }
}

Progress Tiler::render_tiles(const Frame& frame, Image& image) {
  const Rectangle picture = frame.picture();
  const int columns = divide_up(frame.width, tile_width_);
  const int tiles = columns * divide_up(frame.height, tile_height_);
  tbb::parallel_for(
      0, tiles,
      [&](int index) {
        const int left = picture.left + index % columns * tile_width_;
        const int top = picture.top + index / columns * tile_height_;
        const Rectangle tile = {left, top, std::min(left + tile_width_, picture.right),
                                std::min(top + tile_height_, picture.bottom)};
        Worker& self = worker();
        collect(frame, tile, self.meshlets);
        self.progress.add(self.kernels->render_tile(frame, tile, self.meshlets, image));
      },
      tbb::simple_partitioner());

  Progress progress;
  for (Worker& each : workers_) progress.add(std::exchange(each.progress, {}));
  return progress;
}

}  // namespace gouraud
