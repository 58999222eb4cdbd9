// A glTF accessor: a typed array within a buffer view.
#include <algorithm>

#include "files/model/gltf/readers.h"

namespace gouraud {
namespace {

ComponentType component_type(const GltfValue& owner) {
  return static_cast<ComponentType>(
      owner["componentType"].required().one_of({5120, 5121, 5122, 5123, 5125, 5126}));
}

/// The first of `count` elements of `size` bytes, in the buffer view that `owner` names.
const char* first_element(const Gltf& gltf, const GltfValue& owner, std::uint64_t count,
                          std::uint64_t size, std::uint64_t stride) {
  if (count == 0) return nullptr;
  const std::string_view bytes = gltf.bytes_of(owner["bufferView"].item_of("bufferViews"));
  const std::uint64_t offset = owner["byteOffset"].whole(0);
  if (offset + size > bytes.size() || count - 1 > (bytes.size() - offset - size) / stride)
    throw owner.fault("claims more than its buffer holds");
  return bytes.data() + offset;
}

void read_sparse(const Gltf& gltf, const GltfValue& sparse, Accessor& array) {
  const std::uint64_t count = sparse["count"].whole();
  Accessor places{.components = 1, .type = component_type(sparse["indices"])};
  places.stride = size_of(places.type);
  places.bytes = first_element(gltf, sparse["indices"], count, places.stride, places.stride);
  places.size = count;
  const std::size_t element_size = array.components * size_of(array.type);
  array.replacements = first_element(gltf, sparse["values"], count, element_size, element_size);
  array.replaced = read_indices(places);
  if (!std::ranges::is_sorted(array.replaced)) throw sparse["indices"].fault("do not rise");
}

}  // namespace

Accessor read_layout(const GltfValue& accessor, std::initializer_list<std::string_view> types) {
  const std::string_view type = accessor["type"].required().one_of(types);
  Accessor array;
  array.components = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
  array.type = component_type(accessor);
  array.is_normalized = accessor["normalized"].flag(false);
  return array;
}

Accessor read_accessor(const Gltf& gltf, const GltfValue& index,
                       std::initializer_list<std::string_view> types, std::size_t known_size) {
  const GltfValue accessor = index.item_of("accessors");
  if (!accessor) return {};
  Accessor array = read_layout(accessor, types);
  const std::uint64_t count = accessor["count"].whole();
  const std::uint64_t element_size = array.components * size_of(array.type);

  if (const GltfValue view = accessor["bufferView"].item_of("bufferViews")) {
    const std::uint64_t given = view["byteStride"].whole(0);
    if (given != 0 && given < element_size)
      throw view["byteStride"].fault("is less than an element of " + accessor.place());
    array.stride = std::max(given, element_size);
    array.bytes = first_element(gltf, accessor, count, element_size, std::max(given, element_size));
  } else if (count > std::max(gltf.largest_buffer(), known_size)) {
    // With no view the elements are zeros.
    throw accessor["bufferView"].fault("is absent");
  }
  array.size = count;
  if (const GltfValue sparse = accessor["sparse"]) read_sparse(gltf, sparse, array);
  return array;
}

std::vector<std::uint32_t> read_indices(const Accessor& accessor) {
  if (accessor.type == ComponentType::kFloat)
    throw gltf_is_broken("some indices are not whole numbers");
  return accessor.indices();
}

}  // namespace gouraud
