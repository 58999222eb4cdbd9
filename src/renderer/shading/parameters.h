// Lights, fog and materials as the equations want them: in view space, in float, with the
// differences between lighting models already settled. Lengths are in View::unit.
#pragma once

#include <compare>
#include <vector>

#include "gouraud/scene.h"

namespace gouraud {

/// On a material with a specular map, a highlight under 1/1024 counts as none, so
/// that its texels need not be fetched. It is a power of two.
inline constexpr double kFaintHighlight = 0x1p-10;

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
  int shadow = -1;  ///< Its place among the lights that cast shadows, if it does.
};

struct EyeLighting {
  std::vector<EyeLight> lights;
  int shadows = 0;  ///< How many of the scene's lights cast them.
  Float3 global_ambient;
  bool local_viewer;
  Float3 to_infinite_viewer;
  Highlight highlight;
  bool highlight_needs_lit_side;
  bool attenuates_ambient;
  bool normalizes;
  float most_n_dot_l;  ///< Direct3D caps it at 1, which matters if N is not normalised.
};

struct EyeFog {
  FogMode mode;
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

// NOLINTEND(modernize-use-nullptr)

}  // namespace gouraud
