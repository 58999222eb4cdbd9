// What gouraud-assimp sends to the library: what is drawn, and what an inventory needs. Both run on
// one machine, so a plain value travels as its bytes, and a list as its length and then its items.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace gouraud::imported {

/// The first bytes that are sent. Change them with any type here.
inline constexpr std::string_view kSignature = "gouraud-assimp 1\n";

/// An index that refers to nothing.
inline constexpr std::uint32_t kNone = UINT32_MAX;

struct Vertex {
  std::array<float, 3> position{}, normal{};
  std::array<float, 2> uv{};
  std::array<float, 4> color{};
};

/// They stand for a long list of numbers, and are all 0 if there is none.
using Sums = std::array<double, 4>;

struct Mesh {
  std::uint32_t material = 0;
  std::uint8_t has_uvs = 0, has_colors = 0;
  std::uint8_t is_skinned = 0;  ///< Its joints have placed it in the world, so its node does not.
  std::vector<Vertex> vertices{};
  std::vector<std::uint32_t> face_sizes{};
  std::vector<std::uint32_t> corners{};  ///< Each face's vertices in turn.
  Sums skin{}, morphs{};

  void visit(auto& use) {
    use(material, has_uvs, has_colors, is_skinned, vertices, face_sizes, corners, skin, morphs);
  }
};

struct Node {
  std::string name{};            ///< Empty if it only carries a transform.
  std::uint32_t parent = kNone;  ///< An earlier node.
  std::array<float, 16> rows{};  ///< Its matrix.
  std::vector<std::uint32_t> meshes{};

  void visit(auto& use) { use(name, parent, rows, meshes); }
};

struct Map {
  std::string slot{};  ///< Such as "normal map", if it is not drawn.
  std::string file{};
  std::uint32_t embedded = kNone;  ///< In Scene::images. Then `file` is only a label.
  std::array<float, 2> scale = {1, 1}, offset{};
  std::array<std::uint8_t, 2> wrap{};  ///< Along u and v, as gouraud::Wrap numbers them.

  void visit(auto& use) { use(slot, file, embedded, scale, offset, wrap); }
};

struct Material {
  std::string name{};  ///< Empty: the file gives these faces no material.
  std::array<float, 3> ambient{}, diffuse = {1, 1, 1}, specular{}, emissive{};
  float power = 0, opacity = 1;
  std::uint8_t is_lit = 1;
  Map diffuse_map{}, specular_map{}, opacity_map{}, emissive_map{};
  std::vector<Map> other_maps{};  ///< Those that are not drawn.

  void visit(auto& use) {
    use(name, ambient, diffuse, specular, emissive, power, opacity, is_lit, diffuse_map,
        specular_map, opacity_map, emissive_map, other_maps);
  }
};

struct Animation {
  std::string name{};
  double seconds = 0;
  Sums turns{}, shifts{};

  void visit(auto& use) { use(name, seconds, turns, shifts); }
};

struct Scene {
  std::vector<Node> nodes{};
  std::vector<Mesh> meshes{};
  std::vector<Material> materials{};
  std::vector<std::string> images{};  ///< The bytes of the embedded image files.
  std::vector<Animation> clips{};

  bool embeds(const Map& map) const {
    return map.embedded < images.size() && !images[map.embedded].empty();
  }
  void visit(auto& use) { use(nodes, meshes, materials, images, clips); }
};

/// Walks values in the order that they travel in. A `Channel` has `bytes(address, size)`, which
/// sends or fills them, and `resize(list, length)`, which checks a length that has arrived.
template <class Channel>
struct Transfer {
  Channel channel;

  void operator()(auto&... values) { (one(values), ...); }

  template <class Value>
  void one(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      channel.bytes(&value, sizeof value);
    } else if constexpr (requires { value.visit(*this); }) {
      value.visit(*this);
    } else {
      std::uint64_t length = value.size();
      one(length);
      channel.resize(value, length);
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
        if (length > 0) channel.bytes(value.data(), length * sizeof value[0]);
      } else {
        for (auto& item : value) one(item);
      }
    }
  }
};

}  // namespace gouraud::imported
