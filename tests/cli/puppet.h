// A small animated model, written by hand.
#pragma once

#include <array>

#include "support/workspace.h"

namespace gouraud {

/// Writes NAME.gltf. "Body" is a triangle with a corner at the origin, and "Left_Shield" and "Hat"
/// are copies of it. The clip "Walk" moves them from x = 0 to x = 4 in 2 seconds. The keys of
/// "Broken" are out of order.
inline void write_puppet(const Workspace& folder, const std::string& name) {
  constexpr std::array<float, 19> kNumbers = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0,
                                              2, 0, 0, 0, 4, 0, 0, 2, 1};
  folder.write("puppet.bin",
               std::string(reinterpret_cast<const char*>(kNumbers.data()), sizeof kNumbers));
  folder.write(name + ".gltf", R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"name": "Body", "mesh": 0, "children": [1, 2]},
              {"name": "Left_Shield", "mesh": 0, "translation": [-1, 0, 0]},
              {"name": "Hat", "mesh": 0, "translation": [0, 1, 0]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
    "materials": [{"name": "Cloth", "doubleSided": true,
                   "pbrMetallicRoughness": {"metallicFactor": 0}}],
    "animations": [
      {"name": "Walk", "samplers": [{"input": 1, "output": 2}],
       "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
      {"name": "Broken", "samplers": [{"input": 3, "output": 2}],
       "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
    "buffers": [{"uri": "puppet.bin", "byteLength": 76}],
    "bufferViews": [{"buffer": 0, "byteLength": 76}],
    "accessors": [
      {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
       "min": [0, 0, 0], "max": [1, 1, 0]},
      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
      {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"},
      {"bufferView": 0, "byteOffset": 68, "componentType": 5126, "count": 2, "type": "SCALAR"}]})");
}

}  // namespace gouraud
