// The JSON of a glTF file. A value is looked at only when it is needed, and is then either what the
// specification allows or an Error that gives its place, such as materials[2].alphaMode.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gouraud/error.h"

namespace gouraud {

Error gltf_is_broken(std::string_view how, int line = 0);

/// A value, or the lack of one. A reader that is given a value for `absent` returns that if there
/// is none. Otherwise the value is required. Everything here throws Error.
class GltfValue {
 public:
  GltfValue() = default;

  /// The whole of `text`, which must outlive every value. A GLB's has no lines for a user to find.
  static GltfValue parse(std::string_view text, bool has_lines);

  explicit operator bool() const { return json_ != nullptr; }
  const std::string& place() const { return place_; }
  const GltfValue& required() const;
  const nlohmann::json* json() const { return json_; }  ///< Null if it is absent.

  /// An object's member, and a list's items. What is absent has none.
  GltfValue operator[](const std::string& key) const;
  GltfValue extension(const std::string& name) const { return (*this)["extensions"][name]; }
  std::vector<std::string> keys() const;
  std::size_t size() const;
  GltfValue item(std::size_t index) const;
  std::vector<GltfValue> items() const;
  bool is_list() const;
  bool holds(std::string_view text) const;  ///< Whether this is a list with that item.

  /// The member `key` of a list's items, once for each number that it is. This is quick for a long
  /// list with few numbers.
  std::vector<GltfValue> distinct_members(const std::string& key) const;

  /// This value as an index into one of the file's lists, such as "nodes", and the item there.
  /// What is absent refers to what is absent.
  int index_into(const char* list) const;
  GltfValue item_of(const char* list) const;

  double number(std::optional<double> absent = {}) const;
  std::uint64_t whole(std::optional<std::uint64_t> absent = {}) const;  ///< 1, 1.0 or 1e0.
  bool flag(bool absent) const;
  std::string_view text(std::optional<std::string_view> absent = {}) const;

  template <std::size_t N>
  std::array<double, N> numbers(std::array<double, N> absent) const {
    if (*this && size() != N) throw is_not("a list of " + std::to_string(N) + " numbers");
    for (std::size_t i = 0; i < size(); ++i) absent[i] = item(i).number();
    return absent;
  }

  /// The value, which must be among `choices`. The first of those is the default.
  int one_of(std::initializer_list<int> choices) const;
  std::string_view one_of(std::initializer_list<std::string_view> choices) const;

  /// A member that cannot change the picture, such as a name. Empty unless it is text.
  std::string_view label(const char* key) const;

  /// Whether this is the given number, of whatever type it is.
  bool is(double number) const;

  /// An Error that says "PLACE `how`".
  Error fault(std::string_view how) const;
  Error is_not(std::string_view expected) const;
  int line() const;

 private:
  struct Document;

  GltfValue at(const nlohmann::json* json, std::string place) const;

  std::shared_ptr<const Document> document_;
  const nlohmann::json* json_ = nullptr;
  std::string place_;
};

}  // namespace gouraud
