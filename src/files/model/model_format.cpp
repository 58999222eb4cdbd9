#include "files/model/model_format.h"

#include <fmt/core.h>

#include <map>
#include <string>

#include "base/strings.h"
#include "files/platform/text.h"
#include "gouraud/model.h"

namespace gouraud {

namespace fs = std::filesystem;

std::optional<ModelFormat> model_format(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".obj") return ModelFormat::kObj;
  if (extension == ".gltf" || extension == ".glb" || extension == ".vrm") return ModelFormat::kGltf;
  if (extension == ".stl") return ModelFormat::kStl;
  if (extension == ".ply") return ModelFormat::kPly;
  return {};
}

bool is_model_file(const fs::path& path) { return model_format(path).has_value(); }

void refuse_unread_model_format(const fs::path& path) {
  const std::map<std::string, const char*> names = {{".fbx", "FBX"},
                                                    {".dae", "Collada"},
                                                    {".x", "DirectX"},
                                                    {".3ds", "3DS"},
                                                    {".blend", "Blender"}};
  const auto format = names.find(lower_case(path.extension().string()));
  if (format == names.end()) return;

  const std::string input = shell_word(path.string());
  const std::string output = shell_word(fs::path(path).replace_extension(".glb").string());
  const std::string command = format->first == ".blend"
                                  ? fmt::format(
                                        "blender --background {} --python-expr \"import bpy, sys; "
                                        "bpy.ops.export_scene.gltf(filepath=sys.argv[-1])\" -- {}",
                                        input, output)
                                  : fmt::format("assimp export {} {} -fglb2", input, output);
  throw Error(
      {fmt::format("{} files are not read; convert it to GLB with: {}", format->second, command),
       path.string()});
}

}  // namespace gouraud
