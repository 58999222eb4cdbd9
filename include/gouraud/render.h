// From a scene to pixels. The pixels depend on the scene alone, not on any option here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gouraud/error.h"
#include "gouraud/image.h"
#include "gouraud/scene.h"

namespace gouraud {

/// Goes up with each release that moves a pixel.
inline constexpr int kPixelRevision = 3;

struct RenderOptions {
  int threads = 0;     ///< 0: every core, or as many as the caller's oneTBB arena has.
  std::string simd{};  ///< The best instruction set to use: "avx512", "avx2", "scalar"... or any.
};

/// The instruction sets that this machine can run, best first.
std::vector<std::string> instruction_sets();

/// The one that `options` selects. Throws Error if it names none that is known.
std::string instruction_set(const RenderOptions& options);

/// The view depths that Show::kDepth draws as white and as black, with a linear scale between.
struct DepthScale {
  double white = 0;
  double black = 1;
};

/// What is seen at a pixel. Each is -1 where nothing is.
struct PixelOwner {
  std::int32_t object = -1;    ///< In Scene::objects.
  std::int32_t material = -1;  ///< In Object::materials; 0 if it has none.
  std::int32_t triangle = -1;  ///< In the mesh; -1 for one of its lines or points.
};

/// One output of a frame. Set the first three fields; `render` fills one of the others, with the
/// top row first. The buffers (Show::kNormal and those after it) hold the nearest surface at each
/// pixel's centre, never a mean of two, and 0 where nothing is.
struct RenderTarget {
  Show show = Show::kColor;
  bool exact = false;  ///< Numbers in place of an image. Only the buffers have them.
  std::optional<DepthScale> depth_scale{};  ///< Of a kDepth image. Unset: this frame's own.

  Image image{};
  /// For each pixel: its depth along the view axis in scene units; its view-space normal, of length
  /// 1; its u and v; or the share of the light that it sees, from 0 to 1.
  std::vector<float> numbers{};
  std::vector<PixelOwner> owners{};     ///< For kObject.
  std::vector<std::int32_t> indices{};  ///< For kPart and kMaterial; -1 where nothing is.
};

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
  /// unlit, or the scene's sizes are too far apart for floats, the warnings say so. If it throws,
  /// `image` holds no pixels.
  Warnings render(Image& image);

  /// Draws a frame into several targets, whatever the scene's own `show`. Those that take the same
  /// samples share one pass of scan conversion.
  Warnings render(std::span<RenderTarget> targets);

  /// The scale that fits the scene as the camera in use sees it.
  DepthScale depth_scale() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// One frame, without its warnings. Throws Error if the scene or the options are not valid.
Image render(const Scene& scene, const RenderOptions& options = {});

/// The colour that Show::kObject gives the object with this index. Each has its own.
Rgba object_color(std::size_t index);

/// The name of each number in a kPart buffer. Each object's parts have numbers of their own, and
/// what is in no part has the object's name. An image gives number n the colour `object_color(n)`.
std::vector<std::string> part_names(const Scene& scene);

/// The same for kMaterial. A name has one number in all objects, but two materials of one name
/// within an object stay two.
std::vector<std::string> material_names(const Scene& scene);

/// Throws Error if the scene is not valid.
DepthScale depth_scale(const Scene& scene);

}  // namespace gouraud
