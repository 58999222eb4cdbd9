#include "files/model/gltf/accessor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cstring>
#include <limits>
#include <type_traits>

namespace gouraud {
namespace {

/// Calls `use` with a value of the C++ type that a component type names.
template <class Use>
void with_type(int type, const Use& use) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return use(std::int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return use(std::uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT: return use(std::int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return use(std::uint16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return use(std::uint32_t{});
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return use(float{});
    default: throw gltf_is_broken(fmt::format("{} is no component type", type));
  }
}

template <class Value>
Value load(const char* bytes, std::size_t place) {
  Value value{};
  if (bytes != nullptr) std::memcpy(&value, bytes + place * sizeof value, sizeof value);
  return value;
}

std::size_t size_of(int type) {
  std::size_t size = 0;
  with_type(type, [&](auto value) { size = sizeof value; });
  return size;
}

/// `count` whole numbers, from wherever `find` says that each is.
template <class Find>
std::vector<std::uint32_t> load_indices(int type, std::size_t count, const Find& find) {
  if (type == TINYGLTF_COMPONENT_TYPE_FLOAT)
    throw gltf_is_broken("some indices are not whole numbers");
  std::vector<std::uint32_t> indices(count);
  with_type(type, [&]<class Value>(Value /*type*/) {
    if constexpr (std::is_integral_v<Value>) {
      for (std::size_t i = 0; i < count; ++i)
        indices[i] = load<std::make_unsigned_t<Value>>(find(i), 0);
    }
  });
  return indices;
}

}  // namespace

Accessor::Accessor(const Gltf& gltf, int index) {
  const tinygltf::Accessor& accessor = item_at(gltf.accessors, index, "accessor");
  size_ = accessor.count;
  components_ = std::max(tinygltf::GetNumComponentsInType(accessor.type), 1);
  type_ = accessor.componentType;
  component_size_ = size_of(type_);
  is_normalized_ = accessor.normalized;
  const std::size_t element_size = components_ * component_size_;

  const auto too_long = [&] {
    return gltf_is_broken(fmt::format("accessor {} claims more than its buffer holds", index));
  };
  const auto start = [&](int view, std::size_t offset, std::size_t count, std::size_t size,
                         std::size_t stride) {
    const std::string_view bytes = view_bytes(gltf, view);
    if (offset > bytes.size() ||
        (count > 0 &&
         (size > bytes.size() - offset || count - 1 > (bytes.size() - offset - size) / stride)))
      throw too_long();
    return bytes.data() + offset;
  };
  if (accessor.bufferView != -1) {
    stride_ = std::max(item_at(gltf.bufferViews, accessor.bufferView, "buffer view").byteStride,
                       element_size);
    bytes_ = start(accessor.bufferView, accessor.byteOffset, size_, element_size, stride_);
  } else if (std::ranges::none_of(gltf.buffers, [&](const tinygltf::Buffer& buffer) {
               return size_ <= buffer.data.size();
             })) {
    throw too_long();
  }

  if (!accessor.sparse.isSparse) return;
  const auto& sparse = accessor.sparse;
  const std::size_t index_size = size_of(sparse.indices.componentType);
  const char* const places = start(sparse.indices.bufferView, sparse.indices.byteOffset,
                                   sparse.count, index_size, index_size);
  replacements_ = start(sparse.values.bufferView, sparse.values.byteOffset, sparse.count,
                        element_size, element_size);
  replaced_ = load_indices(sparse.indices.componentType, sparse.count,
                           [&](std::size_t i) { return places + i * index_size; });
  if (!std::ranges::is_sorted(replaced_))
    throw gltf_is_broken(fmt::format("the sparse indices of accessor {} do not rise", index));
}

inline const char* Accessor::find(std::size_t element) const {
  assert(element < size_);
  const auto replaced = std::ranges::lower_bound(replaced_, element);
  if (replaced != replaced_.end() && *replaced == element) {
    return replacements_ + (replaced - replaced_.begin()) * components_ * component_size_;
  }
  return bytes_ != nullptr ? bytes_ + element * stride_ : nullptr;
}

Eigen::Vector4d Accessor::at(std::size_t element, int column) const {
  const char* const bytes = find(element);
  Eigen::Vector4d values = Eigen::Vector4d::Zero();
  with_type(type_, [&]<class Value>(Value /*type*/) {
    for (int i = 0; i < std::min(components_ - 4 * column, 4); ++i) {
      const double value = load<Value>(bytes, 4 * column + i);
      const bool is_share = std::is_integral_v<Value> && is_normalized_;
      values[i] = is_share ? std::max(value / std::numeric_limits<Value>::max(), -1.0) : value;
    }
  });
  return values;
}

std::vector<std::uint32_t> Accessor::indices() const {
  return load_indices(type_, size_, [&](std::size_t i) { return find(i); });
}

}  // namespace gouraud
