// Small scenes whose right answers can be worked out by hand.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <random>

#include "gouraud/render.h"

namespace gouraud {

/// A scene in which (x, y) is a place in the picture, in pixels, and z from 0 to 1 is depth.
inline Scene pixel_space(int width, int height) {
  Scene scene;
  scene.image = {.width = width, .height = height};
  scene.camera = {
      .position = Vec3{0, 0, 0},
      .target = Vec3{0, 0, 1},
      .handedness = Handedness::kLeft,
      .projection_matrix =
          Matrix4{{{2. / width, 0, 0, -1}, {0, -2. / height, 0, 1}, {0, 0, 1, 0}, {0, 0, 0, 1}}}};
  return scene;
}

inline Material unlit(const Color& color, double opacity = 1) {
  return {.diffuse = color, .opacity = opacity, .lit = false};
}

/// Corners anticlockwise from (x0, y0), with uv 0 to 1 and the normal +z. z runs from left to
/// right.
inline MeshData rectangle(float x0, float y0, float x1, float y1, float z0, float z1) {
  return {.positions = {{x0, y0, z0}, {x1, y0, z1}, {x1, y1, z1}, {x0, y1, z0}},
          .normals = std::vector<Float3>(4, {0, 0, 1}),
          .uvs = {{0, 0}, {1, 0}, {1, 1}, {0, 1}},
          .triangles = {{0, 1, 2}, {0, 2, 3}}};
}

inline Object& add(Scene& scene, MeshData mesh, const Material& material) {
  return scene.objects.emplace_back(Object{.mesh = Mesh(std::move(mesh)), .materials = {material}});
}

inline std::vector<int> reds(const Scene& scene, int y = 0) {
  const Image image = render(scene);
  std::vector<int> row(image.width);
  for (int x = 0; x < image.width; ++x) row[x] = image.at(x, y)[0];
  return row;
}

inline Texture grey_texture(int width, int height, const std::vector<std::uint8_t>& levels) {
  Image image{width, height, 3, {}};
  for (const std::uint8_t level : levels) image.pixels.insert(image.pixels.end(), 3, level);
  return Texture(image);
}

inline Scene textured(int width, int height, const Texture& texture, Filter filter,
                      const TextureMapping& mapping = {}) {
  Scene scene = pixel_space(width, height);
  add(scene, rectangle(0, static_cast<float>(height), static_cast<float>(width), 0, 0.5, 0.5),
      {.lit = false, .diffuse_texture = {texture, mapping}, .filter = filter});
  return scene;
}

inline int delta(const Rgba& a, const Rgba& b) {
  int worst = 0;
  for (int i = 0; i < 4; ++i) worst = std::max(worst, std::abs(a[i] - b[i]));
  return worst;
}

inline int count_differing(const Image& a, const Image& b, int levels = 0) {
  if (a.width != b.width || a.height != b.height) return a.width * a.height;
  if (a.pixels == b.pixels) return 0;
  int count = 0;
  for (int y = 0; y < a.height; ++y) {
    for (int x = 0; x < a.width; ++x) count += delta(a.at(x, y), b.at(x, y)) > levels;
  }
  return count;
}

inline int count_pixels(const Image& image, const Rgba& color) {
  int count = 0;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) count += image.at(x, y) == color;
  }
  return count;
}

/// The same numbers with every standard library.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  int below(int end) { return static_cast<int>(engine_() % end); }
  float between(float low, float high) { return low + (high - low) * (below(1 << 20) * 0x1p-20F); }
  Vec3 vector(float low, float high) {
    return {between(low, high), between(low, high), between(low, high)};
  }

  template <class Enum>
  Enum choice(int count) {
    return static_cast<Enum>(below(count));
  }

 private:
  std::mt19937 engine_;
};

}  // namespace gouraud
