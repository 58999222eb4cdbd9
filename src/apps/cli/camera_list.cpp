#include "apps/cli/camera_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/strings.h"
#include "files/model/nearest.h"
#include "files/model/text_file.h"
#include "files/scene_file/keys.h"
#include "files/scene_file/spelling.h"

namespace gouraud::cli {
namespace {

/// A matrix is a list of lists.
constexpr int kDeepestList = 2;

nlohmann::json read_json(const std::string& path) {
  TextFile file(path, "");
  std::string text;
  for (std::string piece; !(piece = file.next_piece()).empty();) text += piece;
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view what = error.what();
    throw Error({fmt::format("this is not JSON:{}", what.substr(what.find(']') + 1)), path});
  }
}

/// Adds `value` to `list`, for the scene file's formats to read. What no format takes becomes an
/// empty table.
void append_as_toml(const nlohmann::json& value, toml::array& list, int depth) {
  if (value.is_number()) {
    list.push_back(value.get<double>());
  } else if (value.is_string()) {
    list.push_back(value.get<std::string>());
  } else if (value.is_array() && depth < kDeepestList) {
    toml::array inner;
    for (const nlohmann::json& item : value) append_as_toml(item, inner, depth + 1);
    list.push_back(std::move(inner));
  } else {
    list.push_back(toml::table());
  }
}

bool has_key(const nlohmann::json& entry, std::string_view name) {
  const auto found = entry.find(name);
  return found != entry.end() && !found->is_null();
}

/// Sets the fields whose keys an entry has.
struct EntryReader {
  const nlohmann::json& entry;

  template <class Field, class Format>
  void operator()(std::string_view name, Field& field, Format format, std::string_view = {}) {
    if (!has_key(entry, name)) return;
    toml::array holder;
    append_as_toml(*entry.find(name), holder, 0);
    auto value = format.read(holder.front());
    if (!value) {
      throw Error({.message = fmt::format("camera.{} must be {}", name, format.expected()),
                   .key = fmt::format("camera.{}", name)});
    }
    field = std::move(*value);
  }
};

void check_entry(const nlohmann::json& entry) {
  if (!entry.is_object()) throw Error({R"(a camera is an object, such as {"azimuth": 30})"});
  const SceneKey& known = *scene_keys().find("camera");
  for (const auto& item : entry.items()) {
    if (known.find(item.key()) != nullptr) continue;
    std::vector<std::string> names;
    names.reserve(known.keys.size());
    for (const SceneKey& key : known.keys) names.emplace_back(key.name);
    throw Error({.message = fmt::format("unknown key {}; {}", quote(item.key()),
                                        suggest(item.key(), names)),
                 .key = "camera." + item.key()});
  }
}

}  // namespace

CameraList::CameraList(std::string file) : file_(std::move(file)) {
  if (file_.empty()) return;
  entries_ = read_json(file_);
  if (!entries_.is_array() || entries_.empty()) {
    throw Error({R"(--cameras takes a list of one or more, as in [{"azimuth": 30}])", file_});
  }
  for (std::size_t i = 0; i < size(); ++i) {
    try {
      check_entry(entries_[i]);
      apply(i, {});
    } catch (const Error& error) {
      throw Error(locate(i, error.diagnostic()));
    }
  }
}

Camera CameraList::apply(std::size_t entry, Camera camera) const {
  // A key of the scene that would overrule one of the entry's is dropped.
  const auto has_any = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [&](auto name) { return has_key(entries_[entry], name); });
  };
  if (has_any({"azimuth", "elevation", "zoom"})) camera.position.reset();
  if (has_any({"azimuth", "elevation", "zoom", "position", "target", "up"}))
    camera.world_to_camera.reset();
  if (has_any({"zoom"})) camera.height.reset();
  if (has_any({"fov"})) camera.intrinsics.reset();
  if (has_any({"fov", "intrinsics", "projection", "height", "near", "far"}))
    camera.projection_matrix.reset();
  if (has_any({"intrinsics"})) camera.projection = Projection::kPerspective;

  EntryReader reader{entries_[entry]};
  visit_keys(camera, reader);
  return camera;
}

Diagnostic CameraList::locate(std::size_t entry, Diagnostic diagnostic) const {
  diagnostic.file = file_;
  diagnostic.message = fmt::format("entry {}: {}", entry, diagnostic.message);
  return diagnostic;
}

Json describe_camera(const Camera& placed, const ImageSettings& image) {
  const CameraMatrices matrices = camera_matrices(placed, image);
  const std::optional<Intrinsics>& k = matrices.intrinsics;
  Json keys = {{"intrinsics", k ? Json{k->fx, k->fy, k->cx, k->cy} : Json()},
               {"world_to_camera", matrices.world_to_camera}};
  if (placed.handedness == Handedness::kLeft) keys["handedness"] = "left";
  if (placed.projection_matrix) {
    keys["projection_matrix"] = *placed.projection_matrix;
    return keys;
  }
  if (placed.projection == Projection::kOrthographic) {
    keys["projection"] = "orthographic";
    keys["height"] = placed.height.value_or(0);
  }
  if (placed.near_plane()) keys["near"] = *placed.near_plane();
  if (placed.far_plane()) keys["far"] = *placed.far_plane();
  return keys;
}

}  // namespace gouraud::cli
