// base/parallel.h on one thread, for WebAssembly.
#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "gouraud/error.h"

namespace gouraud {

int thread_count() { return 1; }

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work) {
  for (std::size_t index = 0; index < count; ++index) work(index);
}

void for_each_range(std::size_t count, std::size_t step,
                    const std::function<void(std::size_t, std::size_t)>& work) {
  for (std::size_t begin = 0, end = 0; begin < count; begin = end) {
    end = begin + std::min(step, count - begin);
    work(begin, end);
  }
}

void run_pipeline(std::size_t /*slots*/, const std::function<bool(std::size_t)>& start,
                  const std::function<void(std::size_t)>& work,
                  const std::function<void(std::size_t)>& finish) {
  while (start(0)) {
    work(0);
    finish(0);
  }
}

struct Once::Flag {
  bool is_done = false;
};

Once::Once() : flag_(std::make_unique<Flag>()) {}
Once::~Once() = default;

void Once::run(const std::function<void()>& work) {
  if (!flag_->is_done) work();
  flag_->is_done = true;
}

struct Threads::Arena {};

Threads::Threads(int count, Scope /*scope*/) {
  if (count < 0) throw Error({fmt::format("cannot run {} threads; ask for 0 or more", count)});
}

Threads::~Threads() = default;

void Threads::run(const std::function<void()>& work) { work(); }

}  // namespace gouraud
