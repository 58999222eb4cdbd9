// A typed array within a file's bytes, perhaps with some of its elements replaced. It copies
// nothing, so a morph target or a clip that is not used costs nothing.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace gouraud {

/// OpenGL's numbers.
enum class ComponentType {
  kByte = 5120,
  kUnsignedByte,
  kShort,
  kUnsignedShort,
  kUnsignedInt = 5125,
  kFloat
};

std::size_t size_of(ComponentType type);

/// Its maker checks every range, so that reading cannot fail. The default one is absent.
struct Accessor {
  std::size_t size = 0;
  int components = 0;
  ComponentType type = ComponentType::kFloat;
  bool is_normalized = false;   ///< A whole number is a share of the largest of its type.
  const char* bytes = nullptr;  ///< Null: all zeros.
  std::size_t stride = 0;
  std::vector<std::uint32_t> replaced{};  ///< The sparse elements, in rising order.
  const char* replacements = nullptr;

  explicit operator bool() const { return components > 0; }

  /// Four components of an element, from 4 x `column` on. Those that it lacks are 0.
  Eigen::Vector4d at(std::size_t element, int column = 0) const;

  /// The first component of every element. The type must not be kFloat.
  std::vector<std::uint32_t> indices() const;
};

}  // namespace gouraud
