// What a frame found out on its way: why its image may be empty, dark or in doubt, and which mipmap
// levels it lacked.
#pragma once

#include <algorithm>
#include <map>

namespace gouraud {

struct Mipmaps;

struct Statistics {
  bool in_view = false;       ///< A primitive reached the image.
  bool culled = false;        ///< A triangle there faced the wrong way.
  bool covered = false;       ///< A primitive covered a sample.
  bool shown = false;         ///< A fragment had some alpha.
  bool bright = false;        ///< A fragment had some colour.
  int uncertain_object = -1;  ///< The last with a Contact::kUncertain.
  int split_tiles = 0;        ///< Drawn again in two halves, to bound their memory.
  std::map<const Mipmaps*, int> missing_levels{};  ///< The finest that each was asked for.

  void miss(const Mipmaps* mipmaps, int level) {
    int& finest = missing_levels.try_emplace(mipmaps, level).first->second;
    finest = std::min(finest, level);
  }

  void add(const Statistics& other) {
    in_view |= other.in_view;
    culled |= other.culled;
    covered |= other.covered;
    shown |= other.shown;
    bright |= other.bright;
    uncertain_object = std::max(uncertain_object, other.uncertain_object);
    split_tiles += other.split_tiles;
    for (const auto& [mipmaps, level] : other.missing_levels) miss(mipmaps, level);
  }
};

}  // namespace gouraud
