#include "files/model/accessor.h"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <limits>
#include <type_traits>

namespace gouraud {
namespace {

/// Calls `use` with a value of the C++ type that a component type names.
template <class Use>
void with_type(ComponentType type, const Use& use) {
  switch (type) {
    case ComponentType::kByte: return use(std::int8_t{});
    case ComponentType::kUnsignedByte: return use(std::uint8_t{});
    case ComponentType::kShort: return use(std::int16_t{});
    case ComponentType::kUnsignedShort: return use(std::uint16_t{});
    case ComponentType::kUnsignedInt: return use(std::uint32_t{});
    case ComponentType::kFloat: return use(float{});
  }
}

template <class Value>
Value load_component(const char* bytes, std::size_t place) {
  Value value{};
  if (bytes != nullptr) std::memcpy(&value, bytes + place * sizeof value, sizeof value);
  return value;
}

template <class Value>
const char* find_element(const Accessor& array, std::size_t element) {
  assert(element < array.size);
  const auto found = std::ranges::lower_bound(array.replaced, element);
  if (found != array.replaced.end() && *found == element)
    return array.replacements + (found - array.replaced.begin()) * array.components * sizeof(Value);
  return array.bytes != nullptr ? array.bytes + element * array.stride : nullptr;
}

}  // namespace

std::size_t size_of(ComponentType type) {
  std::size_t size = 0;
  with_type(type, [&](auto value) { size = sizeof value; });
  return size;
}

Eigen::Vector4d Accessor::at(std::size_t element, int column) const {
  Eigen::Vector4d values = Eigen::Vector4d::Zero();
  with_type(type, [&]<class Value>(Value /*type*/) {
    const char* const first = find_element<Value>(*this, element);
    for (int i = 0; i < std::min(components - 4 * column, 4); ++i) {
      const double value = load_component<Value>(first, 4 * column + i);
      const bool is_share = std::is_integral_v<Value> && is_normalized;
      values[i] = is_share ? std::max(value / std::numeric_limits<Value>::max(), -1.0) : value;
    }
  });
  return values;
}

std::vector<std::uint32_t> Accessor::indices() const {
  std::vector<std::uint32_t> indices(size);
  with_type(type, [&]<class Value>(Value /*type*/) {
    if constexpr (std::is_integral_v<Value>) {
      for (std::size_t i = 0; i < size; ++i)
        indices[i] = load_component<std::make_unsigned_t<Value>>(find_element<Value>(*this, i), 0);
    }
  });
  return indices;
}

}  // namespace gouraud
