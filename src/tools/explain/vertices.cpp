// Every vertex's inputs and lit colours: enough to check lighting without a rasterizer.
#include "gouraud/teaching.h"
#include "tools/explain/table.h"
#include "tools/explain/wording.h"

namespace gouraud {
namespace teaching {
namespace {

// clang-format off
constexpr std::string_view kVertexColumns[] = {
    "object", "vertex",
    "x", "y", "z", "nx", "ny", "nz", "u", "v", "color_r", "color_g", "color_b",
    "view_x", "view_y", "view_z", "view_nx", "view_ny", "view_nz", "screen_x", "screen_y",
    "diffuse_r", "diffuse_g", "diffuse_b", "specular_r", "specular_g", "specular_b", "fog",
    "clip_x", "clip_y", "clip_z", "clip_w", "depth"};
// clang-format on

/// These follow the names, so that no earlier column changes its place.
constexpr std::size_t kClipColumns = 5;

void add_vertex(Table& table, const VertexWorking& vertex) {
  table.add(static_cast<double>(vertex.index));
  table.add(vertex.mesh_position);
  table.add(vertex.mesh_normal);
  table.add(vertex.uv);
  table.add(vertex.color.value_or(kEmptyTriple));
  table.add(vertex.position);
  table.add(vertex.normal);
  for (const double place : vertex.screen.value_or(kEmptyPair)) {
    table.add(static_cast<float>(place));
  }
  table.add(vertex.lighting ? vertex.lighting->diffuse : kEmptyTriple);
  table.add(vertex.lighting ? vertex.lighting->specular : kEmptyTriple);
  table.add(vertex.fog);
  for (const double part : vertex.clip) table.add(static_cast<float>(part));
  table.add(vertex.clip[3] > 0 ? static_cast<float>(vertex.clip[2] / vertex.clip[3]) : kEmptyCell);
}

}  // namespace
}  // namespace teaching

void write_vertices(const Scene& scene, TableFormat format, const TextSink& sink) {
  using namespace teaching;
  // A buffer has no lighting, and this table is about lighting.
  Scene lit = scene;
  if (shows_buffer(scene)) lit.image.show = Show::kColor;
  const Explainer explainer(lit);
  Table table(kVertexColumns, format, sink, kClipColumns);
  for (std::size_t object = 0; object < scene.objects.size(); ++object) {
    explainer.vertices(object, [&](std::size_t material, const VertexWorking& vertex) {
      table.add(static_cast<double>(object));
      add_vertex(table, vertex);
      table.end_line(object_name(scene, object), material_name(scene, object, material));
    });
  }
  table.finish();
}

}  // namespace gouraud
