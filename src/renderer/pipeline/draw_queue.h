// The order in which a tile's cut-outs are drawn. It changes no pixel, only the work.
#pragma once

#include <queue>
#include <span>
#include <utility>

#include "renderer/pipeline/tile_meshlets.h"

namespace gouraud {

/// Meshlets come nearest first, by their bounding boxes. But a box may be far nearer than the
/// meshlet's triangles in this tile, so a meshlet can be put back once their depth is known.
class DrawQueue {
 public:
  explicit DrawQueue(std::span<const TileMeshlet* const> nearest_first) : fresh_(nearest_first) {}

  bool empty() const { return fresh_.empty() && put_back_.empty(); }

  const TileMeshlet& take() {
    if (!put_back_.empty() && !has_fresh_nearer_than(put_back_.top().first)) {
      const TileMeshlet* const again = put_back_.top().second;
      put_back_.pop();
      taken_ = nullptr;
      return *again;
    }
    taken_ = fresh_.front();
    fresh_ = fresh_.subspan(1);
    return *taken_;
  }

  /// Puts back the meshlet that was just taken if others are nearer than `depth`, and says whether
  /// it did. None is put back twice.
  bool put_back(float depth) {
    const bool others_first =
        has_fresh_nearer_than(depth) || (!put_back_.empty() && put_back_.top().first > depth);
    if (!taken_ || !others_first) return false;
    put_back_.emplace(depth, taken_);
    return true;
  }

 private:
  bool has_fresh_nearer_than(float depth) const {
    return !fresh_.empty() && fresh_.front()->binned->nearest > depth;
  }

  std::span<const TileMeshlet* const> fresh_;
  std::priority_queue<std::pair<float, const TileMeshlet*>> put_back_;
  const TileMeshlet* taken_ = nullptr;  ///< Null if it had been put back.
};

}  // namespace gouraud
