// Any text is a model or an Error. The input is an OBJ file, then "=", then its m.mtl.
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "gouraud/obj.h"

namespace {

namespace fs = std::filesystem;

struct ScratchFolder {
  ScratchFolder() {
    std::string name = fs::temp_directory_path() / "gouraud-fuzz-XXXXXX";
    path = mkdtemp(name.data());
    write("t.png", "P2 1 1 9 9");
  }
  ~ScratchFolder() { fs::remove_all(path); }

  /// Removing the file first spares the flush that some file systems make after truncating one.
  void write(const char* name, std::string_view bytes) const {
    fs::remove(path / name);
    std::ofstream(path / name, std::ios::binary) << bytes;
  }

  fs::path path;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const ScratchFolder folder;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  // Names that lead to the system's own files would make a run depend on the machine.
  for (const char* way_out : {"..", "/proc", "/dev", "/sys"}) {
    if (text.find(way_out) != std::string_view::npos) return 0;
  }
  const std::size_t split = text.find('=');
  folder.write("m.obj", text.substr(0, split));
  folder.write("m.mtl", split == std::string_view::npos ? "" : text.substr(split + 1));

  gouraud::Model model;
  try {
    model = gouraud::load_obj(folder.path / "m.obj",
                              {.normals = static_cast<gouraud::Normals>(size % 8 % 3)});
  } catch (const gouraud::Error& error) {
    // An error that names no file is Mesh's: the reader let something through.
    if (error.diagnostic().file.empty()) throw;
    return 0;
  }
  gouraud::validate(
      gouraud::Scene{.objects = {{.mesh = model.mesh, .materials = model.materials}}});
  return 0;
}
