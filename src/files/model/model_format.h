// A model's format, as its name tells it, and what the files of every format have in common.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace gouraud {

enum class ModelFormat { kObj, kGltf, kStl, kPly };

std::optional<ModelFormat> model_format(const std::filesystem::path& path);

/// Throws Error, with a command that converts the file, if its name is that of a well-known format
/// that is not read, such as FBX.
void refuse_unread_model_format(const std::filesystem::path& path);

/// The size of `bytes` without what may fill up a file: blanks, line ends, zeros and DOS's end
/// mark.
inline std::size_t unpadded_size(std::string_view bytes) {
  return bytes.find_last_not_of(std::string_view(" \t\r\n\0\x1A", 6)) + 1;
}

}  // namespace gouraud
