#include "tools/golden/admission.h"

#include "renderer/scene/textures.h"

namespace gouraud {

std::size_t SceneScales::asset_bytes(const Scene& scene) {
  constexpr std::size_t kBytesPerElement = 64;  // A triangle or a vertex, while it is being read.
  constexpr std::size_t kBytesPerDecodedTexel = 4;

  const std::lock_guard lock(mutex_);
  std::size_t bytes = 0;
  std::set<std::string> textures;
  std::set<const PreparedMesh*> meshes;
  for (const Object& object : scene.objects) {
    if (!meshes.insert(object.mesh.prepared()).second && object.materials.size() > 1) continue;
    bytes += kBytesPerElement * (object.mesh.triangle_count() + object.mesh.vertex_count());
    for (const Material& material : object.materials) {
      for_each_texture(material, [&](const auto&, const TextureMap& map) {
        const Texture& texture = map.texture;
        if (!texture || !textures.insert(texture.file()).second) return;
        if (last_textures_.contains(texture.file())) return;
        bytes += kBytesPerDecodedTexel * texture.width() * texture.height() + texture.bytes();
      });
    }
  }
  last_textures_ = std::move(textures);
  return bytes;
}

std::size_t SceneScales::frame_bytes(const Scene& scene) {
  std::size_t bytes = std::size_t{16} * scene.image.width * scene.image.height;
  for (const Object& object : scene.objects) bytes += 8 * object.mesh.triangle_count();
  return bytes;
}

}  // namespace gouraud
