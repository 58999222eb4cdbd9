// The new scene is the old one with settings that replace its camera, materials and objects. Their
// values come from the scene file's table of keys, so this file has no list of its own.
#include "gouraud/export.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/strings.h"
#include "files/export/obj_writer.h"
#include "files/scene_file/keys.h"
#include "files/scene_file/reader.h"
#include "gouraud/camera.h"
#include "gouraud/file.h"
#include "gouraud/render.h"
#include "renderer/mesh/prepared_mesh.h"
#include "renderer/scene/textures.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

/// The values that are not the usual ones, and those that are always worth stating.
toml::table unusual(toml::table values, const toml::table& usual,
                    const std::set<std::string_view>& always = {}) {
  for (const auto& [key, value] : usual) {
    const toml::node* own = values.get(key);
    if (own != nullptr && !always.contains(key) && spell(*own) == spell(value)) values.erase(key);
  }
  return values;
}

/// Names that any file system and any OBJ reader can hold. No two differ only in letter case.
class Names {
 public:
  /// Windows keeps these for devices, whatever the extension.
  Names() : taken_{"aux", "con", "nul", "prn"} {
    for (char digit = '0'; digit <= '9'; ++digit)
      taken_.insert({std::string("com") + digit, std::string("lpt") + digit});
  }

  std::string take(std::string wish, const char* fallback) {
    std::erase_if(wish, [](char c) {
      const char lower = static_cast<char>(c | 0x20);
      return !(lower >= 'a' && lower <= 'z') && !is_digit(c) && c != '-' && c != '_';
    });
    wish.erase(0, wish.find_first_not_of('-'));  // A command would take it for an option.
    wish = wish.empty() ? fallback : wish.substr(0, kLongest);
    std::string name = wish;
    for (int& repeats = repeats_[lower_case(wish)]; !taken_.insert(lower_case(name)).second;) {
      name = fmt::format("{}_{}", wish, 2 + repeats++);
    }
    return name;
  }

 private:
  static constexpr std::size_t kLongest = 60;
  std::set<std::string> taken_;
  std::map<std::string, int> repeats_;
};

struct File {
  std::string name;
  std::string bytes;
};

class Exporter {
 public:
  explicit Exporter(LoadedScene loaded) : loaded_(std::move(loaded)) {
    Scene& scene = loaded_.scene;
    if (!scene.camera.world_to_camera) scene.camera = placed_camera(scene);
    toml::table camera = unusual(key_values(scene.camera), key_values(Camera()));
    camera.erase("azimuth");
    camera.erase("elevation");
    settings.push_back("camera=" + spell(camera));

    toml::array objects;
    for (std::size_t i = 0; i < scene.objects.size(); ++i) {
      // An OBJ cannot be empty, as a model is if all its parts are hidden.
      if (scene.objects[i].mesh.vertex_count() > 0) objects.push_back(add_object(i));
    }
    settings.push_back("object=" + spell(objects));
  }

  std::vector<File> files;
  std::vector<std::string> settings;

 private:
  std::string add_texture(const Texture& texture) {
    std::string& name = textures_[texture.levels()];
    if (name.empty()) {
      name = texture_names_.take(fs::path(texture.file()).stem().string(), "texture") + ".png";
      const std::vector<std::uint8_t> png = encode_png(texture.image());
      files.push_back({name, {png.begin(), png.end()}});
    }
    return name;
  }

  toml::table material_table(const Material& material, const Mesh& mesh) {
    // The table holds one mapping for all the named textures: that of the first.
    Material shown = material;
    const auto first = std::ranges::find_if(kNamedTextures, [&](const NamedTexture& named) {
      return static_cast<bool>((material.*named.map).texture);
    });
    for (const NamedTexture& named : kNamedTextures) {
      if (first != std::end(kNamedTextures))
        (shown.*named.map).mapping = (material.*first->map).mapping;
    }

    toml::table values = unusual(key_values(shown, mesh), key_values(Material(), mesh),
                                 {"diffuse", "ambient", "specular", "power", "vertex_color"});
    if (!mesh.has_vertex_colors()) values.erase("vertex_color");
    for (const NamedTexture& named : kNamedTextures) {
      if (const Texture& texture = (material.*named.map).texture)
        values.insert(named.key, add_texture(texture));
    }
    for (std::size_t i = 0; i < material.stages.size(); ++i) {
      values["stage"][i].as_table()->insert("texture",
                                            add_texture(material.stages[i].texture.texture));
    }
    return values;
  }

  /// Returns its name in the new scene.
  std::string add_material(const Material& material, const Mesh& mesh) {
    const std::string table = spell(material_table(material, mesh));
    std::string& name = materials_[{material.name, table}];
    if (name.empty()) {
      name = material_names_.take(material.name, "plain");
      settings.push_back(fmt::format("material.{}={}", name, table));
    }
    return name;
  }

  /// The scene's tables replace all of this. It is there for programs that open the OBJ alone.
  std::string mtl_text(const Object& object, const std::vector<std::string>& names) {
    std::string text;
    std::set<std::string> written;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!written.insert(names[i]).second) continue;
      const Material& material = object.materials[i];
      const auto level = [&](int c) { return std::clamp(material.diffuse[c], 0.0, 1.0); };
      text += fmt::format("newmtl {}\nKd {:.4g} {:.4g} {:.4g}\n", names[i], level(0), level(1),
                          level(2));
      if (const Texture& texture = material.diffuse_texture.texture) {
        text += "map_Kd " + add_texture(texture) + "\n";
      }
    }
    return text;
  }

  /// Returns the OBJ file's name. It names its materials only if there are several.
  std::string add_mesh(const Object& object, const ObjectEntry& entry,
                       std::vector<std::string> names) {
    if (names.size() == 1) names.clear();
    std::string& file = meshes_[{object.mesh.prepared(), names}];
    if (!file.empty()) return file;

    const std::string stem = mesh_names_.take(
        entry.mesh ? fs::path(*entry.mesh).stem().string()
                   : fmt::format("{}-{}", key_values(entry)["shape"].value_or(""), entry.segments),
        "mesh");
    const std::string library = names.empty() ? "" : stem + ".mtl";
    if (!names.empty()) files.push_back({library, mtl_text(object, names)});
    file = stem + ".obj";
    files.push_back({file, obj_text(object.mesh.data(), library, names)});
    return file;
  }

  toml::table add_object(std::size_t index) {
    const Object& object = loaded_.scene.objects[index];
    std::vector<std::string>& names = lists_[{&object.materials.read(), object.mesh.prepared()}];
    for (std::size_t i = names.size(); i < object.materials.size(); ++i) {
      names.push_back(add_material(object.materials[i], object.mesh));
    }

    // The keys that say how to load a model have done their work, and so are left as usual.
    ObjectEntry entry{.object = object,
                      .mesh = add_mesh(object, loaded_.source->objects[index], names)};
    if (names.size() == 1) entry.material = names[0];
    return unusual(key_values(entry), key_values(ObjectEntry()));
  }

  LoadedScene loaded_;
  Names texture_names_;
  Names material_names_;
  Names mesh_names_;

  // What has been added already.
  std::map<const TextureLevels*, std::string> textures_;
  std::map<std::pair<std::string, std::string>, std::string> materials_;
  std::map<std::pair<const std::vector<Material>*, const PreparedMesh*>, std::vector<std::string>>
      lists_;
  std::map<std::pair<const PreparedMesh*, std::vector<std::string>>, std::string> meshes_;
};

/// Writes those that are not there yet.
std::vector<fs::path> write_new_files(const fs::path& folder, const std::vector<File>& files) {
  std::vector<fs::path> paths;
  std::vector<const File*> absent;
  for (const File& file : files) {
    const fs::path& path = paths.emplace_back(folder / file.name);
    std::error_code ignored;
    if (!fs::exists(fs::symlink_status(path, ignored))) {
      absent.push_back(&file);
    } else if (!fs::is_regular_file(path, ignored) || read_file(path) != file.bytes) {
      throw Error({"this file is there already and is not replaced; export to another folder",
                   path.string()});
    }
  }
  for (const File* file : absent) write_file(folder / file->name, file->bytes);
  return paths;
}

/// An OBJ holds each piece of a mesh in its place, where its positions are rounded once more.
Scene with_flat_meshes(Scene scene) {
  std::map<const PreparedMesh*, Mesh> flattened;
  for (Object& object : scene.objects) {
    const std::vector<PreparedMesh::Piece>& pieces = object.mesh.prepared()->pieces;
    if (pieces.empty() || !pieces[0].matrix) continue;
    Mesh& flat = flattened[object.mesh.prepared()];
    if (!flat) flat = Mesh(object.mesh.data());
    object.mesh = flat;
  }
  return scene;
}

}  // namespace

Export export_scene(const fs::path& input, const fs::path& folder, const LoadOptions& options) {
  const LoadedScene loaded = load_scene(input, options);
  Exporter exporter = locating_errors(loaded, [&] { return Exporter(loaded); });

  LoadOptions emptied = options;
  emptied.settings.insert(emptied.settings.end(), {"object=[]", "material={}"});
  const fs::path scene = folder / input.filename().replace_extension(".toml");
  const std::string text = scene_text(
      scene, {.settings = exporter.settings, .text = scene_text(input, emptied)}, folder);
  exporter.files.push_back({scene.filename().string(), text});
  Export result{write_new_files(folder, exporter.files), loaded.warnings};

  if (render(with_flat_meshes(loaded.scene)) != render(load_scene(scene).scene)) {
    result.warnings.push_back(
        {"the exported scene is not the same; OBJ cannot hold a second set of texture coordinates, "
         "nor tell apart faces that are almost in one plane, and a material's table has one "
         "mapping",
         scene.string()});
  }
  return result;
}

}  // namespace gouraud
