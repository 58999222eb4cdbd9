// A short run spends a third of its time in page faults on memory that it touches once. So the
// command keeps what it frees, and asks for 2 MB pages under its large allocations. A library must
// not choose that for its host, and sanitizers bring their own allocator: only the plain command
// links this file.
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)

namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::size_t kLargeAllocation = std::size_t{256} << 10;

// The most that glibc will serve from a heap. Larger blocks are mapped and unmapped one by one.
constexpr int kLargestInHeap = 32 << 20;

// A virtual machine hands its spare huge pages back to its host, and those are slower to fault in
// than small ones. So the heaps ask only for as many as a usual scene needs.
constexpr std::size_t kEarlyAllocations = std::size_t{32} << 20;
constexpr std::size_t kAdviceAhead = std::size_t{8} << 20;

// Each heap keeps the most that it has ever held, and no other can use what it has free. So threads
// share a few heaps.
constexpr long kMostHeaps = 4;
constexpr long kCoresForEachHeap = 2;

[[gnu::constructor]] void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, kLargestInHeap);
  const long heaps = std::clamp(sysconf(_SC_NPROCESSORS_ONLN) / kCoresForEachHeap, 1L, kMostHeaps);
  mallopt(M_ARENA_MAX, static_cast<int>(heaps));

  // Under `ulimit -v` or `ulimit -d`, address space is worth more than time.
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return;
  }
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_TOP_PAD, 2 * kLargestInHeap);
  operator delete(operator new(kLargeAllocation));  // Grows the main heap, and advises it.
}

// A page can be huge only if it is advised before its first touch, and malloc writes just past each
// block that it cuts. So the advice runs on over the heap's unused top. It changes no contents, and
// is ignored where nothing is mapped.
void* with_huge_pages(void* block, std::size_t size) {
  if (block == nullptr) throw std::bad_alloc();
  // A thread may have a heap of its own, from which C code such as stb allocates unseen.
  thread_local bool is_first = true;
  static std::atomic<std::size_t> so_far = 0;
  const bool is_early = size >= kLargeAllocation && so_far.fetch_add(size) < kEarlyAllocations;
  if (std::exchange(is_first, false) || is_early || size >= kLargestInHeap) {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(block) % kHugePage;
    const std::size_t ahead = size < kLargestInHeap ? kAdviceAhead : 0;
    madvise(static_cast<char*>(block) - offset, offset + size + ahead, MADV_HUGEPAGE);
  }
  return block;
}

}  // namespace

void* operator new(std::size_t size) { return with_huge_pages(std::malloc(size), size); }

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }

#endif
