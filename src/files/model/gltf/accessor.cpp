#include "files/model/gltf/accessor.h"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <limits>
#include <type_traits>

namespace gouraud {
namespace {

/// OpenGL's numbers.
enum ComponentType {
  kByte = 5120,
  kUnsignedByte,
  kShort,
  kUnsignedShort,
  kUnsignedInt = 5125,
  kFloat
};

/// Calls `use` with a value of the C++ type that a component type names.
template <class Use>
void with_type(int type, const Use& use) {
  switch (type) {
    case kByte: return use(std::int8_t{});
    case kUnsignedByte: return use(std::uint8_t{});
    case kShort: return use(std::int16_t{});
    case kUnsignedShort: return use(std::uint16_t{});
    case kUnsignedInt: return use(std::uint32_t{});
    default: return use(float{});
  }
}

int component_type(const GltfValue& owner) {
  return owner["componentType"].required().one_of(
      {kByte, kUnsignedByte, kShort, kUnsignedShort, kUnsignedInt, kFloat});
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
  if (type == kFloat) throw gltf_is_broken("some indices are not whole numbers");
  std::vector<std::uint32_t> indices(count);
  with_type(type, [&]<class Value>(Value /*type*/) {
    if constexpr (std::is_integral_v<Value>) {
      for (std::size_t i = 0; i < count; ++i)
        indices[i] = load<std::make_unsigned_t<Value>>(find(i), 0);
    }
  });
  return indices;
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

}  // namespace

Accessor::Accessor(const Gltf& gltf, const GltfValue& index,
                   std::initializer_list<std::string_view> types) {
  const GltfValue accessor = index.item_of("accessors");
  if (!accessor) return;
  const std::string_view type = accessor["type"].required().one_of(types);
  components_ = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
  type_ = component_type(accessor);
  component_size_ = size_of(type_);
  is_normalized_ = accessor["normalized"].flag(false);
  const std::uint64_t count = accessor["count"].whole();
  const std::uint64_t element_size = components_ * component_size_;

  if (const GltfValue view = accessor["bufferView"].item_of("bufferViews")) {
    const std::uint64_t given = view["byteStride"].whole(0);
    if (given != 0 && given < element_size)
      throw view["byteStride"].fault("is less than an element of " + accessor.place());
    stride_ = std::max(given, element_size);
    bytes_ = first_element(gltf, accessor, count, element_size, std::max(given, element_size));
  } else if (count > gltf.largest_buffer() ||
             (count > 0 && type == "SCALAR" && !accessor["sparse"])) {
    // With no view the elements are zeros, which as indices would draw nothing.
    throw accessor["bufferView"].fault("is absent");
  }
  size_ = count;
  if (const GltfValue sparse = accessor["sparse"]) read_sparse(gltf, sparse);
}

void Accessor::read_sparse(const Gltf& gltf, const GltfValue& sparse) {
  const std::uint64_t count = sparse["count"].whole();
  const int index_type = component_type(sparse["indices"]);
  const std::size_t index_size = size_of(index_type);
  const std::size_t element_size = components_ * component_size_;
  const char* const places = first_element(gltf, sparse["indices"], count, index_size, index_size);
  replacements_ = first_element(gltf, sparse["values"], count, element_size, element_size);
  replaced_ =
      load_indices(index_type, count, [&](std::size_t i) { return places + i * index_size; });
  if (!std::ranges::is_sorted(replaced_)) throw sparse["indices"].fault("do not rise");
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
