// A seed changes the numbers in a step's text, so a student's reader always meets the same syntax.
#include "apps/cli/assignment.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <sstream>

#include "base/strings.h"

namespace gouraud::embedded {
#define GOURAUD_KIT_FILE(path, name) extern const std::string_view name;
#include "kit_files.inc"
#undef GOURAUD_KIT_FILE
}  // namespace gouraud::embedded

namespace gouraud::cli {
namespace {

std::map<std::string, std::string_view> kit_files() {
  return {
#define GOURAUD_KIT_FILE(path, name) {path, embedded::name},
#include "kit_files.inc"
#undef GOURAUD_KIT_FILE
  };
}

/// These come before the matrices are taught, so a seed moves their vertices and not their camera.
constexpr int kFlatSteps = 2;
constexpr double kFlatPixel = 1.0 / 128;  ///< The size of their pixels, in the scene's units.

/// The most that a seed adds to each number of a key, or takes from it. With more, some step would
/// lose sight of a rule that it tests.
constexpr std::pair<std::string_view, double> kSpreads[] = {
    {"[camera] position", 0.2},     {"[camera] target", 0.1},     {"[camera] fov", 2},
    {"[camera] height", 0.2},       {"[[light]] position", 0.2},  {"[[light]] direction", 0.2},
    {"[[light]] inner_angle", 2},   {"[[light]] outer_angle", 2}, {"[[light]] range", 0.1},
    {"[[object]] translate", 0.08}, {"[[object]] rotate", 5},     {"[[object]] scale", 0.02}};

class Variation {
 public:
  Variation(int seed, int step) : is_flat_(step <= kFlatSteps) {
    std::seed_seq sequence{seed, step};
    random_.seed(sequence);
  }

  std::string of_scene(std::string_view text) {
    std::string table;
    return each_line(text, [&](const std::string& line) {
      if (line.starts_with('[')) table = line;
      const std::string key = line.substr(0, line.find(" = "));
      for (const char* name : {"background", "ambient", "diffuse", "specular", "emissive"}) {
        if (key == name) return each_number(line, [&](double c, int) { return color(c); });
      }
      for (const auto& spread : kSpreads) {
        if (is_flat_ || spread.first != fmt::format("{} {}", table, key)) continue;
        return each_number(line, [&](double x, int) { return rounded(x + within(spread.second)); });
      }
      return line;
    });
  }

  /// A flat mesh moves by whole pixels, so a vertex that is placed on a quarter of a pixel stays
  /// exactly on one. The others also move on their own.
  std::string of_mesh(std::string_view text) {
    if (!is_flat_) return std::string(text);
    const std::array shift = {std::round(within(4)), std::round(within(4))};
    return each_line(text, [&](const std::string& line) {
      if (!line.starts_with("v ")) return line;
      return each_number(line, [&](double x, int i) {
        if (i >= 2) return i == 2 ? x : color(x);
        const double moved = x + shift[i] * kFlatPixel;
        const bool is_placed = std::fmod(x, kFlatPixel / 4) == 0;
        return is_placed ? moved : rounded(moved + within(2 * kFlatPixel));
      });
    });
  }

 private:
  static std::string each_line(std::string_view text,
                               const std::function<std::string(const std::string&)>& change) {
    std::istringstream lines{std::string(text)};
    std::string changed;
    for (std::string line; std::getline(lines, line);) changed += change(line) + '\n';
    return changed;
  }

  /// `change` gets each number, and its place in the line from 0.
  static std::string each_number(const std::string& line,
                                 const std::function<double(double, int)>& change) {
    std::string changed;
    int place = 0;
    for (const char* next = line.c_str(); *next != '\0';) {
      char* end = nullptr;
      if (is_digit(*next) || *next == '-') {
        changed += fmt::format("{}", change(std::strtod(next, &end), place++) + 0.0);
        next = end;
      } else {
        changed += *next++;
      }
    }
    return changed;
  }

  static double rounded(double x) { return std::round(1000 * x) / 1000; }

  /// The standard fixes the engine's numbers, but not a distribution's.
  double within(double spread) { return spread * (static_cast<double>(random_()) / 0x1p31 - 1); }

  /// 255 times the result is three quarters past a whole number: too far from a half for floats to
  /// round it the other way, and wrong if it is cut off. Only a light is brighter than 1.
  double color(double channel) {
    const double changed = channel * (1 + within(0.15));
    const double level = std::floor(255 * (channel > 1 ? changed : std::min(changed, 0.999)));
    return channel == 0 ? 0 : rounded((level + 0.75) / 255);
  }

  bool is_flat_;
  std::mt19937 random_;
};

}  // namespace

int step_count() {
  const auto is_scene = [](const auto& file) { return file.first.ends_with(".toml"); };
  return static_cast<int>(std::ranges::count_if(kit_files(), is_scene));
}

Step make_step(int number, int seed) {
  // The scenes' names start with their numbers, and their first lines are their titles.
  const std::map<std::string, std::string_view> kit = kit_files();
  const auto [name, text] = *kit.lower_bound(fmt::format("{:02}", number));
  Step step{number, std::string(trim(text.substr(1, text.find('\n') - 1))), name, {}};
  Variation variation(seed, number);
  step.files[name] = seed == 0 ? std::string(text) : variation.of_scene(text);
  for (const auto& [path, bytes] : kit) {
    if (text.find('"' + path + '"') == text.npos) continue;
    const bool varies = seed != 0 && path.ends_with(".obj");
    step.files[path] = varies ? variation.of_mesh(bytes) : std::string(bytes);
  }
  return step;
}

}  // namespace gouraud::cli
