// A short run spends much of its time in page faults, so the command asks for huge pages and
// keeps the memory that it frees. A library must not choose that for its host, and sanitizers bring
// their own allocator: only the plain command links this file.
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstdlib>

#ifdef __GLIBC__

namespace {

// The most that glibc will serve from a heap. Larger blocks are mapped and unmapped one by one.
constexpr int kLargestInHeap = 32 << 20;

// Each heap keeps the most that it has ever held, and no other can use what it has free. So threads
// share a few heaps.
constexpr long kMostHeaps = 4;
constexpr long kCoresForEachHeap = 2;

/// Makes the main heap this much longer, and asks for huge pages there. Those that are never
/// touched cost nothing.
void reserve_huge_pages(int bytes) {
  constexpr std::uintptr_t kHugePage = 2 << 20;
  // glibc writes just after each block, and a huge page cannot take the place of a small one. So
  // the block that makes the heap grow is only a little more than the heap has free.
  mallopt(M_TOP_PAD, bytes);
  constexpr std::size_t kMoreThanIsFree = 192 << 10;
  constexpr std::size_t kBookkeeping = 64;
  static void* volatile block = std::malloc(kMoreThanIsFree - kBookkeeping);
  char* const next = static_cast<char*>(block) + kMoreThanIsFree;
  const std::size_t gap = -reinterpret_cast<std::uintptr_t>(next) % kHugePage;
  if (char* const end = static_cast<char*>(sbrk(0)); end > next + gap)
    madvise(next + gap, end - next - gap, MADV_HUGEPAGE);
  block = std::realloc(block, kMoreThanIsFree + gap);  // Nothing else will use the small pages.
}

[[gnu::constructor]] void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, kLargestInHeap);
  const long heaps = std::clamp(sysconf(_SC_NPROCESSORS_ONLN) / kCoresForEachHeap, 1L, kMostHeaps);
  mallopt(M_ARENA_MAX, static_cast<int>(heaps));

  // Under `ulimit -v` or `ulimit -d`, address space is worth more than time.
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return;
  }
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  reserve_huge_pages(8 * kLargestInHeap);
  mallopt(M_TOP_PAD, 2 * kLargestInHeap);
}

}  // namespace

#endif
