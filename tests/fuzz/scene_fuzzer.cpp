// From scene text to pixels. Anything may be refused with an Error; nothing may crash or hang, and
// a scene that is accepted gives the same pixels when written out, read back and drawn without
// SIMD.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>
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
  options.settings.emplace_back("test.max_pixels=1");  // So that what is written is never empty.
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

// Changed bytes mostly break the syntax. This puts an extreme number in another's place.
void replace_a_number(std::string& text, std::minstd_rand& random) {
  constexpr std::array kExponents = {0, 0, 0, 1, 2, 4, 7, 10, 19, 30, 37};
  const std::size_t digit = text.find_first_of("0123456789", random() % (text.size() + 1));
  if (digit == std::string::npos) return;
  const std::size_t begin = text.find_last_not_of("0123456789.e-", digit) + 1;
  const std::size_t end = text.find_first_not_of("0123456789.e-", digit);
  if (begin == 0 || std::string_view(" [=").find(text[begin - 1]) == std::string::npos) return;
  std::ostringstream number;
  number << (random() % 4 == 0 ? "-" : "") << random() % 10 << (random() % 2 == 0 ? "e-" : "e")
         << kExponents[random() % kExponents.size()];
  text.replace(begin, end - begin, number.str());
}

}  // namespace
}  // namespace gouraud

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 4 == 0) return LLVMFuzzerMutate(data, size, room);
  std::string text(data, data + size);
  gouraud::replace_a_number(text, random);
  return text.copy(reinterpret_cast<char*>(data), room);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gouraud::check({reinterpret_cast<const char*>(data), size});
  return 0;
}
