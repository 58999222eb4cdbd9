#include "renderer/pipeline/warnings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "renderer/scene/ground.h"

namespace gouraud {
namespace {

Diagnostic why_out_of_view(const Preparation& preparation) {
  const Camera& camera = preparation.scene().camera;
  const auto [nearest, farthest] = depth_range(preparation.world(), preparation.view());
  if (farthest <= 0) {
    return {.message =
                "everything is behind the camera; check its position, target and "
                "handedness, or leave the position out to fit the scene",
            .key = "camera.position"};
  }
  if (camera.near && farthest < *camera.near) {
    return {.message = fmt::format("everything is nearer than the near plane; set it under {:.4g}",
                                   nearest > 0 ? nearest : farthest),
            .key = "camera.near"};
  }
  if (camera.far && nearest > *camera.far) {
    return {
        .message = fmt::format("everything is beyond the far plane; set it over {:.4g}", farthest),
        .key = "camera.far"};
  }
  return {.message =
              "everything is outside the view, or too small to cover a pixel; check the "
              "camera, or leave its position and target out to fit the scene",
          .key = "camera.target"};
}

Diagnostic why_empty(const Preparation& preparation, const Statistics& statistics) {
  if (preparation.scene().objects.empty()) return {"the scene has no objects; add an [[object]]"};
  if (statistics.covered) {
    return {"everything in view is fully transparent; check the materials' opacity and textures"};
  }
  if (statistics.culled)
    return {"every triangle in view is culled; set the objects' cull to \"none\""};
  if (statistics.in_view) {
    return {
        "every triangle is edge-on, too small to cover a pixel or just outside the view; move the "
        "camera"};
  }
  return why_out_of_view(preparation);
}

bool out_of_range(const Light& light, const Preparation& preparation) {
  if (light.type == LightType::kDirectional) return false;
  const View& view = preparation.view();
  const Bounds& bounds = preparation.world().bounds;
  const Vec3 in_view = view.point(light.position, light.space);
  double squared = 0;
  for (int i = 0; i < 3; ++i) {
    double at = view.eye[i];
    for (int j = 0; j < 3; ++j) at += view.unit * in_view[j] * view.axes[j][i];
    const double gap = at - std::clamp(at, bounds.low[i], bounds.high[i]);
    squared += gap * gap;
  }
  return std::sqrt(squared) > light.range;
}

Diagnostic why_unlit(const Preparation& preparation) {
  const Scene& scene = preparation.scene();
  if (preparation.prepared().lightings[0].lights.empty()) {
    return {"the scene has no lights that are enabled; add a [[light]], or set lighting.ambient"};
  }
  if (scene.lighting.model == LightingModel::kD3d9 &&
      std::all_of(scene.lights.begin(), scene.lights.end(), [&](const Light& light) {
        return !light.enabled || out_of_range(light, preparation);
      })) {
    return {"everything is out of range of every light; raise their range or move them closer"};
  }
  if (!preparation.prepared().shadows.empty()) {
    return {
        "everything in view is in shadow or out of the lights' reach; if a sky or a lamp's bulb "
        "surrounds the scene or the light, set its casts_shadows = false"};
  }
  return {
      "no light reaches a visible vertex or pixel; check the lights' direction, range, cone and "
      "attenuation, the meshes' normals and textures, or set two_sided"};
}

/// A black picture of black or unlit materials is what was asked for.
bool could_reflect(const DrawMaterial& material) {
  return material.reflectance.lit && material.reflectance.diffuse != Reflectance::Term{};
}

Warnings warn(const char* what, Diagnostic why) {
  why.message = fmt::format("the picture is {}: {}", what, why.message);
  return {why};
}

}  // namespace

Warnings explain_empty_image(const Preparation& preparation, const Statistics& statistics,
                             const std::function<bool()>& bright_without_fog) {
  if (!statistics.shown) return warn("empty", why_empty(preparation, statistics));
  if (statistics.bright) return {};
  if (preparation.scene().fog && bright_without_fog()) {
    return warn("dark",
                {.message = "black fog hides everything; raise its end or lower its density",
                 .key = "fog"});
  }
  const std::vector<DrawMaterial>& materials = preparation.prepared().materials;
  if (std::any_of(materials.begin(), materials.end(), could_reflect)) {
    return warn("unlit", why_unlit(preparation));
  }
  return {};
}

Warnings explain_missing_shadows(const Scene& scene, std::span<const RenderTarget> targets) {
  const bool buffer =
      std::ranges::find(targets, Show::kShadow, &RenderTarget::show) != targets.end();
  if ((!buffer && scene.image.ground_shadow == 0) ||
      std::ranges::any_of(scene.lights, casts_shadows))
    return {};
  return {
      {.message = "no light casts shadows, so there are none to show; set a light's shadows = true",
       .key = buffer ? "image.show" : "image.ground_shadow"}};
}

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
