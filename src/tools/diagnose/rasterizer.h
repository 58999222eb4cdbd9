// The plain rasterizer: a textbook renderer that can make mistakes, which the real one cannot.
//
// It visits only the pixels that it is asked about, so that a mistake can be tried on a thousand
// pixels before it is tried on all of them. A test holds it to the real renderer's images, and
// lists the features that it lacks.
#pragma once

#include <span>

#include "tools/diagnose/recipe.h"

namespace gouraud::diagnosis {

struct Pixel {
  int x = 0;
  int y = 0;
};

/// A triangle on the screen: one of the mesh's, or a part that clipping has left of one.
struct Piece {
  std::size_t object = 0;
  std::size_t triangle = 0;
  bool front = true;
  bool clipped = false;
  std::array<Array2d, 3> screen;
  Vector3d w;
  Vector3d depth;    ///< Along the view axis.
  Matrix3d corners;  ///< Column i is corner i, as weights of the mesh triangle's vertices.

  /// The barycentric weights of a point on the screen.
  Vector3d screen_weights(const Array2d& point) const;
};

/// Which triangles cover which samples. Culled triangles are included.
struct Coverage {
  std::vector<Piece> pieces;
  std::vector<std::uint32_t> hits;  ///< Indices of pieces: sample by sample, in drawing order.
  std::vector<std::size_t> starts;  ///< Where each sample's hits begin, and one more.
};

Array2d sample_position(const Recipe& recipe, const Pixel& pixel, int sample);

/// `pixels` are in reading order.
Coverage find_coverage(const Recipe& recipe, std::span<const Pixel> pixels);

/// In view space.
struct SurfacePoint {
  Vector3d position;
  Vector3d normal;
  std::optional<Rgb> color;
};

struct LitColors {
  Rgb diffuse = Rgb::Zero();   ///< D
  Rgb specular = Rgb::Zero();  ///< S
};

/// A light that is switched on, in view space.
struct PlacedLight {
  const Light* light;
  Vector3d position;
  Vector3d axis;
  double cos_inner;
  double cos_outer;
};

std::vector<PlacedLight> place_lights(const Recipe& recipe);

LitColors illuminate(const Recipe& recipe, std::span<const PlacedLight> lights,
                     const Object& object, const Material& material, const SurfacePoint& point);

/// f, the share of a surface's own colour that the fog leaves.
double fog_factor(const Recipe& recipe, const Vector3d& position);

/// The image and each half-size level of it, with the bottom row first.
std::vector<Image> make_mipmaps(const Image& image);

/// Texture coordinates, and how much they change from one pixel to the next.
struct TexturePoint {
  Array2d uv = {0, 0};
  Array2d across = {0, 0};
  Array2d down = {0, 0};
};

/// Red, green, blue and alpha. Without a texture, each is 1.
Array4d sample_texture(const Recipe& recipe, const Material& material, const TextureMap& map,
                       const TexturePoint& point);

struct DrawnPixel {
  Rgba rgba{};
  /// Where two surfaces lie at one depth, rounding decides. This is the pixel if the other wins.
  std::optional<Rgba> tied{};
  bool coplanar = false;  ///< Whether those two depths are equal.
  int object = -1;        ///< The nearest at the first sample that has one; -1 if there is none.
  bool textured = false;  ///< Whether that surface has a texture.
  bool painted = false;   ///< Whether it is unlit, and shows its vertex colours alone.
  bool blended = false;   ///< Whether it is translucent.
  bool clipped = false;   ///< Whether its triangle crosses the near or the far plane.
};

using Drawing = std::vector<DrawnPixel>;

/// The pixel where no triangle is.
Rgba background_of(const Recipe& recipe);

/// `coverage` is of these pixels, from a recipe with the same geometry.
Drawing draw(const Recipe& recipe, std::span<const Pixel> pixels, const Coverage& coverage);

inline Drawing draw(const Recipe& recipe, std::span<const Pixel> pixels) {
  return draw(recipe, pixels, find_coverage(recipe, pixels));
}

}  // namespace gouraud::diagnosis
