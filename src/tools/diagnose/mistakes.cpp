#include "tools/diagnose/mistakes.h"

#include <fmt/core.h>

#include <algorithm>

#include "gouraud/report.h"

namespace gouraud::diagnosis {

Edit each_object(const std::function<void(Object&)>& change) {
  return [change](Recipe& recipe) { std::ranges::for_each(recipe.scene.objects, change); };
}

Edit each_light(const std::function<void(Light&)>& change) {
  return [change](Recipe& recipe) { std::ranges::for_each(recipe.scene.lights, change); };
}

Edit each_material(const std::function<void(Material&)>& change) {
  return each_object([change](Object& object) {
    for (Material& material : object.materials) change(material);
  });
}

Edit no_emissive() {
  return each_material([](Material& material) {
    material.emissive = grey(0);
    material.vertex_color.emissive = false;
  });
}

Edit no_ambient() {
  return each_material([](Material& material) {
    material.ambient = grey(0);
    material.vertex_color.ambient = false;
  });
}

Edit no_direct_light() {
  return each_light([](Light& light) { light.specular = light.diffuse = grey(0); });
}

Catalog::Catalog(const Recipe& right) {
  add_geometry_mistakes(right, *this);
  stage = PipelineStage::kVisibility;
  add_visibility_mistakes(right, *this);
  stage = PipelineStage::kLighting;
  add_vector_mistakes(right, *this);
  add_term_mistakes(right, *this);
  add_interpolation_mistakes(right, *this);
  stage = PipelineStage::kTexturing;
  add_texture_mistakes(right, *this);
  stage = PipelineStage::kOutput;
  add_output_mistakes(*this);
}

void Catalog::add(const std::string& id, const std::string& description,
                  const std::vector<Edit>& variants, Family family) {
  for (const Edit& edit : variants)
    mistakes.push_back({id, description, stage, edit, interpolates, family});
}

std::string label(const char* kind, const std::string& name, std::size_t index) {
  return name.empty() ? fmt::format("{} {}", kind, index)
                      : fmt::format("{} \"{}\"", kind, printable(name));
}

}  // namespace gouraud::diagnosis
