#include "tools/golden/pose_settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/json_text.h"
#include "files/model/pose.h"
#include "gouraud/file.h"
#include "gouraud/model.h"

namespace gouraud {
namespace {

constexpr std::string_view kEveryClip = "object.*.clip=";
constexpr std::string_view kEveryHide = "object.*.hide=";

/// A scene's models, by their objects' indices.
using Models = std::map<std::size_t, std::shared_ptr<const Model>>;

std::string value_text(const std::string& setting) { return setting.substr(setting.find('=') + 1); }

/// The objects for whose models `look_up` throws no Error. If there are none, throws one with all
/// that it said.
template <class LookUp>
std::vector<std::size_t> find_objects(const Models& models, LookUp look_up) {
  if (models.empty()) throw Error({"the scene has no model, so it has no clips or parts"});
  std::vector<std::size_t> objects;
  std::set<std::string> faults;
  for (const auto& [object, model] : models) {
    try {
      look_up(*model);
      objects.push_back(object);
    } catch (const Error& error) {
      faults.insert(error.diagnostic().message);
    }
  }
  if (objects.empty()) throw Error({fmt::to_string(fmt::join(faults, "; and "))});
  return objects;
}

/// Each object's own value for the key that `setting` gives them all.
std::map<std::size_t, Json> narrow(const std::string& setting, const Models& models) {
  const std::string text = value_text(setting);
  Json value = Json::parse(text, nullptr, false);
  if (value.is_discarded()) value = text;

  std::map<std::size_t, Json> values;
  const auto as_text = [](const Json& item) {
    return item.is_string() ? item.get<std::string>() : json_text(item);
  };
  if (setting.starts_with(kEveryClip)) {
    const ClipChoice clip =
        value.is_number_unsigned() ? ClipChoice(value.get<std::size_t>()) : as_text(value);
    const auto look_up = [&](const Model& model) {
      if (!as_text(value).empty()) find_clip(model, clip);  // No name means the model at rest.
    };
    for (const std::size_t object : find_objects(models, look_up)) values[object] = value;
    return values;
  }
  for (const auto& model : models) {
    if (value.empty()) values[model.first] = value;
  }
  for (const Json& item : value) {
    const std::string pattern = as_text(item);
    const auto look_up = [&](const Model& model) { find_hidden(model, {&pattern, 1}); };
    for (const std::size_t object : find_objects(models, look_up)) values[object].push_back(item);
  }
  return values;
}

}  // namespace

// Its value is a bare word, or TOML that is also JSON, as the command's options write it.
bool poses_every_object(const std::string& setting) {
  return (setting.starts_with(kEveryClip) || setting.starts_with(kEveryHide)) &&
         (Json::accept(value_text(setting)) || value_text(setting).find_first_of("[{'\"") != 0);
}

LoadOptions narrow_poses(const std::filesystem::path& scene, LoadOptions options) {
  if (std::ranges::none_of(options.settings, poses_every_object)) return options;
  if (!options.assets) options.assets = make_asset_cache();
  if (std::error_code absent; std::filesystem::is_fifo(scene, absent) && !is_model_file(scene)) {
    options.text = read_file(scene);  // A pipe can be read only once.
  }

  LoadOptions unposed = options;
  unposed.strict = false;
  std::erase_if(unposed.settings, poses_every_object);
  const LoadedScene loaded = load_scene(scene, unposed);
  Models models;
  for (std::size_t i = 0; i < loaded.scene.objects.size(); ++i) {
    if (auto model = model_of(loaded, i)) models[i] = std::move(model);
  }

  for (const std::string& setting : std::exchange(options.settings, {})) {
    if (!poses_every_object(setting)) {
      options.settings.push_back(setting);
      continue;
    }
    const char* const key = setting.starts_with(kEveryClip) ? "clip" : "hide";
    for (const auto& [object, value] :
         locating_errors(loaded, [&] { return narrow(setting, models); })) {
      options.settings.push_back(fmt::format("object.{}.{}={}", object, key, json_text(value)));
    }
  }
  return options;
}

}  // namespace gouraud
