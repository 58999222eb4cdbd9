// The two ways in which a glTF file's geometry may be compressed: meshopt and Draco.
//
// Both libraries end with steps in floating point, which round in another way on each processor.
// So only their whole numbers are taken, and those steps are done here. Everything throws Error.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "files/model/accessor.h"
#include "files/model/gltf/gltf_file.h"

namespace draco {
class Mesh;
}

namespace gouraud {

/// The unit vector towards a point of the octahedron |u| + |v| + |w| = `one`, whose lower half is
/// folded out over the corners of the square (Cigolle and others, JCGT 3(2), 2014).
inline std::array<double, 3> from_octahedron(double u, double v, double one) {
  const double w = one - std::abs(u) - std::abs(v);
  const double fold = std::max(-w, 0.0);
  u += u < 0 ? fold : -fold;
  v += v < 0 ? fold : -fold;
  const double length = std::sqrt(u * u + v * v + w * w);
  const double scale = length > 0 ? 1 / length : 0;
  return {u * scale, v * scale, w * scale};
}

inline Error stream_is_damaged(const GltfValue& extension) {
  return extension.fault("has compressed data that is damaged or cut short");
}

/// A meshopt stream unpacks to at most this many times its size: 256 bytes for two bits.
inline constexpr std::uint64_t kMostMeshoptGrowth = 1024;

/// The KHR_meshopt_compression or EXT_meshopt_compression of a buffer or a buffer view, if any.
GltfValue meshopt_extension(const GltfValue& owner);

/// The bytes that a view's extension claims to unpack to, if that is within the limits.
std::uint64_t meshopt_size(const GltfValue& extension);

std::string decode_meshopt(const GltfValue& extension, std::string_view stream);

/// The second version of meshopt's attribute streams, which Debian's library is too old to read.
/// `stride` is a multiple of 4 up to 256. Unset if the stream is damaged.
std::optional<std::string> decode_meshopt_v1(std::string_view stream, std::size_t count,
                                             std::size_t stride);

/// A primitive's KHR_draco_mesh_compression, unless the file has the same data plain as well.
GltfValue draco_extension(const Gltf& gltf, const GltfValue& primitive);

/// How many triangles a primitive's stream claims, or 0 if it has none. This decodes nothing, and
/// refuses a claim that is past the limits or too large for the stream.
std::uint64_t draco_triangle_count(const Gltf& gltf, const GltfValue& primitive);

/// A stream that `draco_triangle_count` has passed, decoded. Its counts replace those of the
/// accessors, which writers often leave wrong.
class DracoMesh {
 public:
  DracoMesh(Gltf& gltf, GltfValue extension);

  /// Three for each triangle.
  std::vector<std::uint32_t> corners() const;

  /// The attribute with this `id`, as the `layout` of its accessor says. The file keeps its bytes.
  Accessor attribute(const GltfValue& id, Accessor layout) const;

 private:
  Gltf& gltf_;
  GltfValue extension_;
  std::shared_ptr<const draco::Mesh> mesh_;
};

}  // namespace gouraud
