// Any text is a model or an Error. The input is an OBJ file, then "=", then its m.mtl.
#include <cstdint>
#include <string_view>

#include "fuzz/model_fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  static const gouraud::ScratchFolder folder;
  const std::size_t split = bytes.find('=');
  folder.write("m.mtl", split == std::string_view::npos ? "" : bytes.substr(split + 1));
  gouraud::try_model(folder, "m.obj", bytes.substr(0, split));
  return 0;
}
