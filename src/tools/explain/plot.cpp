// A scanline as a graph: the pixels themselves in a strip, and their bytes as curves below it.
// Everything written is a number or a fixed word, so nothing needs escaping.
#include <fmt/core.h>

#include <algorithm>

#include "gouraud/teaching.h"
#include "tools/explain/row.h"

namespace gouraud {
namespace teaching {
namespace {

using Row = std::vector<RowPixel>;

// The layout, in the drawing's own units.
constexpr double kLeft = 52;
constexpr double kWidth = 720;
constexpr double kStripTop = 36;
constexpr double kStripHeight = 28;
constexpr double kTop = 76;
constexpr double kHeight = 255;
constexpr double kBottom = kTop + kHeight;
constexpr double kRight = kLeft + kWidth;

/// Any more triangle edges than this would only grey the graph.
constexpr std::size_t kMostEdges = 90;

double across(const Row& row, double x) {
  return kLeft + kWidth * x / static_cast<double>(row.size());
}

std::string line(double x1, double y1, double x2, double y2, std::string_view stroke) {
  return fmt::format("<path d=\"M{:.2f} {:.2f}L{:.2f} {:.2f}\" stroke=\"{}\"/>\n", x1, y1, x2, y2,
                     stroke);
}

std::string text(double x, double y, std::string_view anchor, std::string_view words,
                 std::string_view fill = "#333") {
  return fmt::format("<text x=\"{:.2f}\" y=\"{:.2f}\" text-anchor=\"{}\" fill=\"{}\">{}</text>\n",
                     x, y, anchor, fill, words);
}

/// 1, 2 or 5 times a power of ten, giving at most ten ticks.
int tick_step(int pixels) {
  for (int power = 1;; power *= 10) {
    for (const int step : {power, 2 * power, 5 * power}) {
      if (pixels <= 10 * step) return step;
    }
  }
}

std::string axes(const Row& row) {
  std::string svg;
  for (const int level : {0, 64, 128, 192, 255}) {
    svg += line(kLeft, kBottom - level, kRight, kBottom - level, level == 0 ? "#333" : "#ddd");
    svg += text(kLeft - 8, kBottom - level + 4, "end", std::to_string(level));
  }
  const auto pixels = static_cast<int>(row.size());
  for (int x = 0; x < pixels; x += tick_step(pixels)) {
    const double centre = across(row, x + 0.5);
    svg += line(centre, kBottom, centre, kBottom + 5, "#333");
    svg += text(centre, kBottom + 20, "middle", std::to_string(x));
  }
  return svg + text(kLeft + kWidth / 2, kBottom + 38, "middle", "x, in pixels");
}

/// A rectangle for each run of equal pixels.
std::string strip(const Row& row) {
  std::string svg = "<g shape-rendering=\"crispEdges\">\n";
  for (int begin = 0, end = 0; begin < std::ssize(row); begin = end) {
    const Rgba& rgba = row[begin].rgba;
    while (end < std::ssize(row) && row[end].rgba == rgba) ++end;
    svg += fmt::format(
        "<path d=\"M{0:.2f} {1}H{2:.2f}v{3}H{0:.2f}z\" fill=\"#{4:02x}{5:02x}{6:02x}\" "
        "fill-opacity=\"{7:.3g}\"/>\n",
        across(row, begin), kStripTop, across(row, end), kStripHeight, rgba[0], rgba[1], rgba[2],
        rgba[3] / 255.);
  }
  return svg + "</g>\n";
}

bool same_triangle(const std::optional<RowSurface>& a, const std::optional<RowSurface>& b) {
  return a && b ? a->object == b->object && a->triangle == b->triangle : !a && !b;
}

/// Per-vertex lighting bends only at these, and the eye sees a Mach band at each bend.
std::string triangle_edges(const Row& row) {
  std::string svg;
  std::size_t count = 0;
  for (int x = 1; x < std::ssize(row); ++x) {
    if (same_triangle(row[x - 1].surface, row[x].surface)) continue;
    if (++count > kMostEdges) return {};
    svg += line(across(row, x), kTop, across(row, x), kBottom, "#aaa");
  }
  if (count == 0) return {};
  return "<g stroke-dasharray=\"2 3\">\n" + svg + "</g>\n" +
         text(kRight, kBottom + 38, "end", "dotted: edges of triangles", "#777");
}

struct Curve {
  int channel;
  std::string_view name;
  std::string_view stroke;
  double width;  ///< The earlier are wider, so that curves that coincide all show.
};

std::vector<Curve> curves_of(const Row& row) {
  const bool grey = std::all_of(row.begin(), row.end(), [](const RowPixel& pixel) {
    return pixel.rgba[0] == pixel.rgba[1] && pixel.rgba[1] == pixel.rgba[2];
  });
  std::vector<Curve> curves = {
      {0, "red", "#d62728", 3}, {1, "green", "#2ca02c", 2}, {2, "blue", "#1f5fd6", 1.25}};
  if (grey) curves = {{0, "grey", "#222", 2}};
  if (std::any_of(row.begin(), row.end(), [](const RowPixel& p) { return p.rgba[3] < 255; })) {
    curves.push_back({3, "alpha", "#b07c00", 1});
  }
  return curves;
}

std::string curves(const Row& row) {
  std::string svg;
  const std::vector<Curve> all = curves_of(row);
  double legend = kRight - 52. * static_cast<double>(all.size());
  for (const Curve& curve : all) {
    svg += fmt::format(
        "<polyline id=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\" "
        "stroke-linejoin=\"round\" points=\"",
        curve.name, curve.stroke, curve.width);
    for (int x = 0; x < std::ssize(row); ++x) {
      svg += fmt::format("{:.2f},{} ", across(row, x + 0.5), kBottom - row[x].rgba[curve.channel]);
    }
    svg += "\"/>\n" + text(legend += 52, 24, "end", curve.name, curve.stroke);
  }
  return svg;
}

}  // namespace
}  // namespace teaching

std::string plot_row(const Scene& scene, int y) {
  using namespace teaching;
  const Row row = explain_row(scene, y);
  return fmt::format(
             "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" "
             "viewBox=\"0 0 {0} {1}\" font-family=\"sans-serif\" font-size=\"13\">\n"
             "<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n",
             kRight + 20, kBottom + 50) +
         text(kLeft, 24, "start", fmt::format("The bytes of row {}", y)) + strip(row) + axes(row) +
         triangle_edges(row) + curves(row) + "</svg>\n";
}

}  // namespace gouraud
