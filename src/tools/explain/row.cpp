#include "tools/explain/row.h"

#include <fmt/core.h>

#include "base/parallel.h"
#include "gouraud/error.h"
#include "gouraud/teaching.h"
#include "tools/explain/table.h"
#include "tools/explain/wording.h"

namespace gouraud {
namespace teaching {
namespace {

// clang-format off
constexpr std::string_view kColumns[] = {
    "x", "red", "green", "blue", "alpha", "fragments", "object", "triangle",
    "diffuse_r", "diffuse_g", "diffuse_b", "specular_r", "specular_g", "specular_b",
    "u", "v", "fog"};
// clang-format on

RowPixel summary(const PixelWorking& working) {
  RowPixel pixel = {.rgba = working.rgba, .fragments = working.fragments.size()};
  if (const FragmentWorking* chief = chief_fragment(working)) {
    pixel.surface = {chief->object,   chief->material, chief->triangle,        chief->diffuse,
                     chief->specular, chief->uv,       chief->fog.value_or(1), chief->ground};
  }
  return pixel;
}

void end_with_surface(Table& table, const Scene& scene, const RowSurface& surface) {
  table.add(static_cast<double>(surface.object));
  table.add(static_cast<double>(surface.triangle));
  table.add(surface.diffuse);
  table.add(surface.specular);
  table.add(surface.uv);
  table.add(surface.fog);
  table.end_line(surface.ground ? kGroundName : object_name(scene, surface.object),
                 material_name(scene, surface.object, surface.material));
}

void end_with_background(Table& table) {
  constexpr std::size_t kFirstSurfaceColumn = 6;
  for (std::size_t i = kFirstSurfaceColumn; i < std::size(kColumns); ++i) table.add(kEmptyCell);
  table.end_line("", "");
}

}  // namespace

std::vector<RowPixel> explain_row(const Scene& scene, int y) {
  const Explainer explainer(scene);
  if (y < 0 || y >= scene.image.height) {
    throw Error({fmt::format("row {} is outside the image; choose one from 0 to {}", y,
                             scene.image.height - 1)});
  }
  std::vector<RowPixel> row(scene.image.width);
  for_each_index(row.size(),
                 [&](std::size_t x) { row[x] = summary(explainer.pixel(static_cast<int>(x), y)); });
  return row;
}

}  // namespace teaching

void write_row(const Scene& scene, int y, TableFormat format, const TextSink& sink) {
  using namespace teaching;
  const std::vector<RowPixel> row = explain_row(scene, y);
  Table table(kColumns, format, sink);
  for (std::size_t x = 0; x < row.size(); ++x) {
    table.add(static_cast<double>(x));
    for (const int byte : row[x].rgba) table.add(byte);
    table.add(static_cast<double>(row[x].fragments));
    if (row[x].surface) {
      end_with_surface(table, scene, *row[x].surface);
    } else {
      end_with_background(table);
    }
  }
  table.finish();
}

}  // namespace gouraud
