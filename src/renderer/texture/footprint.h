// The first step of sampling: how much of the texture a pixel covers, and so which mipmap level it
// reads and in how many places.
#pragma once

#include "renderer/simd/math.h"
#include "renderer/texture/sampler.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Levels are fixed-point numbers. The bits after the point are the next level's share.
inline constexpr int kLevelFractionBits = 16;

/// Texture coordinates, and how much they change from one pixel to the next.
struct TexturePoint {
  Float u, v;
  Float du_dx, dv_dx, du_dy, dv_dy;
};

/// The sides of the parallelogram that a pixel covers, in texels of level 0.
struct Footprint {
  Float across_u, across_v, down_u, down_v;

  HWY_INLINE Footprint(const Addressing& texture, const TexturePoint& at) {
    const Float width = texture.scale[0] * texture.size[0];
    const Float height = texture.scale[1] * texture.size[1];
    across_u = at.du_dx * width;
    across_v = at.dv_dx * height;
    down_u = at.du_dy * width;
    down_v = at.dv_dy * height;
  }

  HWY_INLINE Float across_squared() const { return across_u * across_u + across_v * across_v; }
  HWY_INLINE Float down_squared() const { return down_u * down_u + down_v * down_v; }
  /// The trilinear filter reads the level that fits this, which blurs a surface seen at a slant.
  HWY_INLINE Float longer_squared() const { return max(across_squared(), down_squared()); }
  HWY_INLINE Float across_dot_down() const { return across_u * down_u + across_v * down_v; }
  HWY_INLINE Float area() const { return abs(across_u * down_v - across_v * down_u); }
};

/// The level whose texels are as large as a length, given its square: half of the square's log2.
/// Reading the log's 15 bits after the point as a level's 16 halves it.
HWY_INLINE Int level_for(const Addressing& texture, Float length_squared) {
  return min(rough_log2(max(length_squared, 1.F)), texture.last_level << kLevelFractionBits);
}

/// A row of trilinear samples along the footprint's longest axis.
struct Probes {
  Float count;
  Float step_u, step_v;  ///< From one to the next, in the coordinates of TexturePoint.
  Int level;
};

/// The anisotropic filter reads the level that fits the footprint's width, and covers its length
/// with probes, as in OpenGL's EXT_texture_filter_anisotropic.
HWY_INLINE Probes anisotropic_probes(const Addressing& texture, const TexturePoint& at) {
  // A round pixel covers an ellipse. Find the step on the screen that gives its long axis.
  const Footprint footprint(texture, at);
  const Float across = min(footprint.across_squared(), 1e16F);
  const Float down = min(footprint.down_squared(), 1e16F);
  const Float skew = clamp(footprint.across_dot_down(), -1e16F, 1e16F);
  const Float half = .5F * (across - down);
  const Float root = sqrt(half * half + skew * skew);
  const Vector axis = unit(select(half > 0.F, {half + root, skew, 0.F}, {skew, root - half, 0.F}));
  const Float length = sqrt(max(.5F * (across + down) + root, 1e-9F));

  // The probes are a texel apart, unless there may not be that many.
  const Float width = max(footprint.area() / length, 1.F);
  const Float count = clamp(round(length / width + 0.1F), 1.F, texture.anisotropy);
  const Float share = 1.F / count;
  const Float texel = min(max(width, length * share), 1e8F);
  return {count, share * (axis.x * at.du_dx + axis.y * at.du_dy),
          share * (axis.x * at.dv_dx + axis.y * at.dv_dy), level_for(texture, texel * texel)};
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
