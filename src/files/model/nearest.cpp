#include "files/model/nearest.h"

#include <algorithm>
#include <numeric>

#include "base/strings.h"

namespace gouraud {
namespace {

constexpr std::size_t kLongestCompared = 64;
constexpr std::size_t kMostListed = 24;

}  // namespace

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before_last(b.size() + 1), last(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
  }
  return row.back();
}

std::optional<std::string> nearest_name(std::string_view name,
                                        const std::vector<std::string>& known) {
  const std::string wanted = lower_case(name.substr(0, kLongestCompared));
  std::optional<std::string> nearest;
  std::size_t least = std::max<std::size_t>(wanted.size() * 2 / 5, 1) + 1;
  for (const std::string& candidate : known) {
    const std::size_t distance =
        edit_distance(wanted, lower_case(candidate.substr(0, kLongestCompared)));
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggest(std::string_view name, const std::vector<std::string>& known) {
  if (const auto nearest = nearest_name(name, known)) return "did you mean '" + *nearest + "'?";
  std::string list = "choose from";
  for (std::size_t i = 0; i < std::min(known.size(), kMostListed); ++i) {
    list += (i == 0 ? " " : ", ") + known[i];
  }
  return known.size() > kMostListed ? list + ", ..." : list;
}

}  // namespace gouraud
