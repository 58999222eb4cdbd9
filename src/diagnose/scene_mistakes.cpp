// Mistakes in the pipeline, made by changing the scene. Each costs a render, so one that cannot
// change this scene's picture is left out.
#include <fmt/core.h>

#include <algorithm>

#include "diagnose/mistakes.h"
#include "diagnose/remade_meshes.h"
#include "gouraud/report.h"

namespace gouraud::golden {
namespace {

constexpr Color kBlack = grey(0);

template <typename Change>
auto in_each_light(Change change) {
  return [=](Scene& scene) { std::for_each(scene.lights.begin(), scene.lights.end(), change); };
}

template <typename Change>
auto in_each_material(Change change) {
  return [=](Scene& scene) {
    for (Object& object : scene.objects) {
      std::for_each(object.materials.begin(), object.materials.end(), change);
    }
  };
}

template <typename Change>
auto in_each_map(Change change) {
  return in_each_material([=](Material& material) {
    change(material.diffuse_texture);
    change(material.specular_texture);
    change(material.opacity_texture);
  });
}

void remove_emissive(Material& material) {
  material.emissive = kBlack;
  material.vertex_color.emissive = false;
}

/// The parts of the equation that a scene uses.
struct Features {
  bool ambient = false;
  bool specular = false;
  bool emissive = false;
  bool attenuation = false;
  bool texture = false;
  bool moved_texture = false;
};

Features features_of(const Scene& scene) {
  Features has{.ambient = scene.lighting.ambient != kBlack};
  for (const Light& light : scene.lights) {
    has.ambient |= light.ambient != kBlack;
    has.attenuation |= light.type != LightType::kDirectional && light.attenuation != Vec3{1, 0, 0};
  }
  for (const Object& object : scene.objects) {
    for (const Material& material : object.materials) {
      has.specular |= material.specular != kBlack || material.vertex_color.specular;
      has.emissive |= material.emissive != kBlack || material.vertex_color.emissive;
      for (const TextureMap* map :
           {&material.diffuse_texture, &material.specular_texture, &material.opacity_texture}) {
        if (!map->texture) continue;
        has.texture = true;
        has.moved_texture |= map->mapping.uv_scale[1] + 2 * map->mapping.uv_offset[1] != 1;
      }
    }
  }
  return has;
}

void add_sampling_mistakes(const Scene& scene, std::vector<Mistake>& mistakes) {
  const double center = scene.image.pixel_center;
  const auto sample_at = [](double at) { return [at](Scene& s) { s.image.pixel_center = at; }; };
  const auto half_off = [&](const char* where) {
    return fmt::format(
        "the picture is half a pixel off: it is sampled {}; sample pixel (x, y) at "
        "(x + {}, y + {})",
        where, center, center);
  };
  if (center >= 0.5) {
    mistakes.push_back({"half_pixel", half_off("up and to the left"), sample_at(center - 0.5)});
    mistakes.push_back({.id = "half_pixel",  // Whole coordinates, with y counted from the bottom.
                        .description = half_off("down and to the left"),
                        .in_scene = sample_at(center - 0.5),
                        .one_row_up = true});
  }
  if (center <= 0.5) {
    mistakes.push_back({"half_pixel", half_off("down and to the right"), sample_at(center + 0.5)});
  }
  if (scene.image.samples > 1) {
    mistakes.push_back(
        {"multisampling_missing",
         fmt::format("edges are not multisampled; the scene takes {} samples a pixel",
                     scene.image.samples),
         [](Scene& s) { s.image.samples = 1; }});
  }
}

void add_culling_mistakes(const Scene& scene, std::vector<Mistake>& mistakes) {
  const auto add = [&](const char* description, auto wrong) {
    const auto changes = [&](const Object& object) { return wrong(object.cull) != object.cull; };
    if (std::none_of(scene.objects.begin(), scene.objects.end(), changes)) return;
    mistakes.push_back({"wrong_culling", description, [wrong](Scene& s) {
                          for (Object& object : s.objects) object.cull = wrong(object.cull);
                        }});
  };
  add("the wrong faces are culled; turning y downwards reverses a triangle's winding",
      [](Cull cull) {
        return cull == Cull::kNone ? cull : cull == Cull::kBack ? Cull::kFront : Cull::kBack;
      });
  add("the wrong faces are culled: all front faces are gone", [](Cull) { return Cull::kFront; });
  add("the wrong faces are culled: all back faces are gone", [](Cull) { return Cull::kBack; });
  add("no faces are culled, where the scene culls some", [](Cull) { return Cull::kNone; });
}

void add_shading_mistakes(const Lighting& lighting, std::vector<Mistake>& mistakes) {
  const auto add = [&](Shading wrong, const char* id, const char* description) {
    if (lighting.shading == wrong) return;
    mistakes.push_back({id, description, [wrong](Scene& s) { s.lighting.shading = wrong; }});
  };
  add(Shading::kFlat, "flat_shading", "shading is flat: each triangle has one vertex's colours");
  add(Shading::kGouraud, "per_vertex_shading", "lighting is per vertex (Gouraud shading)");
  add(Shading::kPhong, "per_pixel_shading", "lighting is per pixel (Phong shading)");

  if (lighting.interpolation == Interpolation::kPerspective) {
    mistakes.push_back({"affine_interpolation",
                        "interpolation is affine; divide each vertex's weight by its w",
                        [](Scene& s) { s.lighting.interpolation = Interpolation::kAffine; }});
  } else {
    mistakes.push_back({"perspective_interpolation",
                        "interpolation is perspective-correct, where the scene asks for affine",
                        [](Scene& s) { s.lighting.interpolation = Interpolation::kPerspective; }});
  }
}

/// Renderers disagree on what flat shading is, and these cost a new mesh as well as a render.
void add_faceting_mistakes(const Lighting& lighting, std::vector<Mistake>& mistakes) {
  const bool takes_last = lighting.model == LightingModel::kOpenGl;
  mistakes.push_back({"flat_shading",
                      fmt::format("shading is flat: each triangle has its {} vertex's colours",
                                  takes_last ? "first" : "last"),
                      [takes_last](Scene& s) {
                        s.lighting.shading = Shading::kFlat;
                        start_triangles_at(takes_last ? 1 : 2, s);
                      }});
  mistakes.push_back({"flat_shading",
                      "shading is flat: each triangle is lit by its face's normal; use each "
                      "vertex's own",
                      use_face_normals});
}

void add_highlight_mistakes(const Lighting& lighting, std::vector<Mistake>& mistakes) {
  const bool luna = lighting.model == LightingModel::kLuna;
  if (lighting.highlight ? lighting.highlight == Highlight::kHalf : !luna) {
    mistakes.push_back({"reflection_vector",
                        "highlights use the reflection vector, R.V; use the half vector, N.H",
                        [](Scene& s) { s.lighting.highlight = Highlight::kReflection; }});
  } else {
    mistakes.push_back({"half_vector",
                        "highlights use the half vector, N.H; use the reflection vector, R.V",
                        [](Scene& s) { s.lighting.highlight = Highlight::kHalf; }});
  }
  if (lighting.local_viewer.value_or(lighting.model != LightingModel::kOpenGl)) {
    mistakes.push_back({"infinite_viewer",
                        "highlights use an infinite viewer; V points from each vertex to the eye",
                        [](Scene& s) { s.lighting.local_viewer = false; }});
  } else {
    mistakes.push_back({"local_viewer",
                        "highlights use a local viewer; here V is the same for every vertex",
                        [](Scene& s) { s.lighting.local_viewer = true; }});
  }
}

void add_missing_terms(const Scene& scene, const Features& has, std::vector<Mistake>& mistakes) {
  const auto add = [&](bool used, const char* id, const char* what, auto remove) {
    if (used) mistakes.push_back({id, fmt::format("{} is missing", what), remove});
  };
  add(has.ambient, "ambient_missing", "the ambient term", [](Scene& s) {
    s.lighting.ambient = kBlack;
    for (Light& light : s.lights) light.ambient = kBlack;
  });
  add(has.ambient && scene.lighting.ambient != kBlack, "ambient_missing",
      "the global ambient light", [](Scene& s) { s.lighting.ambient = kBlack; });
  add(!scene.lights.empty(), "diffuse_missing", "the diffuse term", in_each_light([](Light& light) {
    light.specular = light.specular.value_or(light.diffuse);
    light.diffuse = kBlack;
  }));
  add(has.specular, "specular_missing", "the specular term",
      in_each_light([](Light& light) { light.specular = kBlack; }));
  add(has.emissive, "emissive_missing", "the emissive term", in_each_material(remove_emissive));
  add(has.attenuation, "attenuation_missing", "attenuation with distance",
      in_each_light([](Light& light) {
        light.attenuation = {1, 0, 0};
      }));
  add(has.texture, "texture_missing", "texturing", in_each_map([](TextureMap& map) { map = {}; }));
  add(scene.fog.has_value(), "fog_missing", "the fog", [](Scene& s) { s.fog.reset(); });
}

void add_texture_mistakes(const Features& has, std::vector<Mistake>& mistakes) {
  const char* description = "V is flipped; v = 0 is a texture's bottom row";

  // In the sampler: 1 - (v scale + offset).
  mistakes.push_back({"v_flipped", description, in_each_map([](TextureMap& map) {
                        map.mapping.uv_scale[1] *= -1;
                        map.mapping.uv_offset[1] = 1 - map.mapping.uv_offset[1];
                      })});

  // In the mesh reader: (1 - v) scale + offset, which is the same if scale + 2 offset = 1.
  if (!has.moved_texture) return;
  mistakes.push_back({"v_flipped", description, in_each_map([](TextureMap& map) {
                        map.mapping.uv_offset[1] += map.mapping.uv_scale[1];
                        map.mapping.uv_scale[1] *= -1;
                      })});
}

}  // namespace

std::vector<Mistake> scene_mistakes(const Scene& scene) {
  const Features has = features_of(scene);
  std::vector<Mistake> mistakes;
  add_sampling_mistakes(scene, mistakes);
  add_culling_mistakes(scene, mistakes);
  add_shading_mistakes(scene.lighting, mistakes);
  if (has.specular) add_highlight_mistakes(scene.lighting, mistakes);
  add_missing_terms(scene, has, mistakes);
  if (has.texture) add_texture_mistakes(has, mistakes);
  add_faceting_mistakes(scene.lighting, mistakes);
  return mistakes;
}

Mistake missing_light(const Scene& scene, std::size_t index) {
  const std::string& name = scene.lights[index].name;
  return {"light_missing",
          name.empty() ? fmt::format("light {} is missing", index)
                       : fmt::format("light {} (\"{}\") is missing", index, printable(name)),
          [index](Scene& s) { s.lights[index].enabled = false; }};
}

void isolate_light(Scene& scene, std::size_t index) {
  scene.lights = {Light(scene.lights[index])};
  scene.lighting.ambient = kBlack;
  scene.image.background = kBlack;
  if (scene.fog) scene.fog->color = kBlack;
  in_each_material([](Material& material) {
    remove_emissive(material);
    if (!material.lit) material.diffuse = kBlack;
  })(scene);
}

}  // namespace gouraud::golden
