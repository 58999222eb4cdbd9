// A clone that was made without Git LFS has a few lines of text in place of each large file.
#pragma once

#include <string_view>

namespace gouraud {

inline constexpr std::string_view kLfsPointerStart = "version https://git-lfs";

}  // namespace gouraud
