// The stages that one thread runs, each with its working memory, and the buffers that they fill.
#pragma once

#include "renderer/pipeline/assembly.h"
#include "renderer/pipeline/framebuffer.h"
#include "renderer/pipeline/pixel_stage.h"
#include "renderer/pipeline/vertex_stage.h"
#include "renderer/raster/a_buffer.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// The stages report each step to an observer. `explain` passes one that takes notes. This is the
/// one for rendering: it does nothing, and compiles away.
struct Unobserved {
  static constexpr bool kWatching = false;

  void hits(const auto&...) {}
  void vertex(const auto&...) {}
  void light(const auto&...) {}
  void lit(const auto&...) {}
  void unlit(const auto&...) {}
  void uv_weights(const auto&...) {}
  void weights(const auto&...) {}
  void shadow(const auto&...) {}
  void darkened(const auto&...) {}
  void interpolated(const auto&...) {}
  void footprint(const auto&...) {}
  void block(const auto&...) {}
  void texel(const auto&...) {}
  void textured(const auto&...) {}
  void resampled(const auto&...) {}
  void covered(const auto&...) {}
  void alpha_tested(const auto&...) {}
  void combined(const auto&...) {}
  void buffered(const auto&...) {}
};

template <class Observer>
struct alignas(kVectorAlignment) Pipeline {
  Pipeline() : assembler(tile), vertex_stage(tile, observer), pixel_stage(tile, observer) {}

  Tile tile;
  Observer observer;

  Assembler assembler;                 ///< Stage 2.
  VertexStage<Observer> vertex_stage;  ///< Stage 4.
  PixelStage<Observer> pixel_stage;    ///< Stage 5.

  Framebuffer frame;

  // Only cut-outs and translucent surfaces use these.
  ABuffer a_buffer;
  ColorCells hit_colors;  ///< For each entry of the lists that were last taken from it.
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
