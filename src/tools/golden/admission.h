// Many scenes at once, but no more than fit in memory, however many threads there are.
//
// What a scene takes is known only once it is loaded. So the first job runs alone, and the jobs
// that have just finished tell how many of the next may run together. A large scene loses nothing
// by running alone, since its own loops are parallel.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "files/platform/process.h"
#include "gouraud/scene.h"

namespace gouraud {

/// What the jobs in flight may take between them.
inline constexpr std::size_t kMemoryBudget = std::size_t{512} << 20;

/// What an AssetCache keeps for later jobs.
inline constexpr std::size_t kSpareAssetBytes = std::size_t{96} << 20;

/// Estimates what each scene of a run takes at its peak. Safe to use from several threads.
class SceneScales {
 public:
  /// To read and hold its meshes, and the textures that the scene before it did not have.
  std::size_t asset_bytes(const Scene& scene);

  /// To draw and encode one image.
  static std::size_t frame_bytes(const Scene& scene);

 private:
  std::mutex mutex_;
  std::set<std::string> last_textures_;
};

template <class Job>
struct Jobs {
  std::size_t count = 0;
  /// The file that a job will load, whose size is the only warning that it is a large one.
  std::function<std::filesystem::path(std::size_t)> file{};
  std::function<Job(std::size_t)> start{};  ///< Called in order.
  /// Called in parallel. Returns the bytes that the job took.
  std::function<std::size_t(Job&)> work{};
  std::function<void(Job&)> finish{};  ///< Called in order.
};

template <class Job>
void run_within_memory(const Jobs<Job>& jobs) {
  // Two jobs a thread keep every thread busy.
  const std::size_t most = 2 * static_cast<std::size_t>(thread_count());
  std::atomic<std::size_t> recent_bytes = 0;
  std::size_t next = 0;
  const auto how_many_fit = [&] {
    std::error_code unknown;
    const std::uintmax_t size = std::filesystem::file_size(jobs.file(next), unknown);
    const auto bytes = std::max<std::uintmax_t>({recent_bytes, unknown ? 0 : 4 * size, 1});
    return static_cast<std::size_t>(std::clamp<std::uintmax_t>(kMemoryBudget / bytes, 1, most));
  };

  // A pipeline has a fixed number of slots. When another number suits, it drains and starts again.
  while (next < jobs.count) {
    struct Slot {
      Job job{};
      std::size_t bytes = 0;
    };
    std::vector<Slot> slots(next == 0 ? 1 : how_many_fit());
    const std::size_t first = next;
    const auto start = [&](std::size_t slot) {
      if (next == jobs.count) return false;
      const std::size_t fit = how_many_fit();
      if (next > first && (fit < slots.size() || fit >= 2 * slots.size())) return false;
      slots[slot].job = jobs.start(next++);
      return true;
    };
    const auto work = [&](std::size_t slot) { slots[slot].bytes = jobs.work(slots[slot].job); };
    const auto finish = [&](std::size_t slot) {
      jobs.finish(slots[slot].job);
      // A large job is forgotten slowly, since the next may be large again.
      const std::size_t bytes = std::exchange(slots[slot], {}).bytes;
      recent_bytes = std::max(bytes, recent_bytes / 4 * 3);
      if (bytes > kMemoryBudget / 4) release_freed_memory();
    };
    run_pipeline(slots.size(), start, work, finish);
  }
}

}  // namespace gouraud
