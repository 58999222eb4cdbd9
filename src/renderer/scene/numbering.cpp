#include "renderer/scene/numbering.h"

#include <map>

#include "gouraud/render.h"
#include "renderer/mesh/prepared_mesh.h"

namespace gouraud {

Numbering::Numbering(const std::vector<Object>& objects) : objects_(objects) {
  std::map<std::pair<std::string, int>, int> numbers;  // By name, and how many of it came before.
  std::map<const std::vector<Material>*, int> lists;
  int parts = 0;
  for (const Object& object : objects) {
    first_part_.push_back(parts);
    parts += static_cast<int>(object.mesh.part_names().size());

    const auto [list, is_new_list] = lists.try_emplace(&object.materials.read(), materials_.size());
    first_material_.push_back(list->second);
    if (!is_new_list) continue;
    std::map<std::string, int> seen;
    const auto add = [&](const std::string& name) {
      const auto [number, is_new] = numbers.try_emplace({name, seen[name]++}, numbers.size());
      if (is_new) material_names.push_back(name);
      materials_.push_back(number->second);
    };
    for (const Material& each : object.materials.read()) add(each.name);
    if (object.materials.empty()) add("");
  }
}

int Numbering::part(int object, int triangle) const {
  return first_part_[object] + objects_[object].mesh.prepared()->part_of(triangle);
}

std::vector<std::string> Numbering::part_names() const {
  std::vector<std::string> names;
  for (const Object& object : objects_) {
    for (const std::string& name : object.mesh.part_names())
      names.push_back(name.empty() ? object.name : name);
  }
  return names;
}

std::vector<std::string> part_names(const Scene& scene) {
  return Numbering(scene.objects).part_names();
}

std::vector<std::string> material_names(const Scene& scene) {
  return Numbering(scene.objects).material_names;
}

}  // namespace gouraud
