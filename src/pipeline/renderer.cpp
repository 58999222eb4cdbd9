// The renderer from the top. docs/pipeline.md gives each stage's file, in reading order.
#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <optional>

#include "gouraud/render.h"
#include "pipeline/tiling.h"
#include "prepare/empty_image.h"
#include "prepare/lost_precision.h"
#include "prepare/prepared_scene.h"

namespace gouraud {
namespace {

/// The caller's own threads, or a stated number.
class Threads {
 public:
  explicit Threads(int count) {
    if (count < 0) throw Error({fmt::format("cannot run {} threads; ask for 0 or more", count)});
    if (count > 0) arena_.emplace(count);
  }

  /// While it waits, the calling thread takes up none of its caller's other tasks. Those could
  /// come back to this same Renderer, if the caller keeps one for each thread.
  template <class Work>
  auto run(const Work& work) {
    const auto isolated = [&] { return tbb::this_task_arena::isolate(work); };
    return arena_ ? arena_->execute(isolated) : isolated();
  }

 private:
  std::optional<tbb::task_arena> arena_;
};

void resize_for(const Frame& frame, Image& image) {
  image.width = frame.width;
  image.height = frame.height;
  image.channels = frame.has_alpha ? 4 : 3;
  image.pixels.resize(image.offset(0, image.height));
}

}  // namespace

struct Renderer::State {
  State(const Scene& source, const RenderOptions& options)
      : threads(options.threads), tiler(choose_instruction_set(options.simd)) {
    threads.run([&] { scene.emplace(source); });
  }

  Threads threads;
  Tiler tiler;
  std::optional<PreparedScene> scene;
};

Renderer::Renderer(const Scene& scene, const RenderOptions& options)
    : state_(std::make_unique<State>(scene, options)) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

const Camera& Renderer::camera() const { return state_->scene->scene().camera; }

void Renderer::set_camera(const Camera& camera) {
  state_->threads.run([&] { state_->scene->set_camera(camera); });
}

Warnings Renderer::render(Image& image) {
  return state_->threads.run([&] {
    const Frame& frame = state_->scene->frame();
    resize_for(frame, image);
    state_->tiler.bin_meshlets(frame);  // Stage 1. TileRenderer::render has the rest.
    const Progress progress = state_->tiler.render_tiles(frame, image);
    const Warnings imprecise = explain_lost_precision(*state_->scene, progress);
    return imprecise.empty() ? explain_empty_picture(*state_->scene, progress) : imprecise;
  });
}

DepthScale Renderer::depth_scale() const { return state_->scene->depth_scale(); }

Image render(const Scene& scene, const RenderOptions& options) {
  Image image;
  Renderer(scene, options).render(image);
  return image;
}

}  // namespace gouraud
