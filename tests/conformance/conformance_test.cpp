// Holds the renderer against other renderers. README.md says where each expected result came from.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "gouraud/file.h"
#include "gouraud/render.h"
#include "gouraud/scene_file.h"
#include "render/helpers.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> scenes_in(const char* folder) {
  std::vector<fs::path> scenes;
  for (const auto& entry :
       fs::directory_iterator(fs::path(GOURAUD_SOURCE_DIR) / "tests/conformance" / folder)) {
    if (entry.path().extension() == ".toml") scenes.push_back(entry.path());
  }
  std::sort(scenes.begin(), scenes.end());
  return scenes;
}

TEST(Conformance, PixelsAreThoseOfWindowsDrivers) {
  const std::vector<fs::path> scenes = scenes_in("windows");
  ASSERT_EQ(scenes.size(), 47U);
  for (fs::path path : scenes) {
    const Image image = render(load_scene(path).scene);
    const auto expected = nlohmann::json::parse(read_file(path.replace_extension(".json")));
    for (const auto& sample : expected.at("samples")) {
      const auto rgb = std::stoul(sample.at(2).get<std::string>(), nullptr, 16);
      const Rgba color = {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
                          static_cast<std::uint8_t>(rgb), 255};
      EXPECT_LE(delta(image.at(sample.at(0), sample.at(1)), color),
                expected.at("tolerance").get<int>())
          << path << " at " << sample;
    }
  }
}

TEST(Conformance, PicturesAreThoseOfOtherRenderers) {
  std::vector<fs::path> scenes = scenes_in("random");
  for (const fs::path& path : scenes_in("states")) scenes.push_back(path);
  ASSERT_EQ(scenes.size(), 82U);
  for (fs::path path : scenes) {
    const Image image = render(load_scene(path).scene);
    const Image expected = load_image(path.replace_extension(".png"));
    EXPECT_LE(count_differing(image, expected, 2), 0.003 * image.width * image.height) << path;
  }
}

}  // namespace
}  // namespace gouraud
