#include "tools/diagnose/recipe.h"

#include <numbers>

#include "gouraud/camera.h"
#include "renderer/scene/instances.h"
#include "tools/diagnose/rasterizer.h"

namespace gouraud::diagnosis {

std::shared_ptr<const Assets> assets_of(const Scene& scene) {
  auto assets = std::make_shared<Assets>();
  for (const Object& object : scene.objects) {
    if (!assets->meshes.contains(object.mesh.prepared())) {
      assets->meshes[object.mesh.prepared()] = object.mesh.data();
    }
    for (const Material& material : object.materials) {
      for (const TextureMap* map :
           {&material.diffuse_texture, &material.specular_texture, &material.opacity_texture}) {
        if (map->texture && !assets->mipmaps.contains(map->texture.levels())) {
          assets->mipmaps[map->texture.levels()] = make_mipmaps(map->texture.image());
        }
      }
    }
  }
  return assets;
}

Recipe::Recipe(Scene placed, std::shared_ptr<const Assets> scene_assets)
    : scene(std::move(placed)), assets(std::move(scene_assets)) {
  scene.lighting = resolve(scene.lighting);
  for (Light& light : scene.lights) light = resolve(light);
  for (Object& object : scene.objects) {
    object = resolve(object, scene.lighting);
    if (object.materials.empty()) object.materials.emplace_back();
    for (Material& material : object.materials) material = resolve(material, object.mesh);
    to_world.push_back(object_to_world(object));
  }

  const CameraMatrices camera = camera_matrices(scene.camera, scene.image);
  view = lighting_view = to_eigen(camera.view);
  projection = to_eigen(camera.projection);
  forward = scene.camera.handedness == Handedness::kRight ? -1 : 1;
  near_plane = projection.row(2);
  far_plane = projection.row(3) - projection.row(2);

  screen_offset = Array2d(scene.image.width, scene.image.height) / 2;
  screen_scale = {screen_offset.x(), -screen_offset.y()};
  pixel_center.setConstant(scene.image.pixel_center);
  front_sign = forward * projection(0, 0) * projection(1, 1) > 0 ? 1 : -1;

  caps_cosines = !scene.lighting.normalize;
  using M = const Matrix4d&;
  position_transform = [](M model, M to_view) -> Matrix4d { return to_view * model; };
  normal_transform = [](M model, M to_view) { return inverse_transpose(to_view * model); };
}

const MeshData& Recipe::mesh(std::size_t object) const {
  return (misread ? *misread : assets->meshes).at(scene.objects[object].mesh.prepared());
}

const Material& Recipe::material(std::size_t object, std::size_t triangle) const {
  const SharedList<Material>& materials = scene.objects[object].materials;
  const std::vector<std::uint32_t>& indices = mesh(object).materials;
  return materials[materials.size() == 1 || indices.empty() ? 0 : indices[triangle]];
}

Matrix4d affine(const Matrix3d& linear, const Vector3d& translation) {
  Matrix4d matrix = Matrix4d::Identity();
  matrix.topLeftCorner<3, 3>() = linear;
  matrix.col(3).head<3>() = translation;
  return matrix;
}

Matrix4d linear_part(const Matrix4d& matrix) { return affine(matrix.topLeftCorner<3, 3>()); }

Matrix4d inverse_transpose(const Matrix4d& matrix) {
  return linear_part(matrix).inverse().transpose();
}

Matrix4d object_to_world(const Object& object, const std::array<int, 3>& steps,
                         const std::array<int, 3>& axes) {
  if (object.matrix) return to_eigen(divided_by_w(*object.matrix));
  Matrix3d rotation = Matrix3d::Identity();
  for (const int axis : axes) {
    const double angle = object.rotate[axis] * std::numbers::pi / 180;
    rotation = Eigen::AngleAxisd(angle, Vector3d::Unit(axis)).matrix() * rotation;
  }
  const std::array parts = {affine(to_eigen(object.scale).asDiagonal()), affine(rotation),
                            affine(Matrix3d::Identity(), to_eigen(object.translate))};
  return parts[steps[2]] * parts[steps[1]] * parts[steps[0]];
}

}  // namespace gouraud::diagnosis
