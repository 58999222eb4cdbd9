// How each kind of value is written in a scene file.
//
// A format has `read`, which gives nothing if the node is not of that kind; `expected`, for the
// message; and `write`, which gives something that a TOML table can hold.
#pragma once

#include <toml++/toml.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "gouraud/model.h"
#include "gouraud/scene.h"

namespace gouraud {

/// The node as one line of TOML, with each number in its shortest exact form.
std::string spell(const toml::node& node);

struct AsFlag {
  static std::optional<bool> read(const toml::node& node);
  static std::string expected() { return "true or false"; }
  static bool write(bool value) { return value; }
};

struct AsWhole {
  static std::optional<int> read(const toml::node& node);
  static std::string expected() { return "a whole number of at most nine digits"; }
  static std::int64_t write(std::int64_t value) { return value; }
};

struct AsNumber {
  static std::optional<double> read(const toml::node& node);
  static std::string expected() { return "a number, such as 2 or 0.5"; }
  static double write(double value) { return value; }
};

struct AsText {
  static std::optional<std::string> read(const toml::node& node);
  static std::string expected() { return "text in quotes"; }
  static std::string write(const std::string& value) { return value; }
};

/// A path from the scene file's folder. A scene that is printed for another folder rewrites it.
struct AsPath : AsText {};

struct AsPair {
  static std::optional<Vec2> read(const toml::node& node);
  static std::string expected() { return "two numbers, as in [1, 0.5]"; }
  static toml::array write(const Vec2& value);
};

struct AsVector {
  static std::optional<Vec3> read(const toml::node& node);
  static std::string expected() { return "three numbers, as in [0, 1, 0.5]"; }
  static toml::array write(const Vec3& value);
};

/// One number stands for all three.
struct AsScale : AsVector {
  static std::optional<Vec3> read(const toml::node& node);
  static std::string expected() { return "a number or [x, y, z]"; }
};

struct AsColor : AsVector {
  static std::optional<Color> read(const toml::node& node);
  static std::string expected() { return "a grey level, [r, g, b] with 1 as full, or \"#rrggbb\""; }
};

struct Background {
  Color color{};
  std::optional<double> alpha{};
};

struct AsBackground {
  static std::optional<Background> read(const toml::node& node);
  static std::string expected();
  static toml::array write(const Background& value);
};

struct AsMatrix {
  static std::optional<Matrix4> read(const toml::node& node);
  static std::string expected() { return "four rows of four numbers: [[1, 0, 0, 0], ...]"; }
  static toml::array write(const Matrix4& value);
};

struct AsIntrinsics {
  static std::optional<Intrinsics> read(const toml::node& node);
  static std::string expected() { return "four numbers in pixels: [fx, fy, cx, cy]"; }
  static toml::array write(const Intrinsics& value);
};

struct AsNames {
  static std::optional<std::vector<std::string>> read(const toml::node& node);
  static std::string expected() { return R"(a list of names, as in ["key", "fill"])"; }
  static toml::array write(const std::vector<std::string>& value);
};

/// One pattern stands for a list of one.
struct AsPatterns : AsNames {
  static std::optional<std::vector<std::string>> read(const toml::node& node);
  static std::string expected() {
    return R"(a list of names or patterns, as in ["Hat", "*_Shield"])";
  }
};

struct AsClip {
  static std::optional<ClipChoice> read(const toml::node& node);
  static std::string expected() { return "a clip's name in quotes, or its index from 0"; }
  static std::variant<std::string, std::int64_t> write(const ClipChoice& value);
};

/// For u and for v. One word stands for both.
struct AsWraps {
  static std::optional<std::array<Wrap, 2>> read(const toml::node& node);
  static std::string expected();
  static std::variant<std::string, toml::array> write(const std::array<Wrap, 2>& value);
};

/// An enumeration's words, in the order of its values, parted by spaces. Case does not matter.
struct Words {
  std::string_view words;

  std::vector<std::string_view> list() const;
  std::optional<int> index_of(const toml::node& node) const;
  std::string word(int index) const;
  std::string expected() const;
};

template <class Enum>
struct AsChoice : Words {
  std::optional<Enum> read(const toml::node& node) const {
    const std::optional<int> index = index_of(node);
    return index ? std::optional(static_cast<Enum>(*index)) : std::nullopt;
  }
  std::string write(Enum value) const { return word(static_cast<int>(value)); }
};

inline constexpr AsChoice<Wrap> kAsWrap{{"repeat clamp mirror"}};

/// A list of words, each of which sets one of a struct's flags.
template <class Flags, std::size_t N>
struct AsFlags {
  Words names;
  std::array<bool Flags::*, N> members;

  std::optional<Flags> read(const toml::node& node) const {
    if (!node.is_array()) return std::nullopt;
    Flags flags;
    for (const auto member : members) flags.*member = false;
    for (const toml::node& item : *node.as_array()) {
      const std::optional<int> index = names.index_of(item);
      if (!index) return std::nullopt;
      flags.*members[*index] = true;
    }
    return flags;
  }

  std::string expected() const { return "a list, in [ ], of any of " + names.expected(); }

  toml::array write(const Flags& flags) const {
    toml::array words;
    for (std::size_t i = 0; i < N; ++i) {
      if (flags.*members[i]) words.push_back(names.word(static_cast<int>(i)));
    }
    return words;
  }
};

}  // namespace gouraud
