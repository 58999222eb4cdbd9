#include "files/scene_file/settings.h"

#include <fmt/core.h>

#include <charconv>
#include <optional>

#include "base/strings.h"
#include "files/model/nearest.h"
#include "gouraud/error.h"

namespace gouraud {
namespace {

constexpr std::size_t kDeepestKey = 8;
constexpr std::string_view kValueKey = "value";

// Where `wanted` first stands outside quotes.
std::size_t find_unquoted(std::string_view text, char wanted) {
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (quote == '"' && text[i] == '\\') {
      ++i;
    } else if (quote != 0) {
      if (text[i] == quote) quote = 0;
    } else if (text[i] == '"' || text[i] == '\'') {
      quote = text[i];
    } else if (text[i] == wanted) {
      return i;
    }
  }
  return std::string_view::npos;
}

// A table that holds the value under kValueKey. What is not TOML and does not look it is a string.
toml::table parse_value(std::string_view text) {
  std::string fault = "there is more than one value";
  try {
    toml::table parsed = parse_toml(fmt::format("{} = {}", kValueKey, text));
    if (parsed.size() == 1) return parsed;
  } catch (const toml::parse_error& error) {
    fault = error.description();
  }
  if (text.find_first_of("[{\"'") == 0) {
    throw Error({fmt::format("{} is not a TOML value: {}", text, fault)});
  }
  return toml::table{{kValueKey, text}};
}

struct Setting {
  KeyPath key;
  toml::table holder;

  const toml::node& value() const { return *holder.get(kValueKey); }
};

Setting parse_setting(std::string_view text) {
  const std::size_t equals = find_unquoted(text, '=');
  if (equals == std::string_view::npos || trim(text.substr(equals + 1)).empty()) {
    throw Error({"a setting needs a key and a value, as in image.width=640"});
  }
  return {split_key(text.substr(0, equals)), parse_value(trim(text.substr(equals + 1)))};
}

std::optional<std::size_t> as_index(std::string_view part) {
  std::size_t index = 0;
  const char* const end = part.data() + part.size();
  const std::from_chars_result read = std::from_chars(part.data(), end, index);
  return read.ec == std::errc() && read.ptr == end ? std::optional(index) : std::nullopt;
}

// The elements that a part of a key selects: by index, by name, or all. One past the end is new.
std::vector<std::size_t> select_elements(const toml::array& array, const std::string& part,
                                         const std::string& kind) {
  if (const std::optional<std::size_t> index = as_index(part)) {
    if (*index <= array.size()) return {*index};
    throw Error({fmt::format("there is no {}.{}; they count from 0, and {}.{} would add one", kind,
                             part, kind, array.size())});
  }
  std::vector<std::size_t> selected;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < array.size(); ++i) {
    const std::optional<std::string> name = toml::node_view(array[i])["name"].value<std::string>();
    if (part == "*" || name == part) selected.push_back(i);
    if (name) names.push_back(*name);
  }
  if (selected.empty() && part != "*") {
    throw Error({fmt::format(
        "no {} is named '{}'; {}", kind, part,
        names.empty() ? fmt::format("give its index, as in {}.0", kind) : suggest(part, names))});
  }
  return selected;
}

// Walks down a key, making the tables that are missing, and puts the value at its end.
class Assignment {
 public:
  explicit Assignment(const Setting& setting) : setting_(setting) {}

  std::vector<KeyPath> apply(toml::table& scene) && {
    enter(scene);
    return std::move(assigned_);
  }

 private:
  bool at_end() const { return walked_.size() == setting_.key.size(); }

  bool at_list() const {
    const std::string& name = walked_.back();
    if (walked_.size() == 1) return name == "light" || name == "object";
    return name == "stage" && walked_.size() == (walked_[0] == "material" ? 3 : 5);
  }

  void enter(toml::node& node) {
    const std::string& part = setting_.key[walked_.size()];
    if (toml::array* array = node.as_array()) {
      for (const std::size_t index : select_elements(*array, part, walked_.back())) {
        set_element(*array, index);
      }
    } else if (toml::table* table = node.as_table()) {
      set_member(*table, part);
      if (part != "*") return;
      for (auto&& [name, member] : *table) {
        if (name.str() != "*") set_member(*table, std::string(name.str()));
      }
    } else {
      throw Error({fmt::format("'{}' is a single value, with no '{}' in it; set it whole",
                               walked_.back(), part)});
    }
  }

  void set_element(toml::array& array, std::size_t index) {
    walked_.push_back(std::to_string(index));
    if (index == array.size()) array.push_back(toml::table{});
    if (at_end()) {
      array.replace(array.cbegin() + static_cast<std::ptrdiff_t>(index), setting_.value());
      assigned_.push_back(walked_);
    } else {
      enter(array[index]);
    }
    walked_.pop_back();
  }

  void set_member(toml::table& table, const std::string& name) {
    walked_.push_back(name);
    if (at_end()) {
      table.insert_or_assign(name, setting_.value());
      assigned_.push_back(walked_);
    } else {
      const bool is_list = at_list();
      // Every element of a list that is not there is none, and must not make the list.
      if (table.contains(name) || !is_list || setting_.key[walked_.size()] != "*") {
        if (is_list) table.insert(name, toml::array{});
        enter(table.insert(name, toml::table{}).first->second);
      }
    }
    walked_.pop_back();
  }

  const Setting& setting_;
  KeyPath walked_;
  std::vector<KeyPath> assigned_;
};

constexpr int kMostDots = 1000;

/// toml++ recurses once for each part of a dotted key. A key ends at the end of its line or at a
/// comma outside quotes, if not sooner.
void refuse_deep_keys(std::string_view text) {
  toml::source_index line = 1;
  int dots = 0;
  char quote = 0;
  bool escaped = false;
  for (const char c : text) {
    if (c == '\n') {
      ++line;
      dots = 0;
      quote = 0;
    } else if (quote != 0) {
      if (c == quote && !escaped) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == ',') {
      dots = 0;
    }
    escaped = quote == '"' && c == '\\' && !escaped;
    if (c == '.' && ++dots > kMostDots) {
      throw toml::parse_error("a key has over 1000 dotted parts", toml::source_position{line, 1});
    }
  }
}

}  // namespace

KeyPath split_key(std::string_view key) {
  KeyPath parts;
  for (std::string_view rest = key;;) {
    const std::size_t dot = find_unquoted(rest, '.');
    const std::string_view part = trim(rest.substr(0, dot));
    if (part.empty() || parts.size() == kDeepestKey) {
      throw Error({fmt::format("'{}' is not a key; write one like light.0.range", key)});
    }
    const bool is_quoted = part.find_first_of("\"'") == 0;
    parts.push_back(is_quoted ? parse_value(part)[kValueKey].value_or(std::string())
                              : std::string(part));
    if (dot == std::string_view::npos) return parts;
    rest.remove_prefix(dot + 1);
  }
}

const toml::node* child_of(const toml::node& parent, const std::string& part) {
  if (const toml::table* table = parent.as_table()) return table->get(part);
  const std::optional<std::size_t> index = as_index(part);
  return parent.is_array() && index ? parent.as_array()->get(*index) : nullptr;
}

std::vector<KeyPath> apply_setting(std::string_view setting, toml::table& scene) {
  const Setting parsed = parse_setting(setting);
  return Assignment(parsed).apply(scene);
}

toml::table parse_toml(std::string_view text) {
  refuse_deep_keys(text);
  return toml::parse(text);
}

}  // namespace gouraud
