// What lies under the pixels that differ.
#pragma once

#include <filesystem>
#include <vector>

#include "gouraud/suite.h"

namespace gouraud::golden {

struct Located {
  std::vector<ObjectDifference> objects;
  std::vector<SurfaceDifference> surfaces;
};

/// `renderer` draws `scene` at the images' size. `models` has each object's file, or is empty.
Located locate_with(Renderer& renderer, const Scene& scene,
                    const std::vector<std::filesystem::path>& models, const Image& expected,
                    const Image& actual, int max_delta);

}  // namespace gouraud::golden
