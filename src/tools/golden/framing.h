// A fitted camera follows the scene, so it would hide a model that is scaled or moved. A test
// therefore draws from the camera that its reference was drawn from.
#pragma once

#include <optional>
#include <string>

#include "tools/golden/reference.h"

namespace gouraud::golden {

/// What fitting has filled in to make `placed`, one of `views` views of the scene or its only one.
/// Unset if the scene leaves nothing to be fitted.
std::optional<FittedCamera> fitted_part(const Scene& scene, const Camera& placed, int views);

Camera with_fit(Camera placed, const FittedCamera& fit);

/// Whether a scene that is fitted to `now` is still whole, and not much smaller, as `then` sees it.
bool still_fits(const Camera& then, const Camera& now);

/// "its bounds grew 100 times", "it moved by (0, 2, 0)", or nothing.
std::optional<std::string> describe_change(const Bounds& then, const Bounds& now);

}  // namespace gouraud::golden
