// Posing: a clip sets the nodes, the nodes place the parts, and the parts become one Mesh.
//
// A part is baked, which copies its vertices into their places, or else it is placed, which shares
// one prepared mesh and adds a matrix. Baked parts draw faster, and placed ones cost no memory.
#include "files/model/pose.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "base/algebra.h"
#include "base/strings.h"
#include "files/model/keyframes.h"
#include "files/model/model_readers.h"
#include "files/model/numbers.h"

namespace gouraud {
namespace {

using Eigen::Affine3d;

/// Vertices and elements together, each of which takes some 40 bytes.
std::uint64_t cost_of(const SharedMesh& mesh) {
  std::uint64_t cost = 0;
  for (const Primitive& primitive : mesh.primitives)
    cost += primitive.vertex_count() + primitive.element_count();
  return cost;
}

bool has_skin(const Rig& rig, const DrawnPart& drawn) {
  const auto is_bound = [](const Primitive& primitive) { return !primitive.influences.empty(); };
  return drawn.skin && std::ranges::any_of(rig.meshes[drawn.mesh].primitives, is_bound);
}

/// A skin bends each copy in its own way, and a tiny mesh takes less than its matrix would.
bool can_place(const Rig& rig, const DrawnPart& drawn) {
  constexpr std::uint64_t kLeastCost = 32;
  return !has_skin(rig, drawn) && cost_of(rig.meshes[drawn.mesh]) >= kLeastCost;
}

/// For each mesh, the copies of it that could be placed.
std::vector<std::uint64_t> count_copies(const Rig& rig) {
  std::vector<std::uint64_t> copies(rig.meshes.size());
  for (const DrawnPart& drawn : rig.drawn) {
    if (can_place(rig, drawn)) copies[drawn.mesh] += drawn.copies();
  }
  return copies;
}

Matrix4 checked_rows(Affine3d transform) {
  transform.makeAffine();
  if (!std::all_of(transform.data(), transform.data() + 16, fits_float))
    throw model_is_broken("a position is not finite");
  return to_rows<double, 4, 4>(transform.matrix());
}

/// A rig with its nodes in one state.
class PosedRig {
 public:
  PosedRig(const Rig& rig, std::span<const Part> parts, std::span<const Node> nodes)
      : rig_(rig), parts_(parts), nodes_(nodes) {
    for (const Node& node : nodes) {
      const Affine3d own = node.matrix ? *node.matrix : node.transform.matrix();
      to_world_.push_back(node.parent ? Affine3d(to_world_[*node.parent] * own) : own);
    }
    for (const Skin& skin : rig.skins) joints_.push_back(joint_matrices(skin));
  }

  BakedMesh bake_parts(std::span<const DrawnPart* const> list) const {
    return bake(rig_, [&](const auto& visit) {
      for (const DrawnPart* drawn : list) {
        MeshCopy copy{rig_.meshes[drawn->mesh], {}, drawn->part, parts_[drawn->part].name};
        copy.placement.morph_weights = nodes_[drawn->node].weights;
        if (drawn->skin) copy.placement.joints = joints_[*drawn->skin];
        for (std::size_t i = 0; i < drawn->copies(); ++i) {
          copy.placement.to_world = copy_matrix(*drawn, i);
          visit(copy);
        }
      }
    });
  }

  /// Places the meshes that are marked, and bakes the parts between them. The order is kept.
  Mesh mesh(const std::vector<bool>& is_hidden, const std::vector<bool>& is_placed) {
    std::vector<PlacedMesh> pieces;
    std::vector<const DrawnPart*> waiting;
    const auto bake_waiting = [&] {
      if (!waiting.empty()) pieces.push_back({Mesh(bake_parts(waiting).mesh)});
      waiting.clear();
    };
    for (const DrawnPart& drawn : rig_.drawn) {
      if (is_hidden[drawn.part]) continue;
      if (!is_placed[drawn.mesh] || !can_place(rig_, drawn)) {
        waiting.push_back(&drawn);
        continue;
      }
      bake_waiting();
      const Mesh shared = unplaced(drawn);
      for (std::size_t i = 0; i < drawn.copies(); ++i) {
        pieces.push_back({shared, checked_rows(copy_matrix(drawn, i)), parts_[drawn.part].name});
      }
    }
    const bool is_all_baked = pieces.empty() && !waiting.empty();
    bake_waiting();
    return is_all_baked ? pieces[0].mesh : Mesh(pieces);
  }

 private:
  /// Each takes a vertex from the stored mesh into the joint's space, and from there to the world.
  std::vector<Affine3d> joint_matrices(const Skin& skin) const {
    std::vector<Affine3d> joints;
    joints.reserve(skin.joints.size());
    for (std::size_t i = 0; i < skin.joints.size(); ++i)
      joints.push_back(to_world_[skin.joints[i]] * skin.inverse_bind(i));
    return joints;
  }

  Affine3d copy_matrix(const DrawnPart& drawn, std::size_t i) const {
    return to_world_[drawn.node] * drawn.copy_transform(i).matrix();
  }

  /// The part's mesh in its node's space.
  Mesh unplaced(const DrawnPart& drawn) {
    const SharedMesh& mesh = rig_.meshes[drawn.mesh];
    const std::vector<double>& weights = nodes_[drawn.node].weights;
    const auto make = [&] {
      const MeshCopy copy{mesh, {.morph_weights = weights}};
      return Mesh(bake(rig_, [&](const auto& visit) { visit(copy); }).mesh);
    };
    if (std::ranges::count(weights, 0.0) == std::ssize(weights)) return mesh.rigid.get(make);
    Mesh& known = morphed_[{drawn.mesh, weights}];
    if (!known) known = make();
    return known;
  }

  const Rig& rig_;
  std::span<const Part> parts_;
  std::span<const Node> nodes_;
  std::vector<Affine3d> to_world_;
  std::vector<std::vector<Affine3d>> joints_;  ///< For each skin.
  std::map<std::pair<std::size_t, std::vector<double>>, Mesh> morphed_;
};

Mesh mesh_at_rest(const Rig& rig, std::span<const Part> parts, const std::vector<bool>& is_hidden) {
  std::vector<bool> is_placed;
  const bool must_share = has_many_copies(rig);
  for (const std::uint64_t copies : count_copies(rig))
    is_placed.push_back(must_share && copies > 1);
  return PosedRig(rig, parts, rig.nodes).mesh(is_hidden, is_placed);
}

Mesh mesh_in_clip(const Model& model, const Clip& clip, double time,
                  const std::vector<bool>& is_hidden) try {
  const Rig& rig = *model.rig;
  std::vector<Node> nodes = rig.nodes;
  if (clip.keys) animate(clip.keys->channels(), time, nodes);
  return PosedRig(rig, model.parts, nodes).mesh(is_hidden, std::vector(rig.meshes.size(), true));
} catch (const Error& error) {
  Diagnostic fault = error.diagnostic();
  fault.message = fmt::format("the clip {} cannot be used: {}", quote(clip.name), fault.message);
  if (!model.files.empty()) fault.file = model.files[0].string();
  fault.key = "clip";
  throw Error(fault);
}

}  // namespace

Affine3d Skin::inverse_bind(std::size_t joint) const {
  Affine3d matrix = Affine3d::Identity();
  for (int column = 0; column < 4 && inverse_binds; ++column)
    matrix.matrix().col(column) = inverse_binds.at(joint, column);
  return matrix;
}

NodeTransform DrawnPart::copy_transform(std::size_t copy) const {
  NodeTransform own;
  if (copy < translations.size) own.translation = translations.at(copy).head<3>();
  if (copy < rotations.size) own.rotation = rotations.at(copy);
  if (copy < scales.size) own.scale = scales.at(copy).head<3>();
  return own;
}

void check_limits(const Rig& rig) {
  std::uint64_t vertices = 0;
  std::uint64_t elements = 0;
  for (const DrawnPart& drawn : rig.drawn) {
    const std::uint64_t copies = drawn.copies();
    for (const Primitive& primitive : rig.meshes[drawn.mesh].primitives) {
      check_limit(vertices += copies * primitive.vertex_count(), kMaxVertices, "vertices");
      check_limit(elements += copies * primitive.element_count(), kMaxTriangles, "triangles");
    }
  }
}

bool has_many_copies(const Rig& rig) {
  constexpr std::uint64_t kMostCopied = 1'000'000;
  const std::vector<std::uint64_t> copies = count_copies(rig);
  std::uint64_t copied = 0;
  for (std::size_t i = 0; i < copies.size(); ++i) {
    if (copies[i] > 1) copied += (copies[i] - 1) * cost_of(rig.meshes[i]);
  }
  return copied > kMostCopied;
}

BakedMesh bake_at_rest(const Rig& rig, std::span<const Part> parts) {
  std::vector<const DrawnPart*> all;
  all.reserve(rig.drawn.size());
  for (const DrawnPart& drawn : rig.drawn) all.push_back(&drawn);
  return PosedRig(rig, parts, rig.nodes).bake_parts(all);
}

Mesh place_at_rest(const Rig& rig, std::span<const Part> parts) {
  return mesh_at_rest(rig, parts, std::vector<bool>(parts.size()));
}

std::optional<Diagnostic> Clip::fault() const try {
  if (keys) keys->channels();
  return {};
} catch (const Error& error) {
  return error.diagnostic();
}

const Clip& find_clip(const Model& model, const ClipChoice& choice) {
  const std::vector<Clip>& clips = model.clips;
  const std::string* const name = std::get_if<std::string>(&choice);
  const std::size_t index = name == nullptr
                                ? std::get<std::size_t>(choice)
                                : std::ranges::find(clips, *name, &Clip::name) - clips.begin();
  if (index < clips.size()) return clips[index];
  if (clips.empty() && !model.files.empty() && model_format(model.files[0]) >= ModelFormat::kFbx)
    throw Error(
        {.message = "only a glTF's clips are played; export the model as GLB", .key = "clip"});
  std::vector<std::string> names(clips.size());
  std::ranges::transform(clips, names.begin(), &Clip::name);
  throw no_such_name(
      model, "clip",
      name == nullptr ? fmt::format("clip {}, counting from 0", index) : "clip " + quote(*name),
      names);
}

Mesh pose(const Model& model, const Pose& pose) {
  if (!std::isfinite(pose.time)) {
    throw Error({.message = fmt::format("the time is {}; give a number of seconds", pose.time),
                 .key = "time"});
  }
  const Clip* const clip = pose.clip ? &find_clip(model, *pose.clip) : nullptr;
  const std::vector<bool> is_hidden = find_hidden(model, pose.hide);
  if (!model.rig || (clip == nullptr && pose.hide.empty())) return model.mesh;
  if (clip != nullptr) return mesh_in_clip(model, *clip, pose.time, is_hidden);
  if (!model.rig->drawn.empty()) return mesh_at_rest(*model.rig, model.parts, is_hidden);
  return Mesh(without_parts(model.mesh.data(), model.rig->runs, is_hidden));
}

}  // namespace gouraud
