// What lies under the pixels that differ.
#include <fmt/core.h>

#include <map>
#include <tuple>

#include "renderer/scene/textures.h"
#include "tools/golden/pixels.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

/// What the renderer sees at each pixel.
class OwnerMap {
 public:
  OwnerMap(Renderer& renderer, ImageSize size) : size_(size) {
    renderer.render(std::span(&target_, 1));
  }

  struct Place {
    PixelOwner owner;
    bool on_outline = false;
    bool on_triangle_edge = false;
  };

  /// The background just outside an object's outline belongs to the object: it has shrunk there.
  Place at(int x, int y) const {
    const PixelOwner& own = owner(x, y);
    for (int i = 0; i < 9; ++i) {
      const PixelOwner& other = owner(x + i % 3 - 1, y + i / 3 - 1);
      if (other.object != own.object) return {own.object < 0 ? other : own, true};
    }
    return {own, false,
            owner(x + 1, y).triangle != own.triangle || owner(x, y + 1).triangle != own.triangle};
  }

 private:
  const PixelOwner& owner(int x, int y) const {
    const std::size_t row = std::clamp(y, 0, size_.height - 1);
    return target_.owners[row * size_.width + std::clamp(x, 0, size_.width - 1)];
  }

  ImageSize size_;
  RenderTarget target_{.show = Show::kObject, .exact = true};
};

/// The mean of red, green and blue, as seen over black.
double brightness(const Rgba& pixel) { return (pixel[0] + pixel[1] + pixel[2]) * pixel[3] / 765.0; }

std::string object_name(const Scene& scene, std::size_t index, const fs::path& model) {
  if (!scene.objects[index].name.empty()) return scene.objects[index].name;
  if (model.empty()) return fmt::format("object {}", index);
  const std::string file = model.filename().string();
  return scene.objects.size() == 1 ? file : fmt::format("object {} ({})", index, file);
}

void add_material(const Object& object, int index, SurfaceDifference& surface) {
  if (object.materials.empty()) return;
  const Material& material = object.materials[object.materials.size() == 1 ? 0 : index];
  surface.material = material.name;
  for_each_texture(material, [&](const std::string&, const TextureMap& map) {
    if (!map.texture || map.texture.file().empty()) return;
    const fs::path file = fs::path(map.texture.file()).lexically_normal();
    if (std::count(surface.textures.begin(), surface.textures.end(), file) > 0) return;
    surface.textures.push_back(file);
  });
}

}  // namespace

golden::Located golden::locate_with(Renderer& renderer, const Scene& scene,
                                    const std::vector<fs::path>& models, const Image& expected,
                                    const Image& actual, int max_delta) {
  const OwnerMap map(renderer, size_of(actual));
  std::map<std::size_t, ObjectDifference> objects;  // The background is last.
  std::map<std::tuple<std::size_t, int, std::string>, std::int64_t> surfaces;
  for_each_difference(expected, actual, [&](const PixelDifference& pixel) {
    if (pixel.delta <= max_delta) return;
    const auto [owner, on_outline, on_triangle_edge] = map.at(pixel.x, pixel.y);
    ObjectDifference& object = objects[owner.object < 0 ? scene.objects.size() : owner.object];
    ++(on_outline         ? object.on_outline
       : on_triangle_edge ? object.on_triangle_edges
                          : object.inside_faces);
    object.brightening += brightness(pixel.actual) - brightness(pixel.expected);
    if (owner.object < 0) return;
    const Mesh& mesh = scene.objects[owner.object].mesh;
    ++surfaces[{owner.object, owner.material,
                owner.triangle < 0 ? "" : mesh.part_name(owner.triangle)}];
  });

  Located found;
  const auto model = [&](std::size_t object) {
    return models.empty() ? fs::path() : models[object];
  };
  for (auto& [index, object] : objects) {
    if (index < scene.objects.size()) object.object = index;
    object.name = object.object ? object_name(scene, index, model(index)) : "background";
    object.brightening /= static_cast<double>(object.pixels());
    found.objects.push_back(std::move(object));
  }
  for (const auto& [key, pixels] : surfaces) {
    const auto& [object, material, part] = key;
    found.surfaces.push_back(
        {.object = object, .model = model(object), .part = part, .pixels = pixels});
    add_material(scene.objects[object], material, found.surfaces.back());
  }
  std::stable_sort(found.objects.begin(), found.objects.end(),
                   [](const auto& a, const auto& b) { return a.pixels() > b.pixels(); });
  std::stable_sort(found.surfaces.begin(), found.surfaces.end(),
                   [](const auto& a, const auto& b) { return a.pixels > b.pixels; });
  return found;
}

std::vector<ObjectDifference> locate_differences(const Scene& scene, const Image& expected,
                                                 const Image& actual, int max_delta,
                                                 const RenderOptions& options) {
  const Scene sized = golden::scene_at_size(scene, expected, actual);
  Renderer renderer(sized, options);
  return golden::locate_with(renderer, sized, {}, expected, actual, max_delta).objects;
}

}  // namespace gouraud
