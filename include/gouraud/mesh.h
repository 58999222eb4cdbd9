// Triangles, lines and points: as plain arrays that you fill, and as the handle that scenes hold.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "gouraud/vector.h"

namespace gouraud {

using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;

/// Three vertex indices a, b, c. The front is the side that (b - a) x (c - a) points to.
using Triangle = std::array<std::uint32_t, 3>;

using Line = std::array<std::uint32_t, 2>;

/// A named run of triangles, such as an OBJ's group or a glTF's node. It ends where the next
/// begins.
struct MeshPart {
  std::string name{};
  std::size_t first_triangle = 0;
};

/// In `MeshData::colors`, marks a vertex that keeps its material's colours.
inline constexpr Float3 kNoColor = {-1, -1, -1};

/// What has rounded a mesh's positions. Two faces are in one plane if that explains their gap.
enum class Precision {
  kFloat,
  kDecimal,  ///< They were also written as text, with about six decimals or more.
  kExact,  ///< As kFloat, but a face that is square to an axis is exactly where it is meant to be.
};

/// Every array but `positions` may be empty. A line or a point whose normals are 0 is unlit.
struct MeshData {
  std::vector<Float3> positions{};
  std::vector<Float3> normals{};  ///< One a vertex, of any length. Empty: they are computed.
  std::vector<Float2> uvs{};      ///< One a vertex.
  std::vector<Float3> colors{};   ///< One a vertex, 0 to 1.
  std::vector<Triangle> triangles{};
  std::vector<std::uint32_t> materials{};  ///< One a triangle: its index in Object::materials.
  Vec3 origin{};  ///< Added to every position, so that map coordinates keep their precision.
  std::vector<Float2> second_uvs{};  ///< One a vertex.
  std::vector<float> alphas{};       ///< One a vertex, 0 to 1.
  std::vector<Line> lines{};
  std::vector<std::uint32_t> line_materials{};   ///< One a line.
  std::vector<std::uint32_t> points{};           ///< Vertex indices.
  std::vector<std::uint32_t> point_materials{};  ///< One a point.
  std::vector<MeshPart> parts{};                 ///< In the order of their triangles.
  Precision precision = Precision::kFloat;
};

/// Where a mesh's normals come from.
enum class Normals {
  kFile,    ///< Its own; where it has none, smooth up to a crease angle.
  kSmooth,  ///< Averaged over all the faces that meet at a position.
  kFace,    ///< Each face's own.
};

struct PlacedMesh;
struct PreparedMesh;

/// An immutable handle: copies are cheap, share their triangles and may be used on any thread.
class Mesh {
 public:
  /// No mesh. A scene that holds one is not valid.
  Mesh() = default;

  /// Prepares the triangles for drawing. Throws Error for an index out of range, an array of the
  /// wrong size, a number that is not finite, or a mesh past the limits.
  explicit Mesh(MeshData data, Normals normals = Normals::kFile);

  /// One mesh made of others, whose triangles it shares and does not copy. Their material indices
  /// all mean the same list. Throws Error for no mesh, a matrix that is not affine and finite, or a
  /// sum past the limits.
  explicit Mesh(const std::vector<PlacedMesh>& pieces);

  /// For the readers.
  explicit Mesh(std::shared_ptr<const PreparedMesh> prepared) : prepared_(std::move(prepared)) {}

  explicit operator bool() const { return prepared_ != nullptr; }

  std::size_t vertex_count() const;
  std::size_t triangle_count() const;
  std::size_t line_count() const;
  std::size_t point_count() const;
  std::size_t material_count() const;  ///< One more than the highest material index.
  bool has_vertex_colors() const;
  bool has_vertex_alpha() const;  ///< Whether some vertex's alpha is under 1.

  /// The name of the part that holds a triangle; empty if none does.
  std::string part_name(std::size_t triangle) const;

  /// Each part's name once, in the order of their triangles. What is in no part counts as "".
  const std::vector<std::string>& part_names() const;

  /// A copy of the arrays, with the normals in use. A Mesh made from them gives the same pixels,
  /// but for the rounding of any pieces into their places.
  MeshData data() const;

  /// For the renderer. Null if there is no mesh.
  const PreparedMesh* prepared() const { return prepared_.get(); }

 private:
  std::shared_ptr<const PreparedMesh> prepared_;
};

struct PlacedMesh {
  Mesh mesh{};
  Matrix4 matrix = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};  ///< Into the whole.
  std::string part{};  ///< The name for all its triangles. Empty: it keeps its own parts.
};

/// The built-in shapes are centred on the origin and reach 1 along x and z, with y as their axis.
enum class Shape { kSphere, kPlane, kCube, kCylinder, kCone, kTorus };

/// How many triangles `make_shape` gives, without making them.
std::size_t shape_triangle_count(Shape shape, int segments);

/// A shape with normals and texture coordinates, cut into `segments` around or along each side.
/// Throws Error if that is too few for the shape, or gives more than kMaxTriangles.
MeshData make_shape(Shape shape, int segments = 32);

}  // namespace gouraud
