#include "files/scene_file/parse_toml.h"

namespace gouraud {
namespace {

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

toml::table parse_toml(std::string_view text) {
  refuse_deep_keys(text);
  return toml::parse(text);
}

}  // namespace gouraud
