// A glTF accessor: a typed array within a buffer view, perhaps with some of its elements replaced.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <string_view>

#include "files/model/gltf/gltf_file.h"

namespace gouraud {

class Accessor {
 public:
  /// One that is absent, and has no elements.
  Accessor() = default;

  /// The one that `index` names, if any, which must have one of `types`, such as "VEC3". Checks
  /// every range, so that reading cannot fail. Throws Error.
  Accessor(const Gltf& gltf, const GltfValue& index, std::initializer_list<std::string_view> types);

  explicit operator bool() const { return components_ > 0; }
  std::size_t size() const { return size_; }
  int components() const { return components_; }

  /// Four components of an element, from 4 x `column` on. Those that it lacks are 0.
  Eigen::Vector4d at(std::size_t element, int column = 0) const;

  /// The first component of every element.
  std::vector<std::uint32_t> indices() const;

 private:
  void read_sparse(const Gltf& gltf, const GltfValue& sparse);
  const char* find(std::size_t element) const;

  std::size_t size_ = 0;
  int components_ = 0;
  int type_ = 0;
  std::size_t component_size_ = 0;
  bool is_normalized_ = false;
  const char* bytes_ = nullptr;  ///< Null: all zeros.
  std::size_t stride_ = 0;
  std::vector<std::uint32_t> replaced_{};  ///< The sparse elements, in rising order.
  const char* replacements_ = nullptr;
};

}  // namespace gouraud
