// From a scene to pixels. The pixels depend on the scene alone, not on any option here.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "gouraud/error.h"
#include "gouraud/image.h"
#include "gouraud/scene.h"

namespace gouraud {

struct RenderOptions {
  int threads = 0;     ///< 0: every core, or as many as the caller's oneTBB arena has.
  std::string simd{};  ///< The best instruction set to use: "avx512", "avx2", "scalar"... or any.
};

/// The instruction sets that this machine can run, best first.
std::vector<std::string> instruction_sets();

/// The one that `options` selects. Throws Error if it names none that is known.
std::string instruction_set(const RenderOptions& options);

/// A scene prepared for many frames. It keeps its working memory between them, so each serves one
/// thread at a time; any number of Renderers may run at once and share meshes and textures.
class Renderer {
 public:
  /// Throws Error if the scene or the options are not valid.
  explicit Renderer(const Scene& scene, const RenderOptions& options = {});
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  /// The camera in use, placed as `placed_camera` does.
  const Camera& camera() const;

  /// Throws Error if the camera is not valid.
  void set_camera(const Camera& camera);

  /// Draws a frame into `image`, reusing its memory. If the picture comes out empty or wholly
  /// unlit, or the scene's sizes are too far apart for floats, the warnings say so.
  Warnings render(Image& image);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// One frame, without its warnings. Throws Error if the scene or the options are not valid.
Image render(const Scene& scene, const RenderOptions& options = {});

/// The colour that Show::kObject gives the object with this index. Each has its own.
Rgba object_color(std::size_t index);

/// The view depths that Show::kDepth draws as white and as black, with a linear scale between.
struct DepthScale {
  double white = 0;
  double black = 1;
};

/// Throws Error if the scene is not valid.
DepthScale depth_scale(const Scene& scene);

}  // namespace gouraud
