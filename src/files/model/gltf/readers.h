// The pieces of a glTF file, each read into its place in a Rig. Everything here throws Error.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "files/model/details.h"
#include "files/model/gltf/gltf_file.h"
#include "files/model/gltf/gltf_materials.h"
#include "files/model/rig.h"

namespace gouraud {

/// An accessor's type, which must be one of `types`, such as "VEC3", with no elements.
Accessor read_layout(const GltfValue& accessor, std::initializer_list<std::string_view> types);

/// The one that `index` names, if any. One with no buffer view may be as long as any that has one,
/// or as `known_size`.
Accessor read_accessor(const Gltf& gltf, const GltfValue& index,
                       std::initializer_list<std::string_view> types, std::size_t known_size = 0);

/// The numbers in an accessor of whole numbers.
std::vector<std::uint32_t> read_indices(const Accessor& accessor);

/// All of it but its material, and but for Primitive::attributes unless it `lists_attributes`.
Primitive read_primitive(Gltf& gltf, const GltfValue& source, const VertexNeeds& needs,
                         bool lists_attributes = false);

/// The file's tree of nodes. Only those that a mesh or a joint needs are read into the rig.
class GltfNodes {
 public:
  explicit GltfNodes(const Gltf& gltf);

  /// Those in the default scene, depth first.
  std::vector<int> in_scene() const;

  int parent(int node) const { return links_[node].parent; }

  /// Adds the node and its ancestors to `nodes`, unless they are there, and gives its place.
  std::size_t add(int node, std::vector<Node>& nodes);

  /// Where `add` has put the node, if it has.
  std::optional<std::size_t> place(int node) const { return links_[node].place; }

 private:
  struct Links {
    int parent = -1;
    std::vector<int> children{};
    std::optional<std::size_t> place{};
  };

  std::vector<int> with_descendants(std::vector<int> roots) const;

  const Gltf& gltf_;
  const bool is_backwards_;
  std::vector<Links> links_;
  std::vector<int> roots_;
};

/// Those of a node's morph targets at rest: its own, or else its mesh's.
std::vector<double> read_weights(const GltfValue& node);

/// Gives `drawn` the copies that the node's EXT_mesh_gpu_instancing lists.
void read_instances(const Gltf& gltf, const GltfValue& node, DrawnPart& drawn);

/// Adds its joints to `nodes`.
Skin read_skin(const Gltf& gltf, const GltfValue& source, GltfNodes& tree,
               std::vector<Node>& nodes);

/// Each clip's keys are read when they are first needed, so this throws nothing for a broken one.
/// If there is a `common_fault`, every clip has it.
std::vector<Clip> read_clips(const std::shared_ptr<const Gltf>& gltf,
                             const std::shared_ptr<const GltfNodes>& nodes,
                             const std::optional<Diagnostic>& common_fault);

/// All that the file at `path` says.
ModelDetails describe_gltf(const std::shared_ptr<Gltf>& gltf, const std::filesystem::path& path,
                           const ModelSource& source);

}  // namespace gouraud
