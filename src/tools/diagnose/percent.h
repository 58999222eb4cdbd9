#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>

namespace gouraud {

/// A part of a whole in words. It rounds neither a little to nothing nor nearly all to all.
inline std::string percent(double part) {
  if (part > 0 && part < 0.01) return "under 1%";
  return fmt::format("{:.0f}%", part < 1 ? std::min(100 * part, 99.0) : 100.0);
}

}  // namespace gouraud
