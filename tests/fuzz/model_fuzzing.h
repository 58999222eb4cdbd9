// What the fuzzers of the model formats share.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "gouraud/model.h"

namespace gouraud {

struct ScratchFolder {
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "gouraud-fuzz-XXXXXX";
    path = mkdtemp(name.data());
    write("t.png", "P2 1 1 9 9");
  }
  ~ScratchFolder() { std::filesystem::remove_all(path); }

  /// Removing the file first spares the flush that some file systems make after truncating one.
  void write(const char* name, std::string_view bytes) const {
    std::filesystem::remove(path / name);
    std::ofstream(path / name, std::ios::binary) << bytes;
  }

  std::filesystem::path path;
};

/// The file must be an Error, or a model that makes a valid scene at rest and in each sound pose.
inline void try_model(const ScratchFolder& folder, const char* name, std::string_view bytes) {
  folder.write(name, bytes);
  Model model;
  try {
    model = load_model(folder.path / name, {.normals = static_cast<Normals>(bytes.size() % 8 % 3),
                                            .rules = {.crisp_pixel_art = true}});
  } catch (const Error& error) {
    // These words are Mesh's own: the reader let something through.
    if (error.diagnostic().message.starts_with("the mesh")) throw;
    return;
  }
  validate(Scene{.objects = {{.mesh = model.mesh, .materials = model.materials}}});

  std::vector<Pose> poses;
  if (!model.parts.empty()) poses.push_back({.hide = {model.parts.back().name}});
  if (!model.clips.empty()) poses.push_back({bytes.size() % model.clips.size(), 0.4});
  for (const Pose& wanted : poses) {
    Mesh mesh;
    try {
      mesh = pose(model, wanted);
    } catch (const Error& error) {
      if (error.diagnostic().message.starts_with("the mesh")) throw;
      continue;
    }
    validate(Scene{.objects = {{.mesh = mesh, .materials = model.materials}}});
  }
}

}  // namespace gouraud
