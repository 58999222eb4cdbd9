#include "renderer/pipeline/warnings/lost_precision.h"

#include <fmt/core.h>

#include <algorithm>
#include <string>

namespace gouraud {

Warnings explain_lost_precision(const Preparation& preparation, const Statistics& statistics) {
  const Scene& scene = preparation.scene();
  const Camera& camera = scene.camera;
  if (camera.projection == Projection::kPerspective && !camera.projection_matrix) {
    const double least_near = kDefaultNear * preparation.view().unit;
    if (least_near > std::max(camera.near.value_or(0), preparation.prepared().eye.negligible)) {
      return {{.message = fmt::format("the scene is so large that nothing within {:.3g} of the "
                                      "camera is drawn; shrink or remove its farthest parts",
                                      least_near),
               .key = "camera.position"}};
    }
  }

  const int object = statistics.uncertain_object;
  if (object < 0 || object >= std::ssize(scene.objects)) return {};
  const std::string key = fmt::format("object.{}", object);
  return {{.message =
               fmt::format("{} is over a million times as large as its distance from the camera, "
                           "so rounding may put it on the wrong side; make it smaller",
                           key),
           .key = key}};
}

}  // namespace gouraud
