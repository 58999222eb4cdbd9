// A model's format, and what the files of every format have in common.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace gouraud {

enum class ModelFormat { kObj, kGltf, kStl, kPly, kFbx, kCollada, kDirectX, k3ds, k3mf };

/// For messages.
inline constexpr const char* kModelExtensions =
    ".obj, .gltf, .glb, .vrm, .stl, .ply, .fbx, .dae, .x, .3ds, .3mf";

/// By the end of the name, or else by the first bytes. Unset for a scene, and for a pipe with no
/// telling name, which can be read only once.
std::optional<ModelFormat> model_format(const std::filesystem::path& path);

/// Whether the format is read through a program that this machine lacks.
bool lacks_importer(ModelFormat format);

/// With its dot.
std::string_view usual_extension(ModelFormat format);

/// Throws Error, with a command that converts the file, if its name is that of a Blender file.
void refuse_unread_model_format(const std::filesystem::path& path);

/// The size of `bytes` without what may fill up a file: blanks, line ends, zeros and DOS's end
/// mark.
inline std::size_t unpadded_size(std::string_view bytes) {
  return bytes.find_last_not_of(std::string_view(" \t\r\n\0\x1A", 6)) + 1;
}

}  // namespace gouraud
