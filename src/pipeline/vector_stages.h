// The stages for one instruction set. This file only hands each stage what the one before has made.
#pragma once

#include <algorithm>

#include "pipeline/assembly.h"
#include "pipeline/buffer_writing.h"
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
    layer_start_ = drawn_.size();
  }

  bool assemble(const TileMeshlet& meshlet, const TileMeshlet* next,
                const Rectangle& region) override {
    const Rectangle box = intersection(meshlet.binned->box(), region);
    if (box.empty() || depth_.hides(box, meshlet.binned->nearest)) return false;
    if (next) Assembler::prefetch(*next);
    assembler_.assemble(*scene_, meshlet, region, statistics);
    if (assembler_.list.size == 0) return false;
    enrol(meshlet);
    return true;
  }

  void scan_convert(Pass pass, const Rectangle& region) override {
    const auto scan = [&](const auto& visit) HWY_ATTR {
      HWY_NAMESPACE::scan_convert(assembler_.list, grid_, region, scene_->tolerance, visit);
    };
    if (pass == Pass::kOpaque) {
      return scan([this](int cell, Mask covered, const Hit& hit, Float tolerance)
                      HWY_ATTR { depth_.test_and_write(cell, covered, hit, tolerance, order_); });
    }
    scan([this, pass](int cell, Mask covered, const Hit& hit, Float tolerance) HWY_ATTR {
      if (!any(covered & depth_.may_win(cell, hit.depth, tolerance))) return;
      const Mask kept =
          pass == Pass::kTranslucent
              ? depth_.shows(cell, covered, hit, tolerance, order_)
              : covered & depth_.may_win(cell, hit.depth, depth_.tolerance(hit.depth));
      if (any(kept)) hits_.push(cell, kept, hit);
    });
  }

  int waiting_hits() const override { return hits_.size(); }
  bool overfull() const override { return depth_.overfull() && grid_.tile.height() > 1; }

  void shade_vertices(Pass pass, const Rectangle& region) override {
    const int samples = grid_.samples;
    if (pass == Pass::kOpaque) {
      depth_.settle_coplanar_faces(order_);
      opaque_ids_ = merger_.uncolored(depth_);
      return make_records(opaque_ids_, grid_.stride * samples, layer_start_);
    }
    stacks_ = hits_.make_stacks(grid_, region);
    if (pass == Pass::kTranslucent) sort_stacks();
    const auto size = static_cast<std::size_t>(hits_.level_count() * samples);
    make_records({hits_.ids(), size}, samples, std::max(shaded_count_, layer_start_));
  }

  void shade_pixels(Pass pass) override {
    if (pass == Pass::kAlphaTested) return shade_alpha_tested();
    if (pass == Pass::kTranslucent) return shade_translucent();
    if (!geometry_.found_any() || is_buffer(outputs_.front().show)) return;
    const CellGrid grid = grid_;
    for (int y = grid.tile.top; y < grid.tile.bottom; ++y) {
      for (int column = 0, cell = grid.row_start(y); column < grid.columns; ++column, ++cell) {
        shader_.request(&opaque_ids_[cell * grid.samples], grid.samples, grid.x_of(column),
                        static_cast<float>(y), merger_.colors, cell);
      }
    }
    shader_.finish(grid.samples, merger_.colors);
  }

  void blend(Pass pass) override {
    if (pass == Pass::kOpaque) {
      statistics.shown |= geometry_.found_any();
      merger_.merge_opaque(depth_, statistics);
      for (int s = 0; s < grid_.samples && Observer::kWatching; ++s) {
        observer.hit(pass, s, Hit{depth_.depths()[s], depth_.ids()[s]});
      }
    }
    if (pass != Pass::kTranslucent) return;
    for (const Stack& stack : stacks_)
      merger_.merge_translucent(stack, hits_.ids(), layers_, statistics);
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
    make_records(merger_.front(), grid_.stride, 0, &scene_->buffer_state);
    write_buffers<Observer>(buffers, merger_.front().data(), records_, shader_.queues.shader);
  }

  /// For the observer's sake, shades one primitive again at the first pixel of the last tile.
  /// `between()` is called after its vertices and before its pixel.
  void shade_again(const Int id, const auto& between) {
    Color4 result = all_channels(0);
    make_records({&id, 1}, 1, 0);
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

  /// Of the primitives among `ids`, all of which belong to `drawn_` from `first_drawn` on.
  void make_records(std::span<const Int> ids, int above, std::size_t first_drawn,
                    const PipelineState* state = nullptr) {
    mark_visible(ids, above, meshlets.record.data());
    candidates_.assign(drawn_.begin() + first_drawn, drawn_.end());
    std::sort(candidates_.begin(), candidates_.end());
    shaded_count_ = drawn_.size();
    records_ = geometry_.shade(*scene_, meshlets, candidates_, state, observer);
    shader_.queues.reset(*scene_, meshlets, records_);
    statistics.covered |= geometry_.found_any();
  }

  HWY_NOINLINE void sort_stacks() {
    const int samples = grid_.samples;
    for (const Stack& stack : stacks_) {
      for (int s = 0, at = stack.first_level * samples; s < samples; ++s, ++at) {
        sort_nearest_first({hits_.depths() + at, hits_.ids() + at, samples, stack.height},
                           scene_->tolerance, order_);
      }
    }
  }

  /// Calls `visit(sample, its place in the A-buffer)` for each sample of a level.
  HWY_INLINE void for_each_sample(Pass pass, int level, const auto& visit) {
    for (int s = 0, samples = grid_.samples; s < samples; ++s) {
      const int at = level * samples + s;
      visit(s, at);
      observer.hit(pass, s, Hit{hits_.depths()[at], hits_.ids()[at]});
    }
  }

  /// Each level writes its depth at once, and so hides what it can of the next.
  HWY_NOINLINE void shade_alpha_tested() {
    const auto drop_hidden = [&](const Stack& stack, int level) HWY_ATTR {
      for_each_sample(Pass::kAlphaTested, level, [&](int s, int at) HWY_ATTR {
        const Float depth = hits_.depths()[at];
        const Mask kept =
            depth_.may_win(stack.cell * grid_.samples + s, depth, depth_.tolerance(depth));
        hits_.ids()[at] = select(kept, hits_.ids()[at], kNoPrimitive);
      });
    };
    const auto shaded = [&](const Stack& stack, int level) HWY_ATTR {
      merger_.merge_alpha_tested(stack, level, hits_, layers_, depth_, order_);
      return true;
    };
    shade_stacks(stacks_, hits_, grid_, shader_, layers_, open_, drop_hidden, shaded);
  }

  /// A level's depths have served their purpose once it is sorted. Each is then overwritten with
  /// whether the sample is still open behind that level.
  HWY_NOINLINE void shade_translucent() {
    const int samples = grid_.samples;
    Float* const open = hits_.depths();
    const auto drop_hidden = [&](const Stack& stack, int level) HWY_ATTR {
      for_each_sample(Pass::kTranslucent, level, [&](int, int at) HWY_ATTR {
        open[at] = level == stack.first_level ? 1.F : open[at - samples];
        hits_.ids()[at] = select(open[at] > 0.F, hits_.ids()[at], kNoPrimitive);
      });
    };
    const auto shaded = [&](const Stack&, int level) HWY_ATTR {
      Mask still_open = no_lanes();
      for (int s = 0, at = level * samples; s < samples; ++s, ++at) {
        open[at] = select(hides_what_is_behind(layers_.at(level, s)), 0.F, open[at]);
        still_open = still_open | (open[at] > 0.F);
      }
      return any(still_open);
    };
    shade_stacks(stacks_, hits_, grid_, shader_, layers_, open_, drop_hidden, shaded);
  }

  HWY_NOINLINE void write_colors(const Rectangle& tile, const Output& output) const {
    const ImageWriter writer(*scene_, output, scene_->background);
    const Rectangle& inner = meshlets.extent();
    writer.write_around(tile, inner, background());
    for (int y = inner.top; y < inner.bottom; ++y) {
      writer.write_row(y, inner.left, inner.right,
                       [&, first = grid_.row_start(y)](int column)
                           HWY_ATTR { return merger_.colors.resolve(first + column); });
    }
  }

  const PreparedScene* scene_ = nullptr;
  std::span<const Output> outputs_;  ///< Images come before buffers.
  CellGrid grid_;
  DrawOrder order_ = {&meshlets};

  Assembler assembler_;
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
  std::vector<Stack*> open_;
  ColorCells layers_;  ///< For each level of the A-buffer.
  OutputMerger merger_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
