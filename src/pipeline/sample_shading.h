// Multisampling: colours every sample of a row, yet shades each triangle once in a pixel.
#pragma once

#include "pipeline/pixel_shading.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

inline constexpr int kMaxCells = kMaxTileWidth / kLanes;

class SampleShader {
 public:
  using Shader = PixelShader<Unobserved>;

  /// `ids` has a line of triangles for each sample, `stride` apart. A sample with none is `absent`.
  void shade(const VisibilityBuffer& tile, const std::int32_t* ids, int stride, const Layer& absent,
             Shader& shader) {
    const int samples = tile.samples();
    const int cells = tile.cells();

    // The first sample of every pixel is shaded where it lies.
    for (int cell = 0; cell < cells; ++cell) {
      const std::int32_t* const first = ids + cell * kLanes;
      const Mask covered = load(first) != kNoTriangle;
      mixed_[cell] = false;
      if (!all(covered)) colors_[0][cell] = absent;
      if (any(covered))
        shader.request(covered, first, tile.column_x() + cell * kLanes, &colors_[0][cell]);
    }
    if (samples == 1) return shader.finish();

    // The few other triangles, at edges, are packed into full vectors and then handed back.
    const int extras = list_extras(tile, ids, stride, absent);
    for (int i = 0; i < extras; i += kLanes) {
      shader.request(lanes_below(extras - i), extra_id_ + i, extra_x_ + i,
                     &extra_colors_[i / kLanes]);
    }
    shader.finish();
    hand_back(extras);

    for (int cell = 0; cell < cells; ++cell) {
      if (mixed_[cell]) share_colors(ids + cell * kLanes, stride, samples, cell);
    }
  }

  /// Whether any pixel of the cell has samples that differ.
  bool mixed(int cell) const { return mixed_[cell]; }
  const Layer& color(int sample, int cell) const {
    return colors_[mixed_[cell] ? sample : 0][cell];
  }

 private:
  static constexpr int kMaxExtras = (kMaxSamples - 1) * kMaxTileWidth + kLanes;
  static constexpr int kLayerWords = sizeof(Layer) / sizeof(float);

  /// Lists the samples whose triangle no earlier sample of their pixel has.
  HWY_INLINE int list_extras(const VisibilityBuffer& tile, const std::int32_t* ids, int stride,
                             const Layer& absent) {
    const int samples = tile.samples();
    int extras = 0;
    for (int cell = 0; cell < tile.cells(); ++cell) {
      const std::int32_t* at = ids + cell * kLanes;
      Mask differs = no_lanes();
      for (int s = 1; s < samples; ++s) differs = differs | (load(at + s * stride) != load(at));
      if (!any(differs)) continue;

      mixed_[cell] = true;
      const Float x = load(tile.column_x() + cell * kLanes);
      for (int s = 1; s < samples; ++s) {
        const Int id = load(at + s * stride);
        Mask is_new = id != kNoTriangle;
        for (int t = 0; t < s; ++t) is_new = is_new & (id != load(at + t * stride));
        colors_[s][cell] = absent;
        store_packed(extra_id_ + extras, is_new, id);
        store_packed(extra_x_ + extras, is_new, x);
        store_packed(extra_home_ + extras, is_new,
                     lane_index() + (s * kMaxCells + cell) * kLayerWords);
        extras += count(is_new);
      }
    }
    return extras;
  }

  HWY_INLINE void hand_back(int extras) {
    auto* const homes = reinterpret_cast<float*>(colors_);
    const auto* const shaded = reinterpret_cast<const float*>(extra_colors_);
    for (unsigned i = 0; i < static_cast<unsigned>(extras); ++i) {
      const float* from = shaded + i / kLanes * kLayerWords + i % kLanes;
      float* to = homes + extra_home_[i];
      for (int word = 0; word < kLayerWords; word += kLanes) {
        std::memcpy(to + word, from + word, sizeof(float));
      }
    }
  }

  /// Gives each sample the colour of an earlier one with the same triangle.
  HWY_INLINE void share_colors(const std::int32_t* ids, int stride, int samples, int cell) {
    for (int s = 1; s < samples; ++s) {
      const Int id = load(ids + s * stride);
      Layer color = colors_[s][cell];
      for (int t = 0; t < s; ++t) {
        color = select(id == load(ids + t * stride), colors_[t][cell], color);
      }
      colors_[s][cell] = color;
    }
  }

  Layer colors_[kMaxSamples][kMaxCells];
  Layer extra_colors_[kMaxExtras / kLanes];
  std::int32_t extra_id_[kMaxExtras];
  float extra_x_[kMaxExtras];
  std::int32_t extra_home_[kMaxExtras];  ///< Which word of `colors_` its red goes to.
  bool mixed_[kMaxCells];
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
