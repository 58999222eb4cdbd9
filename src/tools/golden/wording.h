// What the texts of a comparison and of a suite share.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace gouraud::golden {

inline std::string counted(std::int64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// The first few items' `text()`, each on a new line, with the title beside the first.
template <class Item>
std::string list_text(const char* title, const std::vector<Item>& items) {
  constexpr std::size_t kListed = 8;
  std::string text;
  for (std::size_t i = 0; i < std::min(items.size(), kListed); ++i) {
    text += fmt::format("\n  {:<12}{}", i == 0 ? title : "", items[i].text());
  }
  if (items.size() > kListed)
    text += fmt::format("\n  {:<12}and {} more", "", items.size() - kListed);
  return text;
}

}  // namespace gouraud::golden
