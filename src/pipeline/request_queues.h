// Gathers vectors of pixels into batches for the pixel shader. A batch has one pipeline state and
// one way of fetching its records, so nothing in its loops is left for the processor to guess.
#pragma once

#include "pipeline/pixel_shading.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

template <class Observer>
class RequestQueues {
 public:
  RequestQueues(Statistics& statistics, Observer& observer) : shader(statistics, observer) {}

  void reset(const PreparedScene& scene, const TileMeshlets& meshlets, const Records& records) {
    scene_ = &scene;
    meshlets_ = &meshlets;
    records_ = records;
    leave_state();
  }

  /// Each lane of `result` that has a primitive in `ids` is shaded by the time `finish` returns.
  HWY_INLINE void request(Int ids, Float x, Float y, Color4* result) {
    if (all(ids == last_whole_)) return enqueue(0, 0, ids == ids, ids, x, y, result);
    if (const Mask usual = in_range(ids); all(usual)) {
      last_whole_ = broadcast(ids, 0);
      return enqueue(usual, ids, x, y, result);
    }
    for (Mask left = present(ids); any(left);) {
      const int first = lane_of(ids, first_lane(left));
      if (first < range_.first || first >= range_.end) switch_to(meshlets_->range_of(first));
      const Mask wanted = in_range(ids);
      enqueue(wanted, select(wanted, ids, first), x, y, result);
      left = left ^ wanted;
    }
  }

  void finish() {
    for (; in_use_ != 0; in_use_ &= in_use_ - 1) flush(queues_[std::countr_zero(in_use_)]);
    leave_state();
  }

  PixelShader<Observer> shader;

 private:
  /// A state's requests, for each way of fetching.
  struct Queue {
    int state = 0;
    int sizes[kFetchWays] = {};
    Request requests[kFetchWays][kBatch];
  };

  /// States share these in turn.
  static constexpr int kQueues = 16;

  HWY_INLINE Mask in_range(Int ids) const { return but_not(ids < range_.end, ids < range_.first); }

  HWY_INLINE void leave_state() {
    range_ = {};
    last_whole_ = kNoPrimitive - 1;
  }

  HWY_NOINLINE void switch_to(const StateRange& range) {
    leave_state();
    range_ = range;
    queue_ = &queues_[range.state % kQueues];
    in_use_ |= 1U << range.state % kQueues;
    if (queue_->state != range.state) flush(*queue_);
    queue_->state = range.state;
  }

  HWY_INLINE void enqueue(Mask wanted, Int ids, Float x, Float y, Color4* result) {
    const unsigned run_ends = find_run_ends(ids);
    enqueue(choose_fetch(run_ends), run_ends, wanted, ids, x, y, result);
  }

  HWY_INLINE void enqueue(int way, unsigned run_ends, Mask wanted, Int ids, Float x, Float y,
                          Color4* result) {
    Queue& queue = *queue_;
    const int size = ++queue.sizes[way];
    Request& request = queue.requests[way][size - 1];
    store(request.ids.of, ids);
    request.x = x;
    request.y = y;
    request.wanted = wanted;
    request.run_ends = run_ends;
    request.result = result;
    if (size == kBatch) flush(queue, way);
  }

  HWY_INLINE void flush(Queue& queue, int way) {
    const Requests batch(queue.requests[way], std::exchange(queue.sizes[way], 0));
    if (!batch.empty()) shader.shade(*scene_, scene_->states[queue.state], records_, way, batch);
  }

  void flush(Queue& queue) {
    for (int way = 0; way < kFetchWays; ++way) flush(queue, way);
  }

  const PreparedScene* scene_ = nullptr;
  const TileMeshlets* meshlets_ = nullptr;
  Records records_{};
  StateRange range_{};  ///< The ids that `queue_` takes.
  Int last_whole_;      ///< One of those, which may well fill the next vector.
  Queue* queue_ = nullptr;
  unsigned in_use_ = 0;
  Queue queues_[kQueues];
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
