#include "tools/diagnose/recipe.h"

#include <algorithm>
#include <numbers>

#include "gouraud/camera.h"
#include "tools/diagnose/texels.h"

namespace gouraud::diagnosis {

Assets::Assets(const Scene& scene) {
  for (const Object& object : scene.objects) {
    if (!meshes.contains(object.mesh.prepared())) {
      meshes[object.mesh.prepared()] = object.mesh.data();
    }
    for (const Material& material : object.materials) {
      for (const TextureMap* map :
           {&material.diffuse_texture, &material.specular_texture, &material.opacity_texture}) {
        if (map->texture && !mipmaps.contains(map->texture.levels())) {
          mipmaps[map->texture.levels()] = make_mipmaps(map->texture.image());
        }
      }
    }
  }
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

  screen_offset = Vector2d(scene.image.width, scene.image.height) / 2;
  screen_scale = {screen_offset.x(), -screen_offset.y()};
  pixel_center.setConstant(scene.image.pixel_center);
  front_sign = forward * projection(0, 0) * projection(1, 1) > 0 ? 1 : -1;

  position_transform = [](const Matrix4d& model, const Matrix4d& to_view) -> Matrix4d {
    return to_view * model;
  };
  normal_transform = [](const Matrix4d& model, const Matrix4d& to_view) -> Matrix4d {
    return linear_part(to_view * model).inverse().transpose();
  };
}

const MeshData& Recipe::mesh(std::size_t object) const {
  return assets->meshes.at(scene.objects[object].mesh.prepared());
}

const Material& Recipe::material(std::size_t object, std::size_t triangle) const {
  const SharedList<Material>& materials = scene.objects[object].materials;
  if (materials.size() == 1) return materials[0];
  const std::vector<std::uint32_t>& indices = mesh(object).materials;
  return materials[indices.empty() ? 0 : indices[triangle]];
}

Matrix4d linear_part(const Matrix4d& matrix) {
  Matrix4d linear = Matrix4d::Identity();
  linear.topLeftCorner<3, 3>() = matrix.topLeftCorner<3, 3>();
  return linear;
}

std::array<Matrix4d, 3> object_transforms(const Object& object,
                                          const std::array<int, 3>& axis_order) {
  Matrix4d scale = Matrix4d::Identity();
  Matrix4d rotation = Matrix4d::Identity();
  Matrix4d translation = Matrix4d::Identity();
  if (object.matrix) return {scale, to_eigen(*object.matrix), translation};
  scale.diagonal().head<3>() = to_eigen(object.scale);
  for (const int axis : axis_order) {
    const Eigen::AngleAxisd turn(object.rotate[axis] * std::numbers::pi / 180,
                                 Vector3d::Unit(axis));
    rotation.topLeftCorner<3, 3>() = turn.matrix() * rotation.topLeftCorner<3, 3>();
  }
  translation.col(3).head<3>() = to_eigen(object.translate);
  return {scale, rotation, translation};
}

Matrix4d object_to_world(const Object& object) {
  const auto [scale, rotation, translation] = object_transforms(object);
  return translation * rotation * scale;
}

}  // namespace gouraud::diagnosis
