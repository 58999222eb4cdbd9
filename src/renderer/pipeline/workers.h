// The working memory of a frame's threads, which is kept from one frame to the next.
#pragma once

#include <atomic>
#include <memory>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "renderer/pipeline/dispatch/instruction_sets.h"

namespace gouraud {

struct Worker {
  std::unique_ptr<Stages> stages;
  std::vector<BinnedMeshlet> binned;
};

class Workers {
 public:
  explicit Workers(InstructionSet instruction_set) : instruction_set_(std::move(instruction_set)) {}

  /// Calls `work(index, worker)` for each index up to `count`, in parallel. They start in order.
  template <class Work>
  void for_each(int count, const Work& work) {
    const int threads = std::min(count, thread_count());
    if (std::ssize(workers_) < threads) workers_.resize(threads);
    std::atomic<int> next = 0;
    for_each_index(threads, [&](std::size_t thread) {
      Worker& worker = workers_[thread];
      for (int index = next++; index < count; index = next++) {
        if (!worker.stages) worker.stages = instruction_set_.make_stages();
        work(index, worker);
      }
    });
  }

  /// Since the last call.
  Statistics take_statistics() {
    Statistics all;
    for (Worker& worker : workers_) {
      if (worker.stages) all.add(std::exchange(worker.stages->statistics, {}));
    }
    return all;
  }

 private:
  InstructionSet instruction_set_;
  std::vector<Worker> workers_;
};

}  // namespace gouraud
