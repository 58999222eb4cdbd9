// The facts of a model's parts and clips: where each part is, its surface, and how the clips move
// it.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/algebra.h"
#include "files/model/keyframes.h"
#include "tools/inventory/sketch.h"

namespace gouraud::inventory {
namespace {

using Eigen::Affine3d;
using Eigen::Matrix3d;
using Eigen::Vector3d;
using Eigen::Vector4d;

// The noise of exporters. They write four decimals, or keep a colour in 8 bits, or a normal in 16.
constexpr double kUvNoise = 3e-5;
constexpr double kColorNoise = 1e-3;
constexpr double kDirectionNoise = 2e-3;
constexpr double kWeightNoise = 1e-3;
constexpr double kMorphNoise = 1e-4;
constexpr double kMatrixNoise = 5e-5;
constexpr double kSkinningNoise = 5e-6;

constexpr const char* kUvs = "texture coordinates";
constexpr const char* kTangents = "tangents";
constexpr const char* kColors = "vertex colours";

/// A material that its name does not tell is known by what it says.
std::vector<MaterialTag> tag_materials(std::span<const Item> materials) {
  const std::vector<bool> is_ambiguous = find_ambiguous(materials);
  std::vector<MaterialTag> tags;
  for (const Item& material : materials) {
    const std::string name = material.is_named ? material.name : "unnamed";
    MaterialTag& tag =
        tags.emplace_back(MaterialTag{name, tag_of(name), is_ambiguous[tags.size()]});
    tag.needs_tangents = std::ranges::any_of(material.facts, [](const Fact& fact) {
      return fact.name.ends_with("normal map") || fact.name.starts_with("anisotropy");
    });
    if (!tag.is_ambiguous) continue;
    for (const Fact& fact : material.facts) {
      Sketch sum = Sketch::Ones();
      for (std::size_t i = 0; i < fact.numbers.size(); ++i)
        sum += tag_of(i) * fact.numbers[i] / (1 + std::abs(fact.numbers[i]));
      tag.tag += tag_of(fact.name + fact.text) * sum;
    }
  }
  return tags;
}

void add_surface(Item& part, const Item& surface) {
  part.rounding = surface.rounding;
  part.facts.insert(part.facts.end(), surface.facts.begin(), surface.facts.end());
}

/// All of a mesh's vertices, and none of its elements.
Patch vertices_of(const MeshData& mesh) {
  const auto wide = [](const Float3& v) { return Vector3d(v[0], v[1], v[2]); };
  Patch patch{.position = [&mesh, wide](std::uint32_t i) { return wide(mesh.positions[i]); }};
  const auto add = [&](bool is_there, std::string name, double noise, auto at) {
    if (is_there) patch.attributes.push_back({std::move(name), noise, false, at});
  };
  add(!mesh.normals.empty(), kNormals, kDirectionNoise,
      [&mesh, wide](std::uint32_t i) { return with_w(wide(mesh.normals[i]).normalized()); });
  add(!mesh.uvs.empty(), kUvs, kUvNoise,
      [&mesh](std::uint32_t i) { return Vector4d(mesh.uvs[i][0], mesh.uvs[i][1], 0, 0); });
  add(!mesh.second_uvs.empty(), std::string("second ") + kUvs, kUvNoise, [&mesh](std::uint32_t i) {
    return Vector4d(mesh.second_uvs[i][0], mesh.second_uvs[i][1], 0, 0);
  });
  add(!mesh.colors.empty() || !mesh.alphas.empty(), kColors, kColorNoise,
      [&mesh, wide](std::uint32_t i) -> Vector4d {
        const bool has_color = !mesh.colors.empty() && mesh.colors[i] != kNoColor;
        return with_w(has_color ? wide(mesh.colors[i]) : Vector3d::Ones(),
                      mesh.alphas.empty() ? 1 : mesh.alphas[i]) -
               Vector4d::Ones();
      });
  return patch;
}

/// A model that is one mesh, in which each part has some runs. What `parts` holds at first goes to
/// the parts of those names.
void sketch_runs(const Model& model, std::span<const MaterialTag> materials,
                 std::vector<Item>& parts) {
  std::map<std::string, std::vector<Fact>> given;
  for (const Item& item : std::exchange(parts, {}))
    std::ranges::copy(item.facts, std::back_inserter(given[item.name]));
  for (const Part& part : model.parts) {
    parts.push_back({.name = part.name, .facts = std::move(given[part.name])});
    if (part.parent)
      parts.back().facts.push_back({.name = kParent, .text = parts[*part.parent].name});
  }
  if (!model.mesh) return;
  MeshData mesh = model.mesh.data();
  std::vector<PartRun> runs = model.rig ? model.rig->runs : std::vector<PartRun>();
  if (mesh.triangles.empty() && mesh.lines.empty() && mesh.points.empty()) {
    mesh.points.resize(mesh.positions.size());
    std::iota(mesh.points.begin(), mesh.points.end(), 0);
  }
  runs.insert(runs.begin(), PartRun());
  runs.push_back({{}, {mesh.triangles.size(), mesh.lines.size(), mesh.points.size()}});

  // What is in no part goes into one more, which has no name.
  std::vector<std::vector<Patch>> patches(parts.size() + 1);
  for (std::size_t i = 0; i + 1 < runs.size(); ++i) {
    if (runs[i].first == runs[i + 1].first) continue;
    const auto within = [&](const auto& all, int sort) {
      const std::size_t first = runs[i].first[sort];
      return all.empty() ? std::span(all)
                         : std::span(all).subspan(first, runs[i + 1].first[sort] - first);
    };
    Patch& patch = patches[runs[i].part.value_or(parts.size())].emplace_back(vertices_of(mesh));
    patch.triangles = within(mesh.triangles, 0);
    patch.lines = within(mesh.lines, 1);
    patch.points = within(mesh.points, 2);
    patch.materials = {within(mesh.materials, 0), within(mesh.line_materials, 1),
                       within(mesh.point_materials, 2)};
  }
  if (!patches.back().empty()) parts.push_back({"", false});
  for_each_index(parts.size(), [&](std::size_t i) {
    add_surface(parts[i], sketch_surface(patches[i], {materials, to_eigen(mesh.origin)}));
  });
}

class RigSketcher {
 public:
  RigSketcher(const ModelDetails& details, std::span<const MaterialTag> materials,
              Inventory& inventory)
      : details_(details),
        rig_(*details.rig),
        materials_(materials),
        parts_(inventory.parts),
        size_((to_eigen(inventory.high) - to_eigen(inventory.low)).norm()),
        is_ambiguous_(find_ambiguous(parts_)),
        mesh_of_(rig_.nodes.size()) {
    for (const DrawnPart& drawn : rig_.drawn) mesh_of_[drawn.node] = drawn.mesh;
    double squares = 0;
    for (const Node& node : rig_.nodes) {
      to_world_.push_back(parent_matrix(node) * own_matrix(node));
      if (is_ambiguous_[to_world_.size() - 1]) squares += offset_of(node).squaredNorm();
    }

    // A part that its name does not tell is known by its parent and its place.
    const double step = std::sqrt(squares / (1e-30 + std::ranges::count(is_ambiguous_, true))) +
                        1e-3 * std::min(size_, 1.0) + 1e-30;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const Node& node = rig_.nodes[i];
      const Sketch tag = tag_of(parts_[i].is_named ? parts_[i].name : "");
      const Sketch above = node.parent ? tags_[*node.parent] : Sketch::Zero();
      tags_.emplace_back(
          is_ambiguous_[i]
              ? (tag + waves(2 * (offset_of(node) / step) + above.head<3>().matrix())) / 2
              : tag);
    }
  }

  void sketch_parts() {
    // An exporter may give a joint other axes, and a skinned mesh's node has no effect.
    std::vector<bool> has_axes(parts_.size(), true);
    std::vector<bool> has_offset = has_axes;
    for (const Skin& skin : rig_.skins) {
      for (const std::size_t joint : skin.joints) has_axes[joint] = false;
    }
    for (const DrawnPart& drawn : rig_.drawn)
      has_axes[drawn.node] = has_offset[drawn.node] = !drawn.skin;
    for (std::size_t i = 0; i < parts_.size(); ++i) add_place(i, has_offset[i], has_axes[i]);

    for (const DrawnPart& drawn : rig_.drawn) {
      if (!drawn.skin || !is_beside_skeleton(drawn.node, rig_.skins[*drawn.skin])) continue;
      for (Fact& fact : parts_[drawn.node].facts) {
        if (fact.name == kParent) fact.name = kHolder;
      }
    }

    std::vector<Lazy<Item>> rigid(rig_.meshes.size());
    for_each_index(rig_.drawn.size(), [&](std::size_t i) {
      const DrawnPart& drawn = rig_.drawn[i];
      const auto make = [&] { return sketch_mesh(drawn); };
      Item& part = parts_[drawn.node];
      add_surface(part, drawn.skin ? make() : rigid[drawn.mesh].get(make));
      add_sketch(part, "morph weights", morph_weights(drawn.node, rig_.nodes), kMorphNoise);
      add_copies(drawn, part);
    });
  }

  /// At 60 times a second, sums how far each part is from its rest within its parent. That is
  /// measured along the model's axes, so that it does not depend on those of the joints.
  void sketch_clip(const Clip& clip, Item& item) const {
    item.facts.push_back({.name = kDuration, .numbers = {clip.duration}, .tolerance = 2e-4});
    if (const std::optional<Diagnostic> fault = clip.fault()) {
      item.facts.push_back({.name = kFault, .text = fault->message});
      return;
    }
    std::map<std::size_t, Matrix3d> undo;  // For each node that moves, its turn at rest.
    double rate = 0;
    for (const Channel& channel : clip.keys->channels()) {
      const auto steps = static_cast<double>(channel.times.size - 1);
      if (clip.duration > 1e-6) rate = std::max(rate, std::round(steps / clip.duration));
      const Matrix3d inverse = to_world_[channel.node].linear().inverse();
      undo[channel.node] = inverse.allFinite() ? inverse : Matrix3d::Identity();
    }
    item.facts.push_back({.name = kKeyRate, .numbers = {rate}});

    // The fractions keep the count and the times clear of the round numbers where keys are.
    const auto count = static_cast<int>(std::clamp(60 * clip.duration + 0.63, 16.0, 32768.0));
    std::vector<Node> nodes = rig_.nodes;
    Sketch turns = Sketch::Zero();
    Sketch shifts = Sketch::Zero();
    double squares = 0;
    for (int sample = -1; sample <= count; ++sample) {
      animate(clip.keys->channels(), (sample + 0.382) / count * clip.duration, nodes);
      const Sketch moment = tag_of(static_cast<std::uint64_t>(sample) + 1);
      for (const auto& [i, inverse] : undo) {
        const Affine3d now = parent_matrix(nodes[i]) * own_matrix(nodes[i]);
        const Vector3d shift = now.translation() - to_world_[i].translation();
        const Sketch factor = moment * tags_[i];
        turns += factor * (blend_matrix((now.linear() - to_world_[i].linear()) * inverse) +
                           morph_weights(i, nodes) - morph_weights(i, rig_.nodes));
        shifts += factor * blend(with_w(shift));
        squares += shift.squaredNorm();
      }
    }
    const double root = std::sqrt(count);
    const double noise = kMargin * kMatrixNoise * std::sqrt(undo.size());
    add_sketch(item, kTurns, turns / root, noise);
    add_sketch(item, kShifts, shifts / root,
               noise * (std::min(size_, 1.0) + 0.02 * size_) + 1e-4 * std::sqrt(squares) / root);
  }

 private:
  static Affine3d own_matrix(const Node& node) {
    return node.matrix ? *node.matrix : node.transform.matrix();
  }

  Affine3d parent_matrix(const Node& node) const {
    return node.parent ? to_world_[*node.parent] : Affine3d::Identity();
  }

  Vector3d offset_of(const Node& node) const {
    return parent_matrix(node).linear() * own_matrix(node).translation();
  }

  /// Whether the node's parent is above the skin's joints.
  bool is_beside_skeleton(std::size_t node, const Skin& skin) const {
    const std::optional<std::size_t> parent = rig_.nodes[node].parent;
    if (!parent || skin.joints.empty()) return false;
    std::optional<std::size_t> above = rig_.nodes[std::ranges::min(skin.joints)].parent;
    while (above && above != parent) above = rig_.nodes[*above].parent;
    return above.has_value();
  }

  Sketch morph_weights(std::size_t node, std::span<const Node> nodes) const {
    Sketch sum = Sketch::Zero();
    const std::optional<std::size_t> mesh = mesh_of_[node];
    if (!mesh) return sum;
    const std::vector<std::string>& names = details_.target_names[*mesh];
    for (std::size_t i = 0; i < std::min(names.size(), nodes[node].weights.size()); ++i)
      sum += nodes[node].weights[i] * tag_of(names[i]);
    return sum;
  }

  void add_place(std::size_t i, bool has_offset, bool has_axes) {
    Item& part = parts_[i];
    const Node& node = rig_.nodes[i];
    if (const std::optional<std::size_t> parent = node.parent) {
      Fact fact{.name = kParent, .text = parts_[*parent].is_named ? parts_[*parent].name : ""};
      if (is_ambiguous_[*parent]) {
        fact.numbers = {tags_[*parent].begin(), tags_[*parent].end()};
        fact.tolerance = 0.01;
      }
      part.facts.push_back(std::move(fact));
    }
    const auto add = [&](const char* name, const auto& value, const auto& usual, double tolerance) {
      if (!value.allFinite() || (value - usual).cwiseAbs().maxCoeff() <= tolerance) return;
      part.facts.push_back({.name = name,
                            .numbers = {value.data(), value.data() + value.size()},
                            .tolerance = tolerance});
    };
    const Vector3d offset = offset_of(node);
    const Matrix3d axes = to_world_[i].linear();
    if (has_offset) {
      add(kOffset, offset, Vector3d::Zero(),
          1e-4 * std::min(size_, 1.0) + 2e-5 * std::min(offset.norm(), size_) +
              2e-7 * offset.norm());
    }
    if (has_axes) add(kAxes, axes, Matrix3d::Identity(), kMargin * kMatrixNoise * axes.norm());
  }

  /// The copies of EXT_mesh_gpu_instancing, in any order.
  void add_copies(const DrawnPart& drawn, Item& part) const {
    if (!drawn.translations && !drawn.rotations && !drawn.scales) return;
    const auto count = static_cast<double>(drawn.copies());
    double squares = 1e-30;
    for (std::size_t i = 0; i < drawn.translations.size; ++i)
      squares += drawn.translations.at(i).squaredNorm() / count;
    Sketch sum = Sketch::Zero();
    for (std::size_t i = 0; i < drawn.copies(); ++i) {
      const Affine3d own = drawn.copy_transform(i).matrix();
      sum += waves(16 / std::sqrt(squares) * own.translation()) * (2 + blend_matrix(own.linear()));
    }
    part.facts.push_back({.name = "count of copies",
                          .numbers = {count, std::sqrt(squares)},
                          .tolerance = std::clamp(1e-4 * std::sqrt(squares), 1e-7, 0.5)});
    add_sketch(part, "copies", sum / std::sqrt(count), 16 * kMatrixNoise);
  }

  /// A vertex of a skinned mesh at rest.
  struct Bound {
    Affine3d to_world;
    Sketch joints;  ///< Their tags, by weight.
  };

  std::vector<Bound> bind(const Primitive& primitive, const Skin& skin, std::size_t node) const {
    std::vector<Eigen::Matrix4d> joints;
    for (std::size_t i = 0; i < skin.joints.size(); ++i)
      joints.push_back((to_world_[skin.joints[i]] * skin.inverse_bind(i)).matrix());
    std::vector<Bound> vertices(primitive.vertex_count(), {to_world_[node], Sketch::Zero()});
    for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
      Eigen::Matrix4d sum = Eigen::Matrix4d::Zero();
      double total = 0;
      for (const Influences& four : primitive.influences) {
        const Vector4d places = four.joints.at(primitive.element_of(vertex));
        const Vector4d weights = four.weights.at(primitive.element_of(vertex));
        for (int k = 0; k < 4; ++k) {
          if (!(weights[k] > 0 && places[k] >= 0 && places[k] < static_cast<double>(joints.size())))
            continue;
          const auto joint = static_cast<std::size_t>(places[k]);
          sum += weights[k] * joints[joint];
          total += weights[k];
          vertices[vertex].joints += weights[k] * tags_[skin.joints[joint]];
        }
      }
      if (total > 0) vertices[vertex].to_world = Affine3d(Eigen::Matrix4d(sum / total));
    }
    return vertices;
  }

  /// A rigid mesh in its own space, and a skinned one where its joints hold it.
  Item sketch_mesh(const DrawnPart& drawn) const {
    const std::vector<Primitive>& primitives = rig_.meshes[drawn.mesh].primitives;
    std::vector<std::vector<Bound>> bound(primitives.size());
    std::vector<Patch> patches;
    for (std::size_t i = 0; i < primitives.size(); ++i) {
      if (drawn.skin) bound[i] = bind(primitives[i], rig_.skins[*drawn.skin], drawn.node);
      patches.push_back(patch_of(primitives[i], bound[i], details_.target_names[drawn.mesh]));
      if (materials_[primitives[i].material].needs_tangents) continue;
      std::erase_if(patches.back().attributes,
                    [](const Attribute& one) { return one.name == kTangents; });
    }
    return sketch_surface(patches,
                          {.materials = materials_, .noise = drawn.skin ? kSkinningNoise : 0});
  }

  static Patch patch_of(const Primitive& primitive, std::span<const Bound> bound,
                        std::span<const std::string> target_names) {
    const auto value = [&primitive](const Accessor& values, std::uint32_t vertex) {
      return values.at(primitive.element_of(vertex));
    };
    // With a w of 1 it is a point, and with 0 a direction.
    const auto placed = [=](const Accessor& values, std::uint32_t vertex,
                            double w = 0) -> Vector3d {
      const Vector3d own = value(values, vertex).head<3>();
      return bound.empty() ? own
                           : (bound[vertex].to_world.matrix() * with_w(own, w)).head<3>().eval();
    };
    const MeshData& fixed = primitive.fixed;
    Patch patch{fixed.triangles, fixed.lines, fixed.points, {}, primitive.material};
    // Each is asked for some twenty times.
    std::vector<Vector3d> positions(primitive.vertex_count());
    for (std::uint32_t i = 0; i < positions.size(); ++i)
      positions[i] = placed(primitive.positions, i, 1);
    patch.position = [positions = std::move(positions)](std::uint32_t i) { return positions[i]; };
    const auto add = [&](std::string name, double noise, auto at, bool is_length = false) {
      patch.attributes.push_back({std::move(name), noise, is_length, at});
    };

    for (const auto& attribute : primitive.attributes) {
      const std::string& name = attribute.first;
      const Accessor& values = attribute.second;
      const std::string set = name.substr(name.find('_') + 1);
      const std::string which = set == "0" ? "" : set == "1" ? "second " : "set " + set + ' ';
      if (name == "NORMAL" || name == "TANGENT") {
        add(name == "NORMAL" ? kNormals : kTangents, kDirectionNoise,
            [=, &values](std::uint32_t i) {
              return with_w(placed(values, i).normalized(), value(values, i).w());
            });
      } else if (name.starts_with("TEXCOORD_")) {
        add(which + kUvs, kUvNoise, [=, &values](std::uint32_t i) {
          const Vector4d uv = value(values, i);
          return Vector4d(uv.x(), 1 - uv.y(), 0, 0);
        });
      } else if (name.starts_with("COLOR_")) {
        add(which + kColors, kColorNoise, [=, &values](std::uint32_t i) -> Vector4d {
          return value(values, i) - Vector4d(1, 1, 1, values.components == 4 ? 1 : 0);
        });
      } else if (name != "POSITION" && !name.starts_with("JOINTS_") &&
                 !name.starts_with("WEIGHTS_")) {
        add(name + " values", kUvNoise, [=, &values](std::uint32_t i) { return value(values, i); });
      }
    }
    if (!bound.empty())
      add(kSkin, kWeightNoise, [bound](std::uint32_t i) -> Vector4d { return bound[i].joints; });
    for (std::size_t k = 0; k < primitive.targets.size(); ++k) {
      const MorphTarget& target = primitive.targets[k];
      if (target.positions) {
        add(
            fmt::format("morph target '{}'", target_names[k]), kMorphNoise,
            [=, &target](std::uint32_t i) { return with_w(placed(target.positions, i)); }, true);
      }
      if (!target.normals) continue;
      add("morph targets' normals", kDirectionNoise,
          [=, &target, tag = tag_of(target_names[k])](std::uint32_t i) -> Vector4d {
            const Vector3d change = value(target.normals, i).head<3>();
            return tag * blend(with_w(placed(target.normals, i).normalized() * change.norm()));
          });
    }
    return patch;
  }

  const ModelDetails& details_;
  const Rig& rig_;
  std::span<const MaterialTag> materials_;
  std::vector<Item>& parts_;  ///< One for each node, as are the lists below.
  const double size_;
  const std::vector<bool> is_ambiguous_;
  std::vector<std::optional<std::size_t>> mesh_of_;
  std::vector<Affine3d> to_world_;  ///< At rest.
  std::vector<Sketch> tags_;
};

}  // namespace

void sketch_parts_and_clips(const Model& model, const ModelDetails& details, Inventory& inventory) {
  const std::vector<MaterialTag> materials = tag_materials(inventory.materials);
  if (!details.rig) return sketch_runs(model, materials, inventory.parts);
  RigSketcher sketcher(details, materials, inventory);
  sketcher.sketch_parts();
  for_each_index(details.clips.size(), [&](std::size_t i) {
    sketcher.sketch_clip(details.clips[i], inventory.clips[i]);
  });
}

}  // namespace gouraud::inventory
