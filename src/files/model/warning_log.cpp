#include "files/model/warning_log.h"

#include <fmt/core.h>

namespace gouraud {

void WarningLog::append(Entry entry) {
  const auto [place, is_new] = places_.try_emplace(entry.kind, entries_.size());
  if (is_new) {
    entries_.push_back(std::move(entry));
  } else {
    entries_[place->second].count += entry.count;
  }
}

void WarningLog::merge(const WarningLog& piece, const std::string& file, int lines_before) {
  for (Entry entry : piece.entries_) {
    entry.first.file = file;
    entry.first.line += lines_before;
    append(std::move(entry));
  }
}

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
