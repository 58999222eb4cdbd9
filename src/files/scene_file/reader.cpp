#include "files/scene_file/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "files/model/nearest.h"
#include "files/scene_file/keys.h"
#include "files/scene_file/spelling.h"
#include "renderer/scene/validate.h"

namespace gouraud {
namespace {

constexpr std::size_t kLongestQuote = 80;

[[noreturn]] void fail(const std::string& key, const std::string& message) {
  throw Error({.message = message, .key = key});
}

[[noreturn]] void reject(const std::string& key, const toml::node& node, const std::string& kind) {
  std::string value = spell(node);
  if (value.size() > kLongestQuote) value = value.substr(0, kLongestQuote) + "...";
  const bool looks_numeric = node.is_string() && value.find_first_of("0123456789.-") == 1;
  fail(key,
       fmt::format("{} is {}; it must be {}{}", key, value, kind,
                   looks_numeric ? " (numbers are written 0.5 or [0, 1, 0], without quotes)" : ""));
}

std::vector<std::string> key_names(const SceneKey& table) {
  std::vector<std::string> names;
  names.reserve(table.keys.size());
  for (const SceneKey& key : table.keys) names.emplace_back(key.name);
  return names;
}

void read_stages(const toml::node& list, const std::string& key, MaterialEntry& entry);
MaterialEntries read_materials(const toml::node& tables, const std::string& key);

// Sets the fields whose keys a table has.
class TableReader {
 public:
  TableReader(const toml::table& table, const std::string& key) : table_(table), key_(key) {}

  template <class Field, class Format>
  void operator()(std::string_view name, Field& field, Format format, std::string_view = {}) {
    const toml::node* node = table_.get(name);
    if (node == nullptr) return;
    auto value = format.read(*node);
    if (!value) reject(fmt::format("{}.{}", key_, name), *node, format.expected());
    field = std::move(*value);
  }

  void operator()(std::string_view name, MaterialEntry& entry, AsStages) {
    if (const toml::node* node = table_.get(name)) read_stages(*node, key_, entry);
  }

  void operator()(std::string_view name, MaterialEntries& entries, AsMaterials) {
    if (const toml::node* node = table_.get(name)) {
      entries = read_materials(*node, fmt::format("{}.{}", key_, name));
    }
  }

 private:
  const toml::table& table_;
  const std::string& key_;
};

void refuse_unknown_keys(const toml::table& table, const std::string& key, const SceneKey& known) {
  for (auto&& [name, node] : table) {
    if (known.find(name) != nullptr) continue;
    const std::string unknown = key + "." + key_part(name);
    fail(unknown,
         fmt::format("unknown key {}; {}", unknown, suggest(name.str(), key_names(known))));
  }
}

const SceneKey& keys_of(std::string_view table) { return *scene_keys().find(table); }

template <class Fields>
const toml::table& read_table(const toml::node& node, const std::string& key, const SceneKey& known,
                              Fields& fields) {
  if (!node.is_table()) reject(key, node, fmt::format("a table of keys, under [{}]", key));
  TableReader reader(*node.as_table(), key);
  visit_keys(fields, reader);
  refuse_unknown_keys(*node.as_table(), key, known);
  return *node.as_table();
}

const toml::array& as_list(const toml::node& node, const std::string& key) {
  if (!node.is_array()) fail(key, fmt::format("{0} is a list; start each with [[{0}]]", key));
  return *node.as_array();
}

// A list of stages replaces any that the material had.
void read_stages(const toml::node& list, const std::string& key, MaterialEntry& entry) {
  std::vector<TextureStage>& stages = entry.material.stages;
  stages.clear();
  for (const toml::node& node : as_list(list, key + ".stage")) {
    const std::string own_key = stage_key(stages.size());
    const std::string full_key = fmt::format("{}.{}", key, own_key);
    StageEntry stage;
    read_table(node, full_key, *keys_of("material").find("stage"), stage);
    const std::string path = stage.texture.value_or("");
    if (path.empty()) fail(full_key, full_key + R"( has no texture; add texture = "file.png")");
    entry.textures[own_key + ".texture"] = path;
    stages.push_back(stage.stage);
  }
}

// What a colour that is written as one number is taken for.
enum class OneNumber { kGrey, kIntensity };

// Colours above 1 are legal, so [255, 128, 0] has to be told from a bright one. It is taken for
// bytes if it reaches 255, or is written in whole numbers and goes well past 1.
std::optional<Diagnostic> find_color_in_bytes(const toml::table& table, const std::string& key,
                                              OneNumber one_number) {
  constexpr double kBrightest = 16;
  for (const char* name : {"diffuse", "ambient", "specular", "emissive"}) {
    const toml::node* node = table.get(name);
    if (node == nullptr) continue;
    const Color color = AsColor::read(*node).value();
    const auto [low, high] = std::minmax({color[0], color[1], color[2]});
    if (one_number == OneNumber::kIntensity && node->is_number() && high != 255) continue;
    const bool is_whole = node->is_integer() || node->is_homogeneous(toml::node_type::integer);
    if (low >= 0 && (high == 255 || (is_whole && high > kBrightest && high < 255))) {
      const std::string full_key = fmt::format("{}.{}", key, name);
      return Diagnostic{.message = fmt::format("{} is {}; {} (for a colour this bright, write {})",
                                               full_key, spell(*node), advice_for_bytes(color),
                                               high == 255 ? "256" : fmt::format("{}.0", high)),
                        .key = full_key};
    }
  }
  return std::nullopt;
}

void refuse_color_in_bytes(const toml::table& table, const std::string& key) {
  if (const auto diagnostic = find_color_in_bytes(table, key, OneNumber::kGrey))
    throw Error(*diagnostic);
}

void read_camera(const toml::node& node, SceneDescription& description) {
  Camera& camera = description.scene.camera;
  const toml::table& table = read_table(node, "camera", keys_of("camera"), camera);
  if (camera.far == std::numeric_limits<double>::infinity()) camera.far.reset();

  // A setting is meant to change the image, so say when a key of the file overrules it.
  const auto overrules = [&](const char* stronger, std::initializer_list<const char*> weaker) {
    if (!table.contains(stronger) || is_from_setting(*table.get(stronger))) return;
    for (const char* name : weaker) {
      if (!table.contains(name) || !is_from_setting(*table.get(name))) continue;
      description.warnings.push_back(
          {.message = fmt::format(
               "this has no effect, since the scene gives camera.{}; set that instead", stronger),
           .key = fmt::format("camera.{}", name)});
    }
  };
  overrules("position", {"azimuth", "elevation"});
  overrules("world_to_camera", {"azimuth", "elevation", "position", "target"});
  overrules("intrinsics", {"fov"});
  if (camera.projection == Projection::kOrthographic) {
    overrules("height", {"zoom"});
  } else {
    overrules(camera.world_to_camera ? "world_to_camera" : "position", {"zoom"});
  }
}

// A light that fades with distance has good reason to be far brighter than white.
void check_light_colors(const Light& light, const toml::table& table, const std::string& key,
                        Warnings& warnings) {
  const std::optional<Diagnostic> in_bytes = find_color_in_bytes(table, key, OneNumber::kIntensity);
  if (!in_bytes) return;
  const bool fades = light.type != LightType::kDirectional && light.attenuation != Vec3{1, 0, 0};
  if (!fades) throw Error(*in_bytes);
  const bool is_tinted = light.diffuse != grey(light.diffuse[0]);
  if (is_tinted || light.diffuse[0] == 255) warnings.push_back(*in_bytes);
}

// OpenGL and three.js aim a directional light by its position. A scene whose lights are switched
// between types by settings has both keys for good reason.
bool is_aimed_by_position(const Light& light, const toml::table& table) {
  const toml::node* position = table.get("position");
  const toml::node* direction = table.get("direction");
  if (light.type != LightType::kDirectional || position == nullptr ||
      is_from_setting(*table.get("type"))) {
    return false;
  }
  return direction == nullptr || (is_from_setting(*position) && !is_from_setting(*direction));
}

void read_lights(const toml::node& list, SceneDescription& description) {
  std::vector<Light>& lights = description.scene.lights;
  for (const toml::node& node : as_list(list, "light")) {
    const std::string key = fmt::format("light.{}", lights.size());
    Light& light = lights.emplace_back();
    const toml::table& table = read_table(node, key, keys_of("light"), light);
    // A setting of one key, such as that of --shadows, makes the light if the scene lacks it.
    if (!table.contains("type") && is_from_setting(table) && !table.is_inline()) {
      fail(key, fmt::format("the scene has no {0}, so this adds one that has no type; add a "
                            "[[light]] to the scene, or -D {0}.type=directional",
                            key));
    }
    if (!table.contains("type")) {
      fail(key, key + " has no type; add type = " + kAsLightType.expected());
    }
    if (is_aimed_by_position(light, table)) {
      description.warnings.push_back(
          {.message =
               R"(a directional light has no position; set its direction, or type = "point")",
           .key = key + ".position"});
    }
    check_light_colors(light, table, key, description.warnings);
  }
}

MaterialEntries read_materials(const toml::node& tables, const std::string& key) {
  const std::string advice = fmt::format("start each material with [{}.NAME]",
                                         key == "material" ? key : "object.materials");
  if (!tables.is_table()) fail(key, fmt::format("a material needs a name; {}", advice));
  MaterialEntries entries;
  for (auto&& [name, node] : *tables.as_table()) {
    const std::string own_key = key + "." + key_part(name);
    if (!node.is_table()) fail(own_key, fmt::format("{} is not a material; {}", own_key, advice));
    MaterialEntry& entry = entries[std::string(name.str())];
    refuse_color_in_bytes(read_table(node, own_key, keys_of("material"), entry), own_key);
    validate(entry.material, own_key);
  }
  return entries;
}

void check_pose(const ObjectEntry& entry, const toml::table& table, const std::string& key,
                Warnings& warnings) {
  if (entry.pose.time != 0 && !entry.pose.clip && is_from_setting(*table.get("time"))) {
    warnings.push_back(
        {.message = fmt::format("this has no effect without a clip; set {}.clip too", key),
         .key = key + ".time"});
  }
  if (!entry.shape || (!entry.pose.clip && entry.pose.hide.empty())) return;
  fail(key + (entry.pose.clip ? ".clip" : ".hide"),
       fmt::format("{} is a built-in shape, which has no {}; set this only for a model", key,
                   entry.pose.clip ? "clips" : "parts"));
}

void read_objects(const toml::node& list, SceneDescription& description) {
  for (const toml::node& node : as_list(list, "object")) {
    const std::size_t index = description.objects.size();
    const std::string key = fmt::format("object.{}", index);
    ObjectEntry& entry = description.objects.emplace_back();
    const toml::table& table = read_table(node, key, keys_of("object"), entry);
    if (entry.mesh.has_value() == entry.shape.has_value()) {
      fail(key, key + R"( needs either mesh = "model.obj" or shape = "sphere", and not both)");
    }
    if (entry.pose.clip == ClipChoice("")) entry.pose.clip.reset();  // So a setting can undo one.
    check_pose(entry, table, key, description.warnings);
    const Object& object = entry.object;
    const bool is_moved =
        object.scale != Vec3{1, 1, 1} || object.rotate != Vec3{} || object.translate != Vec3{};
    if (object.matrix && is_moved) {
      fail(key + ".matrix", key +
                                " has a matrix, which replaces its scale, rotate and translate; "
                                "keep one or the other");
    }
    validate_settings(object, index);
  }
}

[[noreturn]] void reject_table(const std::string& name) {
  std::string advice = suggest(name, key_names(scene_keys()));
  for (const char* table : {"lighting", "camera", "image"}) {
    if (keys_of(table).find(name) != nullptr)
      advice = fmt::format("did you mean '{}.{}'?", table, name);
  }
  fail(key_part(name), fmt::format("unknown key {}; {}", key_part(name), advice));
}

void read_top_level(const std::string& name, const toml::node& node,
                    SceneDescription& description) {
  Scene& scene = description.scene;
  if (name == "image") {
    read_table(node, name, keys_of(name), scene.image);
  } else if (name == "camera") {
    read_camera(node, description);
  } else if (name == "lighting") {
    refuse_color_in_bytes(read_table(node, name, keys_of(name), scene.lighting), name);
  } else if (name == "fog") {
    read_table(node, name, keys_of(name), scene.fog.emplace());
  } else if (name == "light") {
    read_lights(node, description);
  } else if (name == "material") {
    description.materials = read_materials(node, name);
  } else if (name == "object") {
    read_objects(node, description);
  } else if (name == "test") {
    TestEntry test;
    read_table(node, name, keys_of(name), test);
    scene.test = test.tolerance;
    scene.test_turntable = test.turntable;
  } else {
    reject_table(name);
  }
}

void check_material_name(const std::optional<std::string>& name, std::size_t object,
                         std::string_view field, const SceneDescription& description) {
  if (!name || description.materials.contains(*name)) return;
  std::vector<std::string> known;
  for (const auto& material : description.materials) known.push_back(material.first);
  const std::optional<std::string> nearest = nearest_name(*name, known);
  const std::string key = fmt::format("object.{}.{}", object, field);
  fail(key, fmt::format("{} is \"{}\", which the scene does not define; {}", key, *name,
                        nearest ? fmt::format("did you mean '{}'?", *nearest)
                                : fmt::format("add [material.{}]", key_part(*name))));
}

}  // namespace

SceneDescription read_description(const Document& document) {
  SceneDescription description;
  for (auto&& [name, node] : document.table()) {
    read_top_level(std::string(name.str()), node, description);
  }
  validate(description.scene);

  const LightNames light_names = names_of(description.scene.lights);

  // Shapes can be counted before they are made.
  std::size_t triangles = 0;
  for (std::size_t i = 0; i < description.objects.size(); ++i) {
    const ObjectEntry& entry = description.objects[i];
    check_material_name(entry.material, i, "material", description);
    check_material_name(entry.default_material, i, "default_material", description);
    validate_light_names(entry.object, i, light_names);
    if (!entry.shape) continue;
    triangles += shape_triangle_count(*entry.shape, std::max(entry.segments, 0));
    validate_triangle_count(triangles, fmt::format("object.{}.segments", i));
  }
  return description;
}

MaterialEntry edit_material(const Document& document, std::size_t object, Material material,
                            const std::string& numbered_name) {
  MaterialEntry entry{.material = std::move(material)};
  const auto apply = [&](const auto& tables, const std::string& name) {
    if (const toml::table* table = tables[name].as_table())
      read_table(*table, name, keys_of("material"), entry);
  };
  const toml::table& scene = document.table();
  const auto own = scene["object"][object]["materials"];
  for (const auto& tables : {scene["material"], own}) {
    for (const std::string& name : {std::string(kEveryMaterial), entry.material.name})
      apply(tables, name);
  }
  if (numbered_name != entry.material.name) apply(own, numbered_name);
  return entry;
}

std::vector<std::string> numbered_names(const std::vector<Material>& materials) {
  std::map<std::string_view, int> total;
  std::map<std::string_view, int> so_far;
  for (const Material& material : materials) ++total[material.name];
  std::vector<std::string> names;
  names.reserve(materials.size());
  for (const Material& material : materials) {
    const std::string& name = material.name;
    names.push_back(total[name] == 1 ? name : fmt::format("{}#{}", name, ++so_far[name]));
  }
  return names;
}

}  // namespace gouraud
