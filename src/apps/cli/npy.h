// NumPy's .npy format, version 1.0: a header that reads as a Python dict, then the bare numbers.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "gouraud/render.h"

namespace gouraud::cli {

/// The file for a target that has been drawn: its numbers as float32, its objects as int32, or its
/// image as uint8. The shape is [height, width], and then the channels if there are several.
std::string encode_npy(const RenderTarget& target, int width, int height);

/// The size that a whole file with this start has. Unset if `encode_npy` did not write it.
std::optional<std::size_t> npy_file_size(const std::string& start);

}  // namespace gouraud::cli
