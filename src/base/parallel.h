// Parallel work. This is the only user of oneTBB.
//
// Each loop here runs apart from its caller's tasks. Cancelling those cannot cut the loop short,
// and while it waits its thread takes up none of them, which might want a lock that the caller
// holds.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <memory>
#include <vector>

namespace gouraud {

/// How many threads a loop that starts here may use.
int thread_count();

/// Calls `work(begin, end)`, in parallel, on consecutive ranges of at most `step` that cover
/// 0..count. If any throw, the exception of the earliest range is the one that is passed on.
void for_each_range(std::size_t count, std::size_t step,
                    const std::function<void(std::size_t, std::size_t)>& work);

/// The same, one index at a time.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work);

/// The same for a few different jobs.
inline void run_together(std::initializer_list<std::function<void()>> jobs) {
  for_each_index(jobs.size(), [&](std::size_t i) { jobs.begin()[i](); });
}

/// What `work(begin, end)` gives for each of those ranges, in order.
template <class Work>
auto map_ranges(std::size_t count, std::size_t step, const Work& work) {
  std::vector<decltype(work(count, count))> results((count + step - 1) / step);
  for_each_range(count, step, [&](std::size_t begin, std::size_t end) {
    results[begin / step] = work(begin, end);
  });
  return results;
}

/// An assembly line with `slots` items on it at most. `start` is called in order until it returns
/// false, `work` in parallel, and `finish` in the order of `start`. Each is given the item's slot.
void run_pipeline(std::size_t slots, const std::function<bool(std::size_t)>& start,
                  const std::function<void(std::size_t)>& work,
                  const std::function<void(std::size_t)>& finish);

/// Work that is done once, however many threads ask for it. Those that come meanwhile help with its
/// loops. If it throws, the next call tries again.
class Once {
 public:
  Once();
  ~Once();

  void run(const std::function<void()>& work);

 private:
  struct Flag;
  std::unique_ptr<Flag> flag_;
};

/// The threads that the loops within `run` use.
class Threads {
 public:
  enum class Scope {
    kLibrary,  ///< No more than the program allows.
    kProgram,  ///< Sets what the program allows, for as long as this lives.
  };

  /// With a count of 0, the caller's own. Throws Error if it is negative.
  explicit Threads(int count, Scope scope = Scope::kLibrary);
  ~Threads();

  void run(const std::function<void()>& work);

 private:
  struct Arena;
  std::unique_ptr<Arena> arena_;
};

}  // namespace gouraud
