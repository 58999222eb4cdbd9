// A model's format, as its name tells it.
#pragma once

#include <filesystem>
#include <optional>

namespace gouraud {

enum class ModelFormat { kObj, kGltf, kStl, kPly };

std::optional<ModelFormat> model_format(const std::filesystem::path& path);

/// Throws Error, with a command that converts the file, if its name is that of a well-known format
/// that is not read, such as FBX.
void refuse_unread_model_format(const std::filesystem::path& path);

}  // namespace gouraud
