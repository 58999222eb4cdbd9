#include "files/scene_file/studio.h"

#include <algorithm>

namespace gouraud {
namespace {

/// Moved, since a copy would lose its line numbers.
toml::table take_first_model(toml::table& studio) {
  if (toml::array* objects = studio["object"].as_array()) {
    for (toml::node& object : *objects) {
      toml::table* table = object.as_table();
      if (table != nullptr && table->contains("mesh")) return std::move(*table);
    }
  }
  return {};
}

bool has_z_up(const toml::table& scene) { return scene["camera"]["up"][2].value_or(0.0) > 0; }

bool is_turned(const toml::table& object) {
  const auto is_zero = [&](int axis) { return object["rotate"][axis].value_or(0.0) == 0; };
  return object.contains("matrix") || !(is_zero(0) && is_zero(1) && is_zero(2));
}

}  // namespace

void put_in_studio(const toml::table& bare, toml::table& studio,
                   const std::vector<std::string>& settings) {
  toml::table object = take_first_model(studio);
  object.erase("mesh");
  for (const auto& [key, value] : *bare["object"][0].as_table()) {
    if (key != "rotate") object.insert(key, value);
  }

  // A format with z up, such as STL, is stood upright in a scene with y up.
  const auto sets_up = [](const std::string& setting) { return setting.starts_with("camera.up"); };
  if (has_z_up(bare) && !has_z_up(studio) && !is_turned(object) &&
      std::none_of(settings.begin(), settings.end(), sets_up)) {
    object.insert_or_assign("rotate", toml::array{-90, 0, 0});
  }
  studio.insert_or_assign("object", toml::array{std::move(object)});

  if (toml::table* materials = studio.insert("material", toml::table{}).first->second.as_table()) {
    for (const auto& [name, material] : *bare["material"].as_table())
      materials->insert(name, material);
  }
  if (!studio.contains("light") && !studio.contains("lighting")) {
    for (const char* key : {"light", "lighting"}) studio.insert(key, *bare.get(key));
  }
}

}  // namespace gouraud
