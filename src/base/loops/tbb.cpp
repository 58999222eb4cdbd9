#include "base/parallel.h"

#include <fmt/core.h>
#include <oneapi/tbb/collaborative_call_once.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <optional>

#include "gouraud/error.h"

namespace gouraud {
namespace {

/// Runs a oneTBB algorithm in a context that no other can cancel.
template <class Algorithm>
void run_apart(const Algorithm& algorithm) {
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    algorithm(context);
  });
}

}  // namespace

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 1) return work(0);

  std::mutex mutex;
  std::size_t first_failed = count;
  std::exception_ptr failure;
  const auto attempt = [&](std::size_t index) {
    try {
      work(index);
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (index < first_failed) failure = std::current_exception();
      first_failed = std::min(first_failed, index);
    }
  };
  run_apart([&](tbb::task_group_context& context) {
    tbb::parallel_for(std::size_t{0}, count, attempt, tbb::simple_partitioner(), context);
  });
  if (failure) std::rethrow_exception(failure);
}

void for_each_range(std::size_t count, std::size_t step,
                    const std::function<void(std::size_t, std::size_t)>& work) {
  for_each_index((count + step - 1) / step, [&](std::size_t range) {
    work(range * step, std::min(count, (range + 1) * step));
  });
}

void run_pipeline(std::size_t slots, const std::function<bool(std::size_t)>& start,
                  const std::function<void(std::size_t)>& work,
                  const std::function<void(std::size_t)>& finish) {
  // Items finish in order, so item i - slots has left its slot by the time that item i starts.
  std::size_t started = 0;
  const auto first = [&](tbb::flow_control& control) {
    const std::size_t slot = started++ % slots;
    if (!start(slot)) control.stop();
    return slot;
  };
  const auto middle = [&](std::size_t slot) {
    work(slot);
    return slot;
  };
  constexpr auto kInOrder = tbb::filter_mode::serial_in_order;
  run_apart([&](tbb::task_group_context& context) {
    tbb::parallel_pipeline(
        slots,
        tbb::make_filter<void, std::size_t>(kInOrder, first) &
            tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, middle) &
            tbb::make_filter<std::size_t, void>(kInOrder, finish),
        context);
  });
}

struct Once::Flag {
  tbb::collaborative_once_flag once;
};

Once::Once() : flag_(std::make_unique<Flag>()) {}
Once::~Once() = default;

void Once::run(const std::function<void()>& work) {
  // collaborative_call_once makes a task of the work, which a cancelled caller would skip.
  run_apart([&](tbb::task_group_context& context) {
    tbb::task_group(context).run_and_wait([&] { tbb::collaborative_call_once(flag_->once, work); });
  });
}

struct Threads::Arena {
  std::optional<tbb::global_control> limit;
  tbb::task_arena arena;
};

Threads::Threads(int count, Scope scope) {
  constexpr auto kAllowed = tbb::global_control::max_allowed_parallelism;
  if (count < 0) throw Error({fmt::format("cannot run {} threads; ask for 0 or more", count)});
  if (count == 0) return;
  arena_ = std::make_unique<Arena>();
  if (scope == Scope::kProgram) arena_->limit.emplace(kAllowed, count);
  // oneTBB prints a warning if an arena asks for more threads than are allowed.
  arena_->arena.initialize(std::min<int>(count, tbb::global_control::active_value(kAllowed)));
}

Threads::~Threads() = default;

void Threads::run(const std::function<void()>& work) {
  arena_ ? arena_->arena.execute(work) : work();
}

}  // namespace gouraud
