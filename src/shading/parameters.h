// Lights, fog and materials as the equations want them: in view space, in float, with the
// differences between lighting models already settled. Lengths are in View::unit.
#pragma once

#include <compare>
#include <optional>
#include <vector>

#include "gouraud/scene.h"

namespace gouraud {

struct Mipmaps;

/// How a spot light fades away from its axis.
enum class Cone {
  kNone,
  kRamp,    ///< Direct3D: a ramp in the cosine between two cones, raised to a power.
  kCutoff,  ///< OpenGL: a power of the cosine, within one cone.
  kPower,   ///< Luna: a power of the cosine.
};

struct EyeLight {
  int index;  ///< In Scene::lights.
  bool directional;
  Float3 position;
  Float3 against_axis;  ///< -A: a unit vector against the way the light shines.
  Float3 ambient;
  Float3 diffuse;
  Float3 specular;
  float touching;  ///< A distance from the light that is no more than rounding.
  float range;
  Float3 attenuation;
  Cone cone;
  float cos_inner;
  float cos_outer;
  float cone_exponent;
};

struct EyeLighting {
  std::vector<EyeLight> lights;
  Float3 global_ambient;
  bool local_viewer;
  Float3 to_infinite_viewer;
  Highlight highlight;
  bool highlight_needs_lit_side;
  bool attenuates_ambient;
};

struct EyeFog {
  FogMode mode;
  Float3 color;
  float end;
  float slope;  ///< kLinear: 1 / (end - start). Otherwise the density.
  bool radial;
};

// NOLINTBEGIN(modernize-use-nullptr): clang-tidy 14 sees a null pointer in each defaulted <=>.

/// A material's share of the lighting equation.
struct Reflectance {
  struct Term {
    Float3 color{};
    bool from_vertex = false;  ///< A vertex colour, if there is one, replaces `color`.

    auto operator<=>(const Term&) const = default;
  };

  Term emissive;
  Term ambient;
  Term diffuse;
  Term specular;
  float power = 0;
  bool lit = false;
  bool shiny = false;  ///< The specular colour may be other than black.

  auto operator<=>(const Reflectance&) const = default;
};

struct Sampler {
  const Mipmaps* mipmaps = nullptr;
  Filter filter = Filter::kNearest;
  Wrap wrap = Wrap::kRepeat;
  Float2 scale{};
  Float2 offset{};
  Float2 size{};  ///< Of the first level, in texels.
  float last_level = 0;

  /// Whether the two find their texels at the same places, each in its own texture.
  bool aims_like(Sampler other) const {
    other.mipmaps = mipmaps;
    return *this == other;
  }

  explicit operator bool() const { return mipmaps != nullptr; }
  auto operator<=>(const Sampler&) const = default;
};

/// Everything that decides how a pixel of a triangle is coloured, apart from its vertices.
/// Materials that differ only at the vertices share one, so their pixels are shaded together.
struct Surface {
  Show show = Show::kColor;  ///< kColor, or one of the buffers.
  bool lit_per_pixel = false;
  Reflectance reflectance;  ///< If lit per pixel.
  int flat_corner = -1;     ///< The corner whose colours fill the triangle, if shading is flat.
  Sampler diffuse_map;
  Sampler specular_map;
  Sampler opacity_map;
  bool maps_aim_alike = false;  ///< The diffuse map's footprints serve the specular map too.
  AlphaMode alpha = AlphaMode::kOpaque;  ///< Never kAuto.
  float opacity = 1;
  bool vertex_colors = false;  ///< Whether the pixels need the vertex colours themselves.
  bool fogged = false;
  bool wireframe = false;

  /// Whether vertices hand on their normal, position and colour, rather than lit colours.
  bool needs_geometry() const { return lit_per_pixel || show != Show::kColor; }
  bool textured() const { return diffuse_map || specular_map || opacity_map; }
  bool needs_uv() const { return textured() || show == Show::kUv; }

  auto operator<=>(const Surface&) const = default;
};

// NOLINTEND(modernize-use-nullptr)

}  // namespace gouraud
