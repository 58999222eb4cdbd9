#include "apps/viewer/request.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <nlohmann/json.hpp>

#include "gouraud/error.h"
#include "gouraud/limits.h"

namespace gouraud::viewer {
namespace {

using Json = nlohmann::json;

struct AllowedKeys {
  std::string_view table;  ///< With # for an index, and * for a name.
  std::string_view keys;   ///< Each between spaces.
};

constexpr std::string_view kMaterialKeys =
    " diffuse ambient specular emissive power opacity lit vertex_color filter anisotropy alpha"
    " alpha_ref blend fog ";

// None of these names a file, or makes an object.
constexpr std::array<AllowedKeys, 9> kAllowed = {{
    {"image", " width height background samples show wireframe light_markers normal_markers "},
    {"camera", " position target up projection fov height "},
    {"lighting", " model shading ambient local_viewer interpolation highlight normalize "},
    {"fog", " mode color start end density radial per_pixel "},
    {"light.#",
     " type enabled space position direction diffuse specular ambient range attenuation"
     " inner_angle outer_angle falloff exponent "},
    {"material.*", kMaterialKeys},
    {"material.*.stage.#", " op uv "},
    {"object.#", " segments normals two_sided layer lights shading fill line_width point_size "},
    {"object.#.materials.*", kMaterialKeys},
}};

// The object, its list of settings, a setting, its key or value, and their elements.
constexpr int kDeepestJson = 4;

[[noreturn]] void refuse(const std::string& why) { throw Error({"the viewer refuses " + why}); }

bool is_word(const Json& value) {
  if (!value.is_string()) return false;
  const auto& text = value.get_ref<const std::string&>();
  return !text.empty() &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

int whole_number(const Json& value, std::string_view name, int most) {
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() > static_cast<unsigned>(most)) {
    refuse(fmt::format("{} = {}; it must be a whole number up to {}", name, value.dump(), most));
  }
  return value.get<int>();
}

bool fits(const Json& part, std::string_view pattern) {
  if (pattern == "#") return part.is_number_unsigned();
  return part.is_string() && (pattern == "*" || part.get_ref<const std::string&>() == pattern);
}

bool is_allowed(const Json& key, const AllowedKeys& allowed) {
  std::size_t at = 0;
  for (std::string_view rest = allowed.table; !rest.empty(); ++at) {
    const std::string_view pattern = rest.substr(0, rest.find('.'));
    if (at == key.size() || !fits(key[at], pattern)) return false;
    rest.remove_prefix(std::min(pattern.size() + 1, rest.size()));
  }
  return at + 1 == key.size() && is_word(key[at]) &&
         allowed.keys.find(" " + key[at].get<std::string>() + " ") != std::string_view::npos;
}

// A JSON string is a TOML string too, so a material's name stays one part of the key.
std::string spell_key(const Json& key) {
  if (!key.is_array() || std::none_of(kAllowed.begin(), kAllowed.end(),
                                      [&](const auto& keys) { return is_allowed(key, keys); })) {
    refuse(fmt::format("the key {}; set it in the scene file", key.dump()));
  }
  std::string text;
  for (const Json& part : key)
    text += (is_word(part) ? part.get<std::string>() : part.dump()) + ".";
  text.pop_back();
  return text;
}

std::string spell_value(const Json& value) {
  if (is_word(value)) return value;
  if (value.is_boolean() || value.is_number()) return value.dump();
  const auto is_list_of = [&](auto is_kind) {
    return value.is_array() && std::all_of(value.begin(), value.end(), std::mem_fn(is_kind));
  };
  if (is_list_of(&Json::is_string)) return value.dump();
  if (!is_list_of(&Json::is_number) || value.size() != 3) {
    refuse(fmt::format("the value {}; give a word, a number, three numbers or a list of names",
                       value.dump()));
  }
  // Written as reals, since a bright colour in whole numbers would be taken for bytes.
  return Json(value.get<std::array<double, 3>>()).dump();
}

std::string spell_setting(const Json& setting) {
  if (!setting.is_array() || setting.size() != 2) refuse("a setting that is not [key, value]");
  const std::string key = spell_key(setting[0]);
  if (key == "image.width" || key == "image.height") whole_number(setting[1], key, kMaxSide);
  if (setting[0].back() == "segments") whole_number(setting[1], key, kMaxSegments);
  return key + "=" + spell_value(setting[1]);
}

// Copying or printing JSON recurses, so its depth is limited as it is read.
bool limit_depth(int depth, Json::parse_event_t, Json&) {
  if (depth > kDeepestJson) refuse("a request that is nested this deeply");
  return true;
}

}  // namespace

Request read_request(std::string_view body) {
  const Json fields = Json::parse(body, limit_depth, /*allow_exceptions=*/false);
  if (!fields.is_object()) refuse("a request that is not a JSON object");
  const Json settings = fields.value("settings", Json::array());
  if (!settings.is_array() || settings.size() > kMaxSettings) {
    refuse(fmt::format("these settings; send a list of at most {}", kMaxSettings));
  }

  Request request{.x = whole_number(fields.value("x", Json(0U)), "x", kMaxImageSide),
                  .y = whole_number(fields.value("y", Json(0U)), "y", kMaxImageSide),
                  .raw = fields.value("raw", Json(false)) == true};
  for (const Json& setting : settings) request.settings.push_back(spell_setting(setting));
  return request;
}

}  // namespace gouraud::viewer
