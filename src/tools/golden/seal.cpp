// Fills in a report's checksum, and checks it.
#include <fmt/core.h>

#include "files/platform/input_file.h"
#include "gouraud/report.h"
#include "tools/golden/digest.h"

namespace gouraud {
namespace {

constexpr std::string_view kBlank = golden::kBlankSeal;
constexpr std::string_view kSealPrefix = kBlank.substr(0, kBlank.find('0'));

std::string with_seal(std::string text, std::string_view old_seal, std::string_view new_seal) {
  for (std::size_t at = 0; (at = text.find(old_seal, at)) != std::string::npos; ++at) {
    text.replace(at, old_seal.size(), new_seal);
  }
  return text;
}

std::string seal_for(std::string report) {
  return fmt::format("{}{:016x}", kSealPrefix, golden::digest_of_contents(std::move(report)));
}

/// The first in `text`, or empty.
std::string find_seal(const std::string& text) {
  for (std::size_t at = 0; (at = text.find(kSealPrefix, at)) != std::string::npos; ++at) {
    const std::size_t end = text.find_first_not_of("0123456789abcdef", at + kSealPrefix.size());
    if (end == at + kBlank.size()) return text.substr(at, kBlank.size());
  }
  return {};
}

}  // namespace

std::string golden::seal(std::string report) {
  const std::string checksum = seal_for(report);
  return with_seal(std::move(report), kBlank, checksum);
}

void check_report_path(const std::filesystem::path& path) {
  const std::string start = file_start(path, 64 << 10);
  const std::string found = find_seal(start);
  // The reports of 0.2.0 have this mark, and no checksum.
  const bool is_old = start.find("<!--Written by gouraud test-->") < 128;
  if (start.empty() || is_old) return;
  if (!found.empty() && seal_for(with_seal(file_start(path), found, kBlank)) == found) return;
  throw Error(
      {fmt::format("this file {}, so it is not replaced; move it away, or choose another path",
                   found.empty() ? "is not a report with gouraud's checksum"
                                 : "has been edited since gouraud wrote it"),
       path.string()});
}

}  // namespace gouraud
