// A model's materials: from the names that its faces use, through its MTL files, to textures.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "files/model/obj/mtl_file.h"
#include "files/model/obj/obj_file.h"
#include "files/model/obj/statements.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

/// A name runs to a word that ends in ".mtl". A backslash before a blank is dropped.
std::vector<std::string> split_library_names(std::string_view text) {
  std::vector<std::string> names;
  for (bool starts = true; !text.empty() && !(starts && !names.empty() && text[0] == '#');) {
    const std::string_view before = text;
    const std::string word = lower_case(take_word(text));
    if (starts) names.emplace_back();
    starts = word.ends_with(".mtl") || word.ends_with(".mtl\"");
    const std::string_view with_blanks = before.substr(0, before.size() - text.size());
    names.back() += starts ? trim(with_blanks) : with_blanks;
    if (names.back().ends_with("\\ ")) names.back().erase(names.back().size() - 2, 1);
  }
  return names;
}

/// Without the comment, letter case and kinds of blank in which two spellings of a name may differ.
std::string loose_name(std::string_view name) {
  std::string words;
  for (name = without_comment(name); !name.empty();) words += lower_case(take_word(name)) + ' ';
  return words;
}

class MaterialLoader {
 public:
  MaterialLoader(const ObjFile& file, ModelAssets& assets) : file_(file), assets_(assets) {}

  std::vector<Material> run() {
    std::set<std::string_view> seen;
    for (const NameUse& use : file_.libraries) {
      if (seen.insert(use.name).second) read_libraries(use);
    }
    if (libraries_.empty()) read_library_named_like_model();

    std::vector<const MtlMaterial*> used;
    used.reserve(file_.materials.size());
    for (const NameUse& use : file_.materials) used.push_back(definition_for(use));
    for (const MtlMaterial* definition : used) {
      for_each_map(definition, [](MapKind /*map*/, std::size_t /*place*/) {});
      if (definition != nullptr) check_undrawn_maps(*definition);
    }
    describe_later(used, assets_.source);
    const std::vector<Texture> loaded = assets_.load_textures();
    if (file_.counts[kUv] == 0 && std::ranges::count(loaded, Texture()) < std::ssize(loaded)) {
      assets_.warnings.add(
          {"the model has textures but no vt lines, so each shows as one colour; export it with "
           "texture coordinates",
           file_.path});
    }

    std::vector<Material> materials(used.size());
    for (std::size_t i = 0; i < used.size(); ++i) {
      if (used[i] == nullptr) continue;
      MtlTextures textures;
      for_each_map(used[i], [&](MapKind map, std::size_t place) { textures[map] = loaded[place]; });
      materials[i] = interpret_material(*used[i], textures, assets_.options.rules);
    }
    reveal_if_all_invisible(materials);
    return materials;
  }

 private:
  /// Asks for each of a material's textures, and gives `use` its place among them all.
  template <class Use>
  void for_each_map(const MtlMaterial* definition, const Use& use) {
    if (definition == nullptr) return;
    for (const MapKind map : maps_to_draw(*definition))
      use(map, assets_.want_texture(definition->maps[map].file));
  }

  /// A map_Ka is not drawn beside a map_Kd. 3ds Max names one file under both bump and map_bump.
  void check_undrawn_maps(const MtlMaterial& material) {
    if (material.has(kAmbientMap)) assets_.check_texture(material.maps[kAmbientMap].file);
    std::set<std::string_view> seen;
    for (const NamedFile& file : material.other_maps) {
      if (seen.insert(file.name).second) assets_.check_texture(file);
    }
  }

  /// An mtllib line is one name with blanks in it, or else several names.
  void read_libraries(const NameUse& use) {
    const bool is_one = use.name.find_first_of("/\\") == std::string::npos &&
                        assets_.exists({use.name, assets_.model});
    const std::vector<std::string> names =
        is_one ? std::vector{use.name} : split_library_names(use.name);
    for (const std::string& name : names) {
      const auto path = assets_.find("material library", {name, assets_.model, use.line});
      if (path) read_library(*path);
      lacks_library_ |= !path;
    }
  }

  /// Renaming a model and its library leaves the mtllib line behind, and some exporters write none.
  void read_library_named_like_model() {
    const auto is_named = [](const NameUse& use) { return !use.name.empty(); };
    if (std::ranges::none_of(file_.materials, is_named) && file_.libraries.empty()) return;
    const NamedFile library = {assets_.model.stem().string() + ".mtl", assets_.model};
    if (assets_.exists(library)) read_library(assets_.require("material library", library));
  }

  /// Of two materials with one name, the first counts.
  void read_library(const fs::path& path) {
    if (!libraries_.insert(path).second) return;
    for (MtlMaterial& material : read_mtl_file(path, assets_.options.encoding)) {
      const std::string name = material.name;
      definitions_.try_emplace(name, std::move(material));
      loose_names_.try_emplace(loose_name(name), name);
    }
  }

  /// "red # paint" is a name if anything has it, and otherwise "red" with a comment.
  const MtlMaterial* find_definition(const std::string& name) const {
    const std::string bare(without_comment(name));
    const auto alike = loose_names_.find(loose_name(name));
    if (alike == loose_names_.end()) return nullptr;
    for (const std::string& key : {name, bare}) {
      if (const auto found = definitions_.find(key); found != definitions_.end())
        return &found->second;
    }
    return &definitions_.at(alike->second);
  }

  const MtlMaterial* definition_for(const NameUse& use) {
    const MtlMaterial* definition = use.line > 0 ? find_definition(use.name) : nullptr;
    // A library of one material is meant for the model, even if no usemtl line says so.
    if (!file_.names_material && definitions_.size() == 1)
      definition = &definitions_.begin()->second;
    if (definition != nullptr) {
      for (const Diagnostic& warning : definition->warnings) assets_.warnings.add(warning);
    } else if (!use.name.empty() && use.name != "(null)" && !lacks_library_) {
      // "(null)" is Blender's word for no material. A missing library has been warned of.
      assets_.warnings.add(
          {fmt::format(
               "material {} is not defined; add it to an MTL file that an mtllib line names",
               quote(use.name)),
           file_.path, use.line});
    }
    return definition;
  }

  const ObjFile& file_;
  ModelAssets& assets_;
  std::set<fs::path> libraries_;
  bool lacks_library_ = false;
  std::map<std::string, MtlMaterial> definitions_;
  std::map<std::string, std::string> loose_names_;  ///< The first name that has each loose one.
};

}  // namespace

std::vector<Material> load_obj_materials(const ObjFile& file, ModelAssets& assets) {
  return MaterialLoader(file, assets).run();
}

}  // namespace gouraud
