// The stages for one instruction set. This file only hands each stage what the one before has made.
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
    drawn_.clear();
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
    layer_start_ = drawn_.size();
  }

  bool assemble(const TileMeshlet& meshlet, const TileMeshlet* next,
                const Rectangle& region) override {
    const Rectangle box = intersection(meshlet.binned->box(), region);
    if (box.empty() || depth_.hides(box, meshlet.binned->nearest)) return false;
    if (next) Assembler::prefetch(*next);
    assembler_.assemble(*scene_, meshlet, region, statistics);
    if (assembler_.list.size == 0) return false;
    nearest_ = meshlet.binned->nearest;
    enrol(meshlet);
    return true;
  }

  void scan_convert(Pass pass, const Rectangle& region) override {
    const auto scan = [&](const auto& visit) GOURAUD_INLINE {
      HWY_NAMESPACE::scan_convert(assembler_.list, grid_, region, nearest_, visit);
    };
    const auto depth = depth_.tester(assembler_.list.nearest(), order_);
    if (pass == Pass::kOpaque) {
      return scan([depth](int cell, Mask covered, const Hit& hit)
                      GOURAUD_INLINE { depth.test_and_write(cell, covered, hit); });
    }
    const auto keep = [this, record = meshlets.record.data()](int cell, Mask kept, const Hit& hit)
                          GOURAUD_INLINE {
                            if (!any(kept)) return;
                            hits_.push(cell, kept, hit);
                            mark_visible(first_of(hit.id), record);
                          };
    if (pass == Pass::kTranslucent) {
      return scan([=](int cell, Mask covered, const Hit& hit)
                      GOURAUD_INLINE { keep(cell, depth.shows(cell, covered, hit), hit); });
    }
    scan([=](int cell, Mask covered, const Hit& hit) GOURAUD_INLINE {
      if (depth.clearly_loses(cell, covered, hit.depth)) return;
      keep(cell, covered & depth.may_win(cell, hit.depth), hit);
    });
  }

  int waiting_hits() const override { return hits_.size(); }
  bool overfull() const override { return depth_.overfull() && grid_.tile.height() > 1; }

  void shade_vertices(Pass pass, const Rectangle& region) override {
    if (pass == Pass::kOpaque) {
      depth_.settle_coplanar_faces(order_);
      opaque_ids_ = merger_.uncolored(depth_);
      mark_visible(opaque_ids_, grid_.stride * grid_.samples, meshlets.record.data());
      return make_records(layer_start_);
    }
    stacks_ = hits_.make_stacks(grid_, region);
    if (pass == Pass::kTranslucent) sort_stacks();
    make_records(std::max(shaded_count_, layer_start_));
  }

  void shade_pixels(Pass pass) override {
    if (pass == Pass::kOpaque) {
      if (geometry_.found_any() && !is_buffer(outputs_.front().show)) shade_opaque();
      return;
    }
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
    mark_visible(merger_.front(), grid_.stride, meshlets.record.data());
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

  /// Makes a meshlet's ids known, now that it has triangles in the tile.
  HWY_INLINE void enrol(const TileMeshlet& meshlet) {
    const Draw& draw = *meshlet.draw;
    const std::int32_t* index = &draw.meshlets().primitive_index[meshlet.meshlet->first_primitive];
    std::int32_t* const order = &meshlets.order[meshlet.first_number];
    std::int32_t* const record = &meshlets.record[meshlet.first_number];
    const Int parts = draw.parts();
    const Int first = draw.first_order + meshlet.binned->part;
    for (int i = 0, end = meshlet.meshlet->primitive_count; i < end; i += kLanes) {
      store(order + i, first + parts * load(index + i));
      store(record + i, Int(0));
    }
    drawn_.push_back(&meshlet);
  }

  /// Of the marked primitives, all of which belong to `drawn_` from `first_drawn` on.
  void make_records(std::size_t first_drawn, const PipelineState* state = nullptr) {
    candidates_.assign(drawn_.begin() + first_drawn, drawn_.end());
    std::sort(candidates_.begin(), candidates_.end());
    shaded_count_ = drawn_.size();
    records_ = geometry_.shade(*scene_, meshlets, candidates_, state, observer);
    shader_.queues.reset(*scene_, meshlets, records_);
    statistics.covered |= geometry_.found_any();
  }

  HWY_NOINLINE void sort_stacks() {
    // Few turned triangles hold a sample.
    std::vector<int>& folded = assembler_.folded;
    std::erase_if(folded, [&](int id) { return meshlets.record[id >> 1] >= 0; });
    with_samples_known(grid_.samples, [&,
                                       tolerance = scene_->tolerance](int samples) GOURAUD_INLINE {
      for (const Stack& stack : stacks_) {
        for (int at = stack.first_level * samples, end = at + samples; at < end; ++at) {
          const HitColumn column = {hits_.depths() + at, hits_.ids() + at, samples, stack.height};
          sort_nearest_first(column, tolerance, order_);
          if (!folded.empty()) cancel_folds(column, folded, meshlets);
        }
      }
    });
    folded.clear();
  }

  /// Going down each column of cells meets one triangle, and nearby texels, many times in a row.
  HWY_NOINLINE void shade_opaque() {
    const CellGrid grid = grid_;
    const Int* const ids = opaque_ids_.data();
    const ImageWriter writer(*scene_, outputs_.front(), {});
    with_samples_known(grid.samples, [&](int samples) GOURAUD_INLINE {
      for (int column = 0; column < grid.columns; ++column) {
        writer.prefetch_share(grid.tile, column, grid.columns);
        const Float x = grid.x_of(column);
        Float y = static_cast<float>(grid.tile.top);
        for (int cell = column; cell < grid.cell_count(); cell += grid.stride, y = y + 1.F) {
          shader_.request(ids + cell * samples, samples, x, y, merger_.colors, cell);
        }
      }
    });
    shader_.finish(grid.samples, merger_.colors);
  }

  /// Each level writes its depth at once, and so hides what it can of the next.
  HWY_NOINLINE void shade_alpha_tested() {
    with_samples_known(grid_.samples, [&](int samples) GOURAUD_INLINE {
      const auto drop_hidden = [&, depth = depth_.tester(0.F, order_)](const Stack& stack,
                                                                       int level) GOURAUD_INLINE {
        for (int s = 0, at = level * samples; s < samples; ++s, ++at) {
          const Mask kept = depth.may_win(stack.cell * samples + s, hits_.depths()[at]);
          hits_.ids()[at] = select(kept, hits_.ids()[at], kNoPrimitive);
        }
      };
      const auto shaded = [&](const Stack& stack, int level) GOURAUD_INLINE {
        merger_.merge_alpha_tested(stack, level, samples, hits_, stack_shader_.layers, depth_,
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
    for (int y = inner.top; y < inner.bottom; ++y) {
      merger_.colors.resolve(grid_.row_start(y), [&](const auto& color_of) GOURAUD_INLINE {
        writer.write_row(y, inner.left, inner.right, color_of);
      });
    }
  }

  const PreparedScene* scene_ = nullptr;
  std::span<const Output> outputs_;  ///< Images come before buffers.
  CellGrid grid_;
  DrawOrder order_ = {&meshlets};

  Assembler assembler_;
  float nearest_ = 0;  ///< Of the meshlet that it holds.
  std::vector<const TileMeshlet*> drawn_;
  std::size_t layer_start_ = 0;   ///< In `drawn_`,
  std::size_t shaded_count_ = 0;  ///< and where the meshlets of the hits that wait begin.

  DepthBuffer depth_;
  std::span<const Int> opaque_ids_;
  ABuffer hits_;
  std::span<Stack> stacks_;

  std::vector<const TileMeshlet*> candidates_;
  VisibleGeometry<Observer> geometry_;
  Records records_{};

  SampleShader<Observer> shader_;
  StackShader<Observer> stack_shader_{shader_, hits_};
  OutputMerger merger_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
