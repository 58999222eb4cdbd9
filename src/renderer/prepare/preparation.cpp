#include "renderer/prepare/preparation.h"

#include <algorithm>
#include <limits>

#include "base/algebra.h"
#include "base/parallel.h"
#include "renderer/prepare/coplanarity.h"
#include "renderer/prepare/markers.h"
#include "renderer/prepare/materials.h"
#include "renderer/prepare/view_space.h"
#include "renderer/scene/ground.h"
#include "renderer/scene/view.h"

namespace gouraud {
namespace {

const Scene& validated(const Scene& scene) {
  validate(scene);
  return scene;
}

/// A plane is inside the view volume, so each is moved out by a few roundings' worth.
DepthLimits depth_limits(const View& view) {
  constexpr double kSlack = 4e-7;
  return {static_cast<float>(view.nearest + kSlack * std::abs(view.nearest)),
          static_cast<float>(view.farthest - kSlack * std::abs(view.farthest))};
}

Eye make_eye(const Camera& camera, const View& view) {
  const double to_target = (to_eigen(*camera.target) - to_eigen(view.eye)).norm();
  return {view.rays_meet_at_eye, view.eye, 1e-3 * to_target};
}

Float3 clamped(const Color& color) {
  Float3 channels = to_floats(color);
  for (float& channel : channels) channel = std::clamp(channel, 0.F, 1.F);
  return channels;
}

Topology drawn_as(const Object& object, Topology topology) {
  if (topology != Topology::kTriangles || object.fill == Fill::kSolid) return topology;
  return object.fill == Fill::kWireframe ? Topology::kLines : Topology::kPoints;
}

FogRate fog_rate(const Scene& scene, Shading shading, Show term) {
  if (!scene.fog || term != Show::kColor) return FogRate::kNone;
  return scene.fog->per_pixel || shading == Shading::kPhong ? FogRate::kPerPixel
                                                            : FogRate::kPerVertex;
}

PipelineState make_buffer_state(const Scene& scene) {
  PipelineState state = {.lit_per_pixel = true,
                         .receives_shadows = std::ranges::any_of(scene.lights, casts_shadows),
                         .wireframe = scene.image.wireframe};
  Varyings& varyings = state.varyings;
  for (int* varying : {&varyings.normal, &varyings.position, varyings.uv.data()}) {
    varyings.declare(*varying);
  }
  return state;
}

}  // namespace

Preparation::Preparation(const Scene& scene) : scene_(validated(scene)), world_(scene.objects) {
  const ImageSettings& image = scene.image;
  prepared_.width = image.width;
  prepared_.height = image.height;
  prepared_.has_alpha = image.background_alpha.has_value();
  prepared_.background = clamped(image.background);
  prepared_.background_alpha = static_cast<float>(image.background_alpha.value_or(1));
  prepared_.affine = scene.lighting.interpolation == Interpolation::kAffine;
  prepared_.object_count = static_cast<int>(scene.objects.size());
  prepared_.buffer_state = make_buffer_state(scene);
  if (scene.fog) prepared_.fog_color = clamped(scene.fog->color);
  if (image.normal_markers) normal_markers_ = normal_markers(world_);

  set_show(image.show);
  make_draws();
  set_camera(scene.camera);
}

int Preparation::lighting_of(const Object& object) {
  if (!object.lights) return 0;
  return light_lists_.try_emplace(*object.lights, light_lists_.size() + 1).first->second;
}

void Preparation::add_draws(const Scene& source, const std::vector<Instance>& instances,
                            Show term) {
  MaterialTable table(prepared_, textures_);
  const auto shadows = static_cast<int>(std::ranges::count_if(scene_.lights, casts_shadows));
  for (const Instance& instance : instances) {
    const Object& object = source.objects[instance.object];
    const Topology topology = drawn_as(object, instance.meshlets->topology);
    const Shading shading = *resolve(object, source.lighting).shading;
    const bool has_faces = instance.meshlets->topology == Topology::kTriangles;
    const MaterialContext context = {
        .term = term,
        .shading = shading,
        .provoking_corner = source.lighting.model == LightingModel::kOpenGl ? 2 : 0,
        .lighting = lighting_of(object),
        .fog = fog_rate(source, shading, term),
        .wireframe = source.image.wireframe && topology == Topology::kTriangles,
        .has_normals = instance.meshlets->has_normals,
        .has_vertex_colors = !instance.mesh->colors.empty(),
        .has_vertex_alpha = has_vertex_alpha(object, instance),
        .cull = has_faces ? object.cull : Cull::kNone,
        .two_sided = has_faces ? object.two_sided : false,
        .shadows = shadows};

    const double size = topology == Topology::kLines ? object.line_width : object.point_size;
    const Draw* last = prepared_.draws.empty() ? nullptr : &prepared_.draws.back();
    prepared_.draws.push_back({
        .instance = instance,
        .transform = {},
        .drawn_as = topology,
        .half_size =
            topology == Topology::kTriangles ? 0 : static_cast<float>(size * kSubpixels / 2),
        .layer = object.layer,
        .first_order =
            last ? last->first_order + last->parts() * last->meshlets().primitive_count : 0,
        .first_material = table.add(object, context),
        .one_material = object.materials.size() <= 1,
    });
  }
}

void Preparation::make_draws() {
  prepared_.draws.clear();
  prepared_.materials.clear();
  prepared_.states.clear();
  add_draws(scene_, world_.instances, term_);
  materials_and_states_ = {prepared_.materials.size(), prepared_.states.size()};
  if (view_) follow_camera();
}

/// Markers follow the scene's own draws, in its top layer, and replace those of the last camera.
void Preparation::add_markers() {
  prepared_.draws.resize(world_.instances.size());
  prepared_.materials.resize(materials_and_states_[0]);
  prepared_.states.resize(materials_and_states_[1]);
  markers_.objects.clear();
  if (scene_.image.light_markers) {
    markers_.objects = light_markers(scene_.lights, scene_.image, *view_);
  }
  if (normal_markers_) markers_.objects.push_back(*normal_markers_);
  if (markers_.objects.empty()) return;

  int top_layer = scene_.objects.empty() ? 0 : scene_.objects.front().layer;
  for (const Object& object : scene_.objects) top_layer = std::max(top_layer, object.layer);
  add_draws(markers_, make_instances(markers_.objects), Show::kColor);
  for (Draw& draw : std::span(prepared_.draws).subspan(world_.instances.size())) {
    draw.instance.object += prepared_.object_count;
    draw.layer = top_layer;
  }
}

/// The ground lies under every layer. It is black, and takes its alpha from the shadows.
void Preparation::add_ground() {
  const Ground ground(scene_.image, scene_.camera, world_);
  std::vector<Light> lights;
  for (LightSpace& space : prepared_.shadows) {
    lights.push_back(in_world(scene_.lights[space.light], view_->eye, view_->axes));
    space.ground_softness = static_cast<float>(ground.softness / space.frame.unit);
    for (int i = 0; i < 3; ++i)
      space.ground_tangent[i] = static_cast<float>(space.frame.axes[i][(ground.axis + 1) % 3]);
  }
  MeshData floor = ground.mesh(world_, lights);
  if (floor.triangles.empty()) return;

  ground_.fog = scene_.fog;
  ground_.objects = {{.mesh = Mesh(std::move(floor)),
                      .materials = {{.diffuse = grey(0), .opacity = 0.5, .cull = Cull::kBack}},
                      .layer = std::numeric_limits<int>::min(),
                      .shading = Shading::kPhong}};
  add_draws(ground_, make_instances(ground_.objects), Show::kColor);
  prepared_.draws.back().instance.object =
      prepared_.object_count + static_cast<int>(markers_.objects.size());
  prepared_.states.back().ground_shadow = static_cast<float>(scene_.image.ground_shadow);
}

void Preparation::follow_camera() {
  const View& view = *view_;
  prepared_.limits = depth_limits(view);
  prepared_.eye = make_eye(scene_.camera, view);
  prepared_.depth_per_z = view.forward * view.unit;
  if (scene_.fog) {
    prepared_.vertex_fog = make_fog(*scene_.fog, false, view);
    prepared_.pixel_fog = make_fog(*scene_.fog, true, view);
  }
  prepared_.lightings.resize(light_lists_.size() + 1);
  prepared_.lightings[0] = make_lighting(scene_, view);
  for (const auto& [names, index] : light_lists_) {
    prepared_.lightings[index] = only_lights(prepared_.lightings[0], scene_.lights, names);
  }
  prepared_.shadows.clear();
  for (const EyeLight& light : prepared_.lightings[0].lights) {
    if (light.shadow >= 0) prepared_.shadows.push_back(make_light_space(scene_, light.index, view));
  }

  add_markers();
  if (shows_ground_) add_ground();
  std::vector<Draw>& draws = prepared_.draws;
  const bool has_faces = std::any_of(draws.begin(), draws.end(), [](const Draw& draw) {
    return draw.meshlets().topology == Topology::kTriangles;
  });
  prepared_.tolerance = has_faces ? depth_tolerance(view) : DepthTolerance{};
  for_each_range(draws.size(), 128, [&](std::size_t begin, std::size_t end) {
    for (Draw& draw : std::span(draws).subspan(begin, end - begin)) {
      draw.transform = make_transform(draw.instance, view, scene_.lighting.normalize);
    }
  });
}

void Preparation::set_camera(const Camera& camera) {
  validate(camera);
  const Camera placed = fit_camera(camera, scene_, world_);
  view_.emplace(View(placed, scene_.image, world_.bounds));
  scene_.camera = placed;
  follow_camera();
}

void Preparation::set_show(Show show) {
  prepared_.samples = is_buffer(show) ? 1 : scene_.image.samples;
  const std::pair before = {term_, shows_ground_};
  if (!is_buffer(show)) term_ = show;
  shows_ground_ = show == Show::kColor && has_ground(scene_);
  if (view_ && before != std::pair{term_, shows_ground_}) make_draws();
}

void Preparation::load_levels(const std::map<const Mipmaps*, int>& finest_wanted) {
  for (const auto& [mipmaps, level] : finest_wanted) textures_.require_level(mipmaps, level);
  make_draws();
}

void Preparation::load_all_levels() {
  textures_.require_all_levels();
  make_draws();
}

DepthScale Preparation::depth_scale() const {
  const Camera& camera = scene_.camera;
  auto [nearest, farthest] = depth_range(world_, *view_);
  if (!camera.projection_matrix) {
    nearest = std::max(nearest, camera.near.value_or(0));
    farthest = std::min(farthest, camera.far.value_or(farthest));
  }
  // Black lies a quarter of the scene's depth beyond it, so the far end shows against black.
  const double extent = std::max(farthest - nearest, 1e-3 * view_->unit);
  return {nearest, nearest + 1.25 * extent};
}

const Numbering& Preparation::numbering() const {
  numbered_.run([&] { numbering_.emplace(scene_.objects); });
  return *numbering_;
}

DepthScale depth_scale(const Scene& scene) { return Preparation(scene).depth_scale(); }

Rgba object_color(std::size_t index) {
  // An odd factor permutes the 24-bit numbers, so only the 2^24th object is black or a repeat.
  const std::size_t color = (index + 1) * 0x4F9DE7;
  return {static_cast<std::uint8_t>(color), static_cast<std::uint8_t>(color >> 8),
          static_cast<std::uint8_t>(color >> 16), 255};
}

}  // namespace gouraud
