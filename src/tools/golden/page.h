// The report page, which shows a suite's results or a class's marks. report/dom.js describes the
// data that its script reads.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/json_text.h"
#include "gouraud/compare.h"

namespace gouraud::golden {

/// The images of one result. Any path may be empty.
struct Exhibit {
  std::filesystem::path expected{};
  std::filesystem::path actual{};
  std::filesystem::path refitted{};
  std::filesystem::path thumbnail{};
  std::optional<Comparison> comparison{};
  int rank = 0;                  ///< A lower rank gets room first. Up to 0, a crop has a thumbnail.
  bool keeps_thumbnail = false;  ///< Even when the page is full.
  std::array<const Image*, 2> images{};  ///< If they are given, in place of the first two files.
};

/// One page that needs no other file. `data["scenes"]` has a result for each exhibit. `head` is
/// more HTML for the page's head, whose scripts run before the page's own.
std::string report_page(Json data, const std::vector<Exhibit>& exhibits,
                        const std::string& head = {});

}  // namespace gouraud::golden
