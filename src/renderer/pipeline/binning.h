// Stage 1: cuts the image into tiles, which threads draw apart, and lists the meshlets that touch
// each. No choice made here can change a pixel.
#pragma once

#include <span>
#include <vector>

#include "renderer/pipeline/kernel.h"

namespace gouraud {

class Bins {
 public:
  void fill(const PreparedScene& scene, Workers& workers);

  int tile_count() const { return columns_ * rows_; }
  Rectangle tile(int index) const;  ///< They go row by row from the top.
  int tile_at(int x, int y) const;  ///< From the image's top left.

  /// Replaces `found` with the meshlets that touch a tile.
  void collect(int tile, std::vector<BinnedMeshlet>& found) const;

 private:
  /// Some of one draw's meshlets.
  struct Slice {
    int draw, first, end;
  };

  /// One task's share of the meshlets, and then the same sorted by tile.
  struct Share {
    std::vector<Slice> slices;
    std::vector<BinnedMeshlet> meshlets;
    Buffer<int> by_tile;
    std::vector<int> tile_ends;
  };

  void choose_tile_size(const PreparedScene& scene);
  void share_out(const PreparedScene& scene);
  void sort_by_tile(Share& share) const;

  Rectangle image_{};
  int width_bits_ = 0;
  int height_bits_ = 0;
  int columns_ = 0;
  int rows_ = 0;
  std::vector<Share> shares_;
};

/// All six stages, for the whole image. It is in renderer.cpp.
Statistics draw_frame(const PreparedScene& scene, Outputs& outputs, Bins& bins, Workers& workers,
                      ShadowMaps* shadows = nullptr);

}  // namespace gouraud
