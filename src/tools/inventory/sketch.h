// A sketch is four sums that stand for much data. Each datum is multiplied by four factors that
// look random, so a change to any of the data moves the sums. Noise of size e in n data moves them
// by only about e sqrt(n), which lets one vertex that has moved be told from the rounding of all.
// This is the random projection of Johnson and Lindenstrauss.
#pragma once

#include <Eigen/Core>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tools/inventory/facts.h"

namespace gouraud::inventory {

using Sketch = Eigen::Array4d;

/// A tolerance is this many times the noise that is expected.
inline constexpr double kMargin = 4;

/// Four numbers from -1 to 1 that follow from the text, or from the number.
Sketch tag_of(std::string_view text);
Sketch tag_of(std::uint64_t number);

/// Four smooth functions of a point, from -1 to 1, which change by about 1 in a distance of 1.
Sketch waves(const Eigen::Vector3d& point);

inline Eigen::Vector4d with_w(const Eigen::Vector3d& v, double w = 0) {
  return {v.x(), v.y(), v.z(), w};
}

/// Four sums, each of which holds some of every component.
Sketch blend(const Eigen::Vector4d& value);
Sketch blend_matrix(const Eigen::Matrix3d& matrix);

/// Adds the sketch to the item, unless it is within its tolerance of 0.
void add_sketch(Item& item, std::string name, const Sketch& sums, double tolerance,
                double gain = 0);

/// Values at the vertices of a patch. Those that a mesh has if it lacks the attribute are 0.
struct Attribute {
  std::string name;
  double noise;            ///< From rounding, in the values' own unit.
  bool is_length = false;  ///< It is measured by the size of the surface.
  std::function<Eigen::Vector4d(std::uint32_t)> at{};
};

/// Some of a part's triangles, lines and points.
struct Patch {
  std::span<const Triangle> triangles{};
  std::span<const Line> lines{};
  std::span<const std::uint32_t> points{};
  /// For each of those three, the material of each element. Empty: they all have `material`.
  std::array<std::span<const std::uint32_t>, 3> materials{};
  std::uint32_t material = 0;
  std::function<Eigen::Vector3d(std::uint32_t)> position{};
  std::vector<Attribute> attributes{};  ///< With no normals, the faces' own stand in.
};

/// How a sketch refers to a material, whatever its place in the file.
struct MaterialTag {
  std::string name;
  Sketch tag;
  bool is_ambiguous;
  bool needs_tangents = false;  ///< Exporters drop those that nothing uses.
};

struct SurfaceContext {
  std::span<const MaterialTag> materials;
  Eigen::Vector3d origin = Eigen::Vector3d::Zero();  ///< Added to every position.
  double noise = 0;  ///< In the positions, as a share of their size, beyond that of floats.
};

/// The facts of the surface that the patches make, in an item with no name.
Item sketch_surface(std::span<const Patch> patches, const SurfaceContext& context);

}  // namespace gouraud::inventory
