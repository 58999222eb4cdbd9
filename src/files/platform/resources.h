// How much of the machine this process may use.
#pragma once

#include <filesystem>

namespace gouraud {

/// How many threads to run on a machine that shows `cores`. It is fewer under a container's CPU
/// quota, or under a memory limit that their stacks would fill. At least 1.
int usable_threads(int cores);

/// Gives the system the memory that the process has freed, where the allocator keeps it otherwise.
void release_freed_memory();

/// The cores that Linux's control groups allow, or infinity. POSIX only. `root` is the folder that
/// holds proc and sys.
double cpu_quota(const std::filesystem::path& root);

}  // namespace gouraud
