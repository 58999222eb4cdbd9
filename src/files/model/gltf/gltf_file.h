// A parsed glTF file. tinygltf checks no index and no range, so every use goes through here.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "files/model/gltf/tinygltf.h"
#include "gouraud/error.h"

namespace gouraud {

class ModelAssets;

using Gltf = tinygltf::Model;

/// Reads the model and its buffers. An image in a data URI is left undecoded in its `image`.
/// Throws Error if the file is broken, or requires an extension that it cannot be drawn without.
Gltf parse_gltf(ModelAssets& assets);

Error gltf_is_broken(std::string_view how);
Error gltf_lacks(const char* what, int index);

/// Throws Error if there is no such item.
template <class Item>
const Item& item_at(const std::vector<Item>& items, int index, const char* what) {
  if (index < 0 || static_cast<std::size_t>(index) >= items.size()) throw gltf_lacks(what, index);
  return items[index];
}

/// Throws Error if the view reaches past its buffer.
std::string_view view_bytes(const Gltf& gltf, int view);

/// Each of these gives a null value, or the default, for what is absent or of another type.
const tinygltf::Value& extension_of(const tinygltf::ExtensionMap& extensions, const char* name);
const tinygltf::Value& member_of(const tinygltf::Value& object, const char* name);
double number_in(const tinygltf::Value& object, const char* name, double absent);
int index_in(const tinygltf::Value& object, const char* name, int absent = -1);
std::vector<double> numbers_in(const tinygltf::Value& object, const char* name,
                               std::vector<double> absent);

}  // namespace gouraud
