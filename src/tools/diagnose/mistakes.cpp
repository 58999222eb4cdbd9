#include "tools/diagnose/mistakes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gouraud/report.h"

namespace gouraud::diagnosis {

Edit::Edit(Slip slip) : apply([slip](Recipe& r) { r.slips.set(slip); }) {}

Edit operator+(const Edit& first, const Edit& second) {
  return [first, second](Recipe& r) {
    first.apply(r);
    second.apply(r);
  };
}

Edit each_object(const std::function<void(Object&)>& change) {
  return [change](Recipe& r) { std::ranges::for_each(r.scene.objects, change); };
}

Edit each_light(const std::function<void(Light&)>& change) {
  return [change](Recipe& r) { std::ranges::for_each(r.scene.lights, change); };
}

Edit each_material(const std::function<void(Material&)>& change) {
  return each_object([change](Object& object) {
    for (Material& material : object.materials) change(material);
  });
}

Edit each_mesh(const Recipe& right, const std::function<void(MeshData&)>& change) {
  constexpr std::size_t kMostTriangles = 100'000;
  std::size_t triangles = 0;
  for (const auto& [key, mesh] : right.assets->meshes) triangles += mesh.triangles.size();
  if (triangles > kMostTriangles) return [](Recipe&) {};
  const auto meshes = std::make_shared<Meshes>(right.assets->meshes);
  for (auto& [key, mesh] : *meshes) change(mesh);
  return [meshes](Recipe& r) { r.misread = meshes; };
}

Edit no_diffuse() {
  return each_light([](Light& l) { l.diffuse = grey(0); });
}

Edit no_specular() {
  return each_light([](Light& l) { l.specular = grey(0); });
}

Catalog::Catalog(const Recipe& right) {
  add_geometry_mistakes(right, *this);
  stage = PipelineStage::kVisibility;
  add_visibility_mistakes(right, *this);
  stage = PipelineStage::kLighting;
  add_lighting_mistakes(right, *this);
  add_interpolation_mistakes(*this);
  stage = PipelineStage::kTexturing;
  if (!right.assets->mipmaps.empty()) add_texture_mistakes(right, *this);
  stage = PipelineStage::kOutput;
  add_output_mistakes(*this);
}

void Catalog::add(const char* id, const std::string& description, std::initializer_list<Edit> forms,
                  Family family) {
  for (const Edit& edit : forms) mistakes.push_back({id, description, stage, edit, family});
}

std::vector<FittedMistake> fitted_mistakes(const Recipe& right) {
  using enum PipelineStage;
  const auto words = [](const char* text) {
    return [text](double k) { return fmt::format(fmt::runtime(text), k); };
  };
  const auto zoom_in_words = [projection = right.projection](double k) {
    const auto fov = [&](double zoom) {
      return std::atan(1 / std::abs(zoom * projection(1, 1))) * 360 / std::numbers::pi;
    };
    return fmt::format("the projection scales x and y by {:.2f} times what it should", k) +
           (projection(3, 2) == 0
                ? ""
                : fmt::format(", as if the field of view were {:.1f} degrees and not {:.4g}",
                              fov(k), fov(1)));
  };
  static constexpr auto kScale = [](Color& color, double k) {
    color = to_array(to_rgb(color) * k);
  };
  static constexpr auto kScaleDiffuse = [](Recipe& r, double k) {
    for (Light& light : r.scene.lights) kScale(light.diffuse, k);
  };
  static constexpr auto kScaleSpecular = [](Recipe& r, double k) {
    for (Light& light : r.scene.lights) kScale(*light.specular, k);
  };
  return {
      {"projection_scale", kGeometry, 0.05, 10, zoom_in_words,
       [](Recipe& r, double k) { r.projection.topRows<2>() *= k; }},
      {"projection_stretch", kGeometry, 0.1, 10,
       words("x alone is scaled by {:.2f}; check the aspect ratio and the camera's axes"),
       [](Recipe& r, double k) { r.projection.row(0) *= k; }},
      {"projection_stretch", kGeometry, 0.1, 10,
       words("y alone is scaled by {:.2f}; check the aspect ratio and the camera's axes"),
       [](Recipe& r, double k) { r.projection.row(1) *= k; }},
      {"ambient_amount", kLighting, 0.02, 20,
       words("the global ambient term is {:.2f} times what it should be"),
       [](Recipe& r, double k) { kScale(r.scene.lighting.ambient, k); }},
      {"ambient_amount", kLighting, 0.01, 2,
       words("the global ambient light is a grey of {:.2f}; use the scene's own"),
       [](Recipe& r, double k) { r.scene.lighting.ambient = grey(k); }},
      {"diffuse_amount", kLighting, 0.02, 20,
       words("the diffuse term is {:.2f} times what it should be"), kScaleDiffuse},
      {"specular_amount", kLighting, 0.02, 20,
       words("the specular term is {:.2f} times what it should be"), kScaleSpecular},
      {"light_amount", kLighting, 0.02, 20,
       words("the diffuse and specular terms are {:.2f} times what they should be"),
       [](Recipe& r, double k) {
         kScaleDiffuse(r, k);
         kScaleSpecular(r, k);
       }},
      {"power_fixed", kLighting, 0.5, 1000,
       words("every highlight has a power of about {:.0f}; use each material's own"),
       [](Recipe& r, double k) { each_material([k](Material& m) { m.power = k; }).apply(r); }},
      {"bytes_scale", kOutput, 0.02, 20,
       words("every byte is {:.2f} times what it should be; a byte is round(255 x value)"),
       [](Recipe& r, double k) { r.pixel_curve = [k](const Rgb& v) -> Rgb { return k * v; }; }},
      {"gamma", kOutput, 0.2, 5,
       words("gamma is applied (the power {:.2f}); a byte is just round(255 x value)"),
       [](Recipe& r, double k) { r.pixel_curve = [k](const Rgb& v) -> Rgb { return v.pow(k); }; }}};
}

int rarity(const Mistake& mistake) {
  // What a beginner leaves out or gets backwards, the likeliest first. The rest keep their order.
  static constexpr auto kCommon = std::to_array<std::string_view>({"upside_down",
                                                                   "wrong_culling",
                                                                   "depth_test_missing",
                                                                   "depth_test_reversed",
                                                                   "depth_ties",
                                                                   "fov_in_radians",
                                                                   "fov_not_halved",
                                                                   "aspect_ignored",
                                                                   "half_pixel",
                                                                   "fill_rule",
                                                                   "transform_order",
                                                                   "view_translation",
                                                                   "near_clipping_missing",
                                                                   "lighting_missing",
                                                                   "light_negated",
                                                                   "light_in_wrong_space",
                                                                   "normal_not_normalized",
                                                                   "light_not_normalized",
                                                                   "normal_matrix",
                                                                   "normal_not_transformed",
                                                                   "normal_in_wrong_space",
                                                                   "n_dot_l_not_clamped",
                                                                   "specular_missing",
                                                                   "ambient_missing",
                                                                   "diffuse_missing",
                                                                   "only_first_light",
                                                                   "attenuation_missing",
                                                                   "vertex_colors_ignored",
                                                                   "affine_interpolation",
                                                                   "v_flipped",
                                                                   "texture_missing",
                                                                   "red_blue_swapped",
                                                                   "gamma"});
  // These reproduce an image mostly by hiding a whole term, which a plainer mistake does too.
  static constexpr auto kFarFetched = std::to_array<std::string_view>(
      {"light_direction_translated", "normal_translated", "normal_matrix_transposed",
       "viewer_in_wrong_space", "reflection_negated", "highlight_wrong_vectors",
       "highlight_light_negated", "projection_transposed", "model_view_order", "depth_in_bytes"});
  const auto place = std::ranges::find(kCommon, mistake.id) - kCommon.begin();
  return static_cast<int>(place + std::ranges::count(kFarFetched, mistake.id));
}

std::string label(const char* kind, const std::string& name, std::size_t index) {
  return name.empty() ? fmt::format("{} {}", kind, index)
                      : fmt::format("{} \"{}\"", kind, printable(name));
}

}  // namespace gouraud::diagnosis
