// What a glTF file says beyond its picture: every node, attribute, material value and texture slot.
// Values are taken as they stand, so those of an extension that is not known here count too.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "files/model/gltf/compression.h"
#include "files/model/gltf/readers.h"
#include "files/model/model_readers.h"

namespace gouraud {
namespace {

/// "clearcoatNormalTexture" is the "clearcoat normal map".
std::string slot_words(std::string_view key) {
  std::string words;
  for (const char letter : key.substr(0, key.rfind("Texture"))) {
    const bool is_capital = letter >= 'A' && letter <= 'Z';
    words +=
        is_capital ? std::string{' ', static_cast<char>(letter - 'A' + 'a')} : std::string{letter};
  }
  return words + " map";
}

class DetailReader {
 public:
  DetailReader(std::shared_ptr<Gltf> gltf, std::filesystem::path path, const ModelSource& source)
      : gltf_(std::move(gltf)), path_(std::move(path)), source_(source) {}

  ModelDetails run() && {
    const std::vector<int> in_scene = nodes_->in_scene();
    const std::set<int> shown(in_scene.begin(), in_scene.end());
    for (int index = 0; index < static_cast<int>(list("nodes").size()); ++index) {
      const GltfValue node = list("nodes").item(index);
      Described part = named(node, "node", index);
      std::optional<std::size_t> place;
      noting_faults(part, [&] {
        place = nodes_->add(index, rig_.nodes);
        describe_node(node, *place, shown.contains(index), part);
      });
      details_.parts.resize(rig_.nodes.size(), {.is_named = false});
      if (place) details_.parts[*place] = std::move(part);
    }
    details_.clips = read_clips(gltf_, nodes_, {});
    for (std::size_t i = 0; i < details_.clips.size(); ++i) {
      const GltfValue animation = list("animations").item(i);
      Described& clip = details_.described_clips.emplace_back(named(animation, "clip", i));
      noting_faults(clip, [&] { describe_pointers(animation, clip.traits); });
    }
    rig_.storage = gltf_;
    details_.rig = std::make_shared<const Rig>(std::move(rig_));
    return std::move(details_);
  }

 private:
  using Traits = std::vector<Trait>;

  GltfValue list(const char* name) const { return (*gltf_)[name]; }

  static Described named(const GltfValue& item, const char* kind, std::size_t index) {
    const std::string name(item.label("name"));
    return {name.empty() ? fmt::format("{}_{}", kind, index) : name, !name.empty()};
  }

  static void noting_faults(Described& item, const std::function<void()>& work) try {
    work();
  } catch (const Error& error) {
    item.traits.push_back({"fault", error.diagnostic().message});
  }

  /// Adds all that is within `value`, under names that start with `name`.
  void flatten(const GltfValue& value, const std::string& name, Traits& traits, int depth = 0) {
    constexpr int kDeepest = 12;
    if (!value || depth > kDeepest) return;
    const nlohmann::json& json = *value.json();
    const auto within = [&](const std::string& key) {
      return name.empty() ? key : name + ' ' + key;
    };
    if (json.is_object()) {
      for (const std::string& key : value.keys()) {
        if (key == "name" || key == "extras" || (key == "index" && name.ends_with(" map")))
          continue;
        if (key.ends_with("Texture") && value[key].json()->contains("index")) {
          describe_slot(value[key], within(slot_words(key)), traits, depth + 1);
          continue;
        }
        // The names within these say enough. An unlit material is one that has the extension.
        const bool is_plain = key == "extensions" || key == "pbrMetallicRoughness" ||
                              (key.starts_with("KHR_") && key != "KHR_materials_unlit");
        flatten(value[key], is_plain ? name : within(key), traits, depth + 1);
      }
      if (json.empty() && value.place().ends_with('.' + name)) traits.push_back({name, "on"});
    } else if (std::all_of(json.begin(), json.end(), [](auto& item) { return item.is_number(); })) {
      traits.push_back({.name = name, .numbers = std::vector<double>(json.begin(), json.end())});
    } else if (json.is_array()) {
      for (std::size_t i = 0; i < value.size(); ++i)
        flatten(value.item(i), within(std::to_string(i)), traits, depth + 1);
    } else {
      traits.push_back({name, json.is_string() ? json.get<std::string>() : json.dump()});
    }
  }

  void describe_slot(const GltfValue& info, const std::string& name, Traits& traits, int depth) {
    const GltfValue texture = info["index"].item_of("textures");
    if (const GltfValue image = texture["source"])
      traits.push_back({.name = name, .image = picture(image)});
    for (const std::string& extension : texture["extensions"].keys()) {
      const GltfValue image = texture.extension(extension)["source"];
      if (!image) continue;
      traits.push_back({.name = texture["source"] ? fmt::format("{} in {}", name, extension) : name,
                        .image = picture(image)});
    }
    flatten(info, name, traits, depth);
    const GltfValue sampler = texture["sampler"];
    if (!sampler.is(-1)) flatten(sampler.item_of("samplers"), name, traits, depth);
  }

  Trait::Picture picture(const GltfValue& index) const {
    const GltfValue image = index.item_of("images");
    const GltfValue view = image["bufferView"].item_of("bufferViews");
    if (!view && !is_data_uri(image["uri"].text()))
      return source_.picture(path_, std::string(image["uri"].text()));
    return {.label = fmt::format("image {}", index.whole()), .read = [gltf = gltf_, view, image] {
              return view ? std::string(gltf->bytes_of(view)) : decode_data_uri(image["uri"]);
            }};
  }

  std::uint32_t material_of(const GltfValue& index) {
    const GltfValue source = index.item_of("materials");
    const auto [place, is_new] =
        materials_.try_emplace(source ? source.place() : "", details_.materials.size());
    if (!is_new) return place->second;
    Described material = source ? named(source, "material", index.whole()) : Described{"", false};
    noting_faults(material, [&] { flatten(source, "", material.traits); });
    details_.materials.push_back(std::move(material));
    return place->second;
  }

  void describe_node(const GltfValue& node, std::size_t place, bool is_shown, Described& part) {
    const GltfValue mesh = node["mesh"].item_of("meshes");
    if (!part.is_named && !mesh.label("name").empty()) part = named(mesh, "", 0);
    Traits& traits = part.traits;
    if (!is_shown || !node.extension("KHR_node_visibility")["visible"].flag(true))
      traits.push_back({"hidden", "true"});
    flatten(node["camera"].item_of("cameras"), "camera", traits);
    for (const std::string& key : node["extensions"].keys()) {
      if (key == "KHR_lights_punctual") {
        const GltfValue lights = list("extensions")[key]["lights"];
        flatten(lights.item(node.extension(key)["light"].whole()), "light", traits);
      } else if (key == "MSFT_lod") {
        std::string names;
        for (const GltfValue& level : node.extension(key)["ids"].items())
          names += fmt::format("{}'{}'", names.empty() ? "" : ", ",
                               level.item_of("nodes").label("name"));
        traits.push_back({"lower levels", names});
      } else if (key != "KHR_node_visibility" && key != "EXT_mesh_gpu_instancing") {
        flatten(node.extension(key), key, traits);
      }
    }
    if (!mesh) return;

    DrawnPart drawn{.part = place, .node = place, .mesh = mesh_of(mesh)};
    rig_.nodes[place].weights = read_weights(node);
    read_instances(*gltf_, node, drawn);
    rig_.drawn.push_back(std::move(drawn));
    describe_variants(mesh, traits);
    if (const GltfValue skin = node["skin"].item_of("skins"))
      rig_.drawn.back().skin = skin_of(skin);
  }

  std::size_t mesh_of(const GltfValue& mesh) {
    if (const auto known = places_.find(mesh.place()); known != places_.end()) return known->second;
    SharedMesh shared;
    std::vector<std::string> names;
    const GltfValue extras = mesh["extras"];
    const GltfValue given =
        extras && extras.json()->is_object() ? extras["targetNames"] : GltfValue();
    for (const GltfValue& source : mesh["primitives"].items()) {
      check_limit(claimed_ += draco_triangle_count(*gltf_, source), kMaxTriangles, "triangles");
      Primitive primitive = read_primitive(*gltf_, source, {}, /*lists_attributes=*/true);
      if (primitive.element_count() == 0) continue;
      check_limit(elements_ += primitive.element_count(), kMaxTriangles, "triangles");
      primitive.material = material_of(source["material"]);
      while (names.size() < primitive.targets.size()) {
        const GltfValue name = given.is_list() ? given.item(names.size()) : GltfValue();
        names.push_back(name && name.json()->is_string() ? std::string(name.text())
                                                         : fmt::format("target_{}", names.size()));
      }
      shared.primitives.push_back(std::move(primitive));
    }
    rig_.meshes.push_back(std::move(shared));
    details_.target_names.push_back(std::move(names));
    return places_[mesh.place()] = rig_.meshes.size() - 1;
  }

  std::size_t skin_of(const GltfValue& skin) {
    if (const auto known = places_.find(skin.place()); known != places_.end()) return known->second;
    rig_.skins.push_back(read_skin(*gltf_, skin, *nodes_, rig_.nodes));
    return places_[skin.place()] = rig_.skins.size() - 1;
  }

  /// For each variant of KHR_materials_variants, the materials that it gives the mesh.
  void describe_variants(const GltfValue& mesh, Traits& traits) {
    constexpr const char* kName = "KHR_materials_variants";
    std::map<std::string, std::set<std::string>> variants;
    for (const GltfValue& primitive : mesh["primitives"].items()) {
      for (const GltfValue& mapping : primitive.extension(kName)["mappings"].items()) {
        const std::uint32_t place = material_of(mapping["material"]);
        const Described& material = details_.materials[place];
        for (const GltfValue& index : mapping["variants"].items()) {
          const GltfValue variant = list("extensions")[kName]["variants"].item(index.whole());
          variants[std::string(variant.label("name"))].insert(material.is_named ? material.name
                                                                                : "unnamed");
        }
      }
    }
    for (const auto& [variant, materials] : variants) {
      std::string text;
      for (const std::string& name : materials) text += (text.empty() ? "" : ", ") + name;
      traits.push_back({fmt::format("variant '{}'", variant), text});
    }
  }

  /// KHR_animation_pointer's channels are not played. For each property, these are the sums of its
  /// keys' times, of its values, and of the values weighted by their order.
  void describe_pointers(const GltfValue& animation, Traits& traits) const {
    std::map<std::string, Eigen::Vector3d> sums;
    for (const GltfValue& channel : animation["channels"].items()) {
      const std::string pointer(
          channel["target"].extension("KHR_animation_pointer").label("pointer"));
      if (pointer.empty()) continue;
      const GltfValue sampler = animation["samplers"].item(channel["sampler"].whole());
      const Accessor times = read_accessor(*gltf_, sampler["input"], {"SCALAR"});
      const Accessor values =
          read_accessor(*gltf_, sampler["output"], {"SCALAR", "VEC2", "VEC3", "VEC4"});
      Eigen::Vector3d& sum =
          sums.try_emplace(pointer.substr(pointer.rfind('/') + 1), 0, 0, 0).first->second;
      for (std::size_t i = 0; i < times.size; ++i) sum[0] += times.at(i)[0];
      for (std::size_t i = 0; i < values.size; ++i) {
        const double value = values.at(i).dot(Eigen::Vector4d(1, 0.77, 0.59, 0.43));
        sum += value * Eigen::Vector3d(0, 1, static_cast<double>(i));
      }
    }
    for (const auto& [property, sum] : sums)
      traits.push_back({.name = property + " keys", .numbers = {sum[0], sum[1], sum[2]}});
  }

  const std::shared_ptr<Gltf> gltf_;
  const std::filesystem::path path_;
  const ModelSource& source_;
  const std::shared_ptr<GltfNodes> nodes_ = std::make_shared<GltfNodes>(*gltf_);
  ModelDetails details_;
  Rig rig_;
  std::uint64_t claimed_ = 0;  ///< The triangles that Draco streams claim.
  std::uint64_t elements_ = 0;
  // Where in the details each material, mesh and skin of the file has gone.
  std::map<std::string, std::uint32_t> materials_;
  std::map<std::string, std::size_t> places_;
};

}  // namespace

ModelDetails describe_gltf(const std::shared_ptr<Gltf>& gltf, const std::filesystem::path& path,
                           const ModelSource& source) {
  return DetailReader(gltf, path, source).run();
}

}  // namespace gouraud
