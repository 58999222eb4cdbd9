// The renderer from the top. docs/pipeline.md gives each stage's file, in reading order.
#include <optional>
#include <utility>

#include "gouraud/render.h"
#include "renderer/pipeline/binning.h"
#include "renderer/pipeline/draw_queue.h"
#include "renderer/pipeline/strips.h"
#include "renderer/pipeline/warnings/empty_image.h"
#include "renderer/pipeline/warnings/lost_precision.h"

namespace gouraud {
namespace {

/// False if the tile has to be split.
bool draw_layer(const TileLayer& layer, const Rectangle& tile, int samples, Stages& stages) {
  const auto shade = [&](Pass pass) {
    stages.shade_vertices(pass);  // 4. Light the vertices that turned out to be visible.
    do {
      stages.shade_pixels(pass);  // 5. Interpolate, texture and fog.
      stages.blend(pass);         // 6. Blend. write_pixels then averages the samples.
    } while (stages.waiting_area() > 0);
  };
  const auto draw = [&](Pass pass, const Rectangle& region) {
    // An alpha-tested surface is shaded even if a later one hides it, so its order matters most.
    const bool shades_early = pass == Pass::kAlphaTested;
    for (DrawQueue queue(layer[pass]); !queue.empty() && !stages.overfull();) {
      const TileMeshlet& meshlet = queue.take();
      const TileMeshlet* const next = queue.next_fresh();
      if (!stages.assemble(meshlet, next, region)) continue;  // 2. Transform, cull and clip.
      if (shades_early && queue.put_back(stages.mean_depth())) continue;
      stages.scan_convert(pass);  // 3. Scan, and test depth.
      if (shades_early && stages.waiting_area() > kShareToShade) shade(pass);
    }
    if (stages.waiting_area() > 0) shade(pass);
  };

  // An alpha test must be shaded before it can write depth. Opaque surfaces wait until it has.
  stages.clear_depth();
  draw(Pass::kOpaque, tile);
  draw(Pass::kAlphaTested, tile);
  if (stages.overfull()) return false;
  shade(Pass::kOpaque);

  for (const Rectangle& strip : cut_into_strips(tile, samples, layer[Pass::kTranslucent])) {
    draw(Pass::kTranslucent, strip);
  }
  return true;
}

}  // namespace

void draw_tile(const PreparedScene& scene, const Rectangle& tile,
               std::span<const BinnedMeshlet> binned, std::span<const Output> outputs,
               Stages& stages) {
  stages.meshlets.reset(scene, tile, binned);
  stages.begin_tile(scene, outputs);
  for (const TileLayer& layer : stages.meshlets.layers()) {
    if (draw_layer(layer, stages.meshlets.extent(), scene.samples, stages)) continue;
    const int middle = tile.top + tile.height() / 2;
    ++stages.statistics.split_tiles;
    draw_tile(scene, {tile.left, tile.top, tile.right, middle}, binned, outputs, stages);
    draw_tile(scene, {tile.left, middle, tile.right, tile.bottom}, binned, outputs, stages);
    return;
  }
  stages.write_pixels(tile);
}

Statistics draw_frame(const PreparedScene& scene, Outputs& outputs, Bins& bins, Workers& workers) {
  bins.fill(scene, workers);  // 1. Find each meshlet's place on the screen.
  workers.for_each(bins.tile_count(), [&](int tile, Worker& worker) {
    outputs.make_rows(bins.tile(tile).bottom - scene.image().top);
    bins.collect(tile, worker.binned);
    draw_tile(scene, bins.tile(tile), worker.binned, outputs.list(), *worker.stages);
  });
  return workers.take_statistics();
}

struct Renderer::State {
  State(const Scene& scene, const RenderOptions& options)
      : threads(options.threads), workers(choose_instruction_set(options.simd)) {
    threads.run([&] { preparation.emplace(scene); });
  }

  /// Targets that one pass can fill. If it wanted mipmap levels that were not kept, it is repeated.
  Statistics draw(Preparation& scene, const RenderPass& pass) {
    scene.set_show(pass.show);
    Outputs outputs(pass.targets, scene);
    for (;;) {
      Statistics statistics = draw_frame(scene.prepared(), outputs, bins, workers);
      if (statistics.missing_levels.empty()) return statistics;
      scene.load_levels(statistics.missing_levels);
    }
  }

  bool is_bright_without_fog() {
    Scene clear = preparation->scene();
    clear.fog.reset();
    Preparation scene(clear);
    RenderTarget target;
    return draw(scene, {Show::kColor, {&target}}).bright;
  }

  Warnings render(std::span<RenderTarget> targets) {
    Statistics statistics;
    bool shows_color = false;
    for (const RenderPass& pass : plan_passes(targets, preparation->scene().image.samples)) {
      statistics.add(draw(*preparation, pass));
      shows_color |= pass.show == Show::kColor;
    }
    statistics.bright |= !shows_color;  // One term, or a buffer, may well be black.
    Warnings imprecise = explain_lost_precision(*preparation, statistics);
    if (!imprecise.empty() || targets.empty()) return imprecise;
    return explain_empty_image(*preparation, statistics, [&] { return is_bright_without_fog(); });
  }

  Threads threads;
  Workers workers;
  Bins bins;
  std::optional<Preparation> preparation;
};

Renderer::Renderer(const Scene& scene, const RenderOptions& options)
    : state_(std::make_unique<State>(scene, options)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

const Camera& Renderer::camera() const { return state_->preparation->scene().camera; }

DepthScale Renderer::depth_scale() const { return state_->preparation->depth_scale(); }

void Renderer::set_camera(const Camera& camera) {
  state_->threads.run([&] { state_->preparation->set_camera(camera); });
}

Warnings Renderer::render(std::span<RenderTarget> targets) {
  Warnings warnings;
  state_->threads.run([&] { warnings = state_->render(targets); });
  return warnings;
}

Warnings Renderer::render(Image& image) {
  RenderTarget target = {.show = state_->preparation->scene().image.show,
                         .image = std::exchange(image, {})};
  Warnings warnings = render({&target, 1});
  image = std::move(target.image);
  return warnings;
}

Image render(const Scene& scene, const RenderOptions& options) {
  Image image;
  Renderer(scene, options).render(image);
  return image;
}

}  // namespace gouraud
