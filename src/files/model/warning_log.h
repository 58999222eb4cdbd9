// Warnings, with repeats summed up.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "gouraud/error.h"

namespace gouraud {

class WarningLog {
 public:
  /// Counts a warning. `describe` gives its Diagnostic, and is called only for a kind's first.
  template <typename Describe>
  void add(std::string_view kind, const Describe& describe) {
    const auto found = places_.find(kind);
    if (found != places_.end()) {
      ++entries_[found->second].count;
    } else {
      entries_.push_back({describe(), 1});
      places_.emplace(kind, entries_.size() - 1);
    }
  }

  /// A warning whose message is its kind.
  void add(const Diagnostic& warning) {
    add(warning.message, [&] { return warning; });
  }

  /// The first of each kind, with how many more there were, and no more than a screenful.
  Warnings summary() const;

 private:
  struct Entry {
    Diagnostic first;
    std::size_t count;
  };

  std::vector<Entry> entries_;
  std::map<std::string, std::size_t, std::less<>> places_;
};

}  // namespace gouraud
