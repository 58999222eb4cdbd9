// The stage in front of stb_image. It refuses the files that stb would misread without a word,
// and rewrites those that stb reads wrongly, slowly or not at all.
#pragma once

#include <string>
#include <string_view>

#include "gouraud/error.h"
#include "io/image/png_filters.h"

namespace gouraud {

/// A file for stb, and what remains to be done to the picture that it decodes.
struct ScreenedImage {
  std::string bytes{};
  bool mirrored = false;      ///< Its rows run from right to left.
  bool unused_alpha = false;  ///< Its fourth channel is padding.
  PngRows png_rows{};
};

/// Tells the format from the bytes, whatever the file's name. Throws Error, without a file name.
ScreenedImage screen_image(std::string bytes);

Error image_ends_early();
Error image_is_damaged(std::string_view how);

}  // namespace gouraud
