// With no mistake, the diagnosis's plain rasterizer must draw what the real renderer draws.
#include <gtest/gtest.h>

#include "gouraud/camera.h"
#include "gouraud/render.h"
#include "gouraud/scene_file.h"
#include "tools/diagnose/case.h"

namespace gouraud::diagnosis {
namespace {

class PlainRasterizer : public testing::TestWithParam<const char*> {};

TEST_P(PlainRasterizer, DrawsWhatTheRealRendererDraws) {
  const std::string path = std::string(GOURAUD_SOURCE_DIR "/") + GetParam() + ".toml";
  Scene scene = load_scene(path).scene;
  scene.camera = placed_camera(scene);
  const Image real = render(scene);
  const Case problem(scene, real, real);

  // The slack of a probe is for other renderers. This one is held to two levels.
  std::size_t off = 0;
  for (const Probe& probe : problem.grid.known) off += probe.error(probe.plain) > kSlack ? 1 : 0;
  EXPECT_LE(off, problem.grid.size() / 500);
}

INSTANTIATE_TEST_SUITE_P(
    Scenes, PlainRasterizer,
    testing::Values("docs/assignment/scenes/02-colors", "docs/assignment/scenes/07-spot",
                    "docs/assignment/scenes/09-clipping", "scenes/features/alpha-crossing",
                    "scenes/features/alpha-transparent-background",
                    "scenes/features/camera-left-handed", "scenes/features/camera-matrix",
                    "scenes/features/camera-near-far", "scenes/features/camera-orthographic",
                    "scenes/features/fog-exp2", "scenes/features/fog-radial-phong",
                    "scenes/features/interpolation-affine", "scenes/features/light-camera-space",
                    "scenes/features/light-infinite-viewer",
                    "scenes/features/material-vertex-colors", "scenes/features/mesh-mtl",
                    "scenes/features/model-luna", "scenes/features/model-opengl",
                    "scenes/features/object-cull", "scenes/features/object-transforms",
                    "scenes/features/object-two-sided", "scenes/features/raster-fill-rule",
                    "scenes/features/raster-pixel-center", "scenes/features/raster-samples-8",
                    "scenes/features/shading-flat-opengl", "scenes/features/texture-mirror",
                    "scenes/features/texture-nearest", "scenes/features/texture-specular",
                    "scenes/features/texture-trilinear"));

}  // namespace
}  // namespace gouraud::diagnosis
