// Explains a pixel by drawing a tile of that one pixel, and then shading each of its vertices and
// primitives again under a Recorder. Built for one lane, since every instruction set agrees.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "gouraud/camera.h"
#include "gouraud/explain.h"
#include "renderer/pipeline/binning.h"
#include "renderer/pipeline/draw_tile.h"
#include "renderer/prepare/materials.h"
#include "tools/explain/projection.h"
#include "tools/explain/recorder.h"

namespace gouraud {
namespace {

using namespace HWY_NAMESPACE;
static_assert(kLanes == 1);

Vec3 widened(const Float3& v) { return {v[0], v[1], v[2]}; }

/// Runs the vertex stage on one vertex at a time.
class VertexInspector {
 public:
  explicit VertexInspector(const Preparation& preparation) : preparation_(preparation) {
    recorder_.begin(scene(), scene().lightings[0].highlight);
  }

  /// `vertex` is among those of the draw's meshlets. With `lit`, it is lit whatever the shading.
  VertexWorking explain(const Draw& draw, const DrawMaterial& material, int vertex, bool turned,
                        bool lit) {
    PipelineState state = {.fog = scene().states[material.state].fog};
    if (lit) state.varyings.declare(state.varyings.colors);
    float record[8];
    list_->size = 0;
    append_vertices(*list_, draw.meshlets(), vertex, Packer(lanes_below(1)), turned);
    VertexShader<Recorder>{scene(), draw, material, state, *list_, recorder_}.run(record);

    VertexWorking working = recorder_.take_vertex();
    const MeshData& mesh = *draw.instance.mesh;
    const std::size_t index = draw.meshlets().vertex_index[vertex];
    working.index = draw.instance.first_vertex + index;
    working.normal_turned = turned;
    for (int i = 0; i < 3; ++i)
      working.mesh_position[i] = mesh.origin[i] + mesh.positions[index][i];
    if (!mesh.normals.empty()) working.mesh_normal = widened(mesh.normals[index]);
    if (!mesh.uvs.empty()) working.uv = {mesh.uvs[index][0], mesh.uvs[index][1]};
    if (!mesh.colors.empty() && mesh.colors[index][0] >= 0)
      working.color = widened(mesh.colors[index]);
    if (!mesh.alphas.empty()) working.alpha = std::clamp(mesh.alphas[index], 0.F, 1.F);
    if (working.screen) {
      (*working.screen)[0] += preparation_.scene().image.pixel_center - scene().image().left;
      (*working.screen)[1] += preparation_.scene().image.pixel_center - scene().image().top;
    }
    return working;
  }

 private:
  const PreparedScene& scene() const { return preparation_.prepared(); }

  const Preparation& preparation_;
  Recorder recorder_;
  std::unique_ptr<VertexList> list_{new VertexList};
};

/// One sample's primitives from the nearest, in the highest layer first. A layer reports those that
/// took the alpha test, then its opaque one, and then its translucent ones.
std::vector<PrimitiveId> nearest_first(const std::vector<NotedHit>& reported, int sample) {
  std::vector<std::vector<NotedHit>> layers;
  std::vector<NotedHit> tested;
  for (const NotedHit& hit : reported) {
    if (hit.sample != sample) continue;
    if (hit.pass == Pass::kOpaque) {
      std::erase_if(tested, [&](const NotedHit& other) { return other.depth <= hit.depth; });
      std::sort(tested.begin(), tested.end(), [](auto& a, auto& b) { return a.depth > b.depth; });
      tested.push_back(hit);
      layers.push_back(std::exchange(tested, {}));
    } else if (hit.pass == Pass::kAlphaTested) {
      tested.push_back(hit);
    } else {
      std::vector<NotedHit>& layer = layers.back();
      const auto last = std::find_if(layer.rbegin(), layer.rend(), [&](const NotedHit& other) {
        return other.pass == Pass::kTranslucent ||
               (other.pass == Pass::kAlphaTested && other.depth > hit.depth);
      });
      layer.insert(last.base(), hit);
    }
  }

  std::vector<PrimitiveId> ids;
  for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
    for (const NotedHit& hit : *layer) {
      if (hit.id != kNoPrimitive) ids.push_back(hit.id);
    }
  }
  return ids;
}

/// Works one pixel out.
class PixelInspector {
 public:
  PixelInspector(const Preparation& preparation, const Bins& bins, ShadowMaps* shadows, int x,
                 int y)
      : scene_(preparation.prepared()),
        shows_buffer_(is_buffer(preparation.scene().image.show)),
        vertices_(preparation),
        working_{.x = x, .y = y, .rgba = {0, 0, 0, 255}} {
    const int left = scene_.image().left + x;
    const int top = scene_.image().top + y;
    Output output = describe_output({.show = preparation.scene().image.show}, preparation);
    output.bytes = working_.rgba.data();
    output.area = {left, top, left + 1, top + 1};
    bins.collect(bins.tile_at(x, y), binned_);
    pipeline_->observer.begin(scene_, scene_.lightings[0].highlight);
    if (shadows) pipeline_->tile.shadow_pages.begin(*shadows);
    draw_tile(scene_, output.area, binned_, {&output, 1}, *pipeline_);
    for (int s = 0; s < scene_.samples; ++s) working_.samples.push_back(explain_sample(s));
  }

  PixelWorking take() { return std::move(working_); }

 private:
  SampleWorking explain_sample(int s) {
    const auto [x, y] = sample_pattern(scene_.samples)[s];
    SampleWorking sample = {.offset = {x / double{kSubpixels}, y / double{kSubpixels}}};
    for (const PrimitiveId id : nearest_first(pipeline_->observer.noted_hits, s)) {
      if (!sample.sees_background) break;
      sample.fragments.push_back(fragment_index(id, s));
      const FragmentWorking& fragment = working_.fragments[sample.fragments.back()];
      sample.sees_background = fragment.alpha < 1 || fragment.blend != Blend::kOver;
    }

    Color4 color = background_of(scene_);
    if (!pipeline_->tile.empty()) color = pipeline_->frame.colors.at(0, s);
    if (shows_buffer_) color = buffer_color(sample);
    sample.color = noted(color);
    sample.alpha = noted_alpha(color);
    return sample;
  }

  Color4 buffer_color(const SampleWorking& sample) const {
    if (sample.sees_background) return to_fixed(Rgb(0.F), scene_.background_alpha);
    const FragmentWorking& seen = working_.fragments[sample.fragments.back()];
    return under_wireframe(to_fixed(to_floats(seen.color), 1.F),
                           static_cast<float>(seen.wireframe));
  }

  std::size_t fragment_index(PrimitiveId id, int sample) {
    const auto [entry, is_new] = fragments_.try_emplace(id, working_.fragments.size());
    if (is_new) working_.fragments.push_back(explain_fragment(id, sample));
    return entry->second;
  }

  /// A buffer shows its own colour in place of the material's, wherever the material shows at all.
  FragmentWorking as_buffer(const FragmentWorking& shaded) const {
    const Color color = shaded.alpha > 0 ? pipeline_->observer.buffer_color : Color{};
    return {.weights = shaded.weights,
            .uv_weights = shaded.uv_weights,
            .diffuse = color,
            .textured_diffuse = color,
            .color = color,
            .alpha = shaded.alpha > 0 ? 1. : 0.,
            .wireframe = shaded.wireframe,
            .shadows = shaded.shadows};
  }

  /// Takes one primitive through stages 4 and 5 again, by itself.
  FragmentWorking shade_again(PrimitiveId id, std::int32_t sample) {
    Tile& tile = pipeline_->tile;
    tile.meshlets.mark_visible(id);
    pipeline_->pixel_stage.begin(pipeline_->vertex_stage.shade(tile.meshlets.drawn_from(0)));

    Recorder& recorder = pipeline_->observer;
    recorder.take_lighting();
    recorder.take_fragment();
    Color4 result = all_channels(0);
    Batcher<Recorder>& batcher = pipeline_->pixel_stage.batcher;
    batcher.set_samples(&sample);
    batcher.request(id, tile.grid.x_of(0), static_cast<float>(tile.grid.area.top), &result);
    batcher.finish();
    return recorder.take_fragment();
  }

  FragmentWorking explain_fragment(PrimitiveId id, int sample) {
    FragmentWorking fragment = shade_again(id, sample);
    if (shows_buffer_) fragment = as_buffer(fragment);

    const TileMeshlet& owner = pipeline_->tile.meshlets.meshlet_of(id);
    const Draw& draw = *owner.draw;
    fragment.object = draw.instance.object;
    fragment.material = draw.material_index(*owner.meshlet);
    fragment.triangle = owner.index_in_mesh(id);
    fragment.kind = static_cast<PrimitiveKind>(draw.meshlets().topology);
    fragment.ground = scene_.states[owner.binned->state].ground_shadow > 0;
    fragment.model = draw.instance.to_world;
    fragment.front = !id.faces_away();
    explain_corners(owner, id, fragment);
    return fragment;
  }

  void explain_corners(const TileMeshlet& owner, PrimitiveId id, FragmentWorking& fragment) {
    const Draw& draw = *owner.draw;
    const DrawMaterial& material = scene_.material(draw, *owner.meshlet);
    const PipelineState& state = scene_.states[material.state];
    const std::int32_t word = draw.meshlets().corners[owner.place_of(id)];
    for (int k = 0; k < 3; ++k) {
      fragment.vertices[k] =
          vertices_.explain(draw, material, owner.meshlet->first_vertex + corner_of(word, k),
                            any(turns_normals(material, PrimitiveIds(id).faces_away(), word)),
                            !state.lit_per_pixel && !shows_buffer_);
    }

    // The weights of a line or a point go to the corners that it was made from.
    const std::array<int, 3> corners = corners_in_use(owner);
    for (Vec3* weights : {&fragment.weights, &fragment.uv_weights}) {
      const Vec3 of_record = std::exchange(*weights, {});
      for (int k = 0; k < 3; ++k) (*weights)[corners[k]] += of_record[k];
    }

    // Vertices hand on their uv only where a pixel needs it, and their alpha times the opacity.
    if (material.takes_vertex_alpha) fragment.vertex_alpha = 0;
    for (int k = 0; k < 3; ++k) {
      const VertexWorking& vertex = fragment.vertices[k];
      for (int i = 0; i < 2 && (shows_buffer_ || !state.varyings.uv[0]); ++i) {
        fragment.uv[i] += fragment.uv_weights[k] * vertex.uv[i];
      }
      const double weight = fragment.flat_vertex ? fragment.flat_vertex == k : fragment.weights[k];
      if (material.takes_vertex_alpha) fragment.vertex_alpha += weight * vertex.alpha;
    }
    const auto& [a, b, c] = fragment.vertices;
    if (material.takes_vertex_alpha) {
      fragment.vertex_alpha =
          std::clamp(fragment.vertex_alpha, std::min({a.alpha, b.alpha, c.alpha}),
                     std::max({a.alpha, b.alpha, c.alpha}));
    }
  }

  const PreparedScene& scene_;
  bool shows_buffer_;
  VertexInspector vertices_;
  std::vector<BinnedMeshlet> binned_;
  std::unique_ptr<Pipeline<Recorder>> pipeline_{new Pipeline<Recorder>};
  std::map<PrimitiveId, std::size_t> fragments_;
  PixelWorking working_;
};

}  // namespace

struct Explainer::State {
  explicit State(const Scene& scene) : preparation(scene) {
    preparation.load_all_levels();
    Workers workers(choose_instruction_set(""));
    bins.fill(preparation.prepared(), workers);
    shadows = make_shadow_maps(preparation, workers.instruction_set());
  }

  Preparation preparation;
  CameraMatrices camera = camera_matrices(preparation.scene().camera, preparation.scene().image);
  Bins bins;
  std::unique_ptr<ShadowMaps> shadows;
};

Explainer::Explainer(const Scene& scene) : state_(std::make_unique<State>(scene)) {}
Explainer::Explainer(Explainer&&) noexcept = default;
Explainer& Explainer::operator=(Explainer&&) noexcept = default;
Explainer::~Explainer() = default;

PixelWorking Explainer::pixel(int x, int y) const {
  const PreparedScene& scene = state_->preparation.prepared();
  if (x < 0 || y < 0 || x >= scene.width || y >= scene.height) {
    throw Error({fmt::format("pixel {},{} is outside the image; choose one from 0,0 to {},{}", x, y,
                             scene.width - 1, scene.height - 1)});
  }
  PixelWorking pixel =
      PixelInspector(state_->preparation, state_->bins, state_->shadows.get(), x, y).take();
  pixel.view = state_->camera.view;
  pixel.projection = state_->camera.projection;
  for (FragmentWorking& fragment : pixel.fragments) {
    for (VertexWorking& vertex : fragment.vertices)
      vertex.clip = teaching::to_clip(pixel.projection, vertex.position);
    teaching::complete_projection(state_->preparation.scene(), fragment);
  }
  return pixel;
}

void Explainer::vertices(
    std::size_t object, const std::function<void(std::size_t, const VertexWorking&)>& visit) const {
  const PreparedScene& scene = state_->preparation.prepared();
  if (object >= state_->preparation.scene().objects.size()) {
    throw Error({fmt::format("the scene has no object {}; count them from 0", object)});
  }

  struct Use {
    std::pair<int, int> vertex_and_material;
    const Draw* draw;
    int vertex;  ///< Among those of the draw's meshlets.
  };
  std::vector<Use> uses;
  const auto before = [&](const Draw& draw) { return std::cmp_less(draw.instance.object, object); };
  for (auto draw = std::partition_point(scene.draws.begin(), scene.draws.end(), before);
       draw != scene.draws.end() && std::cmp_equal(draw->instance.object, object); ++draw) {
    for (const Meshlet& meshlet : draw->meshlets().list) {
      for (int i = meshlet.first_vertex; i < meshlet.first_vertex + meshlet.vertex_count; ++i) {
        uses.push_back({{draw->instance.first_vertex + draw->meshlets().vertex_index[i],
                         draw->material_index(meshlet)},
                        &*draw,
                        i});
      }
    }
  }
  std::stable_sort(uses.begin(), uses.end(), [](const Use& a, const Use& b) {
    return a.vertex_and_material < b.vertex_and_material;
  });

  VertexInspector inspector(state_->preparation);
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const auto& [key, draw, vertex] = uses[i];
    if (i > 0 && key == uses[i - 1].vertex_and_material) continue;
    VertexWorking working = inspector.explain(
        *draw, scene.materials[draw->first_material + key.second], vertex, false, true);
    working.clip = teaching::to_clip(state_->camera.projection, working.position);
    visit(key.second, working);
  }
}

}  // namespace gouraud
