// Shades the stacks of the A-buffer a level at a time, so that a hit need not be shaded once the
// levels before it have hidden it.
#pragma once

#include <vector>

#include "pipeline/multisampling.h"
#include "raster/a_buffer.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// `drop_hidden(stack, level)` removes the hits that cannot be seen from that level, which is
/// numbered among all the A-buffer's. `shaded(stack, level)` is called when its colours are ready,
/// and returns whether any later level can matter; if not, the stack's height is cut there.
template <class Observer, class DropHidden, class Shaded>
HWY_INLINE void shade_stacks(std::span<Stack> stacks, ABuffer& hits, const CellGrid& grid,
                             SampleShader<Observer>& shader, ColorCells& layers,
                             std::vector<Stack*>& open, const DropHidden& drop_hidden,
                             const Shaded& shaded) {
  const int samples = grid.samples;
  layers.clear(hits.level_count(), samples, all_channels(0));
  open.clear();
  for (Stack& stack : stacks) open.push_back(&stack);

  for (int depth = 0; !open.empty(); ++depth) {
    for (const Stack* stack : open) {
      const int level = stack->first_level + depth;
      drop_hidden(*stack, level);
      shader.request(hits.ids() + level * samples, samples, grid.x_of(stack->column),
                     static_cast<float>(stack->y), layers, level);
    }
    shader.finish(samples, layers);

    std::size_t kept = 0;
    for (Stack* stack : open) {
      if (!shaded(*stack, stack->first_level + depth)) stack->height = depth + 1;
      open[kept] = stack;
      kept += depth + 1 < stack->height;
    }
    open.resize(kept);
  }
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
