// What a model's file says of its shape and movement, in no one format's terms. A reader fills it,
// and `pose` makes meshes of it. The terms are those of the glTF 2.0 specification.
#pragma once

#include <Eigen/Geometry>
#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "files/model/accessor.h"
#include "gouraud/model.h"

namespace gouraud {

/// A value that is made when it is first asked for, by any thread.
template <class Value>
class Lazy {
 public:
  const Value& get(const std::function<Value()>& make) const {
    once_->run([&] { value_ = make(); });
    return value_;
  }

 private:
  std::unique_ptr<Once> once_ = std::make_unique<Once>();
  mutable Value value_{};
};

/// Scales, rotates by a quaternion x y z w, and translates.
struct NodeTransform {
  Eigen::Vector3d translation = Eigen::Vector3d::Zero();
  Eigen::Vector4d rotation = Eigen::Vector4d::UnitW();
  Eigen::Vector3d scale = Eigen::Vector3d::Ones();

  Eigen::Affine3d matrix() const;
};

/// All that a clip can change.
struct Node {
  std::optional<std::size_t> parent{};  ///< An earlier node.
  NodeTransform transform{};
  std::optional<Eigen::Affine3d> matrix{};  ///< Replaces `transform`.
  std::vector<double> weights{};            ///< Of its mesh's morph targets.
};

/// What a weight of 1 adds to each vertex.
struct MorphTarget {
  Accessor positions, normals;
};

/// Four of the joints that move each vertex, and their shares.
struct Influences {
  Accessor joints, weights;
};

inline constexpr std::size_t kPosedVerticesPerTask = 8192;

/// Vertices, and the triangles, lines or points that they make, in one material.
struct Primitive {
  MeshData fixed{};  ///< What no pose changes: all but the positions, normals and materials.
  Accessor positions{}, normals{};
  std::vector<MorphTarget> targets{};
  std::vector<Influences> influences{};
  std::vector<std::uint32_t> used{};  ///< Each vertex's element in the accessors. Empty: its own.
  std::uint32_t material = 0;
  std::map<std::string, Accessor> attributes{};  ///< Only in ModelDetails: all, by name.

  std::size_t vertex_count() const { return used.empty() ? positions.size : used.size(); }
  std::size_t element_of(std::size_t vertex) const { return used.empty() ? vertex : used[vertex]; }
  std::size_t element_count() const {
    return fixed.triangles.size() + fixed.lines.size() + fixed.points.size();
  }
};

struct SharedMesh {
  std::vector<Primitive> primitives{};
  Lazy<Mesh> rigid{};  ///< With no skin or morph, for every pose to place by a matrix.
};

struct Skin {
  std::vector<std::size_t> joints{};  ///< Nodes.
  Accessor inverse_binds{};           ///< From the stored mesh into each joint's space, if given.

  Eigen::Affine3d inverse_bind(std::size_t joint) const;
};

/// A part that has a mesh. Its numbers are places in Model::parts and in the Rig's lists.
struct DrawnPart {
  std::size_t part = 0;
  std::size_t node = 0;
  std::size_t mesh = 0;
  std::optional<std::size_t> skin{};
  Accessor translations{}, rotations{}, scales{};  ///< Of each copy within the node, if given.

  std::size_t copies() const {
    return std::max({translations.size, rotations.size, scales.size, std::size_t{1}});
  }
  NodeTransform copy_transform(std::size_t copy) const;
};

/// Where a part's triangles, lines and points begin in a mesh. They end where the next run begins.
struct PartRun {
  std::optional<std::size_t> part{};
  std::array<std::size_t, 3> first{};
};

/// A model that cannot move and shares nothing needs only `runs`, and keeps nothing else.
struct Rig {
  std::vector<PartRun> runs{};  ///< In Model::mesh.

  std::vector<Node> nodes{};  ///< At rest.
  std::vector<SharedMesh> meshes{};
  std::vector<Skin> skins{};
  std::vector<DrawnPart> drawn{};  ///< In the order of drawing.
  bool has_one_material = false;
  Normals normals = Normals::kFile;
  std::shared_ptr<const void> storage{};  ///< Owns the bytes of every Accessor.
  std::size_t storage_bytes = 0;          ///< Roughly.
};

enum class Property { kTranslation, kRotation, kScale, kWeights };
enum class KeyCurve { kStep, kLinear, kCubic };

/// One property of one node, through time.
struct Channel {
  std::size_t node = 0;
  Property property = Property::kTranslation;
  KeyCurve curve = KeyCurve::kLinear;
  std::size_t width = 1;  ///< Elements in a value: one for each morph target, or else one.
  Accessor times{};       ///< One or more, in order.
  Accessor values{};      ///< For each key its value; if cubic, between its in and out tangents.
};

struct ClipKeys {
 public:
  explicit ClipKeys(std::function<std::vector<Channel>()> read) : read_(std::move(read)) {}

  /// Throws Error if the clip is broken.
  const std::vector<Channel>& channels() const { return channels_.get(read_); }

 private:
  std::function<std::vector<Channel>()> read_;
  Lazy<std::vector<Channel>> channels_;
};

}  // namespace gouraud
