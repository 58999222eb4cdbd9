// glTF's physically based materials, as near as fixed-function lighting comes to them.
#pragma once

#include <array>
#include <vector>

#include "files/model/gltf/gltf_file.h"
#include "files/model/gltf/recoloring.h"
#include "gouraud/scene.h"

namespace gouraud {

/// Which texture coordinates a texture uses, and KHR_texture_transform's change to them.
struct UvChoice {
  std::uint64_t set = 0;
  std::array<std::array<double, 3>, 2> rows = {{{1, 0, 0}, {0, 1, 0}}};  ///< Times (u, v, 1).

  bool operator==(const UvChoice&) const = default;
};

/// What a material needs to have worked into the vertices of its primitives.
struct VertexNeeds {
  UvChoice first_uvs{};
  UvChoice second_uvs{.set = 1};
  Color linear_color = grey(1);  ///< It multiplies a vertex's colour.
};

/// A `material` of -1 is the default one. All of these throw Error.
VertexNeeds vertex_needs(const Gltf& gltf, int material);
bool asks_for_linear_filter(const Gltf& gltf, int material);
std::vector<Material> load_gltf_materials(const Gltf& gltf, const std::vector<int>& materials,
                                          ModelAssets& assets);

}  // namespace gouraud
