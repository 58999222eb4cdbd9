// Gathers vectors of pixels into batches for the pixel shader. A batch has one pipeline state and
// one RunCount, so nothing in its loops is left for the processor to guess.
#pragma once

#include "renderer/pipeline/pixel_shading.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

template <class Observer>
class Batcher {
 public:
  Batcher(Tile& tile, Observer& observer) : shader(tile, observer), tile_(tile) {}

  void begin(const Records& records) {
    records_ = records;
    leave_state();
  }

  /// Each lane of `result` that has a primitive in `ids` is shaded by the time `finish` returns.
  /// So are the `rows` - 1 vectors below, which have the same ids, and whose results are `stride`
  /// apart.
  HWY_INLINE void request(PrimitiveIds ids, Float x, Float y, Color4* result, int rows = 1,
                          int stride = 0) {
    const Mask wanted = in_range(ids);
    if (HWY_UNLIKELY(any(ids.present() ^ wanted)))
      return request_by_state(ids, x, y, result, rows, stride);
    if (!any(wanted)) return;
    enqueue(wanted, ids, x, y, result, rows, stride);
  }

  /// For the requests from now on, as Request::samples.
  void set_samples(const std::int32_t* samples) { samples_ = samples; }

  void finish() {
    for (; in_use_ != 0; in_use_ &= in_use_ - 1) flush(queues_[std::countr_zero(in_use_)]);
    leave_state();
    samples_ = nullptr;
  }

  PixelShader<Observer> shader;

 private:
  struct Batch {
    Request* end = requests;
    int room = kBatch;  ///< In rows.
    Request requests[kBatch];
  };

  /// A state's requests, for each RunCount.
  struct Queue {
    int state = 0;
    Batch batches[kManyRuns + 1];
  };

  /// States share these in turn.
  static constexpr int kQueues = 16;

  HWY_INLINE Mask in_range(PrimitiveIds ids) const {
    return but_not(ids < end_id_, ids < first_id_);
  }
  HWY_INLINE void leave_state() { first_id_ = end_id_ = PrimitiveId::front_of(0); }

  HWY_NOINLINE void request_by_state(PrimitiveIds ids, Float x, Float y, Color4* result, int rows,
                                     int stride) {
    for (Mask left = ids.present(); any(left);) {
      const PrimitiveId first = ids.in_lane(first_lane(left));
      if (!any(in_range(first))) switch_to(tile_.meshlets.range_of(first));
      const Mask wanted = in_range(ids);
      enqueue(wanted, ids, x, y, result, rows, stride);
      left = left ^ wanted;
    }
  }

  HWY_NOINLINE void switch_to(const StateRange& range) {
    first_id_ = range.first;
    end_id_ = range.end;
    queue_ = &queues_[range.state % kQueues];
    in_use_ |= 1U << range.state % kQueues;
    if (queue_->state != range.state) flush(*queue_);
    queue_->state = range.state;
  }

  HWY_INLINE void enqueue(Mask wanted, PrimitiveIds ids, Float x, Float y, Color4* result, int rows,
                          int stride) {
    const unsigned run_starts = find_run_starts(ids, wanted);
    Batch& batch = queue_->batches[count_runs(run_starts)];
    Request& request = *batch.end++;
    const int room = batch.room -= rows;
    store(&request.ids->bits, ids.bits);
    request.x = x;
    request.y = y;
    request.wanted = wanted;
    request.run_starts = run_starts;
    request.rows = rows;
    request.result = result;
    request.result_stride = stride;
    request.samples = samples_;
    if (HWY_UNLIKELY(room <= 0)) flush_full(batch);
  }

  /// The rows of the last request that do not fit begin the next batch.
  HWY_NOINLINE void flush_full(Batch& batch) {
    while (batch.room <= 0) {
      Request& last = batch.end[-1];
      const int over = -batch.room;
      last.rows -= over;
      flush(*queue_, batch);
      if (over == 0) return;
      Request& rest = *batch.end++ = last;
      rest.y = rest.y + static_cast<float>(rest.rows);
      rest.result += rest.rows * rest.result_stride;
      rest.rows = over;
      batch.room -= over;
    }
  }

  HWY_INLINE void flush(const Queue& queue, Batch& batch) {
    const Requests requests(batch.requests, std::exchange(batch.end, batch.requests));
    batch.room = kBatch;
    const auto runs = static_cast<RunCount>(&batch - queue.batches);
    if (!requests.empty())
      shader.shade(*tile_.scene, tile_.scene->states[queue.state], records_, runs, requests);
  }

  void flush(Queue& queue) {
    for (Batch& batch : queue.batches) flush(queue, batch);
  }

  Tile& tile_;
  Records records_{};
  PrimitiveIds first_id_, end_id_;  ///< The ids that `queue_` takes.
  const std::int32_t* samples_ = nullptr;
  Queue* queue_ = nullptr;
  unsigned in_use_ = 0;
  Queue queues_[kQueues];
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
