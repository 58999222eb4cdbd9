#include "apps/viewer/request.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <nlohmann/json.hpp>

#include "files/scene_file/spelling.h"
#include "gouraud/error.h"
#include "gouraud/limits.h"

namespace gouraud::viewer {
namespace {

using Json = nlohmann::json;

// The object, its list of settings, a setting, its key or value, and their elements.
constexpr int kDeepestJson = 4;

[[noreturn]] void refuse(const std::string& why) { throw Error({"the viewer refuses " + why}); }

bool is_word(const Json& value) {
  if (!value.is_string()) return false;
  const auto& text = value.get_ref<const std::string&>();
  return !text.empty() &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos;
}

int whole_number(const Json& value, std::string_view name, int least, int most) {
  if (!value.is_number_unsigned() || value.get<double>() < least || value.get<double>() > most) {
    refuse(fmt::format("{} = {}; it must be a whole number from {} to {}", name, value.dump(),
                       least, most));
  }
  return value.get<int>();
}

// Any key of the scene file that holds a plain value. So none names a file, or makes an object.
bool is_allowed(const Json& parts) {
  const SceneKey* key = &scene_keys();
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    key = part->is_string() ? key->find(part->get_ref<const std::string&>()) : nullptr;
    if (key == nullptr) return false;
    const bool is_list = key->kind == SceneKey::kList;
    if (!is_list && key->kind != SceneKey::kNamedTables) continue;
    if (++part == parts.end() || !(is_list ? part->is_number_unsigned() : part->is_string()))
      return false;
  }
  if (key->name == "name") return parts[0] == "light";  // An object's `lights` needs it.
  return key->kind == SceneKey::kValue && key->name != "shape";
}

// A JSON string is a TOML string too, so a material's name stays one part of the key.
std::string spell_key(const Json& key) {
  if (!key.is_array() || !is_allowed(key))
    refuse(fmt::format("the key {}; set it in the scene file", key.dump()));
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
  if (key == "image.width" || key == "image.height") whole_number(setting[1], key, 1, kMaxSide);
  if (setting[0].back() == "segments") whole_number(setting[1], key, 1, kMaxSegments);
  const bool is_name = setting[0].back() == "clip" || setting[0].back() == "name";
  if (is_name && setting[1].is_string()) return key + "=" + setting[1].dump();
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

  Request request{.x = whole_number(fields.value("x", Json(0U)), "x", 0, kMaxImageSide),
                  .y = whole_number(fields.value("y", Json(0U)), "y", 0, kMaxImageSide),
                  .raw = fields.value("raw", Json(false)) == true};
  for (const Json& setting : settings) request.settings.push_back(spell_setting(setting));
  return request;
}

}  // namespace gouraud::viewer
