// Stage 5: gives each sample the colour of the primitive that it sees.
//
// With several samples, a primitive is still shaded only once in a pixel, at its centre. The first
// sample's primitive is shaded in place. The few others, at edges, are extras: they are packed into
// full vectors, shaded, and handed back.
#pragma once

#include <cstring>
#include <vector>

#include "renderer/pipeline/batching.h"
#include "renderer/pipeline/framebuffer.h"
#include "renderer/raster/runs.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

template <class Observer>
class PixelStage {
 public:
  PixelStage(Tile& tile, Observer& observer) : batcher(tile, observer), tile_(tile) {}

  /// Colours a whole tile. Going down each column of cells meets one triangle, and nearby texels,
  /// many times in a row.
  HWY_NOINLINE void shade(const VisibleSamples visible, const Records& records,
                          ColorCells& colors) {
    const CellGrid grid = tile_.grid;
    begin(records);
    with_samples_known(grid.samples, [&](int samples) GOURAUD_INLINE {
      for (int column = 0; column < grid.columns; ++column) {
        request(visible.ids, grid.cells_of(column), visible.runs[column], samples,
                grid.x_of(column), static_cast<float>(grid.area.top), colors);
      }
    });
    finish(colors);
  }

  void begin(const Records& records) { batcher.begin(records); }

  /// `ids` has a vector for each sample of each cell of `colors`. Once `finish` has returned, each
  /// sample in the column that has a primitive has its colour. `x` and `top` are its first pixels'.
  HWY_INLINE void request(const PrimitiveIds* ids, const CellColumn column, const CellRuns& runs,
                          int samples, Float x, Float top, ColorCells& colors) {
    Color4* const results = colors.first(0);
    runs.for_each([&](int row, int rows) GOURAUD_INLINE {
      const int cell = column.cell_at(row);
      const PrimitiveIds* const here = ids + cell * samples;
      const Float y = top + to_float(row);
      if (samples > 1 && rows == 1) {
        list_extras(here, samples, x, y, colors, cell);
      } else if (samples > 1 && any(here->present())) {
        for (int i = 0; i < rows; ++i) colors.unite(column.cell_at(row + i));
      }
      batcher.request(*here, x, y, results + cell * samples, rows, column.stride * samples);
    });
  }

  HWY_NOINLINE void finish(ColorCells& colors) {
    grow(extra_colors_, extra_count_ / kLanes + 1);
    for (int i = 0; i < extra_count_; i += kLanes) {
      const PrimitiveIds ids = only(lanes_below(extra_count_ - i), load(&extra_ids_[i]));
      batcher.set_samples(&extra_samples_[i]);
      batcher.request(ids, load(&extra_x_[i]), load(&extra_y_[i]), &extra_colors_[i / kLanes]);
    }
    batcher.finish();
    hand_back(colors);
    with_samples_known(tile_.grid.samples, [&](int samples) GOURAUD_INLINE {
      for (const auto& [ids, cell] : mixed_cells_) share_colors(ids, samples, colors.first(cell));
    });
    mixed_cells_.clear();
  }

  Batcher<Observer> batcher;

 private:
  static constexpr int kColorWords = 2 * kLanes;

  struct MixedCell {
    const PrimitiveIds* ids;
    int cell;
  };

  /// Lists the samples whose primitive no earlier sample of their pixel has.
  HWY_INLINE void list_extras(const PrimitiveIds* ids, int samples, Float x, Float y,
                              ColorCells& colors, int cell) {
    Mask alike = ids[1] == ids[0];
    for (int s = 2; s < samples; ++s) alike = alike & (ids[s] == ids[0]);
    if (all(alike) && !colors.mixed(cell)) return;

    colors.separate(cell, samples);
    mixed_cells_.push_back({ids, cell});
    if (extra_count_ + kMaxSamples * kLanes > std::ssize(extra_ids_)) make_room();
    for (int s = 1; s < samples; ++s) {
      Mask is_new = ids[s].present();
      for (int t = 0; t < s; ++t) is_new = but_not(is_new, ids[s] == ids[t]);
      const Packer pack(is_new);
      const int at = extra_count_;
      pack(&extra_ids_[at].bits, ids[s].bits);
      pack(&extra_x_[at], x);
      store(&extra_y_[at], y);  // These two are the same in every lane.
      store(&extra_samples_[at], Int(s));
      pack(&extra_homes_[at], lane_index() + (cell * samples + s) * kColorWords);
      extra_count_ = at + pack.size();
    }
  }

  HWY_NOINLINE void make_room() {
    const std::size_t room = 2 * extra_count_ + 64 * kLanes;
    extra_ids_.resize(room);
    extra_x_.resize(room);
    extra_y_.resize(room);
    extra_samples_.resize(room);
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
  static HWY_INLINE void share_colors(const PrimitiveIds* ids, int samples, Color4* colors) {
    for (int s = 1; s < samples; ++s) {
      const Mask shaded = ids[s].present();
      Color4 color = colors[s];
      for (int t = 0; t < s; ++t) color = select(shaded & (ids[s] == ids[t]), colors[t], color);
      colors[s] = color;
    }
  }

  Tile& tile_;
  std::vector<MixedCell> mixed_cells_;
  int extra_count_ = 0;
  Buffer<PrimitiveId> extra_ids_;
  Buffer<float> extra_x_;
  Buffer<float> extra_y_;
  Buffer<std::int32_t> extra_samples_;
  Buffer<std::int32_t> extra_homes_;  ///< Which word of the colours its red and blue go to.
  Buffer<Color4> extra_colors_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
