// Which object each differing pixel falls on, read from the scene's own object-id picture.
#include <fmt/core.h>

#include <unordered_map>

#include "golden/pixels.h"
#include "gouraud/diagnose.h"

namespace gouraud {
namespace {

std::uint32_t key_of(const Rgba& color) {
  return color[3] == 0 ? 0 : 1 << 24 | color[0] << 16 | color[1] << 8 | color[2];
}

/// The scene's objects in their id colours on a transparent background, and the same with edges.
class ObjectMap {
 public:
  ObjectMap(Scene scene, const RenderOptions& options) : background_(scene.objects.size()) {
    for (std::size_t i = 0; i < scene.objects.size(); ++i) objects_[key_of(object_color(i))] = i;
    scene.image = {.width = scene.image.width,
                   .height = scene.image.height,
                   .background_alpha = 0.0,
                   .pixel_center = scene.image.pixel_center,
                   .show = Show::kObject};
    ids_ = render(scene, options);
    scene.image.wireframe = true;
    wireframe_ = render(scene, options);
  }

  struct Place {
    std::size_t object = 0;  ///< For the background, the number of objects.
    bool on_outline = false;
    bool on_triangle_edge = false;
  };

  /// The background just outside an object's outline belongs to the object: it has shrunk there.
  Place at(int x, int y) const {
    const std::uint32_t own = key_of(ids_.at(x, y));
    std::uint32_t other = own;
    for (int i = 0; i < 9 && other == own; ++i) {
      other = key_of(ids_.at(std::clamp(x + i % 3 - 1, 0, ids_.width - 1),
                             std::clamp(y + i / 3 - 1, 0, ids_.height - 1)));
    }
    const auto object = objects_.find(own == 0 ? other : own);
    return {object == objects_.end() ? background_ : object->second, other != own,
            own != 0 && wireframe_.at(x, y) != ids_.at(x, y)};
  }

 private:
  std::size_t background_;
  std::unordered_map<std::uint32_t, std::size_t> objects_;
  Image ids_;
  Image wireframe_;
};

/// The mean of red, green and blue, as seen over black.
double brightness(const Rgba& pixel) { return (pixel[0] + pixel[1] + pixel[2]) * pixel[3] / 765.0; }

}  // namespace

std::vector<ObjectDifference> locate_differences(const Scene& scene, const Image& expected,
                                                 const Image& actual, int max_delta,
                                                 const RenderOptions& options) {
  const ObjectMap map(golden::scene_at_size(scene, expected, actual), options);

  std::vector<ObjectDifference> found;
  for (std::size_t i = 0; i < scene.objects.size(); ++i) {
    const std::string& name = scene.objects[i].name;
    found.push_back({i, name.empty() ? fmt::format("object {}", i) : name});
  }
  found.push_back({.name = "background"});

  golden::for_each_difference(expected, actual, [&](const PixelDifference& pixel) {
    if (pixel.delta <= max_delta) return;
    const ObjectMap::Place place = map.at(pixel.x, pixel.y);
    ObjectDifference& object = found[place.object];
    ++(place.on_outline         ? object.on_outline
       : place.on_triangle_edge ? object.on_triangle_edges
                                : object.inside_faces);
    object.brightening += brightness(pixel.actual) - brightness(pixel.expected);
  });

  std::erase_if(found, [](const ObjectDifference& object) { return object.pixels() == 0; });
  for (ObjectDifference& object : found) object.brightening /= static_cast<double>(object.pixels());
  std::stable_sort(found.begin(), found.end(),
                   [](const auto& a, const auto& b) { return a.pixels() > b.pixels(); });
  found.shrink_to_fit();
  return found;
}

}  // namespace gouraud
