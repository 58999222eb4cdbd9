// Many frames in one image: a labelled contact sheet, or a sprite atlas.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "gouraud/image.h"

namespace gouraud::cli {

struct Cell {
  Image image{};
  std::vector<std::string> label{};  ///< Lines of UTF-8.
  std::string error{};               ///< Shown in place of the image.
};

struct SheetLayout {
  std::size_t columns = 1;
  bool is_atlas = false;  ///< No labels and no gutters, and nothing where there is no frame.
};

struct Rectangle {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

struct Sheet {
  Image image{};
  std::vector<Rectangle> places{};  ///< Of each cell's image.
};

/// Throws Error if `count` frames of this size make a sheet past kMaxImageSide.
void check_sheet_size(int width, int height, std::size_t count, const SheetLayout& layout);

/// The cells in rows, with their pixels unchanged. At least one has an image. Throws Error.
Sheet make_sheet(const std::vector<Cell>& cells, const SheetLayout& layout);

}  // namespace gouraud::cli
