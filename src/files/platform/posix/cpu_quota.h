// The share of the processors that Linux's control groups allow this process.
#pragma once

#include <filesystem>

namespace gouraud {

/// In cores, or infinity if there is no quota. `root` is the folder that holds proc and sys.
double cpu_quota(const std::filesystem::path& root);

}  // namespace gouraud
