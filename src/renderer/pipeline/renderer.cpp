// A frame from the top: it is cut into tiles, and the threads run draw_tile.h on each.
#include <optional>
#include <utility>

#include "gouraud/render.h"
#include "renderer/pipeline/binning.h"
#include "renderer/pipeline/shadow_maps.h"
#include "renderer/pipeline/warnings.h"

namespace gouraud {

Statistics draw_frame(const PreparedScene& scene, Outputs& outputs, Bins& bins, Workers& workers,
                      ShadowMaps* shadows) {
  bins.fill(scene, workers);  // 1. Find each meshlet's place on the screen.
  workers.for_each(bins.tile_count(), [&](int tile, Worker& worker) {
    outputs.make_rows(bins.tile(tile).bottom - scene.image().top);
    bins.collect(tile, worker.binned);
    worker.kernel->draw(scene, shadows, bins.tile(tile), worker.binned, outputs.list());  // 2 to 6.
  });
  return workers.take_statistics();
}

struct Renderer::State {
  State(const Scene& scene, const RenderOptions& options)
      : threads(options.threads), workers(choose_instruction_set(options.simd)) {
    threads.run([&] { preparation.emplace(scene); });
    shadows = make_shadow_maps(*preparation, workers.instruction_set());
  }

  /// Targets that one pass can fill. If it wanted mipmap levels that were not kept, it is repeated.
  Statistics draw(Preparation& scene, const RenderPass& pass) {
    scene.set_show(pass.show);
    Outputs outputs(pass.targets, scene);
    if (shadows) shadows->follow_lights();
    for (;;) {
      Statistics statistics = draw_frame(scene.prepared(), outputs, bins, workers, shadows.get());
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
    for (const RenderPass& pass : plan_passes(targets, preparation->scene())) {
      statistics.add(draw(*preparation, pass));
      shows_color |= pass.show == Show::kColor;
    }
    statistics.bright |= !shows_color;  // One term, or a buffer, may well be black.
    Warnings imprecise = explain_lost_precision(*preparation, statistics);
    if (!imprecise.empty() || targets.empty()) return imprecise;
    const Warnings empty =
        explain_empty_image(*preparation, statistics, [&] { return is_bright_without_fog(); });
    return empty.empty() ? explain_missing_shadows(preparation->scene(), targets) : empty;
  }

  Threads threads;
  Workers workers;
  Bins bins;
  std::optional<Preparation> preparation;
  std::unique_ptr<ShadowMaps> shadows;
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
