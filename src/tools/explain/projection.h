// Clip space, which the renderer passes through without noting anything down.
#pragma once

#include "gouraud/explain.h"

namespace gouraud::teaching {

/// `point` is in view space.
Vec4 to_clip(const Matrix4& projection, const Vec3& point);

/// Fills in a fragment's depth, w, screen weights and clipped vertices, from its vertices' `clip`.
void complete_projection(const Scene& scene, FragmentWorking& fragment);

}  // namespace gouraud::teaching
