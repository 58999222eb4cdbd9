#include "mesh/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <exception>
#include <vector>

namespace gouraud {

void run_apart(const std::function<void()>& work) {
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    tbb::task_group group(context);
    group.run_and_wait(work);
  });
}

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 1) return work(0);

  std::vector<std::exception_ptr> failures(count);
  const auto attempt = [&](std::size_t index) {
    try {
      work(index);
    } catch (...) {
      failures[index] = std::current_exception();
    }
  };
  run_apart([&] { tbb::parallel_for(std::size_t{0}, count, attempt); });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void for_each_range(std::size_t count, std::size_t step,
                    const std::function<void(std::size_t, std::size_t)>& work) {
  for_each_index((count + step - 1) / step, [&](std::size_t range) {
    work(range * step, std::min(count, (range + 1) * step));
  });
}

}  // namespace gouraud
