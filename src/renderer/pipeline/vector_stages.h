// The stages for one instruction set. This file holds a thread's buffers, and runs the steps of
// each pass over them.
#pragma once

#include <algorithm>

#include "renderer/pipeline/assembly.h"
#include "renderer/pipeline/buffer_writing.h"
#include "renderer/pipeline/output_merger.h"
#include "renderer/pipeline/stack_shading.h"
#include "renderer/pipeline/stack_sorting.h"
#include "renderer/pipeline/stages.h"
#include "renderer/raster/hit_logging.h"
#include "renderer/raster/scan_conversion.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

template <class Observer>
class alignas(kVectorAlignment) VectorStages final : public Stages {
 public:
  VectorStages() : shader_(statistics, observer) {}

  void bound_meshlets(const PreparedScene& scene, int draw, int first, int end,
                      std::vector<BinnedMeshlet>& found) override {
    HWY_NAMESPACE::bound_meshlets(scene, draw, first, end, found, statistics);
  }

  void begin_tile(const PreparedScene& scene, std::span<const Output> outputs) override {
    scene_ = &scene;
    outputs_ = outputs;
    shaded_count_ = 0;
    if (meshlets.extent().empty()) return;
    grid_ = CellGrid(meshlets.extent(), scene.samples);
    merger_.clear(grid_, background(), is_buffer(outputs.back().show));
    hits_.reset(grid_);
  }

  void clear_depth() override {
    depth_.clear(grid_, scene_->tolerance);
    has_opaque_ = has_alpha_tested_ = false;
    assembler_.notes = {};
    layer_start_ = meshlets.enrolled().size();
  }

  bool assemble(const TileMeshlet& meshlet, const TileMeshlet* next,
                const Rectangle& region) override {
    const Rectangle box = intersection(meshlet.binned->box(), region);
    if (box.empty()) return false;
    with_samples_known(grid_.samples, [&](int samples) GOURAUD_INLINE {
      open_ = depth_.open_part(box, meshlet.binned->nearest, samples);
    });
    if (open_.empty()) return false;
    if (next) Assembler::prefetch(*next);
    assembler_.assemble(*scene_, meshlet, open_, statistics);
    assembled_ = &meshlet;
    return assembler_.list.size > 0;
  }

  float mean_depth() const override { return assembler_.list.mean_depth(); }

  void scan_convert(Pass pass) override {
    meshlets.enrol(*assembled_);
    has_opaque_ |= pass == Pass::kOpaque;
    has_alpha_tested_ |= pass == Pass::kAlphaTested;
    if (pass == Pass::kAlphaTested) return log_hits<false>();
    if (pass == Pass::kTranslucent) return log_hits<true>();
    scan([depth = depth_.tester(assembler_.list.nearest(), order_)](int /*most*/) GOURAUD_INLINE {
      return [depth](std::ptrdiff_t cell, Mask covered, const Hit& hit, int /*triangle*/)
                 GOURAUD_INLINE { depth.test_and_write(cell, covered, hit); };
    });
  }

  float waiting_area() const override { return hits_.empty() ? 0 : waiting_area_; }
  bool overfull() const override { return depth_.overfull() && grid_.tile.height() > 1; }

  void shade_vertices(Pass pass) override {
    if (pass == Pass::kOpaque) {
      find_uncolored();
      return make_records(layer_start_);
    }
    if (pass == Pass::kTranslucent) {
      sorter_.plan(std::exchange(assembler_.notes, {}),
                   Observer::kWatching || is_buffer(outputs_.back().show));
    }
    make_records(std::max(shaded_count_, layer_start_));
  }

  void shade_pixels(Pass pass) override {
    if (pass == Pass::kOpaque) {
      if (geometry_.found_any() && !is_buffer(outputs_.front().show)) shade_opaque();
      return;
    }
    stacks_ = hits_.take_stacks();
    if (pass == Pass::kAlphaTested) sorter_.sort_alpha_tested(stacks_, grid_.samples);
    if (pass == Pass::kTranslucent)
      sorter_.sort_translucent(stacks_, grid_.samples, scene_->tolerance);
    for (int i = 0; Observer::kWatching && i < hits_.level_count() * grid_.samples; ++i) {
      observer.hit(pass, i % grid_.samples, Hit{hits_.depths()[i], hits_.ids()[i]});
    }
    if (pass == Pass::kAlphaTested) return shade_alpha_tested();
    if (scene_->translucent_may_hide) return stack_shader_.shade_until_hidden(stacks_, grid_);
    stack_shader_.shade_all(stacks_, grid_);
  }

  void blend(Pass pass) override {
    if (pass == Pass::kTranslucent) {
      merger_.merge_translucent(stacks_, hits_.ids(), stack_shader_.layers, statistics);
    } else if (pass == Pass::kOpaque) {
      statistics.shown |= geometry_.found_any();
      merger_.merge_opaque(depth_, statistics);
      for (int s = 0; Observer::kWatching && s < grid_.samples; ++s) {
        observer.hit(pass, s, Hit{depth_.depths()[s], depth_.ids()[s]});
      }
    }
  }

  void write_pixels(const Rectangle& tile) override {
    std::vector<BufferWriter<Observer>> buffers;
    for (const Output& output : outputs_) {
      if (!is_buffer(output.show)) {
        write_colors(tile, output);
      } else {
        buffers.push_back({*scene_, meshlets, grid_, output, observer});
        buffers.back().write_around(tile, meshlets.extent());
      }
    }
    if (buffers.empty() || meshlets.extent().empty()) return;
    find_visible(merger_.front().data());
    make_records(0, &scene_->buffer_state);
    write_buffers<Observer>(buffers, merger_.front().data(), records_, shader_.queues.shader);
  }

  /// For the observer's sake, shades one primitive again at the first pixel of the last tile.
  /// `between()` is called after its vertices and before its pixel.
  void shade_again(const Int id, const auto& between) {
    Color4 result = all_channels(0);
    mark_visible(first_of(id), meshlets.record.data());
    make_records(0);
    between();
    shader_.queues.request(id, grid_.x_of(0), static_cast<float>(grid_.tile.top), &result);
    shader_.queues.finish();
  }

  const ColorCells& colors() const { return merger_.colors; }

  Observer observer;

 private:
  HWY_INLINE Color4 background() const {
    return premultiplied(to_fixed(scene_->background, scene_->background_alpha));
  }

  HWY_INLINE void scan(const auto& visitor_for) {
    HWY_NAMESPACE::scan_convert(assembler_.list, grid_, open_, assembled_->binned->nearest,
                                visitor_for);
  }

  /// Scans into the A-buffer, and marks the primitives that have a hit there.
  template <bool Translucent>
  HWY_INLINE void log_hits() {
    const TriangleList& list = assembler_.list;
    const Float nearest = list.nearest();
    if (hits_.empty()) {
      nearest_hit_ = nearest;
      waiting_area_ = 0;
    }
    nearest_hit_ = max(nearest, nearest_hit_);
    waiting_area_ += static_cast<float>(open_.area()) / static_cast<float>(grid_.tile.area());

    bool logged[TriangleList::kRoom];
    std::fill_n(logged, list.size, false);
    scan([&, depth = depth_.tester(nearest, order_)](int most) GOURAUD_INLINE {
      return HitLogger<DrawOrder, Translucent>{depth, hits_.logger(most, open_), logged};
    });
    for (int i = 0; i < list.size; ++i) {
      if (logged[i]) mark_visible(list.id[i], meshlets.record.data());
    }
  }

  /// Settles the depth buffer, and finds what is still to be shaded in it. Alpha-tested primitives
  /// have their colours already, unless settling has handed samples over.
  HWY_INLINE void find_uncolored() {
    const bool changed = depth_.settle_coplanar_faces(order_);
    if (!changed && !has_opaque_) return;
    uncolored_ = depth_.ids();
    if (!changed && has_alpha_tested_) {
      const int size = grid_.cell_count() * grid_.samples;
      grow(opaque_ids_, size);
      const Int end = meshlets.opaque_end();
      const Int* const ids = std::exchange(uncolored_, opaque_ids_.data());
      Int* const opaque = opaque_ids_.data();
      for (int i = 0; i < size; ++i) opaque[i] = select(ids[i] < end, ids[i], kNoPrimitive);
    }
    find_visible(uncolored_);
  }

  /// Finds the runs of the tile's ids, and marks their primitives.
  HWY_NOINLINE void find_visible(const Int* ids) {
    const CellGrid grid = grid_;
    with_samples_known(grid.samples, [&](int samples) GOURAUD_INLINE {
      for (int column = 0; column < grid.columns; ++column) {
        runs_[column].find(ids, grid.cells_of(column), samples);
        mark_visible(ids, grid.cells_of(column), runs_[column], samples, meshlets.record.data());
      }
    });
  }

  /// Of the marked primitives, all of which belong to the enrolled meshlets from `first_drawn` on.
  void make_records(std::size_t first_drawn, const PipelineState* state = nullptr) {
    const std::span drawn = meshlets.enrolled();
    candidates_.assign(drawn.begin() + first_drawn, drawn.end());
    std::sort(candidates_.begin(), candidates_.end());
    shaded_count_ = drawn.size();
    records_ = geometry_.shade(*scene_, meshlets, candidates_, state, observer);
    shader_.queues.reset(*scene_, meshlets, records_);
    statistics.covered |= geometry_.found_any();
  }

  /// Going down each column of cells meets one triangle, and nearby texels, many times in a row.
  HWY_NOINLINE void shade_opaque() {
    const CellGrid grid = grid_;
    const ImageWriter writer(*scene_, outputs_.front(), {});
    with_samples_known(grid.samples, [&](int samples) GOURAUD_INLINE {
      for (int column = 0; column < grid.columns; ++column) {
        writer.prefetch_share(grid.tile, column, grid.columns);
        shader_.request(uncolored_, grid.cells_of(column), runs_[column], samples,
                        grid.x_of(column), static_cast<float>(grid.tile.top), merger_.colors);
      }
    });
    shader_.finish(grid.samples, merger_.colors);
  }

  /// Each level writes its depth at once, and so hides what it can of the next.
  HWY_NOINLINE void shade_alpha_tested() {
    with_samples_known(grid_.samples, [&](int samples) GOURAUD_INLINE {
      const auto tester = depth_.tester(nearest_hit_, order_);
      const auto drop_hidden = [&](const Stacks& stacks, int rank) GOURAUD_INLINE {
        if (rank == 0) return;  // Nothing has written depth in these cells since they were scanned.
        Int* const ids = hits_.ids();
        const Float* const depths = hits_.depths();
        stacks.for_each_hit(rank, samples, [=](int at, int cell) GOURAUD_INLINE {
          ids[at] = select(tester.may_win(cell, all_lanes(), depths[at]), ids[at], kNoPrimitive);
        });
      };
      const auto shaded = [&](const Stacks& stacks, int rank) GOURAUD_INLINE {
        merger_.merge_alpha_tested(stacks, rank, samples, hits_, stack_shader_.layers, tester);
        return true;
      };
      stack_shader_.shade_levels(stacks_, grid_, samples, drop_hidden, shaded, true);
    });
  }

  HWY_NOINLINE void write_colors(const Rectangle& tile, const Output& output) const {
    const ImageWriter writer(*scene_, output, scene_->background);
    const Rectangle& inner = meshlets.extent();
    writer.write_around(tile, inner, background());
    if (inner.empty()) return;
    merger_.colors.resolve([&, grid = grid_](const auto& color_of) GOURAUD_INLINE {
      writer.write(inner, [&](int y, int column)
                              GOURAUD_INLINE { return color_of(grid.row_start(y) + column); });
    });
  }

  const PreparedScene* scene_ = nullptr;
  std::span<const Output> outputs_;  ///< Images come before buffers.
  CellGrid grid_;
  DrawOrder order_ = {&meshlets};

  Assembler assembler_;
  const TileMeshlet* assembled_ = nullptr;  ///< The meshlet that it holds,
  Rectangle open_{};                        ///< and where that may be seen.
  std::size_t layer_start_ = 0;             ///< Among the enrolled meshlets,
  std::size_t shaded_count_ = 0;            ///< and where the meshlets of the hits that wait begin.
  bool has_opaque_ = false;                 ///< In this layer.
  bool has_alpha_tested_ = false;

  DepthBuffer depth_;
  const Int* uncolored_ = nullptr;  ///< Its ids, or `opaque_ids_`.
  Buffer<Int> opaque_ids_;
  CellRuns runs_[kMaxTileSide / kLanes];  ///< For each column.

  ABuffer hits_;
  Float nearest_hit_;  ///< Of those that wait.
  float waiting_area_ = 0;
  StackSorter sorter_{hits_, order_};
  std::span<Stacks> stacks_;

  std::vector<const TileMeshlet*> candidates_;
  VisibleGeometry<Observer> geometry_;
  Records records_{};

  SampleShader<Observer> shader_;
  StackShader<Observer> stack_shader_{shader_, hits_};
  OutputMerger merger_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
