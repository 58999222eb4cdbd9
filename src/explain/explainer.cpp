// Explains a pixel by rendering a tile of that one pixel, and then shading each of its vertices and
// triangles again under a Recorder. Built for one lane, since every instruction set agrees.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "explain/recorder.h"
#include "gouraud/explain.h"
#include "pipeline/tile_renderer.h"
#include "pipeline/tiling.h"
#include "prepare/prepared_scene.h"

namespace gouraud {
namespace {

using namespace HWY_NAMESPACE;
static_assert(kLanes == 1);

Vec3 widened(const Float3& v) { return {v[0], v[1], v[2]}; }

VertexWorking explain_vertex(const PreparedScene& prepared, const Draw& draw, int material,
                             int index, int variant, Recorder& recorder) {
  const Frame& frame = prepared.frame();
  float record[kVertexWords];
  shade_vertices(frame, draw, frame.materials[material], vertex_key(index, variant), record,
                 recorder);

  VertexWorking vertex = recorder.take_vertex();
  const PreparedMesh& mesh = draw.mesh();
  vertex.index = index;
  vertex.normal_turned = (variant & kTurned) != 0;
  for (int i = 0; i < 3; ++i) vertex.mesh_position[i] = mesh.origin[i] + mesh.positions[index][i];
  vertex.mesh_normal = widened(mesh.normals[index]);
  if (!mesh.uvs.empty()) vertex.uv = {mesh.uvs[index][0], mesh.uvs[index][1]};
  if (!mesh.colors.empty() && mesh.colors[index][0] >= 0)
    vertex.color = widened(mesh.colors[index]);
  if (vertex.screen) {
    (*vertex.screen)[0] += prepared.scene().image.pixel_center - frame.picture().left;
    (*vertex.screen)[1] += prepared.scene().image.pixel_center - frame.picture().top;
  }
  return vertex;
}

/// Works one pixel out.
class PixelInspector {
 public:
  PixelInspector(const PreparedScene& prepared, const Tiler& tiler, int x, int y)
      : prepared_(prepared), frame_(prepared.frame()), recorder_(frame_, prepared.view().unit) {
    const int left = frame_.picture().left + x;
    const int top = frame_.picture().top + y;
    const Rectangle pixel = {left, top, left + 1, top + 1};
    std::vector<BinnedMeshlet> meshlets;
    tiler.collect(frame_, pixel, meshlets);
    tile_->rasterize(frame_, pixel, meshlets);
    tile_->vertices.run(frame_, tile_->assembler.triangles(), tile_->visibility);
    tile_->compositor.reset(frame_, tile_->vertices);

    working_ = {.x = x, .y = y, .rgba = {0, 0, 0, 255}};
    std::copy_n(tile_->compositor.row(tile_->visibility, 0), frame_.has_alpha ? 4 : 3,
                working_.rgba.begin());
    for (int s = 0; s < frame_.samples; ++s) working_.samples.push_back(explain_sample(s));
  }

  PixelWorking take() { return std::move(working_); }

 private:
  SampleWorking explain_sample(int s) {
    const VisibilityBuffer& visibility = tile_->visibility;
    std::vector<int> ids;
    for (int i = 0; visibility.translucent() && i < visibility.stack(s, 0).height(); ++i) {
      ids.push_back(first_of(visibility.stack(s, 0).get(i).triangle));
    }
    if (*visibility.triangles(s) != kNoTriangle) ids.push_back(*visibility.triangles(s));

    const Layer seen = tile_->compositor.sample(s, 0);
    const auto [x, y] = visibility.pattern()[s];
    SampleWorking sample = {.offset = {x / double{kSubpixels}, y / double{kSubpixels}},
                            .color = noted(seen.color),
                            .alpha = 1 - first_of(seen.transparency)};
    for (std::size_t i = 0; i < ids.size() && sample.sees_background; ++i) {
      sample.fragments.push_back(fragment_index(ids[i]));
      sample.sees_background = working_.fragments[sample.fragments.back()].alpha < 1;
    }
    return sample;
  }

  /// The pieces of a clipped triangle have ids of their own, but are one fragment.
  std::size_t fragment_index(int id) {
    const auto [entry, is_new] =
        fragments_.try_emplace(tile_->assembler.triangles().order[id], working_.fragments.size());
    if (is_new) working_.fragments.push_back(explain_fragment(id));
    return entry->second;
  }

  FragmentWorking explain_fragment(int id) {
    PixelShader<Recorder> shader;
    Layer result = clear_layer();
    shader.reset(frame_, tile_->vertices, recorder_);
    shader.set_row(static_cast<float>(tile_->visibility.tile().top * kSubpixels));
    shader.request(lanes_below(1), &id, tile_->visibility.column_x(), &result);
    shader.finish();
    FragmentWorking fragment = recorder_.take_fragment();

    const TileTriangles& triangles = tile_->assembler.triangles();
    const BinnedMeshlet& binned = triangles.meshlets[triangles.meshlet_of(id)];
    const Draw& draw = frame_.draws[binned.draw];
    const Meshlet& meshlet = draw.mesh().meshlets[binned.meshlet];
    fragment.object = binned.draw;
    fragment.material = draw.material(meshlet) - draw.first_material;
    fragment.triangle = triangles.order[id] - draw.first_triangle;
    fragment.front = triangles.seen_from_back(id) == 0;

    const std::int32_t word =
        draw.mesh().corners[meshlet.first_triangle + triangles.index_in_meshlet(id)];
    const int variant = vertex_variant(draw, word, triangles, id);
    for (int k = 0; k < 3; ++k) {
      const int index = draw.mesh().vertex_index[meshlet.first_vertex + corner_of(word, k)];
      fragment.vertices[k] =
          explain_vertex(prepared_, draw, draw.material(meshlet), index, variant, recorder_);
    }
    // Vertices hand on their uv only where a pixel needs it.
    if (!frame_.surfaces[tile_->vertices.triangles()[id].surface].needs_uv()) {
      for (int k = 0; k < 3; ++k) {
        for (int i = 0; i < 2; ++i)
          fragment.uv[i] += fragment.weights[k] * fragment.vertices[k].uv[i];
      }
    }
    return fragment;
  }

  const PreparedScene& prepared_;
  const Frame& frame_;
  Recorder recorder_;
  std::unique_ptr<TileRenderer> tile_{new TileRenderer};
  std::map<int, std::size_t> fragments_;
  PixelWorking working_;
};

}  // namespace

struct Explainer::State {
  explicit State(const Scene& scene) : prepared(scene) { tiler.bin_meshlets(prepared.frame()); }

  PreparedScene prepared;
  Tiler tiler{choose_instruction_set("")};
};

Explainer::Explainer(const Scene& scene) : state_(std::make_unique<State>(scene)) {}
Explainer::Explainer(Explainer&&) noexcept = default;
Explainer& Explainer::operator=(Explainer&&) noexcept = default;
Explainer::~Explainer() = default;

PixelWorking Explainer::pixel(int x, int y) const {
  const Frame& frame = state_->prepared.frame();
  if (x < 0 || y < 0 || x >= frame.width || y >= frame.height) {
    throw Error({fmt::format("pixel {},{} is outside the picture; choose one from 0,0 to {},{}", x,
                             y, frame.width - 1, frame.height - 1)});
  }
  return PixelInspector(state_->prepared, state_->tiler, x, y).take();
}

void Explainer::vertices(
    std::size_t object, const std::function<void(std::size_t, const VertexWorking&)>& visit) const {
  const PreparedScene& prepared = state_->prepared;
  const Frame& frame = prepared.frame();
  if (object >= prepared.scene().objects.size()) {
    throw Error({fmt::format("the scene has no object {}; count them from 0", object)});
  }
  const Draw& draw = frame.draws[object];

  std::vector<std::pair<int, int>> uses;
  for (const Meshlet& meshlet : draw.mesh().meshlets) {
    for (int i = meshlet.first_vertex; i < meshlet.first_vertex + meshlet.vertex_count; ++i) {
      uses.emplace_back(draw.mesh().vertex_index[i], draw.material(meshlet));
    }
  }
  std::sort(uses.begin(), uses.end());
  uses.erase(std::unique(uses.begin(), uses.end()), uses.end());

  Recorder recorder(frame, prepared.view().unit);
  for (const auto& [index, material] : uses) {
    VertexWorking vertex = explain_vertex(prepared, draw, material, index, 0, recorder);
    if (!vertex.lighting) {
      light_point(recorder.last_point(), frame.materials[material].reflectance, frame.lighting,
                  recorder);
      vertex.lighting = recorder.take_lighting();
    }
    visit(material - draw.first_material, vertex);
  }
}

}  // namespace gouraud
