// Many frames in one labelled picture.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "gouraud/image.h"

namespace gouraud::cli {

struct Cell {
  Image image{};
  std::vector<std::string> label{};  ///< Lines of text. What is not ASCII shows as '?'.
};

/// Throws Error if `count` frames of this size make a sheet past kMaxImageSide.
void check_sheet_size(int width, int height, std::size_t count, std::size_t columns);

/// The cells in rows, each above its label, with their pixels unchanged. Throws Error.
Image make_sheet(const std::vector<Cell>& cells, std::size_t columns);

}  // namespace gouraud::cli
