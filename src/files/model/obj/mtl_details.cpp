// Every statement of an MTL material as a trait, whether or not it is drawn. Spellings that mean
// the same, such as "d 0.25" and "Tr 0.75", give the same trait.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "files/model/details.h"
#include "files/model/numbers.h"
#include "files/model/obj/mtl_file.h"
#include "files/model/obj/statements.h"

namespace gouraud {
namespace {

std::string statement_words(const std::string& keyword) {
  static const std::map<std::string, std::string> names = {{"d", "opacity"},
                                                           {"tr", "opacity"},
                                                           {"map_kd", "diffuse map"},
                                                           {"map_ka", "ambient map"},
                                                           {"map_ks", "specular map"},
                                                           {"map_ke", "emissive map"},
                                                           {"map_ns", "shininess map"},
                                                           {"map_d", "opacity map"},
                                                           {"map_pm", "metallic map"},
                                                           {"map_pr", "roughness map"},
                                                           {"norm", "normal map"},
                                                           {"bump", "bump or normal map"},
                                                           {"map_bump", "bump or normal map"},
                                                           {"disp", "displacement map"},
                                                           {"refl", "reflection map"},
                                                           {"map_refl", "reflection map"}};
  if (const auto name = names.find(keyword); name != names.end()) return name->second;
  std::string words = keyword;
  if (words.size() == 2 && words[0] >= 'a' && words[0] <= 'z') words[0] += 'A' - 'a';
  return words;
}

/// Adds the words of `text` to a trait. In a map's, each option starts a trait of its own.
void take_values(std::string_view text, Trait trait, std::map<std::string, Trait>& traits) {
  const std::string owner = trait.name;
  const bool is_map = trait.image.has_value();
  while (!text.empty()) {
    const std::string word = lower_case(take_word(text));
    if (const std::optional<double> number = parse_number(word)) {
      trait.numbers.push_back(*number);
    } else if (is_map && word.starts_with('-')) {
      traits[trait.name] = trait;
      trait = {fmt::format("{} option {}", owner, word)};
    } else if (word != "\"\"") {
      trait.text += (trait.text.empty() ? "" : " ") + word;
    }
  }
  traits[trait.name] = trait;
}

Described describe_material(const MtlMaterial& mtl, const ModelSource& source) {
  std::map<int, const NamedFile*> files;  // By their lines.
  for (const MtlMap& map : mtl.maps) files[map.file.line] = &map.file;
  for (const NamedFile& file : mtl.other_maps) files[file.line] = &file;

  std::map<std::string, Trait> traits;
  for (auto [keyword, rest, line] : mtl.statements) {
    Trait trait{statement_words(keyword)};
    if (const auto found = files.find(line); found != files.end()) {
      const NamedFile& file = *found->second;
      if (const auto at = rest.find(file.name); at != std::string::npos)
        rest.erase(at, file.name.size());
      // A cube map has a statement for each side.
      if (const auto at = rest.find("cube_"); at != std::string::npos)
        trait.name += ' ' + rest.substr(at, rest.find_first_of(" \t", at) - at);
      trait.image = source.picture(file.named_in, file.name);
    } else if (trait.name.ends_with(" map")) {
      continue;  // It names no file, or a later statement replaces it.
    }
    const std::string name = trait.name;
    take_values(trim(without_comment(rest)), std::move(trait), traits);
    std::vector<double>& numbers = traits[name].numbers;
    const bool is_color = keyword.size() == 2 && std::string_view("ka kd ks ke tf").find(keyword) !=
                                                     std::string_view::npos;
    if (is_color && !numbers.empty()) numbers.resize(3, numbers[0]);
    if (name == "opacity") numbers = {mtl.opacity};
  }
  // Blender writes these where nobody has chosen a value, and each release writes others.
  const auto drop_if = [&](const char* name, std::initializer_list<double> placeholders) {
    const auto found = traits.find(name);
    for (const double value : placeholders) {
      if (found == traits.end() || !std::ranges::all_of(found->second.numbers, [&](double own) {
            return std::abs(own - value) < 1e-4;
          }))
        continue;
      traits.erase(found);
      return;
    }
  };
  drop_if("Ni", {1.45, 1.5});
  if (mtl.has(kDiffuseMap)) drop_if("Kd", {0.64, 0.8, 1});

  Described material{mtl.name, !mtl.name.empty()};
  for (auto& [name, trait] : traits) material.traits.push_back(std::move(trait));
  return material;
}

}  // namespace

void describe_later(const std::vector<const MtlMaterial*>& used, ModelSource& source) {
  std::vector<MtlMaterial> kept;
  kept.reserve(used.size());
  for (const MtlMaterial* mtl : used) kept.push_back(mtl != nullptr ? *mtl : MtlMaterial());
  source.describe = [kept = std::move(kept)](const ModelSource& loaded) {
    ModelDetails details;
    for (const MtlMaterial& mtl : kept) details.materials.push_back(describe_material(mtl, loaded));
    return details;
  };
}

}  // namespace gouraud
