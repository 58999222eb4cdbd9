#include "io/obj/obj_materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/parallel.h"
#include "io/find_file.h"
#include "io/obj/exporter_quirks.h"
#include "io/obj/statements.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

constexpr std::array kTextureMaps = {&Material::diffuse_texture, &Material::specular_texture,
                                     &Material::opacity_texture};

struct Definition {
  fs::path library;
  MtlNotes notes;
  MtlValues values;
};

struct TextureFile {
  fs::path path;
  fs::path library;  ///< Where it is first named.
  int line;
  std::vector<std::pair<std::size_t, MtlMap>> users{};  ///< Each a material's index and map.
};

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
  MaterialLoader(const ObjFile& file, const ObjOptions& options, Model& model, WarningLog& warnings)
      : file_(file), options_(options), model_(model), warnings_(warnings) {}

  void run() {
    std::set<std::string_view> seen;
    for (const NameUse& use : file_.libraries) {
      if (seen.insert(use.name).second) read_libraries(use);
    }
    if (libraries_.empty()) read_library_named_like_model();
    for (const NameUse& use : file_.materials) add_material(use);
    for_each_index(textures_.size(), [&](std::size_t i) { load_texture(textures_[i]); });
  }

 private:
  fs::path model_folder() const { return fs::path(file_.path).parent_path(); }

  /// An mtllib line is one name with blanks in it, or else several names.
  void read_libraries(const NameUse& use) {
    const std::array folders = {model_folder()};
    std::error_code ignored;
    if (fs::is_regular_file(folders[0] / use.name, ignored))
      return read_library(folders[0] / use.name);

    for (const std::string& name : split_library_names(use.name)) {
      if (const auto path = find_file(name, folders)) {
        read_library(*path);
      } else {
        warnings_.add(missing_file("material library", name, file_.path, use.line));
        lacks_library_ = true;
      }
    }
  }

  /// Renaming a model and its library leaves the mtllib line behind, and some exporters write none.
  void read_library_named_like_model() {
    const auto is_named = [](const NameUse& use) { return !use.name.empty(); };
    if (std::none_of(file_.materials.begin(), file_.materials.end(), is_named)) return;
    const std::string name = fs::path(file_.path).stem().string() + ".mtl";
    if (const auto path = find_file(name, std::array{model_folder()})) read_library(*path);
  }

  /// Of two materials with one name, the first counts.
  void read_library(const fs::path& path) {
    if (!libraries_.insert(path).second) return;
    model_.files.push_back(path);
    ScreenedMtl screened = screen_mtl(path, options_.encoding);
    const std::vector<MtlValues> values = parse_mtl(std::move(screened.text));
    for (std::size_t i = 0; i < screened.materials.size(); ++i) {
      const std::string name = screened.materials[i].name;
      definitions_.try_emplace(name, Definition{path, std::move(screened.materials[i]), values[i]});
      loose_names_.try_emplace(loose_name(name), name);
    }
  }

  /// "red # paint" is a name if anything has it, and otherwise "red" with a comment.
  const Definition* find_definition(const std::string& name) const {
    const std::string bare(without_comment(name));
    const auto alike = loose_names_.find(loose_name(name));
    if (alike == loose_names_.end()) return nullptr;
    for (const std::string& key : {name, bare}) {
      if (const auto found = definitions_.find(key); found != definitions_.end())
        return &found->second;
    }
    return &definitions_.at(alike->second);
  }

  void add_material(const NameUse& use) {
    const Definition* definition = use.line > 0 ? find_definition(use.name) : nullptr;
    if (definition == nullptr) {
      // "(null)" is Blender's word for no material. A missing library has been warned of.
      if (!use.name.empty() && use.name != "(null)" && !lacks_library_) {
        warnings_.add(
            {fmt::format(
                 "material {} is not defined; add it to an MTL file that an mtllib line names",
                 quote(use.name)),
             file_.path, use.line});
      }
      model_.materials.emplace_back();
      return;
    }

    for (const Diagnostic& warning : definition->notes.warnings) warnings_.add(warning);
    model_.materials.push_back(interpret_material(definition->notes, definition->values));
    const std::array<NameUse, 3>& maps = definition->notes.maps;
    want_texture(*definition, kDiffuseMap);
    want_texture(*definition, kSpecularMap);
    // Blender names the diffuse map again to say that its alpha counts, which it does already.
    if (maps[kOpacityMap].name != maps[kDiffuseMap].name) want_texture(*definition, kOpacityMap);
  }

  void want_texture(const Definition& definition, MtlMap map) {
    const NameUse& use = definition.notes.maps[map];
    if (use.name.empty()) return;
    const std::string library = definition.library.string();
    const auto path =
        find_file(use.name, std::array{definition.library.parent_path(), model_folder()});
    if (!path) return warnings_.add(missing_file("texture", use.name, library, use.line));
    if (file_.counts[kUv] == 0) {
      warnings_.add(
          {"the model has textures but no vt lines, so each shows as one colour; export it "
           "with texture coordinates",
           file_.path});
    }

    std::error_code ignored;
    const auto [place, is_new] =
        texture_places_.try_emplace(fs::canonical(*path, ignored), textures_.size());
    if (is_new) {
      textures_.push_back({*path, library, use.line});
      model_.files.push_back(*path);
    }
    textures_[place->second].users.emplace_back(model_.materials.size() - 1, map);
  }

  void load_texture(const TextureFile& file) {
    try {
      const Texture texture =
          options_.load_texture ? options_.load_texture(file.path) : Texture(load_image(file.path));
      for (const auto& [material, map] : file.users) {
        (model_.materials[material].*kTextureMaps[map]).texture = texture;
      }
    } catch (const Error& error) {
      throw Error({fmt::format("texture {}: {}", file.path.string(), error.diagnostic().message),
                   file.library.string(), file.line});
    }
  }

  const ObjFile& file_;
  const ObjOptions& options_;
  Model& model_;
  WarningLog& warnings_;
  std::set<fs::path> libraries_;
  bool lacks_library_ = false;
  std::map<std::string, Definition> definitions_;
  std::map<std::string, std::string> loose_names_;  ///< The first name that has each loose one.
  std::vector<TextureFile> textures_;
  std::map<fs::path, std::size_t> texture_places_;
};

}  // namespace

void load_materials(const ObjFile& file, const ObjOptions& options, Model& model,
                    WarningLog& warnings) {
  MaterialLoader(file, options, model, warnings).run();
}

}  // namespace gouraud
