// A temporary folder with small scenes and meshes in it.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "gouraud/file.h"
#include "gouraud/image.h"

namespace gouraud {

inline constexpr std::string_view kQuadObj =
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

class Workspace {
 public:
  Workspace() {
    std::string pattern = (std::filesystem::temp_directory_path() / "gouraud-XXXXXX").string();
    folder_ = std::filesystem::canonical(mkdtemp(pattern.data()));
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::filesystem::path path(const std::string& name = "") const { return folder_ / name; }

  std::filesystem::path write(const std::string& name, std::string_view text) const {
    write_file(path(name), text);
    return path(name);
  }

  void write_texel(const std::string& name, const Rgba& color) const {
    save_png({.width = 1, .height = 1, .channels = 4, .pixels = {color.begin(), color.end()}},
             path(name));
  }

  /// NAME.obj, a square that faces +z, and NAME.mtl, whose material "Paint 1" has these lines.
  std::filesystem::path write_model(const std::string& name, const std::string& material) const {
    write(name + ".mtl", "newmtl Paint 1\n" + material + "\n");
    const std::string library = path(name).filename().string() + ".mtl";
    return write(name + ".obj", "mtllib " + library + "\nusemtl Paint 1\n" + std::string(kQuadObj));
  }

  /// Every name in a folder, hidden ones too.
  std::set<std::string> list(const std::string& folder = "") const {
    std::set<std::string> names;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(path(folder), missing)) {
      names.insert(entry.path().filename().string());
    }
    return names;
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace gouraud
