// From scene text to pixels. Anything may be refused with an Error; nothing may crash or hang, and
// a scene that is accepted gives the same pixels when written out, read back and drawn without
// SIMD.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "gouraud/render.h"
#include "gouraud/scene_file.h"
#include "support/workspace.h"

namespace gouraud {
namespace {

constexpr int kLargestSide = 24;

const Workspace& assets() {
  static const Workspace folder;
  [[maybe_unused]] static const bool filled = [] {
    save_png({.width = 2, .height = 1, .channels = 4, .pixels = {255, 0, 0, 255, 0, 90, 255, 99}},
             folder.path("t.png"));
    folder.write_model("m", "Ks 1 1 1\nmap_Kd t.png");
    return true;
  }();
  return folder;
}

// Each line that starts with "#D " is also a setting.
LoadOptions options_for(const std::string& text) {
  LoadOptions options{.text = text};
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("#D ")) options.settings.push_back(line.substr(3));
  }
  options.settings.emplace_back("object.*.segments=5");
  return options;
}

Image draw_small(Scene scene, const std::string& simd) {
  scene.image.width = std::min(scene.image.width, kLargestSide);
  scene.image.height = std::min(scene.image.height, kLargestSide);
  return render(scene, {.simd = simd});
}

void check(const std::string& text) {
  static const std::shared_ptr<AssetCache> cache = make_asset_cache();
  const std::filesystem::path path = assets().path("scene.toml");
  LoadOptions options = options_for(text);
  options.assets = cache;
  std::string written;
  Image picture;
  try {
    written = scene_text(path, options, assets().path());
    if (written.find_first_of("/\\", written.find('\n')) != std::string::npos) {
      return;  // It may name a file outside the workspace.
    }
    const LoadedScene loaded = load_scene(path, options);
    scene_values(loaded);
    picture = draw_small(loaded.scene, "");
  } catch (const Error&) {
    return;
  }
  const Scene again = load_scene(path, {.assets = cache, .text = written}).scene;
  if (draw_small(again, "scalar") != picture) std::abort();
}

}  // namespace
}  // namespace gouraud

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gouraud::check({reinterpret_cast<const char*>(data), size});
  return 0;
}
