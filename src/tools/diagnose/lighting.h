// The plain rasterizer's lighting equation. docs/lighting.md defines its symbols.
#pragma once

#include <optional>
#include <vector>

#include "tools/diagnose/recipe.h"

namespace gouraud::diagnosis {

/// In view space.
struct SurfacePoint {
  Vector3d position;
  Vector3d normal;
  Vector3d position_for_viewer;  ///< The same as `position`, unless a mistake moves only that.
  std::optional<Rgb> color;
};

struct LitColors {
  Rgb diffuse = Rgb::Zero();   ///< D
  Rgb specular = Rgb::Zero();  ///< S
};

/// A recipe's lights in view space. It is valid while the recipe is.
class EyeLighting {
 public:
  explicit EyeLighting(const Recipe& recipe);

  LitColors light_point(const SurfacePoint& point, const Object& object,
                        const Material& material) const;

 private:
  struct EyeLight {
    const Light* light;
    Vector3d position;
    Vector3d axis;
    double cos_inner;
    double cos_outer;
  };

  struct Path {
    Vector3d to_light;
    double attenuation = 1;
    double spot = 1;
  };

  Vector3d to_viewer(const Vector3d& position) const;
  Path path_to(const EyeLight& light, const Vector3d& position) const;
  double spot_factor(const EyeLight& light, double rho) const;
  double highlight(const Vector3d& n, Vector3d l, const Vector3d& v, double power) const;

  const Recipe& recipe_;
  LightingModel model_;
  Vector3d world_eye_;
  std::vector<EyeLight> lights_;
};

/// f, the share of a surface's own colour that the fog leaves.
double fog_factor(const Recipe& recipe, const Vector3d& position);

}  // namespace gouraud::diagnosis
