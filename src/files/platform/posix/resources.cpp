// How much of the machine this process may use.
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "files/platform/process.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

/// Version 2 of control groups has "QUOTA PERIOD" in one file, and version 1 has a file for each.
/// The quota is "max" or -1 if there is none.
double quota_of(const fs::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period : HUGE_VAL;
}

}  // namespace

double cpu_quota(const fs::path& root) {
  double cores = HUGE_VAL;
  std::ifstream groups(root / "proc/self/cgroup");  // Lines of NUMBER:CONTROLLERS:PATH.
  for (std::string line; std::getline(groups, line);) {
    std::string controllers;
    std::string path;
    std::istringstream fields(line.substr(line.find(':') + 1));
    std::getline(std::getline(fields, controllers, ':'), path);
    // Each group above this one limits it too. A container sees its own group as the top one.
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      if (controllers.empty() || controllers.find("cpu") != std::string::npos) {
        cores = std::min(cores, quota_of(root / "sys/fs/cgroup" / controllers / group));
      }
      if (group.empty()) break;
    }
  }
  return cores;
}

int usable_threads(int cores) {
  constexpr double kBytesPerThread = 128 << 20;  // Its stack, its heap and its share of the work.
  double most = std::min<double>(cores, std::ceil(cpu_quota("/")));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
      most = std::min(most, static_cast<double>(limit.rlim_cur) / kBytesPerThread);
    }
  }
  return std::max(static_cast<int>(most), 1);
}

void release_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace gouraud
