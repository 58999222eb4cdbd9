// Where a frame's pixels go: the memory of the caller's render targets.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "gouraud/render.h"
#include "renderer/prepare/preparation.h"

namespace gouraud {

/// A tile's depth buffer, as a part of a shadow map.
struct ShadowPage {
  float nearest, farthest;  ///< Of its depths. Most pixels are beyond one, and need no filter.
  std::array<float, std::size_t{kMaxTileSide} * kMaxTileSide> depths;
};

/// One of the first five pointers is set. Rows run from the top.
struct Output {
  Show show = Show::kColor;
  std::uint8_t* bytes = nullptr;
  float* numbers = nullptr;
  PixelOwner* owners = nullptr;
  std::int32_t* indices = nullptr;
  ShadowPage* page = nullptr;
  const Numbering* numbering = nullptr;  ///< For the part and material buffers.
  float grey_slope = 0;                  ///< A depth image's grey = offset + slope x view z.
  float grey_offset = 0;
  Rectangle area{};  ///< The pixels that it has room for.

  std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y - area.top) * area.width() + (x - area.left);
  }
};

/// The whole image, with no pointer yet. Throws Error if the target asks for numbers that it cannot
/// have.
Output describe_output(const RenderTarget& target, const Preparation& preparation);

constexpr int numbers_in_a_pixel(Show show) {
  return show == Show::kNormal ? 3 : show == Show::kUv ? 2 : 1;
}

/// Targets that are drawn together: one term of the lighting, the buffers, or both.
struct RenderPass {
  Show show;
  std::vector<RenderTarget*> targets;
};

/// The buffers have one sample in a pixel and no ground, so they share a pass only with an image
/// that is alike in both.
std::vector<RenderPass> plan_passes(std::span<RenderTarget> targets, const Scene& scene);

/// Sizes the targets of one pass. A std::vector zeroes what it gains, so they grow a band of rows
/// at a time, on whichever thread first needs it, while the others draw.
class Outputs {
 public:
  Outputs(std::span<RenderTarget* const> targets, const Preparation& preparation);

  std::span<const Output> list() const { return outputs_; }

  /// The first `rows` exist once this returns. Any thread may call it.
  void make_rows(int rows);

 private:
  std::span<RenderTarget* const> targets_;
  std::vector<Output> outputs_;
  std::size_t width_;
  std::mutex mutex_;
};

}  // namespace gouraud
