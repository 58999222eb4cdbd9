// Numbers in options' values.
#pragma once

#include <cstddef>
#include <string_view>

namespace gouraud::cli {

/// A whole decimal number from `min` to `max`. Throws Error, naming `option`.
int parse_count(std::string_view text, std::string_view option, int min, int max);

/// One of `count` machines' share of a list. Items are dealt in turn, so that neighbours, which
/// tend to cost the same, are spread evenly.
struct Shard {
  int index = 1;  ///< From 1.
  int count = 1;

  bool has(std::size_t item) const { return static_cast<int>(item % count) == index - 1; }
};

/// "I/N", as --shard takes it. Empty text is the whole list. Throws Error.
Shard parse_shard(std::string_view text);

}  // namespace gouraud::cli
