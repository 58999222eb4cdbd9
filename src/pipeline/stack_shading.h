// Shades the stacks of the A-buffer a level at a time, so that a hit need not be shaded once the
// levels before it have hidden it.
#pragma once

#include <vector>

#include "pipeline/multisampling.h"
#include "raster/a_buffer.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

template <class Observer>
class StackShader {
 public:
  StackShader(SampleShader<Observer>& shader, ABuffer& hits) : shader_(shader), hits_(hits) {}

  /// Shades every hit.
  HWY_NOINLINE void shade_all(std::span<Stack> stacks, const CellGrid& grid) {
    with_samples_known(grid.samples, [&](int samples) GOURAUD_INLINE {
      shade_levels(
          stacks, grid, samples, [](Stack&, int) {}, [](Stack&, int) { return true; }, false);
    });
    shader_.finish(grid.samples, layers);
  }

  /// Of sorted stacks: shades each sample's hits down to the first that hides the rest. A level's
  /// depths have served their purpose, so each is overwritten with whether the sample is still
  /// open.
  HWY_NOINLINE void shade_until_hidden(std::span<Stack> stacks, const CellGrid& grid) {
    with_samples_known(grid.samples, [&](int samples) GOURAUD_INLINE {
      Float* const open = hits_.depths();
      Int* const ids = hits_.ids();
      const auto drop_hidden = [=](const Stack& stack, int level) GOURAUD_INLINE {
        for (int at = level * samples; at < (level + 1) * samples; ++at) {
          open[at] = level == stack.first_level ? 1.F : open[at - samples];
          ids[at] = select(open[at] > 0.F, ids[at], kNoPrimitive);
        }
      };
      const auto shaded = [=, this](const Stack&, int level) GOURAUD_INLINE {
        Mask still_open = no_lanes();
        for (int s = 0, at = level * samples; s < samples; ++s, ++at) {
          open[at] = select(hides_what_is_behind(layers.at(level, s, samples)), 0.F, open[at]);
          still_open = still_open | (open[at] > 0.F);
        }
        return any(still_open);
      };
      shade_levels(stacks, grid, samples, drop_hidden, shaded, true);
    });
  }

  /// `drop_hidden(stack, level)` removes the hits that cannot be seen from a level, which is
  /// numbered among all the A-buffer's. With `waits`, its colours are ready when `shaded(stack,
  /// level)` is called. That returns whether any later level matters; if not, the stack is cut.
  HWY_INLINE void shade_levels(std::span<Stack> stacks, const CellGrid grid, int samples,
                               const auto& drop_hidden, const auto& shaded, bool waits) {
    layers.clear(hits_.level_count(), samples, all_channels(0));
    open_.clear();
    for (Stack& stack : stacks) open_.push_back(&stack);

    const Int* const ids = hits_.ids();
    std::span open = open_;
    for (int depth = 0; !open.empty(); ++depth) {
      for (Stack* stack : open) {
        const int level = stack->first_level + depth;
        drop_hidden(*stack, level);
        shader_.request(ids + level * samples, samples, grid.x_of(stack->column), stack->y, layers,
                        level);
      }
      if (waits) shader_.finish(samples, layers);

      std::size_t kept = 0;
      for (Stack* stack : open) {
        if (!shaded(*stack, stack->first_level + depth)) stack->height = depth + 1;
        open[kept] = stack;
        kept += depth + 1 < stack->height;
      }
      open = open.first(kept);
    }
  }

  ColorCells layers;  ///< For each level of the A-buffer.

 private:
  SampleShader<Observer>& shader_;
  ABuffer& hits_;
  std::vector<Stack*> open_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
