// How a frame is shared among threads. Chunks are sorted into horizontal bands, and each band is
// cut into tiles that are rendered apart. No choice made here can change a pixel.
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <memory>
#include <vector>

#include "pipeline/kernels.h"

namespace gouraud {

class Tiler {
 public:
  explicit Tiler(InstructionSet instruction_set) : instruction_set_(std::move(instruction_set)) {}

  /// Finds the chunks that may be visible, and lists each in the bands that it touches.
  void bin_chunks(const Frame& frame);

  /// Those of the last `bin_chunks` that touch `region`, which must lie in one band.
  void collect(const Frame& frame, const Rectangle& region, std::vector<BinnedChunk>& chunks) const;

  /// Renders every tile into `image`, which has the frame's size.
  Progress render_tiles(const Frame& frame, Image& image);

 private:
  /// Some of one draw's chunks.
  struct Slice {
    int draw, first, end;
  };

  struct Worker {
    std::unique_ptr<Kernels> kernels;
    std::vector<BinnedChunk> chunks;
    Progress progress;
  };

  using Bands = std::vector<std::vector<BinnedChunk>>;

  Worker& worker();
  void choose_tile_size(const Frame& frame);
  void slice_draws(const Frame& frame);

  InstructionSet instruction_set_;
  int tile_width_ = 0;
  int tile_height_ = 0;
  std::vector<Slice> slices_;
  tbb::enumerable_thread_specific<Worker> workers_;
  tbb::enumerable_thread_specific<Bands> bins_;
};

}  // namespace gouraud
