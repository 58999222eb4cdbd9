#include "files/model/gltf/gltf_value.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "base/strings.h"
#include "files/model/model_readers.h"

namespace gouraud {
namespace {

int line_at(std::string_view text, std::size_t offset) {
  return text.empty() ? 0 : static_cast<int>(1 + std::ranges::count(text.substr(0, offset), '\n'));
}

/// Where `place` is in valid JSON, or else what would hold it. The parser keeps no positions.
std::size_t offset_of(std::string_view text, std::string_view place) {
  struct Level {
    std::size_t start;  ///< Of its part of `here`.
    int item;           ///< -1 in an object.
  };
  std::vector<Level> levels;
  std::string here;
  std::string_view key;
  std::size_t offset = 0;
  for (std::size_t i = 0, matched = 0; matched < place.size() && i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      const std::size_t start = ++i;
      while (text[i] != '"') i += text[i] == '\\' ? 2 : 1;
      key = text.substr(start, i - start);
    }
    if (c == '{' || c == '[') levels.push_back({here.size(), c == '[' ? 0 : -1});
    if (c == '}' || c == ']') levels.pop_back();
    if (levels.empty() && c == '}') break;
    if (c != ':' && c != '[' && (c != ',' || levels.back().item < 0)) continue;

    here.resize(levels.back().start);
    here += c == ':' ? fmt::format("{}{}", here.empty() ? "" : ".", key)
                     : fmt::format("[{}]", levels.back().item++);
    if (here.size() > matched && place.starts_with(here)) {
      matched = here.size();
      offset = text.find_first_not_of(" \t\r\n", i + 1);
    }
  }
  return offset;
}

}  // namespace

Error gltf_is_broken(std::string_view how, int line) {
  return Error({.message = fmt::format(
                    "the glTF file is broken ({}); correct it, or export the model again", how),
                .line = line});
}

struct GltfValue::Document {
  nlohmann::json json;
  std::string_view lines;
};

GltfValue GltfValue::parse(std::string_view text, bool has_lines) {
  const std::string_view lines = has_lines ? text : "";
  GltfValue root;
  try {
    root.document_ = std::make_shared<Document>(Document{nlohmann::json::parse(text), lines});
  } catch (const nlohmann::json::parse_error& error) {
    if (error.byte > text.size()) throw model_ends_early(line_at(lines, error.byte));
    throw Error({.message = "this is not valid JSON, so not a glTF file; copy or export it again",
                 .line = line_at(lines, error.byte)});
  } catch (const nlohmann::json::out_of_range&) {
    throw gltf_is_broken("a number is too large");
  }
  root.json_ = &root.document_->json;
  if (!root.json_->is_object()) throw gltf_is_broken("its JSON is not an object");
  return root;
}

GltfValue GltfValue::at(const nlohmann::json* json, std::string place) const {
  GltfValue value;
  value.document_ = document_;
  value.json_ = json;
  value.place_ = std::move(place);
  return value;
}

const GltfValue& GltfValue::required() const {
  if (!*this) throw fault("is absent");
  return *this;
}

GltfValue GltfValue::operator[](const std::string& key) const {
  if (*this && !json_->is_object()) throw is_not("an object");
  return at(*this && json_->contains(key) ? &json_->at(key) : nullptr,
            place_.empty() ? key : place_ + '.' + key);
}

std::vector<std::string> GltfValue::keys() const {
  if (!*this) return {};
  if (!json_->is_object()) throw is_not("an object");
  std::vector<std::string> keys;
  for (const auto& member : json_->items()) keys.push_back(member.key());
  return keys;
}

std::size_t GltfValue::size() const {
  if (*this && !json_->is_array()) throw is_not("a list");
  return *this ? json_->size() : 0;
}

GltfValue GltfValue::item(std::size_t index) const {
  return at(index < size() ? &json_->at(index) : nullptr, fmt::format("{}[{}]", place_, index));
}

std::vector<GltfValue> GltfValue::items() const {
  std::vector<GltfValue> items(size());
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = item(i);
  return items;
}

bool GltfValue::is_list() const { return *this && json_->is_array(); }

bool GltfValue::holds(std::string_view text) const {
  return is_list() && std::any_of(json_->begin(), json_->end(), [&](const nlohmann::json& item) {
           return item.is_string() && item.get_ref<const std::string&>() == text;
         });
}

std::vector<GltfValue> GltfValue::distinct_members(const std::string& key) const {
  std::vector<GltfValue> members;
  std::set<double> seen;
  for (std::size_t i = 0, count = size(); i < count; ++i) {
    const nlohmann::json& holder = (*json_)[i];
    const auto member = holder.find(key);
    if (member != holder.end() && member->is_number() && seen.insert(member->get<double>()).second)
      members.push_back(item(i)[key]);
  }
  return members;
}

int GltfValue::index_into(const char* list) const {
  const std::uint64_t index = whole();
  if (index >= at(&document_->json, "")[list].size())
    throw fault(fmt::format("names {}[{}], which the file does not have", list, index));
  return static_cast<int>(index);
}

GltfValue GltfValue::item_of(const char* list) const {
  return *this ? at(&document_->json, "")[list].item(index_into(list)) : *this;
}

double GltfValue::number(std::optional<double> absent) const {
  if (absent && !*this) return *absent;
  if (!required().json_->is_number()) throw is_not("a number");
  return json_->get<double>();
}

std::uint64_t GltfValue::whole(std::optional<std::uint64_t> absent) const {
  if (absent && !*this) return *absent;
  constexpr double kLargestExact = 0x1p53;
  const double value = number();
  if (value < 0 || value > kLargestExact || value != std::floor(value))
    throw is_not("a whole number from 0 up");
  return static_cast<std::uint64_t>(value);
}

bool GltfValue::flag(bool absent) const {
  if (*this && !json_->is_boolean()) throw is_not("true or false");
  return *this ? json_->get<bool>() : absent;
}

std::string_view GltfValue::text(std::optional<std::string_view> absent) const {
  if (absent && !*this) return *absent;
  if (!required().json_->is_string()) throw is_not("text");
  return json_->get_ref<const std::string&>();
}

int GltfValue::one_of(std::initializer_list<int> choices) const {
  for (const int choice : choices) {
    if (!*this || is(choice)) return choice;
  }
  throw is_not(fmt::format("one of {}", fmt::join(choices, ", ")));
}

std::string_view GltfValue::one_of(std::initializer_list<std::string_view> choices) const {
  for (const std::string_view choice : choices) {
    if (!*this || text() == choice) return choice;
  }
  throw is_not(fmt::format("one of {}", fmt::join(choices, ", ")));
}

std::string_view GltfValue::label(const char* key) const {
  if (!*this || !json_->contains(key) || !json_->at(key).is_string()) return {};
  return json_->at(key).get_ref<const std::string&>();
}

bool GltfValue::is(double number) const {
  return *this && json_->is_number() && json_->get<double>() == number;
}

Error GltfValue::fault(std::string_view how) const {
  return gltf_is_broken(fmt::format("{} {}", place_, how), line());
}

Error GltfValue::is_not(std::string_view expected) const {
  const std::string found = json_->is_array()    ? fmt::format("a list of {}", json_->size())
                            : json_->is_object() ? "an object"
                            : json_->is_string() ? quote(json_->get_ref<const std::string&>())
                                                 : json_->dump();
  return fault(fmt::format("is {}, not {}", found, expected));
}

int GltfValue::line() const {
  return line_at(document_->lines, offset_of(document_->lines, place_));
}

}  // namespace gouraud
