// Says why an image came out empty, wholly unlit or imprecise.
#pragma once

#include <functional>

#include "gouraud/error.h"
#include "renderer/pipeline/statistics.h"
#include "renderer/prepare/preparation.h"

namespace gouraud {

/// No warnings if something can be seen.
Warnings explain_empty_image(const Preparation& preparation, const Statistics& statistics,
                             const std::function<bool()>& bright_without_fog);

/// A warning if the scene's sizes are too far apart for floats.
Warnings explain_lost_precision(const Preparation& preparation, const Statistics& statistics);

/// If the scene asks to see shadows, in a buffer or on the ground, and no light casts any.
Warnings explain_missing_shadows(const Scene& scene, std::span<const RenderTarget> targets);

}  // namespace gouraud
