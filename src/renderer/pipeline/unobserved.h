// The shading functions report each step to an observer. This is the one for rendering: it does
// nothing, and compiles away. `explain` passes one that takes notes.
#pragma once

namespace gouraud {

struct Unobserved {
  static constexpr bool kWatching = false;

  void vertex(const auto&...) {}
  void light(const auto&...) {}
  void lit(const auto&...) {}
  void unlit(const auto&...) {}
  void hit(const auto&...) {}
  void uv_weights(const auto&...) {}
  void weights(const auto&...) {}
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

}  // namespace gouraud
