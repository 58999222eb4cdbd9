// With no mistake, the diagnosis's plain rasterizer must draw what the real renderer draws.
#include <gtest/gtest.h>

#include <filesystem>
#include <map>

#include "gouraud/camera.h"
#include "gouraud/render.h"
#include "gouraud/scene_file.h"
#include "tools/diagnose/case.h"

namespace gouraud::diagnosis {
namespace {

/// The scenes that it draws differently, each with the feature that it lacks.
const std::map<std::string, std::string> exceptions = {
    {"alpha-cutout-lit", "the weighted alpha filter"},
    {"alpha-filter", "the weighted alpha filter"},
    {"alpha-reference-and-key", "color_key"},
    {"alpha-test-coverage", "the weighted alpha filter"},
    {"blend-modes", "blend modes"},
    {"blend-order", "blend modes"},
    {"draw-fill", "triangles drawn as edges or corners"},
    {"draw-lines-and-points", "lines and points"},
    {"material-finishes", "texture stages"},
    {"pose-keys", "a glTF's emission, which adds as linear light"},
    {"pose-skin", "a glTF's emission, which adds as linear light"},
    {"raster-coplanar", "the rule for faces in one plane"},
    {"shadow-directional", "shadows"},
    {"shadow-ground", "shadows"},
    {"shadow-lamps", "shadows"},
    {"shadow-phong", "shadows"},
    {"show-ambient", "one term alone"},
    {"show-depth", "buffers"},
    {"show-diffuse", "one term alone"},
    {"show-emissive", "one term alone"},
    {"show-markers", "markers"},
    {"show-normal", "buffers"},
    {"show-normal-samples", "buffers"},
    {"show-object", "buffers"},
    {"show-shadow", "buffers"},
    {"show-specular", "one term alone"},
    {"show-uv", "buffers"},
    {"show-wireframe", "the wireframe"},
    {"stage-coordinates", "texture stages"},
    {"stage-operations", "texture stages"},
    {"texture-anisotropic", "the anisotropic filter"},
    {"texture-bilinear",
     "the real renderer's rounding, which picks among many texels at the horizon"},
    {"texture-emissive", "emissive textures"},
};

/// Whether more than one pixel in 500 is off by more than two levels.
bool differs(const std::filesystem::path& file) {
  Scene scene = load_scene(file).scene;
  scene.camera = placed_camera(scene);
  const Image real = render(scene);
  const Case problem(scene, real, real);
  const std::vector<Probe>& probes = problem.grid.known;
  const int off =
      problem.grid.count([&](std::size_t i) { return probes[i].error(probes[i].plain) > kSlack; });
  return off > std::ssize(probes) / 500;
}

TEST(PlainRasterizer, DrawsWhatTheRealRendererDrawsButForTheExceptions) {
  std::map<std::string, std::string> unmet = exceptions;
  for (const char* folder : {"scenes/features", "docs/assignment/scenes"}) {
    for (const auto& entry :
         std::filesystem::directory_iterator(std::filesystem::path(GOURAUD_SOURCE_DIR) / folder)) {
      if (entry.path().extension() != ".toml") continue;
      const std::string name = entry.path().stem().string();
      const bool excepted = unmet.erase(name) > 0;
      EXPECT_EQ(differs(entry.path()), excepted)
          << name << (excepted ? " needs no exception now" : " is drawn differently");
    }
  }
  for (const auto& [name, reason] : unmet) ADD_FAILURE() << "there is no scene " << name;
}

}  // namespace
}  // namespace gouraud::diagnosis
