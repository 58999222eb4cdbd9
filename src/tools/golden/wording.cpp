// A comparison in words, and users' text made fit for one line.
#include "tools/golden/wording.h"

#include <fmt/core.h>

#include <cmath>

#include "base/json_text.h"
#include "gouraud/report.h"
#include "tools/diagnose/percent.h"

namespace gouraud {
namespace {

using golden::counted;

template <class Channels>
std::string rgba_text(const Channels& c) {
  return fmt::format("({}, {}, {}, {})", c[0], c[1], c[2], c[3]);
}

std::string pixel_count_text(const Comparison& c) {
  const std::int64_t total = std::int64_t{std::min(c.expected_size.width, c.actual_size.width)} *
                             std::min(c.expected_size.height, c.actual_size.height);
  std::string text = fmt::format("{} of {} {}", c.differing_pixels, counted(total, "pixel"),
                                 c.differing_pixels == 1 ? "differs" : "differ");
  if (c.tolerance.max_delta > 0) text += " by more than " + counted(c.tolerance.max_delta, "level");
  if (c.tolerance.max_pixels > 0) return text + fmt::format(" ({} may)", c.tolerance.max_pixels);
  if (c.differing_pixels == 0) return text;
  const double part = static_cast<double>(c.differing_pixels) / static_cast<double>(total);
  return text + fmt::format(" ({})", percent(part));
}

}  // namespace

std::string Comparison::summary() const {
  if (expected_size != actual_size) {
    return fmt::format("the sizes differ: expected {}x{}, actual {}x{}", expected_size.width,
                       expected_size.height, actual_size.width, actual_size.height);
  }
  if (!worst) return fmt::format("identical ({}x{})", actual_size.width, actual_size.height);
  return (matches() ? "within tolerance: " : "") + pixel_count_text(*this);
}

std::string Comparison::text() const {
  std::string text = summary();
  if (expected_size != actual_size) text += "\n  overlap     " + pixel_count_text(*this);
  if (bounds) {
    text += fmt::format("\n  bounds      x {} to {}, y {} to {}", bounds->left, bounds->right,
                        bounds->top, bounds->bottom);
  }
  if (worst) {
    text +=
        fmt::format("\n  worst pixel {},{}: expected {}, actual {}, off by {}", worst->x, worst->y,
                    rgba_text(worst->expected), rgba_text(worst->actual), worst->delta);
    if (const auto& deep = worst_in_16_bits) {
      text += fmt::format("\n  in 16 bits  expected {}, actual {}", rgba_text(deep->expected),
                          rgba_text(deep->actual));
    }
    text += fmt::format("\n  mean error  {:.3g} levels; PSNR {:.1f} dB", mean_error, psnr);
  }
  return text;
}

std::string ObjectDifference::text() const {
  std::string text = fmt::format("{}: {}", printable(name), counted(pixels(), "pixel"));
  if (object) {
    std::string places;
    const auto add = [&](std::int64_t count, const char* where) {
      if (count > 0) places += fmt::format("{}{} {}", places.empty() ? "" : ", ", count, where);
    };
    add(inside_faces, "inside faces");
    add(on_triangle_edges, "on triangle edges");
    add(on_outline, "on its outline");
    text += " (" + places + ")";
  }
  if (const long levels = std::lround(std::abs(brightening)); levels > 0) {
    text += fmt::format(", {} {} on average", counted(levels, "level"),
                        brightening < 0 ? "darker" : "brighter");
  }
  return text;
}

std::string Findings::text() const {
  return comparison.text() + golden::list_text("falls on", objects) +
         (diagnosis ? "\n" + diagnosis->text() : "");
}

std::string printable(const std::string& text) {
  const std::string valid = Json::parse(json_text(text));
  std::string line;
  for (const char c : valid) {
    if (static_cast<unsigned char>(c) < ' ' || c == 0x7f) {
      line += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      line += c;
    }
    // XML cannot hold U+FFFE or U+FFFF either.
    if (line.ends_with("\xef\xbf\xbe") || line.ends_with("\xef\xbf\xbf")) line.back() = '\xbd';
  }
  return line;
}

}  // namespace gouraud
