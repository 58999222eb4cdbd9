#include "files/scene_file/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "base/strings.h"
#include "files/scene_file/spelling.h"
#include "renderer/scene/validate.h"

namespace gouraud {
namespace {

template <class Element, std::size_t N, class Read>
std::optional<std::array<Element, N>> read_array(const toml::node& node, Read read) {
  const toml::array* array = node.as_array();
  if (array == nullptr || array->size() != N) return std::nullopt;
  std::array<Element, N> values{};
  for (std::size_t i = 0; i < N; ++i) {
    const std::optional<Element> value = read((*array)[i]);
    if (!value) return std::nullopt;
    values[i] = *value;
  }
  return values;
}

template <std::size_t N>
std::optional<std::array<double, N>> read_numbers(const toml::node& node) {
  return read_array<double, N>(node, AsNumber::read);
}

template <std::size_t N>
toml::array write_numbers(const std::array<double, N>& numbers) {
  toml::array array;
  for (const double number : numbers) array.push_back(number);
  return array;
}

// "#" and two hexadecimal digits for each of N channels.
template <std::size_t N>
std::optional<std::array<double, N>> read_hex(const toml::node& node) {
  const std::string_view text = node.value_or(std::string_view());
  if (text.size() != 1 + 2 * N || text[0] != '#') return std::nullopt;
  std::array<double, N> channels{};
  for (std::size_t i = 0; i < N; ++i) {
    const char* const digits = text.data() + 1 + 2 * i;
    unsigned byte = 0;
    if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) return std::nullopt;
    channels[i] = byte / 255.0;
  }
  return channels;
}

}  // namespace

std::string spell(const toml::node& node) {
  std::string items;
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) items += (items.empty() ? "" : ", ") + spell(item);
    return "[" + items + "]";
  }
  if (const toml::table* table = node.as_table()) {
    for (auto&& [name, member] : *table) {
      items += fmt::format("{}{} = {}", items.empty() ? "" : ", ", key_part(name), spell(member));
    }
    return "{" + items + "}";
  }
  // toml++ would write 0.8 as 0.80000000000000004.
  if (const auto* number = node.as_floating_point()) {
    const std::string digits = fmt::format("{}", number->get());
    return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
  }
  std::ostringstream text;
  text << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return text.str();
}

std::optional<bool> AsFlag::read(const toml::node& node) { return node.value_exact<bool>(); }

std::optional<int> AsWhole::read(const toml::node& node) {
  const std::optional<double> number = AsNumber::read(node);
  if (!number || *number != std::floor(*number) || std::abs(*number) >= 1e9) return std::nullopt;
  return static_cast<int>(*number);
}

std::optional<double> AsNumber::read(const toml::node& node) {
  if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
  return node.value_exact<double>();
}

std::optional<std::string> AsText::read(const toml::node& node) {
  // In a setting, a name made of digits has no quotes to tell it from a number.
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  return node.value_exact<std::string>();
}

std::optional<Vec2> AsPair::read(const toml::node& node) { return read_numbers<2>(node); }
toml::array AsPair::write(const Vec2& value) { return write_numbers(value); }

std::optional<Vec3> AsVector::read(const toml::node& node) { return read_numbers<3>(node); }
toml::array AsVector::write(const Vec3& value) { return write_numbers(value); }

std::optional<Vec3> AsScale::read(const toml::node& node) {
  if (const std::optional<double> all = AsNumber::read(node)) return Vec3{*all, *all, *all};
  return read_numbers<3>(node);
}

std::optional<Color> AsColor::read(const toml::node& node) {
  return node.is_string() ? read_hex<3>(node) : AsScale::read(node);
}

std::optional<Background> AsBackground::read(const toml::node& node) {
  if (Words{"transparent"}.index_of(node)) return Background{grey(0), 0.0};
  if (const std::optional<Color> color = AsColor::read(node)) return Background{*color};
  const auto rgba = node.is_string() ? read_hex<4>(node) : read_numbers<4>(node);
  if (!rgba) return std::nullopt;
  return Background{{(*rgba)[0], (*rgba)[1], (*rgba)[2]}, (*rgba)[3]};
}

std::string AsBackground::expected() {
  return R"(a grey level, [r, g, b], [r, g, b, a], "#rrggbb", "#rrggbbaa" or "transparent")";
}

toml::array AsBackground::write(const Background& value) {
  toml::array channels = write_numbers(value.color);
  if (value.alpha) channels.push_back(*value.alpha);
  return channels;
}

std::optional<Matrix4> AsMatrix::read(const toml::node& node) {
  return read_array<std::array<double, 4>, 4>(node, read_numbers<4>);
}

toml::array AsMatrix::write(const Matrix4& value) {
  toml::array rows;
  for (const auto& row : value) rows.push_back(write_numbers(row));
  return rows;
}

std::optional<Intrinsics> AsIntrinsics::read(const toml::node& node) {
  const auto numbers = read_numbers<4>(node);
  if (!numbers) return std::nullopt;
  const auto [fx, fy, cx, cy] = *numbers;
  return Intrinsics{fx, fy, cx, cy};
}

toml::array AsIntrinsics::write(const Intrinsics& value) {
  return write_numbers(std::array{value.fx, value.fy, value.cx, value.cy});
}

std::optional<std::vector<std::string>> AsNames::read(const toml::node& node) {
  if (!node.is_array()) return std::nullopt;
  std::vector<std::string> names;
  for (const toml::node& item : *node.as_array()) {
    std::optional<std::string> name = AsText::read(item);
    if (!name) return std::nullopt;
    names.push_back(std::move(*name));
  }
  return names;
}

toml::array AsNames::write(const std::vector<std::string>& value) {
  toml::array names;
  for (const std::string& name : value) names.push_back(name);
  return names;
}

std::optional<std::vector<std::string>> AsPatterns::read(const toml::node& node) {
  if (const std::optional<std::string> one = AsText::read(node)) return std::vector{*one};
  return AsNames::read(node);
}

std::optional<ClipChoice> AsClip::read(const toml::node& node) {
  if (const auto* name = node.as_string()) return name->get();
  const std::optional<int> index = AsWhole::read(node);
  if (!index || *index < 0) return std::nullopt;
  return static_cast<std::size_t>(*index);
}

std::variant<std::string, std::int64_t> AsClip::write(const ClipChoice& value) {
  if (const auto* name = std::get_if<std::string>(&value)) return *name;
  return static_cast<std::int64_t>(std::get<std::size_t>(value));
}

std::optional<std::array<Wrap, 2>> AsWraps::read(const toml::node& node) {
  if (const std::optional<Wrap> both = kAsWrap.read(node)) return std::array{*both, *both};
  return read_array<Wrap, 2>(node, [](const toml::node& item) { return kAsWrap.read(item); });
}

std::string AsWraps::expected() {
  return kAsWrap.expected() + R"(, or a pair for u and v, as in ["repeat", "clamp"])";
}

std::variant<std::string, toml::array> AsWraps::write(const std::array<Wrap, 2>& value) {
  if (value[0] == value[1]) return kAsWrap.write(value[0]);
  return toml::array{kAsWrap.write(value[0]), kAsWrap.write(value[1])};
}

std::vector<std::string_view> Words::list() const {
  std::vector<std::string_view> all;
  for (std::string_view rest = words; !rest.empty();) all.push_back(take_word(rest));
  return all;
}

std::optional<int> Words::index_of(const toml::node& node) const {
  const std::vector<std::string_view> all = list();
  const auto found =
      std::find(all.begin(), all.end(), lower_case(node.value_or(std::string_view())));
  return found == all.end() ? std::nullopt : std::optional<int>(found - all.begin());
}

std::string Words::word(int index) const { return std::string(list().at(index)); }

std::string Words::expected() const { return one_of(list(), "\""); }

}  // namespace gouraud
