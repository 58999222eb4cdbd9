// What an inventory needs of a model that assimp reads, besides all that is drawn.
#include <fmt/core.h>

#include "files/model/assimp/run_importer.h"

namespace gouraud {
namespace {

void add_sums(Described& item, const char* name, const imported::Sums& sums) {
  if (sums != imported::Sums{})
    item.traits.push_back({.name = name, .numbers = {sums.begin(), sums.end()}, .is_sketch = true});
}

/// A node's mesh comes in one piece for each of its materials.
imported::Sums total(const imported::Scene& scene, const imported::Node& node,
                     imported::Sums imported::Mesh::*which) {
  imported::Sums sums{};
  for (const std::uint32_t mesh : node.meshes) {
    if (mesh >= scene.meshes.size()) throw importer_misbehaved();
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += (scene.meshes[mesh].*which)[i];
  }
  return sums;
}

}  // namespace

ModelDetails describe_imported(const std::filesystem::path& model, ModelFormat format,
                               const std::string& encoding, const std::vector<std::uint32_t>& used,
                               const ModelSource& source) try {
  const auto scene = std::make_shared<const imported::Scene>(run_importer(model, format, true));
  ModelDetails details{.is_only_the_undrawn = true};
  for (const std::uint32_t index : used) {
    if (index >= scene->materials.size()) throw importer_misbehaved();
    Described& material = details.materials.emplace_back();
    for (const imported::Map& map : scene->materials[index].other_maps) {
      Trait::Picture picture = source.picture(model, imported_name(map.file, encoding));
      if (scene->embeds(map)) {
        picture = {.label = fmt::format("image {}", map.embedded),
                   .read = [scene, image = map.embedded] { return scene->images[image]; }};
      }
      material.traits.push_back({.name = map.slot, .image = picture});
    }
  }
  for (const imported::Node& node : scene->nodes) {
    details.parts.push_back({imported_name(node.name, encoding)});
    add_sums(details.parts.back(), "skin weights", total(*scene, node, &imported::Mesh::skin));
    add_sums(details.parts.back(), "morph targets", total(*scene, node, &imported::Mesh::morphs));
  }
  for (const auto& [name, seconds, turns, shifts] : scene->clips) {
    std::vector<Described>& clips = details.described_clips;
    const std::string unnamed = fmt::format("clip_{}", clips.size());
    clips.push_back({name.empty() ? unnamed : imported_name(name, encoding),
                     !name.empty(),
                     {{.name = "duration", .numbers = {seconds}}}});
    add_sums(clips.back(), "turns", turns);
    add_sums(clips.back(), "shifts", shifts);
  }
  return details;
} catch (const Error& error) {
  // The model has been read without its clips, so the fault is in one of those.
  return {.is_only_the_undrawn = true,
          .described_clips = {{"clip_0", false, {{"fault", error.diagnostic().message}}}}};
}

}  // namespace gouraud
