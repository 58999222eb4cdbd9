// The words that every form of an explanation shares: numbers, names and reasons.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "files/scene_file/spelling.h"
#include "gouraud/explain.h"

namespace gouraud::teaching {

inline constexpr Color kBlack = grey(0);

inline constexpr int kUsualPrecision = 4;

/// To this many significant digits, and to no more decimals than that.
std::string number(double value, int precision = kUsualPrecision);

inline constexpr std::string_view kGroundName = "ground";

/// Whether the fragment's shadows mix colours from its vertices, as under Gouraud shading.
bool mixes_shadows(const Scene& scene, const FragmentWorking& fragment);

/// How much of a light a pixel sees.
std::string seen_text(std::string_view light, double visibility);

/// Whether the image shows normals, uvs, depth or objects in place of light.
bool shows_buffer(const Scene& scene);

/// Empty if it has none. The markers, which follow the scene's objects, are "marker".
std::string_view object_name(const Scene& scene, std::size_t object);
std::string_view material_name(const Scene& scene, std::size_t object, std::size_t material);

std::string part_name(const Scene& scene, const FragmentWorking& fragment);

/// "triangle", "line" or "point".
std::string primitive_name(PrimitiveKind kind);

inline int corner_count(const FragmentWorking& fragment) {
  return fragment.kind == PrimitiveKind::kTriangle ? 3
         : fragment.kind == PrimitiveKind::kLine   ? 2
                                                   : 1;
}

Shading shading_of(const Scene& scene, const FragmentWorking& fragment);

/// `Light 2 "key"`, or `Light 2` if the name is empty.
std::string label(std::string_view kind, std::size_t index, std::string_view name);

/// Why a light's terms are 0 at a point. Each is empty if that term is not.
struct Reasons {
  std::string nothing;  ///< No ambient, diffuse or specular light at all.
  std::string no_diffuse;
  std::string no_specular;
};

Reasons reasons(const Scene& scene, const LightingWorking& point, const LightWorking& light);

/// The fragment with the largest share of the pixel, by coverage and alpha. Null if there is none.
const FragmentWorking* chief_fragment(const PixelWorking& pixel);

/// As JSON: in quotes, with control characters escaped and bytes that are not UTF-8 replaced.
std::string json_string(std::string_view text);

}  // namespace gouraud::teaching
