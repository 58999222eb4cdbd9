#include "apps/cli/numbers.h"

#include <fmt/core.h>

#include <charconv>
#include <limits>

#include "gouraud/error.h"

namespace gouraud::cli {

int parse_count(std::string_view text, std::string_view option, int min, int max) {
  int value = 0;
  const char* const end = text.data() + text.size();
  const std::from_chars_result read = std::from_chars(text.data(), end, value);
  if (read.ec != std::errc() || read.ptr != end || value < min || value > max) {
    throw Error(
        {fmt::format("{} is '{}'; give a whole number from {} to {}", option, text, min, max)});
  }
  return value;
}

Shard parse_shard(std::string_view text) {
  if (text.empty()) return {};
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) {
    throw Error({fmt::format("--shard is '{}'; give I/N, as in 2/8 for the second of 8", text)});
  }
  const int count =
      parse_count(text.substr(slash + 1), "N in --shard I/N", 1, std::numeric_limits<int>::max());
  return {parse_count(text.substr(0, slash), "I in --shard I/N", 1, count), count};
}

}  // namespace gouraud::cli
