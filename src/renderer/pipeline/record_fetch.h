// How a vector of pixels reads its primitives' records. Neighbouring pixels mostly share a
// primitive, and the fewer there are, the cheaper the fetch. The numbers are the same.
#pragma once

#include "renderer/pipeline/fragments.h"
#include "renderer/pipeline/vertex_stage.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// How many runs of neighbouring lanes with one primitive a vector has: 1, up to kFewRuns, or more.
enum RunCount { kOneRun, kSomeRuns, kManyRuns };
inline constexpr int kFewRuns = std::max(kLanes / 2, 1);

/// A bit for each wanted lane whose id the lane before it does not have.
HWY_INLINE unsigned find_run_starts(PrimitiveIds ids, Mask wanted) {
  return bits(wanted) & (~bits(ids.bits == pick(ids.bits, max(lane_index() - 1, 0))) | 1);
}

HWY_INLINE RunCount count_runs(unsigned run_starts) {
  const int runs = std::popcount(run_starts);
  return static_cast<RunCount>(int{runs > 1} + int{runs > kFewRuns});
}

/// Calls `work(the most runs that there can be)`, with a constant.
HWY_INLINE auto with_runs_known(RunCount runs, const auto& work) {
  if (runs == kOneRun) return work(std::integral_constant<int, 1>());
  if (runs == kSomeRuns) return work(std::integral_constant<int, kFewRuns>());
  return work(std::integral_constant<int, kLanes>());
}

/// For up to `Runs` runs. A lane that is not wanted reads the records of one that is.
template <int Runs>
class RecordFetcher {
 public:
  RecordFetcher() = default;

  HWY_INLINE RecordFetcher(const Records& records, const Request& request) {
    unsigned starts = request.run_starts;
    if constexpr (Runs == kLanes) {
      const PrimitiveIds first = request.ids[std::countr_zero(starts)];
      const Lanes<std::int32_t> ids(select(request.wanted, load(request.ids), first).bits);
      HWY_UNROLL(16)
      for (int lane = 0; lane < kLanes; ++lane) primitives_[lane] = records.of({ids[lane]});
    } else {
      // `which_` is each lane's run, from 0. Slots to spare repeat the `last` run, so that they are
      // valid.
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
      return fetch([&](const PrimitiveRecord* primitive) { return primitive->planes[which]; });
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
    return fetch_runs(address(first, corner));
  }

  HWY_INLINE Float2Lanes first_two(const float* first, int corner) const {
    if constexpr (Runs > 1 && !kFew) return load_float2(address(first, corner));
    Float4 all = varying(first, corner);
    return {all.x, all.y};
  }

  /// The four words at `words_of(a lane's PrimitiveRecord)`.
  HWY_INLINE Float4 fetch(const auto& words_of) const {
    return fetch_runs([&](int run) GOURAUD_INLINE { return words_of(primitives_[run]); });
  }

 private:
  // NOLINTNEXTLINE(misc-redundant-expression): it is always false only where a vector has one lane.
  static constexpr bool kFew = Runs > 1 && Runs < kLanes;

  HWY_INLINE auto address(const float* first, int corner) const {
    return [=, this](int run) GOURAUD_INLINE { return first + primitives_[run]->vertices[corner]; };
  }

  HWY_INLINE Float4 fetch_runs(const auto& words_of) const {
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
