// The golden scenes through the library alone, so that a build without the command can check them.
#include <gtest/gtest.h>

#include <filesystem>

#include "gouraud/render.h"
#include "gouraud/scene_file.h"
#include "render/helpers.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

TEST(References, EverySceneGivesExactlyItsImage) {
  const fs::path root = GOURAUD_SOURCE_DIR;
  int count = 0;
  for (const fs::path& scene : fs::recursive_directory_iterator(root / "scenes")) {
    if (scene.extension() != ".toml") continue;
    fs::path reference = root / "reference_images" / scene.lexically_relative(root / "scenes");
    const Image expected = load_image(reference.replace_extension(".png"));
    EXPECT_EQ(count_differing(render(load_scene(scene).scene), expected, 0), 0) << scene;
    ++count;
  }
  EXPECT_GT(count, 100);
}

}  // namespace
}  // namespace gouraud
