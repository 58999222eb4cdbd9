// How a vector of pixels finds its triangles' vertex records. Neighbouring pixels mostly share a
// triangle, and the fewer there are, the cheaper the fetch.
#pragma once

#include "pipeline/vertex_shading.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// One quad of the vertex record, at each of the three corners.
struct Corners {
  Quad a, b, c;
};

enum class Triangles { kOne, kFew, kMany };

class CornerAddresses {
 public:
  /// Takes each lane's triangle, and returns each lane's surface. `first_id` is any of `ids`.
  HWY_INLINE Int set(const TriangleRecord* triangles, Int ids, int first_id) {
    if (all(ids == first_id)) {
      count_ = Triangles::kOne;
      one_ = &triangles[first_id];
      return one_->surface;
    }

    const Mask starts_run = (ids != pick(ids, max(lane_index() - 1, 0))) | lanes_below(1);
    if (const int runs = count(starts_run); runs <= kFewQuads) {
      count_ = Triangles::kFew;
      const Int run_ids = select(lanes_below(runs), pack(starts_run, ids), first_id);
      Int start = 0;
      for (int run = 1; run < kFewQuads; ++run)
        start = select(ids == broadcast(run_ids, run), Int(4 * run), start);
      offsets_[1].set(pick(run_ids, lane_index() >> 2) << 2);
      const Int records = load_few_quads(triangles, offsets_[1].of_lane);
      offsets_[0].set(records);
      start_ = start;
      return pick(records, start + 3);
    }

    count_ = Triangles::kMany;
    const auto [a, b, c, surfaces] = load_quads(triangles, ids << 2);
    offsets_[0].set(as_int(a));
    offsets_[1].set(as_int(b));
    offsets_[2].set(as_int(c));
    return as_int(surfaces);
  }

  Triangles how_many() const { return count_; }

  /// `quads` is where the wanted part of the first vertex record starts.
  template <Triangles Count>
  HWY_INLINE Corners fetch(const float* quads) const {
    return {fetch<Count>(quads, 0), fetch<Count>(quads, 1), fetch<Count>(quads, 2)};
  }

 private:
  template <Triangles Count>
  HWY_INLINE Quad fetch(const float* quads, int corner) const {
    if constexpr (Count == Triangles::kOne) return broadcast_quad(quads + one_->corners[corner]);
    if constexpr (Count == Triangles::kMany) return load_quads(quads, offsets_[corner]);
    return pick_quads(load_few_quads(quads, offsets_[0].of_lane + corner), start_);
  }

  Triangles count_;
  const TriangleRecord* one_;
  Int start_;           ///< kFew: where each lane's triangle starts in `offsets_[0]`.
  Offsets offsets_[3];  ///< kFew: the first holds the TriangleRecords. kMany: each corner's.
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
