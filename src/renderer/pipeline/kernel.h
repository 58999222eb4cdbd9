// The stages are written in vectors, and compiled once for each instruction set. A kernel is one
// such build, together with one thread's working memory.
#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "renderer/pipeline/outputs.h"
#include "renderer/pipeline/statistics.h"
#include "renderer/pipeline/tile_meshlets.h"

namespace gouraud {

class ShadowMaps;

class Kernel {
 public:
  virtual ~Kernel() = default;

  /// Stage 1. Appends those of a draw's meshlets, from `first` up to `end`, that may be seen.
  virtual void bound_meshlets(const PreparedScene& scene, int draw, int first, int end,
                              std::vector<BinnedMeshlet>& found) = 0;

  /// Stages 2 to 6, in draw_tile.h. `binned` holds every meshlet that touches the area.
  /// `shadows` may be null if no light casts any.
  virtual void draw(const PreparedScene& scene, ShadowMaps* shadows, const Rectangle& area,
                    std::span<const BinnedMeshlet> binned, std::span<const Output> outputs) = 0;

  virtual Statistics take_statistics() = 0;  ///< Since the last call.
};

struct InstructionSet {
  std::string name;
  std::unique_ptr<Kernel> (*make_kernel)();
};

/// The best that this machine runs and that is no better than `cap`, which may be empty.
/// Throws Error if `cap` is unknown.
InstructionSet choose_instruction_set(const std::string& cap);

struct Worker {
  std::unique_ptr<Kernel> kernel;
  std::vector<BinnedMeshlet> binned;
};

/// A kernel for each thread. They are kept from one frame to the next.
class Workers {
 public:
  explicit Workers(InstructionSet instruction_set) : instruction_set_(std::move(instruction_set)) {}

  const InstructionSet& instruction_set() const { return instruction_set_; }

  /// Calls `work(index, worker)` for each index up to `count`, in parallel. They start in order.
  template <class Work>
  void for_each(int count, const Work& work) {
    const int threads = std::min(count, thread_count());
    if (std::ssize(workers_) < threads) workers_.resize(threads);
    std::atomic<int> next = 0;
    for_each_index(threads, [&](std::size_t thread) {
      Worker& worker = workers_[thread];
      for (int index = next++; index < count; index = next++) {
        if (!worker.kernel) worker.kernel = instruction_set_.make_kernel();
        work(index, worker);
      }
    });
  }

  /// Since the last call.
  Statistics take_statistics() {
    Statistics all;
    for (Worker& worker : workers_) {
      if (worker.kernel) all.add(worker.kernel->take_statistics());
    }
    return all;
  }

 private:
  InstructionSet instruction_set_;
  std::vector<Worker> workers_;
};

}  // namespace gouraud
