// Cameras in OpenCV's terms, coming in as keys and going out as matrices.
#include "gouraud/camera.h"

#include <gmock/gmock.h>

#include "gouraud/render.h"
#include "gouraud/scene_file.h"

namespace gouraud {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;
using Settings = std::vector<std::string>;

Scene load(const Settings& settings) {
  const std::string text = R"(
    image = {width = 61, height = 40}
    light = [{type = "point", space = "camera", position = [1, 1, 0]}]
    object = [{shape = "torus", segments = 9, translate = [300, 2, 1]}])";
  return load_scene("s.toml", {.settings = settings, .text = text}).scene;
}

const std::string identity = "camera.world_to_camera=[[1,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,0,1]]";

// u = 20 x 0.5 / 2 + 10 = 15 and v = 30 x 0.4 / 2 + 7 = 13.
TEST(Camera, APointLandsOnThePixelThatOpenCvGives) {
  for (const char* centre : {"image.pixel_center=0.5", "image.pixel_center=0"}) {
    const Image image = render(load({identity, centre, "camera.intrinsics=[20, 30, 10, 7]",
                                     "object.0={shape='cube', scale=0.01, translate=[0.5, 0.4, 2]}",
                                     "material.*.lit=false"}));
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) {
        ASSERT_EQ(image.at(x, y)[0], x == 15 && y == 13 ? 255 : 0) << x << ", " << y;
      }
    }
  }
}

TEST(Camera, MatricesHaveTheirWorkedValues) {
  const Scene scene = load({"camera={position=[0,0,5], target=[0,0,0], fov=90, near=1, far=3}"});
  const CameraMatrices matrices = camera_matrices(placed_camera(scene), scene.image);
  EXPECT_EQ(matrices.view, (Matrix4{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, -5}, {0, 0, 0, 1}}}));
  EXPECT_EQ(matrices.world_to_camera,
            (Matrix4{{{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 5}, {0, 0, 0, 1}}}));
  EXPECT_THAT(matrices.projection[2], Pointwise(DoubleNear(1e-12), {0.0, 0.0, -1.5, -1.5}));
  const auto [fx, fy, cx, cy] = matrices.intrinsics.value();
  EXPECT_THAT((std::array{fx, fy, cx, cy}), Pointwise(DoubleNear(1e-12), {20., 20., 30., 19.5}));
  EXPECT_THROW(camera_matrices(Camera{}, scene.image), Error);
}

TEST(Camera, MatricesThatAreFedBackGiveTheSameImage) {
  for (const char* camera :
       {"camera={}", "camera.handedness=left", "camera.projection=orthographic",
        "camera.up=[1, 2, 3]", "camera.intrinsics=[70, 50, 20, 25]", "camera.elevation=90"}) {
    Scene scene = load({camera});
    const Image expected = render(scene);
    ASSERT_THAT(expected.pixels, testing::Contains(testing::Gt(0)));
    const Camera placed = placed_camera(scene);
    const CameraMatrices matrices = camera_matrices(placed, scene.image);
    EXPECT_EQ(matrices.intrinsics.has_value(), placed.projection == Projection::kPerspective);

    scene.camera = {.projection = placed.projection,
                    .height = placed.height,
                    .handedness = placed.handedness,
                    .intrinsics = matrices.intrinsics,
                    .world_to_camera = matrices.world_to_camera};
    EXPECT_EQ(render(scene).pixels, expected.pixels) << camera;
    scene.camera = placed;
    scene.camera.projection_matrix = matrices.projection;
    EXPECT_EQ(render(scene).pixels, expected.pixels) << camera;
  }
}

TEST(Camera, AFittedSceneStaysInsideAnOffCentreImage) {
  const Image image = render(load({"camera.intrinsics=[70, 50, 8, 30]", "material.*.lit=false"}));
  int leftmost = image.width;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < leftmost; ++x) {
      if (image.at(x, y)[0] > 0) leftmost = x;
    }
  }
  EXPECT_THAT(leftmost, testing::AnyOf(1, 2));
}

TEST(Camera, ATurntableFromALevelPoseGoesAroundTheWorldsUp) {
  Scene scene = load({"camera.up=[0, 0, 1]"});
  const std::vector<Camera> expected = turntable(scene, 3);
  scene.camera = {.world_to_camera = camera_matrices(expected[0], scene.image).world_to_camera};
  EXPECT_THAT(turntable(scene, 3)[1].position.value(),
              Pointwise(DoubleNear(1e-9), expected[1].position.value()));
}

TEST(Camera, APoseThatIsNotRigidIsRefused) {
  const auto fails = [](const char* setting, const char* message) {
    EXPECT_THAT(
        [&] {
          load({identity, setting});
        },
        testing::ThrowsMessage<Error>(HasSubstr(message)));
  };
  fails("camera.world_to_camera.0.0=2", "only rotate and translate");
  fails("camera.world_to_camera.1.1=-1", "left-handed world");
  fails("camera.world_to_camera.3.0=4", "transpose");
  fails("camera.intrinsics=[0, 1, 2, 3]", "more than 0");
}

}  // namespace
}  // namespace gouraud
