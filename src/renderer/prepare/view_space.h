// What each new camera changes: the matrices of each instance, the lights and the fog. They are
// rounded to float for the stages.
#pragma once

#include <array>
#include "renderer/shading/parameters.h"

#include "renderer/scene/view.h"

namespace gouraud {

struct MeshTransform {
  std::array<std::array<float, 4>, 4> to_raster;
  std::array<std::array<float, 4>, 3> to_eye;
  std::array<std::array<float, 3>, 3> normal_to_eye;
  /// In the mesh's own space, a face at p is seen from its front if its normal has a positive dot
  /// product with towards_eye + convergence x p.
  Float3 towards_eye;
  float convergence;
  bool front_is_clockwise;  ///< As the image shows it.
  float close;              ///< A vertex whose W is less than this may be at the eye.
};

/// With `normalizes`, the normal matrix may have any scale, and exists even for a flattened mesh.
MeshTransform make_transform(const Instance& instance, const View& view, bool normalizes);

/// Positive if a triangle of the mesh is seen from its front, and negative if from its back.
double facing_of(const MeshTransform& transform, const std::array<Float3, 3>& corners);

/// This is where the three lighting models differ.
EyeLighting make_lighting(const Scene& scene, const View& view);

/// Those of `lighting` that are named. `lights` are the scene's.
EyeLighting only_lights(EyeLighting lighting, const std::vector<Light>& lights,
                        const std::vector<std::string>& names);

EyeFog make_fog(const Fog& fog, bool per_pixel, const View& view);

}  // namespace gouraud
