// How a vector of pixels reads its primitives' records. Neighbouring pixels mostly share a
// primitive, and the fewer there are, the cheaper the fetch. Every way gives the same numbers.
#pragma once

#include "renderer/pipeline/fragments.h"
#include "renderer/pipeline/visible_geometry.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A run is some neighbouring lanes with one primitive. There is a way to fetch for up to each of
/// these numbers of runs.
inline constexpr int kMostRuns[] = {1, std::max(kGroups, 1), std::max(2 * kGroups, 1), kLanes};
inline constexpr int kFetchWays = std::size(kMostRuns);

/// A bit for each wanted lane whose id the lane before it does not have.
HWY_INLINE unsigned find_run_starts(Int ids, Mask wanted) {
  return bits(wanted) & (~bits(ids == pick(ids, max(lane_index() - 1, 0))) | 1);
}

HWY_INLINE int choose_fetch(unsigned run_starts) {
  static constexpr auto kWays = [] {
    std::array<std::uint8_t, kLanes + 1> ways{};
    for (int runs = 0; runs <= kLanes; ++runs) {
      while (kMostRuns[ways[runs]] < runs) ++ways[runs];
    }
    return ways;
  }();
  return kWays[std::popcount(run_starts)];
}

/// A lane that is not wanted reads the records of one that is.
template <int Runs>
class RecordFetcher {
 public:
  RecordFetcher() = default;

  HWY_INLINE RecordFetcher(const Records& records, const Request& request) {
    unsigned starts = request.run_starts;
    if constexpr (Runs == kLanes) {
      const Int first = request.ids[std::countr_zero(starts)];
      const Lanes<std::int32_t> ids(select(request.wanted, load(request.ids.of), first));
      HWY_UNROLL(16)
      for (int lane = 0; lane < kLanes; ++lane) primitives_[lane] = records.of(ids[lane]);
    } else {
      if constexpr (kFew) which_ = few_lanes<Runs>(count_before((starts & (starts - 1)) >> 1));
      const unsigned last = Runs > 2 ? std::bit_floor(starts) : 0;
      HWY_UNROLL(16)
      for (int run = 0; run < Runs; ++run, starts = (starts & (starts - 1)) | last) {
        primitives_[run] = records.of(request.ids[std::countr_zero(starts)]);
      }
    }
  }

  HWY_INLINE WeightPlanes planes() const {
    const auto plane = [&](int which) GOURAUD_INLINE {
      return fetch([&](int i) { return primitives_[i]->planes[which]; });
    };
    Float4 second = plane(0);
    Float4 third = plane(1);
    Float4 sum = plane(2);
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
    Float4 all = varying(first, corner);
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
