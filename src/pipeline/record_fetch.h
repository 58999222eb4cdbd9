// How a vector of pixels reads its primitives' records. Neighbouring pixels mostly share a
// primitive, and the fewer there are, the cheaper the fetch. All three ways give the same numbers.
#pragma once

#include "pipeline/fragments.h"
#include "pipeline/visible_geometry.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// How many runs of one primitive a vector has.
enum Runs { kOneRun, kFewRuns, kManyRuns };

HWY_INLINE unsigned find_run_starts(Int ids) {
  return bits(ids != pick(ids, max(lane_index() - 1, 0)));
}

/// The records of kFewRuns fit side by side in one vector.
HWY_INLINE int classify_runs(unsigned run_starts) {
  const int more = std::popcount(run_starts);
  return (more > 0) + (more >= std::max(kGroups, 1));
}

template <Runs Count>
class RecordFetcher {
 public:
  HWY_INLINE RecordFetcher(const Records& records, const Request& request)
      : vertices_(records.vertices) {
    if constexpr (Count == kFewRuns) {
      unsigned starts = request.run_starts;
      primitives_[0] = records.of(request.ids[0]);
      HWY_UNROLL(4)
      for (int run = 1; run < kSize; ++run, starts &= starts - 1) {
        const int lane = std::countr_zero(starts | 1U << (kLanes - 1));
        primitives_[run] = records.of(request.ids[lane]);
        group_ = select(lanes_below(lane), group_, 4 * run);
      }
    } else {
      HWY_UNROLL(16)
      for (int lane = 0; lane < kSize; ++lane) primitives_[lane] = records.of(request.ids[lane]);
    }
  }

  HWY_INLINE WeightPlanes planes() const {
    const auto plane = [&](int which) HWY_ATTR {
      return fetch([&](int i) { return primitives_[i]->planes[which]; });
    };
    const Float4 second = plane(0);
    const Float4 third = plane(1);
    const Float4 sum = plane(2);
    return {{second.x, second.y, second.z},
            {third.x, third.y, third.z},
            {sum.x, sum.y, sum.z},
            second.w,
            third.w};
  }

  /// A varying at one of PrimitiveRecord::vertices.
  HWY_INLINE Float4 varying(int offset, int corner) const { return fetch(address(offset, corner)); }

  HWY_INLINE Float2Lanes first_two(int offset, int corner) const {
    if constexpr (Count == kManyRuns) return load_float2(address(offset, corner));
    const Float4 all = varying(offset, corner);
    return {all.x, all.y};
  }

 private:
  static constexpr int kSize = Count == kOneRun    ? 1
                               : Count == kFewRuns ? std::max(kGroups, 1)
                                                   : kLanes;

  HWY_INLINE auto address(int offset, int corner) const {
    return [this, corner, words = vertices_ + offset](int i) {
      return words + primitives_[i]->vertices[corner];
    };
  }

  HWY_INLINE Float4 fetch(const auto& words_of) const {
    if constexpr (Count == kOneRun) {
      return broadcast_float4(words_of(0));
    } else if constexpr (Count == kFewRuns) {
      return pick_float4(load_groups(words_of), group_);
    } else {
      return load_float4(words_of);
    }
  }

  const float* vertices_;
  const PrimitiveRecord* primitives_[kSize];
  Int group_ = 0;  ///< kFewRuns: the lane at which each lane's run has its four words.
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
