#include "files/platform/resources.h"

#include <algorithm>

namespace gouraud {

// oneTBB's count already respects the processors that the process is bound to.
int usable_threads(int cores) { return std::max(cores, 1); }

// Windows' heap gives large blocks back as soon as they are freed.
void release_freed_memory() {}

}  // namespace gouraud
