#include "files/model/warning_log.h"

#include <fmt/core.h>

namespace gouraud {

Warnings WarningLog::summary() const {
  constexpr std::size_t kMostShown = 20;
  Warnings warnings;
  for (const Entry& entry : entries_) {
    if (warnings.size() == kMostShown) {
      warnings.push_back({fmt::format("{} more warnings are not shown; fix those above first",
                                      entries_.size() - kMostShown),
                          entry.first.file});
      break;
    }
    warnings.push_back(entry.first);
    if (entry.count > 1)
      warnings.back().message += fmt::format(" (and {} more like it)", entry.count - 1);
  }
  return warnings;
}

}  // namespace gouraud
