// How a vector of pixels reads its primitives' records. Neighbouring pixels mostly share a
// primitive, and the fewer there are, the cheaper the fetch. Every way gives the same numbers.
#pragma once

#include "pipeline/fragments.h"
#include "pipeline/visible_geometry.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A run is some neighbouring lanes with one primitive. There is a way to fetch for up to each of
/// these numbers of runs.
inline constexpr int kMostRuns[] = {1, std::max(kGroups, 1), std::max(2 * kGroups, 1), kLanes};
inline constexpr int kFetchWays = std::size(kMostRuns);

/// A bit for each lane, but the last, whose next has another id.
HWY_INLINE unsigned find_run_ends(Int ids) {
  return bits(ids == pick(ids, min(lane_index() + 1, kLanes - 1))) ^ kEveryLane;
}

HWY_INLINE int choose_fetch(unsigned run_ends) {
  static constexpr auto kWays = [] {
    std::array<std::uint8_t, kLanes> ways{};
    for (int more = 0; more < kLanes; ++more) {
      while (kMostRuns[ways[more]] <= more) ++ways[more];
    }
    return ways;
  }();
  return kWays[std::popcount(run_ends)];
}

template <int Runs>
class RecordFetcher {
 public:
  RecordFetcher() = default;

  HWY_INLINE RecordFetcher(const Records& records, const Request& request) {
    unsigned ends = request.run_ends;
    if constexpr (kFew) which_ = few_lanes<Runs>(count_before(ends));
    HWY_UNROLL(16)
    for (int run = 0; run < Runs; ++run, ends &= ends - 1) {
      primitives_[run] =
          records.of(request.ids[kFew ? std::countr_zero(ends | 1U << (kLanes - 1)) : run]);
    }
  }

  HWY_INLINE WeightPlanes planes() const {
    const auto plane = [&](int which) GOURAUD_INLINE {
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

  /// A varying at one of PrimitiveRecord::vertices. `first` is that of the first vertex record.
  HWY_INLINE Float4 varying(const float* first, int corner) const {
    return fetch(address(first, corner));
  }

  HWY_INLINE Float2Lanes first_two(const float* first, int corner) const {
    if constexpr (Runs > 1 && !kFew) return load_float2(address(first, corner));
    const Float4 all = varying(first, corner);
    return {all.x, all.y};
  }

 private:
  // NOLINTNEXTLINE(misc-redundant-expression): it is always false only where a vector has one lane.
  static constexpr bool kFew = Runs > 1 && Runs < kLanes;

  HWY_INLINE auto address(const float* first, int corner) const {
    return [=, this](int run) GOURAUD_INLINE { return first + primitives_[run]->vertices[corner]; };
  }

  HWY_INLINE Float4 fetch(const auto& words_of) const {
    if constexpr (Runs == 1) {
      return broadcast_float4(words_of(0));
    } else if constexpr (kFew) {
      return load_few_float4<Runs>(words_of, which_);
    } else {
      return load_float4(words_of);
    }
  }

  Int which_;
  const PrimitiveRecord* primitives_[Runs];
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
