// The largest inputs that are accepted. Anything larger is an Error before memory is allocated.
#pragma once

#include <cstddef>

namespace gouraud {

/// Pixels along either side of a picture or a texture.
inline constexpr int kMaxImageSide = 16384;

/// Triangles in a mesh, and in a scene, where a mesh counts once for each object that uses it.
/// A line or a point counts as one triangle.
inline constexpr std::size_t kMaxTriangles = 200'000'000;

/// Vertices in a mesh.
inline constexpr std::size_t kMaxVertices = 3 * kMaxTriangles;

/// Texture stages in a material, beside its diffuse texture.
inline constexpr std::size_t kMaxTextureStages = 7;

/// Lights that cast shadows.
inline constexpr std::size_t kMaxShadowLights = 4;

/// A line's width or a point's side, in pixels.
inline constexpr double kMaxPrimitiveSize = 256;

}  // namespace gouraud
