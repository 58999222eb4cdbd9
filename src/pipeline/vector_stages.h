// The stages for one instruction set. This file holds a thread's buffers, and runs the steps of
// each pass over them.
#pragma once

#include <algorithm>

#include "pipeline/assembly.h"
#include "pipeline/buffer_writing.h"
#include "pipeline/folds.h"
#include "pipeline/output_merger.h"
#include "pipeline/stack_shading.h"
#include "pipeline/stages.h"
#include "raster/depth_sort.h"
#include "raster/scan_conversion.h"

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
    merger_.begin_layer();
    assembler_.folded.clear();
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
    if (assembler_.list.size == 0) return false;
    nearest_ = meshlet.binned->nearest;
    meshlets.enrol(meshlet);
    const PipelineState& state = scene_->states[meshlet.binned->state];
    only_additions_ &=
        state.pass != Pass::kTranslucent || (state.blend == Blend::kAdd && !state.wireframe);
    return true;
  }

  void scan_convert(Pass pass) override {
    const auto scan = [&](const auto& visitor_for) GOURAUD_INLINE {
      HWY_NAMESPACE::scan_convert(assembler_.list, grid_, open_, nearest_, visitor_for);
    };
    const auto depth = depth_.tester(assembler_.list.nearest(), order_);
    if (pass == Pass::kOpaque) {
      return scan([&](int /*most*/) GOURAUD_INLINE {
        return [depth](std::ptrdiff_t cell, Mask covered, const Hit& hit, int /*triangle*/)
                   GOURAUD_INLINE { depth.test_and_write(cell, covered, hit); };
      });
    }
    const TriangleList& list = assembler_.list;
    bool logged[TriangleList::kRoom];
    std::fill_n(logged, list.size, false);
    scan([&](int most) GOURAUD_INLINE {
      return [pass, depth, &logged, log = hits_.logger(most, open_)](
                 std::ptrdiff_t cell, Mask covered, const Hit& hit, int triangle) mutable GOURAUD_INLINE {
        const auto keep = [&](Mask kept) GOURAUD_INLINE {
          log.push(cell, kept, hit);
          logged[triangle] = true;
        };
        if (depth.clearly_wins(cell, covered, hit.depth)) return keep(covered);
        Mask kept = depth.may_show(cell, covered, hit.depth);
        if (!any(kept)) return;
        if (pass == Pass::kTranslucent && HWY_UNLIKELY(!depth.clearly_wins(cell, kept, hit.depth))) {
          kept = depth.shows_when_close(cell, kept, hit);
          if (!any(kept)) return;
        }
        keep(kept);
      };
    });
    for (int i = 0; i < list.size; ++i) {
      if (logged[i]) mark_visible(list.id[i], meshlets.record.data());
    }
  }

  float waiting_hits() const override {
    return static_cast<float>(hits_.size()) /
           static_cast<float>(grid_.cell_count() * grid_.samples);
  }
  bool overfull() const override { return depth_.overfull() && grid_.tile.height() > 1; }

  void shade_vertices(Pass pass) override {
    if (pass == Pass::kOpaque) {
      depth_.settle_coplanar_faces(order_);
      opaque_ids_ = merger_.uncolored(depth_);
      find_visible(opaque_ids_);
      return make_records(layer_start_);
    }
    if (pass == Pass::kTranslucent) plan_sort();
    make_records(std::max(shaded_count_, layer_start_));
  }

  void shade_pixels(Pass pass) override {
    if (pass == Pass::kOpaque) {
      if (geometry_.found_any() && !is_buffer(outputs_.front().show)) shade_opaque();
      return;
    }
    stacks_ = hits_.take_stacks();
    if (pass == Pass::kTranslucent && sorts_) sort_stacks();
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

  void plan_sort() {
    // Few turned triangles hold a sample.
    folded_ = std::exchange(assembler_.folded, {});
    std::erase_if(folded_, [&](int id) { return meshlets.record[id >> 1] >= 0; });

    // Light may be added in any order, unless one hit cancels another. A buffer needs the nearest.
    const bool has_backs = std::exchange(assembler_.kept_a_back, false);
    const bool only_adds = std::exchange(only_additions_, true) && folded_.empty() && !has_backs;
    sorts_ = !only_adds || Observer::kWatching || is_buffer(outputs_.back().show);
  }

  HWY_NOINLINE void sort_stacks() {
    const std::span<const int> folded = folded_;
    with_samples_known(
        grid_.samples, [&, tolerance = scene_->tolerance](int samples) GOURAUD_INLINE {
          for (const Stacks& stacks : stacks_) {
            const int size = stacks.cells.rows * samples;
            for (int at = stacks.first_level * samples, end = at + size; at < end; ++at) {
              const HitColumn column = {hits_.depths() + at, hits_.ids() + at, size, stacks.height};
              sort_nearest_first(column, tolerance, order_);
              if (!folded.empty()) cancel_folds(column, folded, meshlets);
            }
          }
        });
  }

  /// Going down each column of cells meets one triangle, and nearby texels, many times in a row.
  HWY_NOINLINE void shade_opaque() {
    const CellGrid grid = grid_;
    const ImageWriter writer(*scene_, outputs_.front(), {});
    with_samples_known(grid.samples, [&](int samples) GOURAUD_INLINE {
      for (int column = 0; column < grid.columns; ++column) {
        writer.prefetch_share(grid.tile, column, grid.columns);
        shader_.request(opaque_ids_, grid.cells_of(column), runs_[column], samples,
                        grid.x_of(column), static_cast<float>(grid.tile.top), merger_.colors);
      }
    });
    shader_.finish(grid.samples, merger_.colors);
  }

  /// Each level writes its depth at once, and so hides what it can of the next.
  HWY_NOINLINE void shade_alpha_tested() {
    with_samples_known(grid_.samples, [&](int samples) GOURAUD_INLINE {
      const auto drop_hidden = [&, tester = depth_.tester(0.F, order_)](const Stacks& stacks,
                                                                        int rank) GOURAUD_INLINE {
        if (rank == 0) return;
        stacks.for_each_hit(rank, samples, [&](int at, int cell) GOURAUD_INLINE {
          const Mask kept = tester.may_win(cell, hits_.depths()[at]);
          hits_.ids()[at] = select(kept, hits_.ids()[at], kNoPrimitive);
        });
      };
      const auto shaded = [&](const Stacks& stacks, int rank) GOURAUD_INLINE {
        merger_.merge_alpha_tested(stacks, rank, samples, hits_, stack_shader_.layers, depth_,
                                   order_);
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
  float nearest_ = 0;             ///< Of the meshlet that it holds,
  Rectangle open_{};              ///< and where that may be seen.
  std::size_t layer_start_ = 0;   ///< Among the enrolled meshlets,
  std::size_t shaded_count_ = 0;  ///< and where the meshlets of the hits that wait begin.

  DepthBuffer depth_;
  const Int* opaque_ids_ = nullptr;
  CellRuns runs_[kMaxTileSide / kLanes];  ///< For each column.
  ABuffer hits_;
  std::span<Stacks> stacks_;
  bool sorts_ = true;
  std::vector<int> folded_;
  bool only_additions_ = true;  ///< Among the translucent hits that wait.

  std::vector<const TileMeshlet*> candidates_;
  VisibleGeometry<Observer> geometry_;
  Records records_{};

  SampleShader<Observer> shader_;
  StackShader<Observer> stack_shader_{shader_, hits_};
  OutputMerger merger_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
