// Any PLY, glTF, GLB or STL file is a model or an Error. Its first bytes choose the format.
#include <cstdint>
#include <string_view>

#include "fuzz/model_fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  static const gouraud::ScratchFolder folder;
  const bool is_gltf = bytes.starts_with('{') || bytes.starts_with("glTF");
  gouraud::try_model(folder,
                     bytes.starts_with("ply") ? "m.ply"
                     : is_gltf                ? "m.gltf"
                                              : "m.stl",
                     bytes);
  return 0;
}
