// Parallel loops for work that may itself be one of a caller's oneTBB tasks.
#pragma once

#include <cstddef>
#include <functional>

namespace gouraud {

/// Runs `work` apart from the caller's tasks. Cancelling those cannot cut a loop in it short, and
/// while it waits this thread takes up none of them, which might want a lock that the caller holds.
void run_apart(const std::function<void()>& work);

/// Calls `work(begin, end)`, in parallel, on consecutive ranges of at most `step` that cover
/// 0..count. If any throw, the exception of the earliest range is the one that is passed on.
void for_each_range(std::size_t count, std::size_t step,
                    const std::function<void(std::size_t, std::size_t)>& work);

/// The same, one index at a time.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace gouraud
