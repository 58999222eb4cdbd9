// The shadow test: whether a shadow map holds something between a point and the light.
#pragma once

#include "renderer/pipeline/shadow_maps.h"
#include "renderer/simd/math.h"
#include "renderer/simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A point of a surface, in a light's space.
struct Receiver {
  Vector position;
  Vector normal;        ///< Of its face, on the side that the light can reach.
  Float largest_texel;  ///< That is fine enough here.
};

struct MapPoint {
  Int face;
  Float texel;  ///< The side of the map's texels,
  Float x, y;   ///< which these count.
  Float depth;
};

/// A texel holds the depth at its centre. On a slope, the texels around a point thus hold the
/// point's own surface, some of it nearer the light, and the surface would shadow itself in stripes
/// (acne). So the point is first lifted off its face by this many texels, the filter's radius.
inline constexpr float kNormalOffset = 1.5F;

/// In a corner, the filter also meets the other wall. The point moves this many texels towards the
/// light to clear that. Much more would detach a shadow from the foot of a thin wall.
inline constexpr float kDepthBias = 2;

HWY_INLINE Float power_of_two_below(Float x) { return as_float(as_int(x) & 0x7F800000); }

HWY_INLINE Float largest_magnitude(const Vector& v) {
  return max_component({abs(v.x), abs(v.y), abs(v.z)});
}

HWY_INLINE MapPoint to_map(bool directional, const Receiver& at) {
  if (directional) {
    const Float texel = power_of_two_below(clamp(at.largest_texel, 0x1p-60F, 0x1p60F));
    const Vector p = at.position + (kNormalOffset * texel) * at.normal;
    const Float scale = 1.F / texel;
    return {0, texel, p.x * scale, p.y * scale, p.z + kDepthBias * texel};
  }

  // On a face of the cube, a texel is an angle, and its size grows with the distance.
  const Float distance = largest_magnitude(at.position);
  const Float texel = power_of_two_below(clamp(at.largest_texel / distance, 0x1p-21F, 0x1p-6F));
  const Vector p = at.position + (kNormalOffset * texel * distance) * at.normal;
  const Mask on_x = abs(p.x) > max(abs(p.y), abs(p.z));
  const Mask on_y = but_not(abs(p.y) > abs(p.z), on_x);
  const Vector turned = select(on_x, {p.y, p.z, p.x}, select(on_y, {p.z, p.x, p.y}, p));
  const Int axis = select(on_x, Int(0), select(on_y, Int(2), 4));
  const Float depth = 1.F / abs(turned.z);
  const Float scale = depth / texel;
  return {select(turned.z < 0.F, axis + 1, axis), texel, turned.x * scale, turned.y * scale,
          depth * (1.F + kDepthBias * texel)};
}

/// The quadratic B-spline's weights for the texel nearest to a point and its two neighbours. The
/// point is `offset` from that texel's centre.
HWY_INLINE Vector spline_weights(Float offset) {
  const Float before = .5F - offset;
  const Float after = .5F + offset;
  return {.5F * before * before, .75F - offset * offset, .5F * after * after};
}

/// Percentage-closer filtering (Reeves, Salesin and Cook, 1987): the sum of `test(weight, depth)`
/// over the 3x3 texels around a point. Testing first and then taking the mean gives a smooth edge.
/// A mean of the depths would be the depth of nothing. The lanes that are not wanted give 0.
HWY_INLINE auto filter_tests(PageReader& pages, int shadow, Mask wanted, const MapPoint& at,
                             const auto& test) {
  const Float x = clamp(at.x, -0x1p22F, 0x1p22F);
  const Float y = clamp(at.y, -0x1p22F, 0x1p22F);
  const Vector across = spline_weights(x - round(x));
  const Vector down = spline_weights(y - round(y));
  const Int column = round_to_int(x);
  const Int row = round_to_int(y);
  const Int page_x = round_to_int(x * (1.F / kPageStep) - .5F);
  const Int page_y = round_to_int(y * (1.F / kPageStep) - .5F);
  const Int first = ((row - page_y * kPageStep) * kPageSide + (column - page_x * kPageStep)) +
                    (kPageBorder - 1) * (kPageSide + 1);

  // Nearly always, one page serves every lane.
  decltype(test(x, x)) mean(0.F);
  while (any(wanted)) {
    const int lane = first_lane(wanted);
    const PageName name = {shadow, lane_of(at.face, lane), first_of(broadcast(at.texel, lane)),
                           lane_of(page_x, lane), lane_of(page_y, lane)};
    const Mask here = wanted & (at.face == name.face) & (at.texel == name.texel) &
                      (page_x == name.x) & (page_y == name.y);
    const float* const depths = pages.page(name).data();
    const Lanes<std::int32_t> firsts(select(here, first, 0));
    const auto line = [&](int j) GOURAUD_INLINE {
      const Float4 four = load_float4([&](int i) { return depths + firsts[i] + j * kPageSide; });
      return test(across.x, four.x) + test(across.y, four.y) + test(across.z, four.z);
    };
    mean = select(here, down.x * line(0) + down.y * line(1) + down.z * line(2), mean);
    wanted = wanted ^ here;
  }
  return mean;
}

/// The filter's weights may sum to a little less than 1.
inline constexpr float kWeightsRounding = 1.00001F;

/// The share of the light that is blocked, from exactly 0 to exactly 1.
HWY_NOINLINE inline Float blocked_share(PageReader& pages, int shadow, bool directional,
                                        Mask wanted, const Receiver& receiver) {
  const MapPoint at = to_map(directional, receiver);
  const Float mean = filter_tests(pages, shadow, wanted, at,
                                  [&](Float weight, Float depth)
                                      GOURAUD_INLINE { return only(depth > at.depth, weight); });
  return min(mean * kWeightsRounding, 1.F);
}

/// The blocked share at a point of the ground as x, and as y the part of it that is blocked from
/// less than about `close` away.
HWY_NOINLINE inline Vector find_blockers(PageReader& pages, int shadow, bool directional,
                                         Mask wanted, const Vector& point, Float largest_texel,
                                         float close) {
  // A depth is z, or else 1 / z, whose slope is the depth's square.
  const MapPoint at = to_map(directional, {point, Vector(0.F), largest_texel});
  const Float fading = 1.F / (close * (directional ? 1.F : at.depth * at.depth));
  return filter_tests(pages, shadow, wanted, at, [&](Float weight, Float depth) GOURAUD_INLINE {
    const Float blocked = only(depth > at.depth, weight);
    return Vector(blocked, blocked * clamp01(1.F - (depth - at.depth) * fading), 0.F);
  });
}

/// The ground's shadows are blurred as those of a wide light are: by `softness` either way, and
/// less where what casts them comes close, so that it stands on the ground. A first blur finds how
/// close that is (after Fernando, "Percentage-Closer Soft Shadows", 2005).
HWY_NOINLINE inline Float softly_blocked_share(PageReader& pages, int shadow, bool directional,
                                               Mask wanted, const Receiver& at,
                                               const Vector& tangent, float softness) {
  const Vector bitangent = cross(at.normal, tangent);
  const float close = 12 * softness;
  const auto blurred = [&](Mask lanes, Float radius) GOURAUD_INLINE {
    constexpr std::array<float, 4> kPlaces = {-.6F, -.2F, .2F, .6F};
    constexpr std::array<float, 4> kWeights = {3 / 16.F, 5 / 16.F, 5 / 16.F, 3 / 16.F};
    const Float texel = max(at.largest_texel, .35F * radius);
    Vector sum(0.F);
    for (int tap = 0; tap < 16; ++tap) {
      const int i = tap % 4, j = tap / 4;
      const Vector point = at.position + radius * (kPlaces[i] * tangent + kPlaces[j] * bitangent);
      sum = sum + kWeights[i] * kWeights[j] *
                      find_blockers(pages, shadow, directional, lanes, point, texel, close);
    }
    return sum;
  };
  const Vector wide = blurred(wanted, softness);
  const Mask narrows = (wide.y > 0.F) & (wide.x * kWeightsRounding < 1.F);
  Float blocked = wide.x;
  if (any(narrows))
    blocked = select(narrows, blurred(narrows, softness * (1.F - wide.y / wide.x)).x, blocked);
  return min(blocked * kWeightsRounding, 1.F);
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
