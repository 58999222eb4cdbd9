// The shadow test: whether a shadow map holds something between a point and the light.
#pragma once

#include "renderer/pipeline/receiver_setup.h"
#include "renderer/pipeline/shadow_maps.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A point of a surface, in a light's space.
struct Receiver {
  Vector position;
  Vector normal;        ///< Of its face, on the side that the light can reach.
  Float largest_texel;  ///< That is fine enough here.
  Mask matters;         ///< The lanes in which the light may add something.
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
HWY_INLINE Float reciprocal_of_power(Float x) { return as_float(Int(0x7F000000) - as_int(x)); }

HWY_INLINE MapPoint to_map(bool directional, const Vector& point, const Vector& normal,
                           Float largest_texel) {
  const auto bounded = [](Float texels) GOURAUD_INLINE { return clamp(texels, -0x1p22F, 0x1p22F); };
  if (directional) {
    const Float texel = power_of_two_below(clamp(largest_texel, 0x1p-60F, 0x1p60F));
    const Vector p = point + (kNormalOffset * texel) * normal;
    const Float scale = reciprocal_of_power(texel);
    return {0, texel, bounded(p.x * scale), bounded(p.y * scale), p.z + kDepthBias * texel};
  }

  // On a face of the cube, a texel is an angle, and its size grows with the distance.
  const Float distance = largest_magnitude(point);
  const Float texel = power_of_two_below(clamp(largest_texel / distance, 0x1p-21F, 0x1p-6F));
  const Vector p = point + (kNormalOffset * texel * distance) * normal;
  const Mask on_x = abs(p.x) > max(abs(p.y), abs(p.z));
  const Mask on_y = but_not(abs(p.y) > abs(p.z), on_x);
  const Vector turned = select(on_x, {p.y, p.z, p.x}, select(on_y, {p.z, p.x, p.y}, p));
  const Int axis = select(on_x, Int(0), select(on_y, Int(2), 4));
  const Float depth = 1.F / abs(turned.z);
  const Float scale = depth * reciprocal_of_power(texel);
  return {select(turned.z < 0.F, axis + 1, axis), texel, bounded(turned.x * scale),
          bounded(turned.y * scale), depth * (1.F + kDepthBias * texel)};
}

/// The quadratic B-spline's weights for the texel nearest to a point and its two neighbours. The
/// point is `offset` from that texel's centre.
HWY_INLINE Vector spline_weights(Float offset) {
  const Float before = .5F - offset;
  const Float after = .5F + offset;
  return {.5F * before * before, .75F - offset * offset, .5F * after * after};
}

/// Percentage-closer filtering (Reeves, Salesin and Cook, 1987): the sum of `test(weight, depth)`
/// over the 3x3 texels around a point. Testing first and then taking the mean gives a smooth
/// edge. A mean of the depths would be the depth of nothing.
HWY_INLINE auto filter(const ShadowPage& page, const MapPoint& at, Int first, const auto& test) {
  const Vector across = spline_weights(at.x - round(at.x));
  const Vector down = spline_weights(at.y - round(at.y));
  const Lanes<std::int32_t> firsts(first);
  const auto line = [&](int j) GOURAUD_INLINE {
    const Float4 four =
        load_float4([&](int i) { return page.depths.data() + firsts[i] + j * kPageSide; });
    return test(across.x, four.x) + test(across.y, four.y) + test(across.z, four.z);
  };
  return down.x * line(0) + down.y * line(1) + down.z * line(2);
}

/// The test against one light's maps. Each function gives 0 in the lanes that are not wanted.
class ShadowTest {
 public:
  HWY_INLINE ShadowTest(PageReader& pages, int shadow, bool directional)
      : pages_(pages), shadow_(shadow), directional_(directional) {}

  /// The share of the light that is blocked, from exactly 0 to exactly 1.
  HWY_INLINE Float blocked_share(Mask wanted, const Receiver& receiver) {
    const MapPoint at =
        to_map(directional_, receiver.position, receiver.normal, receiver.largest_texel);
    Float share = 0.F;
    for_each_page(wanted, at, [&](const ShadowPage& page, Mask here, Int first) GOURAUD_INLINE {
      if (!any(but_not(here, page.farthest > at.depth))) {
        share = select(here, 1.F, share);
        return;
      }
      const Float mean = filter(page, at, first, [&](Float weight, Float depth) GOURAUD_INLINE {
        return only(depth > at.depth, weight);
      });
      share = select(here, min(mean * kRounding, 1.F), share);
    });
    return share;
  }

  /// The ground's shadows are blurred as those of a wide light are: by `softness` either way, and
  /// less where what casts them comes close, so that it stands on the ground. A first blur finds
  /// how close that is (after Fernando, "Percentage-Closer Soft Shadows", 2005).
  HWY_NOINLINE Float softly_blocked_share(Mask wanted, const Receiver& at, const Vector& tangent,
                                          float softness) {
    const float close = 12 * softness;
    const Vector wide = blurred(wanted, at, tangent, softness, close);
    const Mask narrows = (wide.y > 0.F) & (wide.x * kRounding < 1.F);
    Float blocked = wide.x;
    if (any(narrows)) {
      const Float radius = softness * (1.F - wide.y / wide.x);
      blocked = select(narrows, blurred(narrows, at, tangent, radius, close).x, blocked);
    }
    return min(blocked * kRounding, 1.F);
  }

 private:
  /// A filter's weights may sum to a little less than 1.
  static constexpr float kRounding = 1.00001F;

  /// Calls `visit(page, its lanes, where their filters start in it)` for each page that may hold
  /// something nearer than its lanes. Nearly always, the page of the last call serves every lane.
  HWY_INLINE void for_each_page(Mask wanted, const MapPoint& at, const auto& visit) {
    const Int column = round_to_int(at.x);
    const Int row = round_to_int(at.y);
    for (;;) {
      const Int x = column - name_.x * kPageStep;
      const Int y = row - name_.y * kPageStep;
      const Mask here = wanted & (at.texel == name_.texel) & (at.face == name_.face) &
                        (min(x, y) > -1) & (max(x, y) < kPageStep);
      if (page_ && any(here & (page_->nearest > at.depth))) {
        visit(*page_, here,
              select(here, y * kPageSide + x + (kPageBorder - 1) * (kPageSide + 1), 0));
      }
      wanted = wanted ^ here;
      if (HWY_LIKELY(!any(wanted))) return;

      const int lane = first_lane(wanted);
      name_ = {shadow_, lane_of(at.face, lane), first_of(broadcast(at.texel, lane)),
               page_of(lane_of(column, lane)), page_of(lane_of(row, lane))};
      page_ = &pages_.page(name_);
    }
  }

  /// Over a square of the ground: the blocked share as x, and as y the part of it that is blocked
  /// from less than about `close` away.
  HWY_NOINLINE Vector blurred(Mask wanted, const Receiver& centre, const Vector& tangent,
                              Float radius, float close) {
    constexpr std::array<float, 4> kPlaces = {-.6F, -.2F, .2F, .6F};
    constexpr std::array<float, 4> kWeights = {3 / 16.F, 5 / 16.F, 5 / 16.F, 3 / 16.F};
    const Vector bitangent = cross(centre.normal, tangent);
    const Float texel = max(centre.largest_texel, .35F * radius);
    Vector sum(0.F);
    for (int tap = 0; tap < 16; ++tap) {
      const int i = tap % 4, j = tap / 4;
      const Vector offset = radius * (kPlaces[i] * tangent + kPlaces[j] * bitangent);
      const MapPoint at = to_map(directional_, centre.position + offset, Vector(0.F), texel);
      for_each_page(wanted, at, [&](const ShadowPage& page, Mask here, Int first) GOURAUD_INLINE {
        // A depth is z, or else 1 / z, whose slope is the depth's square.
        const Float fading = 1.F / (close * (directional_ ? 1.F : at.depth * at.depth));
        const Vector mean = filter(page, at, first, [&](Float weight, Float depth) GOURAUD_INLINE {
          const Float blocked = only(depth > at.depth, weight);
          return Vector(blocked, blocked * clamp01(1.F - (depth - at.depth) * fading), 0.F);
        });
        sum = select(here, sum + kWeights[i] * kWeights[j] * mean, sum);
      });
    }
    return sum;
  }

  PageReader& pages_;
  int shadow_;
  bool directional_;
  PageName name_;  ///< Of `page_`. At first it is no page's.
  const ShadowPage* page_ = nullptr;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
