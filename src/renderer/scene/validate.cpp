// The one place where a scene's values are checked. Later stages assume that they passed.
//
// Every number must be finite and fit a float. Beyond that, a field is held to its range only
// where it is used: a point light may have any direction, and Luna's spots any cone.
#include "renderer/scene/validate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/algebra.h"
#include "gouraud/error.h"
#include "gouraud/limits.h"
#include "renderer/scene/ground.h"
#include "renderer/scene/textures.h"

namespace gouraud {
namespace {

constexpr double kLargest = std::numeric_limits<float>::max();

constexpr int kMaxAnisotropy = 16;
constexpr int kMaxTestViews = 360;

bool fits(double value) { return std::abs(value) <= kLargest; }

template <class T, std::size_t N>
bool fits(const std::array<T, N>& values) {
  return std::all_of(values.begin(), values.end(), [](const T& value) { return fits(value); });
}

std::string spell(double value) { return fmt::format("{}", value); }

template <class T, std::size_t N>
std::string spell(const std::array<T, N>& values) {
  std::string text;
  for (const T& value : values) text += (text.empty() ? "[" : ", ") + spell(value);
  return text + "]";
}

double largest_magnitude(const Vec3& v) { return to_eigen(v).cwiseAbs().maxCoeff(); }

bool is_zero(const Vec3& v) { return largest_magnitude(v) < std::numeric_limits<float>::min(); }

// a x b = 0 to within rounding. Neither vector is zero.
bool are_parallel(const Vec3& a, const Vec3& b) {
  const Vec3 across = to_array(to_eigen(a).cross(to_eigen(b)));
  return largest_magnitude(across) <= 1e-14 * largest_magnitude(a) * largest_magnitude(b);
}

// Checks the keys of one table.
class Checker {
 public:
  explicit Checker(std::string table) : table_(std::move(table)) {}

  template <class T>
  [[noreturn]] void fail(std::string_view name, const T& value, std::string_view advice) const {
    const std::string key = fmt::format("{}.{}", table_, name);
    throw Error({.message = fmt::format("{} is {}; {}", key, spell(value), advice), .key = key});
  }

  template <class T>
  void finite(std::string_view name, const T& value) const {
    if (!fits(value)) fail(name, value, "numbers must be finite, and at most 3.4e38 in size");
  }

  template <class T>
  void finite(std::string_view name, const std::optional<T>& value) const {
    if (value) finite(name, *value);
  }

  void within(std::string_view name, double value, double low, double high) const {
    if (!(value >= low && value <= high)) {
      fail(name, value, fmt::format("it must be from {} to {}", low, high));
    }
  }

  void not_negative(std::string_view name, double value) const {
    if (value < 0) fail(name, value, "it must be 0 or more");
  }

  void affine(std::string_view name, const Matrix4& matrix) const {
    if (matrix[3] == std::array<double, 4>{0, 0, 0, 1}) return;
    const bool may_be_transposed = matrix[0][3] == 0 && matrix[1][3] == 0 && matrix[2][3] == 0 &&
                                   matrix[3] != std::array<double, 4>{0, 0, 0, matrix[3][3]};
    fail(name, matrix,
         fmt::format("it may not project, so its last row must be {}{}",
                     name == "matrix" ? "[0, 0, 0, w] with a w other than 0" : "[0, 0, 0, 1]",
                     may_be_transposed ? "; if it was made for row vectors, transpose it" : ""));
  }

  // A colour that goes into the image as it is, and so cannot be brighter than white.
  void displayable(std::string_view name, const Color& color) const {
    finite(name, color);
    const auto [low, high] = std::minmax({color[0], color[1], color[2]});
    if (low < 0 || high > 255) fail(name, color, "each channel must be from 0 to 1");
    if (high > 1) fail(name, color, advice_for_bytes(color));
  }

 private:
  std::string table_;
};

void validate_image(const ImageSettings& image) {
  const Checker check("image");
  check.within("width", image.width, 1, kMaxImageSide);
  check.within("height", image.height, 1, kMaxImageSide);
  check.displayable("background", image.background);
  if (const double alpha = image.background_alpha.value_or(1); !(alpha >= 0 && alpha <= 1)) {
    const Color& rgb = image.background;
    check.fail("background", std::array{rgb[0], rgb[1], rgb[2], alpha},
               "its alpha must be from 0 to 1");
  }
  if (image.samples != 1 && image.samples != 2 && image.samples != 4 && image.samples != 8) {
    check.fail("samples", image.samples, "it must be 1, 2, 4 or 8");
  }
  check.within("pixel_center", image.pixel_center, 0, 1);
  check.within("ground_shadow", image.ground_shadow, 0, 1);
  check.finite("ground_level", image.ground_level);
}

void validate_view(const Camera& camera, const Checker& check) {
  if (is_zero(camera.up)) check.fail("up", camera.up, "give a direction, such as [0, 1, 0]");
  if (!camera.position || !camera.target) return;

  const Vec3& eye = *camera.position;
  const Vec3& target = *camera.target;
  const Vec3 view = {target[0] - eye[0], target[1] - eye[1], target[2] - eye[2]};
  if (is_zero(view)) check.fail("position", eye, "so is camera.target, and the two must differ");
  if (are_parallel(view, camera.up)) {
    check.fail("up", camera.up, "the camera looks along that line, so choose an up across it");
  }
}

// Its rows are the camera's axes, so they must be of unit length and at right angles.
void validate_pose(const Matrix4& pose, Handedness handedness, const Checker& check) {
  constexpr double kRounding = 0.02;  // Of a matrix that is written with two decimals.
  check.affine("world_to_camera", pose);
  const auto axis = [&](int i) { return Eigen::Vector3d(pose[i].data()); };
  for (int i = 0; i < 3; ++i) {
    if (std::abs(axis(i).squaredNorm() - 1) > kRounding ||
        std::abs(axis(i).dot(axis((i + 1) % 3))) > kRounding) {
      check.fail("world_to_camera", pose,
                 "it may only rotate and translate; scale the objects instead of the camera");
    }
  }
  const bool mirrors = axis(0).cross(axis(1)).dot(axis(2)) < 0;
  if (mirrors != (handedness == Handedness::kLeft)) {
    check.fail("world_to_camera", pose,
               fmt::format("with x right, y down and z forward that is a {0}-handed world; check "
                           "each row's sign, or set camera.handedness = \"{0}\"",
                           mirrors ? "left" : "right"));
  }
}

void validate_intrinsics(const Intrinsics& lens, const Checker& check) {
  const std::array values = {lens.fx, lens.fy, lens.cx, lens.cy};
  check.finite("intrinsics", values);
  if (std::min(lens.fx, lens.fy) < std::numeric_limits<float>::min()) {
    check.fail("intrinsics", values, "the focal lengths fx and fy come first, and are more than 0");
  }
}

void validate_projection(const Camera& camera, const Checker& check) {
  if (camera.projection == Projection::kPerspective) {
    if (is_zero({camera.fov, 0, 0}) || camera.fov < 0 || camera.fov >= 180) {
      check.fail("fov", camera.fov, "it must be more than 0 and less than 180 degrees");
    }
    constexpr std::string_view kInFront = "in a perspective view it must be more than 0";
    if (camera.near && *camera.near <= 0) check.fail("near", *camera.near, kInFront);
    if (camera.far && *camera.far <= 0) check.fail("far", *camera.far, kInFront);
  } else if (camera.height && *camera.height <= 0) {
    check.fail("height", *camera.height, "it must be more than 0");
  }
  if (camera.near && camera.far && *camera.near >= *camera.far) {
    check.fail("near", *camera.near,
               fmt::format("it must be less than camera.far, which is {}", *camera.far));
  }
}

void validate_fog(const Fog& fog) {
  const Checker check("fog");
  check.displayable("color", fog.color);
  check.finite("start", fog.start);
  check.finite("end", fog.end);
  check.finite("density", fog.density);
  if (fog.mode != FogMode::kLinear) check.not_negative("density", fog.density);
}

void validate_cone(const Light& light, LightingModel model, const Checker& check) {
  if (model == LightingModel::kD3d9) {
    check.within("outer_angle", light.outer_angle, 0, 180);
    check.not_negative("inner_angle", light.inner_angle);
    if (light.inner_angle > light.outer_angle) {
      check.fail("inner_angle", light.inner_angle,
                 fmt::format("it must not exceed outer_angle, which is {}", light.outer_angle));
    }
    check.not_negative("falloff", light.falloff);
    return;
  }
  check.not_negative("exponent", light.exponent);
  if (model == LightingModel::kOpenGl && light.outer_angle != 360) {
    check.within("outer_angle", light.outer_angle, 0, 180);
  }
}

void validate_light(const Light& light, std::size_t index, LightingModel model) {
  const Checker check(fmt::format("light.{}", index));
  check.finite("position", light.position);
  check.finite("direction", light.direction);
  check.finite("diffuse", light.diffuse);
  check.finite("specular", light.specular);
  check.finite("ambient", light.ambient);
  if (light.range != std::numeric_limits<double>::infinity()) check.finite("range", light.range);
  check.finite("attenuation", light.attenuation);
  check.finite("inner_angle", light.inner_angle);
  check.finite("outer_angle", light.outer_angle);
  check.finite("falloff", light.falloff);
  check.finite("exponent", light.exponent);

  if (light.type != LightType::kPoint && is_zero(light.direction)) {
    check.fail("direction", light.direction, "give the way it shines, such as [0, -1, 0]");
  }
  if (light.type == LightType::kDirectional) return;

  const Vec3& terms = light.attenuation;
  if (std::min({terms[0], terms[1], terms[2]}) < 0 || is_zero(terms)) {
    check.fail("attenuation", terms,
               "no term may be negative and one must be more than 0, as in [1, 0, 0]");
  }
  if (model == LightingModel::kD3d9) check.not_negative("range", light.range);
  if (light.type == LightType::kSpot) validate_cone(light, model, check);
}

void validate_lights(const Scene& scene) {
  std::size_t shadows = 0;
  for (std::size_t i = 0; i < scene.lights.size(); ++i) {
    validate_light(scene.lights[i], i, scene.lighting.model);
    if (!casts_shadows(scene.lights[i]) || ++shadows <= kMaxShadowLights) continue;
    const std::string key = fmt::format("light.{}.shadows", i);
    throw Error({.message = fmt::format("{} is true, but at most {} lights may cast shadows; keep "
                                        "them for the brightest",
                                        key, kMaxShadowLights),
                 .key = key});
  }
}

void validate_mapping(const TextureMapping& mapping, const Checker& check) {
  check.finite("uv_scale", mapping.uv_scale);
  check.finite("uv_offset", mapping.uv_offset);
}

void validate_stages(const std::vector<TextureStage>& stages, const std::string& key) {
  if (stages.size() > kMaxTextureStages) {
    throw Error({.message = fmt::format("{} has {} stages, past the limit of {}", key,
                                        stages.size(), kMaxTextureStages),
                 .key = key + "." + stage_key(kMaxTextureStages)});
  }
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const Checker check(key + "." + stage_key(i));
    check.within("anisotropy", stages[i].anisotropy, 1, kMaxAnisotropy);
    validate_mapping(stages[i].texture.mapping, check);
  }
}

void validate_material_count(const Object& object, const std::string& key) {
  const std::size_t given = object.materials.size();
  if (given > 1 && given < object.mesh.material_count()) {
    throw Error({.message = fmt::format("{} has {} materials, but its mesh uses {}; give that "
                                        "many, or one for every face",
                                        key, given, object.mesh.material_count()),
                 .key = key + ".material"});
  }
}

void validate_materials(const Object& object, const std::string& key) {
  for (const Material& material : object.materials) {
    validate(material,
             material.name.empty() ? key + ".material" : "material." + key_part(material.name));
  }
}

void validate_objects(const Scene& scene) {
  const LightNames light_names = names_of(scene.lights);
  std::set<const std::vector<Material>*> checked;  // A list that objects share is checked once.
  std::size_t triangles = 0;
  for (std::size_t i = 0; i < scene.objects.size(); ++i) {
    const Object& object = scene.objects[i];
    const std::string key = fmt::format("object.{}", i);
    if (!object.mesh) throw Error({.message = key + " has no mesh; give it one", .key = key});
    validate_settings(object, i);
    validate_light_names(object, i, light_names);
    validate_material_count(object, key);
    if (checked.insert(&object.materials.read()).second) validate_materials(object, key);
    const Mesh& mesh = object.mesh;
    triangles += mesh.triangle_count() + mesh.line_count() + mesh.point_count();
    validate_triangle_count(triangles, key);
  }
}

}  // namespace

std::string key_part(std::string_view name) {
  if (!name.empty() && name.find_first_of(" \t.=\"'\\") == std::string_view::npos) {
    return std::string(name);
  }
  std::string quoted = "\"";
  for (const char letter : name) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

std::string advice_for_bytes(const Color& color) {
  const auto byte = [&](int channel) { return std::lround(color[channel]); };
  return fmt::format(
      "full colour is 1, not 255, so you probably mean [{:.3g}, {:.3g}, {:.3g}] or "
      "\"#{:02x}{:02x}{:02x}\"",
      color[0] / 255, color[1] / 255, color[2] / 255, byte(0), byte(1), byte(2));
}

void validate(const Material& material, const std::string& key) {
  const Checker check(key);
  check.finite("diffuse", material.diffuse);
  check.finite("ambient", material.ambient);
  check.finite("specular", material.specular);
  check.finite("emissive", material.emissive);
  check.finite("power", material.power);
  check.not_negative("power", material.power);
  check.within("opacity", material.opacity, 0, 1);
  check.within("alpha_ref", material.alpha_ref, 0, 1);
  check.within("anisotropy", material.anisotropy, 1, kMaxAnisotropy);
  if (material.color_key) check.displayable("color_key", *material.color_key);
  for (const NamedTexture& named : kNamedTextures) {
    validate_mapping((material.*named.map).mapping, check);
  }
  validate_stages(material.stages, key);
}

void validate_settings(const Object& object, std::size_t index) {
  const Checker check(fmt::format("object.{}", index));
  check.finite("scale", object.scale);
  check.finite("rotate", object.rotate);
  check.finite("translate", object.translate);
  check.finite("matrix", object.matrix);
  if (!object.matrix && is_zero(object.scale)) {
    check.fail("scale", object.scale, "that leaves nothing to draw, and 1 keeps the size");
  }
  if (object.matrix) {
    const Matrix4 divided = divided_by_w(*object.matrix);
    check.affine("matrix", divided);
    check.finite("matrix", divided);
  }
  for (const auto& [name, size] :
       {std::pair{"line_width", object.line_width}, {"point_size", object.point_size}}) {
    if (!(size > 0 && size <= kMaxPrimitiveSize)) {
      check.fail(name, size,
                 fmt::format("it must be more than 0 and at most {} pixels", kMaxPrimitiveSize));
    }
  }
}

LightNames names_of(const std::vector<Light>& lights) {
  LightNames names;
  for (const Light& light : lights) {
    if (!light.name.empty()) names.insert(light.name);
  }
  return names;
}

void validate_light_names(const Object& object, std::size_t index, const LightNames& known) {
  if (!object.lights) return;
  for (const std::string& name : *object.lights) {
    if (known.contains(name)) continue;
    const std::string key = fmt::format("object.{}.lights", index);
    const std::string advice = known.empty()
                                   ? "give the light a `name`"
                                   : fmt::format("the names are '{}'", fmt::join(known, "', '"));
    throw Error(
        {.message = fmt::format("{} has '{}', but no light has that name; {}", key, name, advice),
         .key = key});
  }
}

void validate_triangle_count(std::size_t triangles, const std::string& key) {
  if (triangles <= kMaxTriangles) return;
  throw Error({.message = fmt::format("{} brings the scene to {} triangles, past the limit of {}; "
                                      "use fewer objects or coarser ones",
                                      key, triangles, kMaxTriangles),
               .key = key});
}

void validate(const Camera& camera) {
  const Checker check("camera");
  check.finite("position", camera.position);
  check.finite("target", camera.target);
  check.finite("up", camera.up);
  check.finite("azimuth", camera.azimuth);
  check.finite("elevation", camera.elevation);
  check.finite("fov", camera.fov);
  check.finite("height", camera.height);
  check.finite("zoom", camera.zoom);
  if (!(camera.zoom >= 1e-6 && camera.zoom <= 1e6))
    check.fail("zoom", camera.zoom, "it must be from 0.000001 to 1000000, and 1 fits the scene");
  check.finite("near", camera.near);
  check.finite("far", camera.far);
  check.finite("projection_matrix", camera.projection_matrix);
  check.finite("world_to_camera", camera.world_to_camera);
  if (camera.intrinsics) validate_intrinsics(*camera.intrinsics, check);
  if (camera.world_to_camera) {
    validate_pose(*camera.world_to_camera, camera.handedness, check);
  } else {
    validate_view(camera, check);
  }
  if (!camera.projection_matrix) validate_projection(camera, check);
}

void validate(const Scene& scene) {
  validate_image(scene.image);
  validate(scene.camera);
  Checker("lighting").finite("ambient", scene.lighting.ambient);
  if (scene.fog) validate_fog(*scene.fog);
  validate_lights(scene);
  validate_objects(scene);

  const Checker test("test");
  test.within("max_delta", scene.test.max_delta, 0, 255);
  test.not_negative("max_pixels", static_cast<double>(scene.test.max_pixels));
  test.within("turntable", scene.test_turntable, 0, kMaxTestViews);
}

}  // namespace gouraud
