// Shades the stacks of the A-buffer a level at a time, so that a hit need not be shaded once the
// levels before it have hidden it.
#pragma once

#include <vector>

#include "renderer/pipeline/multisampling.h"
#include "renderer/raster/a_buffer.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

template <class Observer>
class StackShader {
 public:
  StackShader(SampleShader<Observer>& shader, ABuffer& hits) : shader_(shader), hits_(hits) {}

  /// Shades every hit.
  HWY_NOINLINE void shade_all(std::span<Stacks> stacks, const CellGrid& grid) {
    with_samples_known(grid.samples, [&](int samples) GOURAUD_INLINE {
      shade_levels(
          stacks, grid, samples, [](Stacks&, int) {}, [](Stacks&, int) { return true; }, false);
    });
    shader_.finish(grid.samples, layers);
  }

  /// Of sorted stacks: shades each sample's hits down to the first that hides the rest. A level's
  /// depths have served their purpose, so each is overwritten with whether the sample is still
  /// open.
  HWY_NOINLINE void shade_until_hidden(std::span<Stacks> stacks, const CellGrid& grid) {
    with_samples_known(grid.samples, [&](int samples) GOURAUD_INLINE {
      Float* const open = hits_.depths();
      Int* const ids = hits_.ids();
      const auto drop_hidden = [=](const Stacks& some, int rank) GOURAUD_INLINE {
        const int size = some.cells.rows * samples;
        for (int at = some.level(0, rank) * samples, end = at + size; at < end; ++at) {
          open[at] = rank == 0 ? 1.F : open[at - size];
          ids[at] = select(open[at] > 0.F, ids[at], kNoPrimitive);
        }
      };
      const auto shaded = [=, this](const Stacks& some, int rank) GOURAUD_INLINE {
        Mask still_open = no_lanes();
        for (int level = some.level(0, rank); level < some.level(0, rank + 1); ++level) {
          for (int s = 0, at = level * samples; s < samples; ++s, ++at) {
            open[at] = select(hides_what_is_behind(layers.at(level, s, samples)), 0.F, open[at]);
            still_open = still_open | (open[at] > 0.F);
          }
        }
        return any(still_open);
      };
      shade_levels(stacks, grid, samples, drop_hidden, shaded, true);
    });
  }

  /// `drop_hidden(stacks, rank)` removes the hits that cannot be seen from their levels at a
  /// rank. With `waits`, those levels' colours are ready when `shaded(stacks, rank)` is called.
  /// That returns whether any later level matters; if not, the stacks are cut.
  HWY_INLINE void shade_levels(std::span<Stacks> stacks, const CellGrid grid, int samples,
                               const auto& drop_hidden, const auto& shaded, bool waits) {
    layers.clear(hits_.level_count(), samples, all_channels(0));
    open_.clear();
    for (Stacks& some : stacks) open_.push_back(&some);

    const Int* const ids = hits_.ids();
    std::span open = open_;
    for (int rank = 0; !open.empty(); ++rank) {
      for (Stacks* some : open) {
        drop_hidden(*some, rank);
        CellRuns runs;
        runs.find(ids, some->levels(rank), samples);
        shader_.request(ids, some->levels(rank), runs, samples, grid.x_of(some->column), some->y,
                        layers);
      }
      if (waits) shader_.finish(samples, layers);

      std::size_t kept = 0;
      for (Stacks* some : open) {
        if (!shaded(*some, rank)) some->height = rank + 1;
        open[kept] = some;
        kept += rank + 1 < some->height;
      }
      open = open.first(kept);
    }
  }

  ColorCells layers;  ///< For each level of the A-buffer.

 private:
  SampleShader<Observer>& shader_;
  ABuffer& hits_;
  std::vector<Stacks*> open_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
