#include "files/model/model_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "base/strings.h"
#include "files/model/text_file.h"
#include "files/platform/folder.h"
#include "files/platform/text.h"
#include "gouraud/model.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

using FormatMark = std::pair<std::string_view, ModelFormat>;

constexpr FormatMark kExtensions[] = {
    {".obj", ModelFormat::kObj},  {".gltf", ModelFormat::kGltf},   {".glb", ModelFormat::kGltf},
    {".vrm", ModelFormat::kGltf}, {".stl", ModelFormat::kStl},     {".ply", ModelFormat::kPly},
    {".fbx", ModelFormat::kFbx},  {".dae", ModelFormat::kCollada}, {".x", ModelFormat::kDirectX},
    {".3ds", ModelFormat::k3ds},  {".3mf", ModelFormat::k3mf}};

/// No scene file starts with any of these.
constexpr FormatMark kFirstBytes[] = {
    {"glTF", ModelFormat::kGltf},       {"{", ModelFormat::kGltf},
    {"ply\n", ModelFormat::kPly},       {"ply\r", ModelFormat::kPly},
    {"Kaydara FBX", ModelFormat::kFbx}, {"; FBX", ModelFormat::kFbx},
    {"xof ", ModelFormat::kDirectX},    {"PK\3\4", ModelFormat::k3mf}};

std::optional<ModelFormat> format_by_name(const fs::path& path) {
  const auto found = std::ranges::find(kExtensions, extension_of(path), &FormatMark::first);
  return found == std::end(kExtensions) ? std::nullopt : std::optional(found->second);
}

/// The 32-bit number at a place; 0 if the bytes end before it.
std::uint64_t word_at(std::string_view bytes, std::size_t place) {
  std::uint32_t word = 0;
  if (bytes.size() >= place + sizeof word) std::memcpy(&word, &bytes[place], sizeof word);
  return word;
}

/// By the first word that is in no comment. In a scene file, = would follow it.
std::optional<ModelFormat> format_by_keyword(std::string_view text) {
  std::string_view line;
  while (!text.empty() && (line.empty() || line[0] == '#')) line = trim(take_line(text));
  const std::string keyword = lower_case(take_word(line));
  if (line.starts_with('=')) return {};
  if (keyword == "solid") return ModelFormat::kStl;
  for (const char* statement : {"v", "vt", "vn", "o", "g", "s", "mtllib", "usemtl"}) {
    if (keyword == statement) return ModelFormat::kObj;
  }
  return {};
}

std::optional<ModelFormat> format_by_bytes(const fs::path& path) {
  constexpr std::size_t kEnough = 16384;
  const std::string start = file_start(path, kEnough);
  if (start.empty()) return {};
  // A binary STL's header may be anything, but its count of facets gives its size.
  const std::uint64_t size = InputFile(path).size();
  if (size == 84 + 50 * word_at(start, 80)) return ModelFormat::kStl;
  if (start.starts_with("MM") && size == word_at(start, 2)) return ModelFormat::k3ds;

  std::string_view text = start;
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  for (const auto& [first_bytes, format] : kFirstBytes) {
    if (text.starts_with(first_bytes)) return format;
  }
  if (text.starts_with('<') && text.find("<COLLADA") != std::string_view::npos)
    return ModelFormat::kCollada;
  return format_by_keyword(text);
}

}  // namespace

bool is_model_file(const fs::path& path) { return format_by_name(path).has_value(); }

std::optional<ModelFormat> model_format(const fs::path& path) {
  if (const std::optional<ModelFormat> format = format_by_name(path)) return format;
  return extension_of(path) == ".toml" ? std::nullopt : format_by_bytes(path);
}

std::string_view usual_extension(ModelFormat format) {
  return std::ranges::find(kExtensions, format, &FormatMark::second)->first;
}

void refuse_unread_model_format(const fs::path& path) {
  if (extension_of(path) != ".blend") return;
  throw Error({fmt::format("Blender files are not read; convert it to GLB with: blender "
                           "--background {} --python-expr \"import bpy, sys; "
                           "bpy.ops.export_scene.gltf(filepath=sys.argv[-1])\" -- {}",
                           shell_word(path.string()),
                           shell_word(fs::path(path).replace_extension(".glb").string())),
               path.string()});
}

}  // namespace gouraud
