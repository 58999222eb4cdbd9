// How a frame is shared among threads. Meshlets are sorted into horizontal bands, and each band is
// cut into tiles that are rendered apart. No choice made here can change a pixel.
#pragma once

#include <tbb/enumerable_thread_specific.h>

#include <memory>
#include <vector>

#include "pipeline/dispatch/kernels.h"

namespace gouraud {

class Tiler {
 public:
  explicit Tiler(InstructionSet instruction_set) : instruction_set_(std::move(instruction_set)) {}

  /// Finds the meshlets that may be visible, and lists each in the bands that it touches.
  void bin_meshlets(const Frame& frame);

  /// Those of the last `bin_meshlets` that touch `region`, which must lie in one band.
  void collect(const Frame& frame, const Rectangle& region,
               std::vector<BinnedMeshlet>& meshlets) const;

  /// Renders every tile into `image`, which has the frame's size.
  Progress render_tiles(const Frame& frame, Image& image);

 private:
  /// Some of one draw's meshlets.
  struct Slice {
    int draw, first, end;
  };

  struct Worker {
    std::unique_ptr<Kernels> kernels;
    std::vector<BinnedMeshlet> meshlets;
    Progress progress;
  };

  using Bands = std::vector<std::vector<BinnedMeshlet>>;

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
