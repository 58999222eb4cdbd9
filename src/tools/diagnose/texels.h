// The plain rasterizer's texture sampling.
#pragma once

#include <vector>

#include "tools/diagnose/recipe.h"

namespace gouraud::diagnosis {

/// The image and each half-size level of it, with the bottom row first.
std::vector<Image> make_mipmaps(const Image& image);

/// Texture coordinates, and how much they change from one pixel to the next.
struct TexturePoint {
  Vector2d uv;
  Vector2d across = {0, 0};
  Vector2d down = {0, 0};
};

/// Red, green, blue and alpha. Without a texture, each is 1.
Eigen::Array4d sample_texture(const Recipe& recipe, const Material& material, const TextureMap& map,
                              const TexturePoint& point);

}  // namespace gouraud::diagnosis
