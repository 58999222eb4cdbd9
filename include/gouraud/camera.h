// Fitting and turning cameras.
#pragma once

#include <vector>

#include "gouraud/scene.h"

namespace gouraud {

/// The scene's camera with its position, its target and any orthographic height filled in. It
/// gives the same pixels. Throws Error if the scene is not valid.
Camera placed_camera(const Scene& scene);

/// A placed camera turned about its target, around `up`, in the sense of `azimuth`.
Camera orbit(const Camera& placed, double degrees);

/// `frames` placed cameras that go once around the target. What the scene's camera leaves to be
/// fitted is fitted once, so that the scene stays whole in all of them. Throws as `placed_camera`.
std::vector<Camera> turntable(const Scene& scene, int frames);

}  // namespace gouraud
