// Multisampling: colours every sample, yet shades each primitive once in a pixel, at its centre.
//
// A pixel's first sample is shaded where it lies. Its few other primitives, at edges, are packed
// into full vectors, shaded, and handed back.
#pragma once

#include <cstring>
#include <vector>

#include "renderer/pipeline/color_cells.h"
#include "renderer/pipeline/request_queues.h"
#include "renderer/raster/runs.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

template <class Observer>
class SampleShader {
 public:
  SampleShader(Statistics& statistics, Observer& observer) : queues(statistics, observer) {}

  /// `ids` has a vector for each sample of each cell of `colors`. Once `finish` has returned, each
  /// sample in the column that has a primitive has its colour. `x` and `top` are its first pixels'.
  HWY_INLINE void request(const Int* ids, const CellColumn column, const CellRuns& runs,
                          int samples, Float x, Float top, ColorCells& colors) {
    Color4* const results = colors.first(0);
    runs.for_each([&](int row, int rows) GOURAUD_INLINE {
      const int cell = column.cell_at(row);
      const Int* const here = ids + cell * samples;
      const Float y = top + to_float(row);
      if (samples > 1 && rows == 1) {
        list_extras(here, samples, x, y, colors, cell);
      } else if (samples > 1 && any(present(*here))) {
        for (int i = 0; i < rows; ++i) colors.unite(column.cell_at(row + i));
      }
      queues.request(*here, x, y, results + cell * samples, rows, column.stride * samples);
    });
  }

  HWY_NOINLINE void finish(int samples, ColorCells& colors) {
    grow(extra_colors_, extra_count_ / kLanes + 1);
    for (int i = 0; i < extra_count_; i += kLanes) {
      const Int ids = select(lanes_below(extra_count_ - i), load(&extra_ids_[i]), kNoPrimitive);
      queues.request(ids, load(&extra_x_[i]), load(&extra_y_[i]), &extra_colors_[i / kLanes]);
    }
    queues.finish();
    hand_back(colors);
    with_samples_known(samples, [&](int known) GOURAUD_INLINE {
      for (const auto& [ids, cell] : mixed_cells_) share_colors(ids, known, colors.first(cell));
    });
    mixed_cells_.clear();
  }

  RequestQueues<Observer> queues;

 private:
  static constexpr int kColorWords = 2 * kLanes;

  struct MixedCell {
    const Int* ids;
    int cell;
  };

  /// Lists the samples whose primitive no earlier sample of their pixel has.
  HWY_INLINE void list_extras(const Int* ids, int samples, Float x, Float y, ColorCells& colors,
                              int cell) {
    Mask alike = ids[1] == ids[0];
    for (int s = 2; s < samples; ++s) alike = alike & (ids[s] == ids[0]);
    if (all(alike) && !colors.mixed(cell)) return;

    colors.separate(cell, samples);
    mixed_cells_.push_back({ids, cell});
    if (extra_count_ + kMaxSamples * kLanes > std::ssize(extra_ids_)) make_room();
    for (int s = 1; s < samples; ++s) {
      Mask is_new = present(ids[s]);
      for (int t = 0; t < s; ++t) is_new = but_not(is_new, ids[s] == ids[t]);
      const Packer pack(is_new);
      const int at = extra_count_;
      pack(&extra_ids_[at], ids[s]);
      pack(&extra_x_[at], x);
      store(&extra_y_[at], y);
      pack(&extra_homes_[at], lane_index() + (cell * samples + s) * kColorWords);
      extra_count_ = at + pack.size();
    }
  }

  HWY_NOINLINE void make_room() {
    const std::size_t room = 2 * extra_count_ + 64 * kLanes;
    extra_ids_.resize(room);
    extra_x_.resize(room);
    extra_y_.resize(room);
    extra_homes_.resize(room);
  }

  HWY_INLINE void hand_back(ColorCells& colors) {
    const unsigned count = std::exchange(extra_count_, 0);
    if (count == 0) return;
    auto* const homes = reinterpret_cast<std::int32_t*>(colors.first(0));
    const auto* const shaded = reinterpret_cast<const std::int32_t*>(extra_colors_.data());
    const std::int32_t* const home_of = extra_homes_.data();
    for (unsigned i = 0; i < count; ++i) {
      // Each whole vector before this lane takes two vectors of words.
      const std::int32_t* from = shaded + i + (i & -kLanes);
      std::int32_t* to = homes + home_of[i];
      std::memcpy(to, from, sizeof *to);
      std::memcpy(to + kLanes, from + kLanes, sizeof *to);
    }
  }

  /// Gives each sample the colour of an earlier one with the same primitive.
  static HWY_INLINE void share_colors(const Int* ids, int samples, Color4* colors) {
    for (int s = 1; s < samples; ++s) {
      const Mask shaded = present(ids[s]);
      Color4 color = colors[s];
      for (int t = 0; t < s; ++t) color = select(shaded & (ids[s] == ids[t]), colors[t], color);
      colors[s] = color;
    }
  }

  std::vector<MixedCell> mixed_cells_;
  int extra_count_ = 0;
  Buffer<std::int32_t> extra_ids_;
  Buffer<float> extra_x_;
  Buffer<float> extra_y_;
  Buffer<std::int32_t> extra_homes_;  ///< Which word of the colours its red and blue go to.
  Buffer<Color4> extra_colors_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
