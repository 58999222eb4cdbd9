// Cast shadows in stage 5. Only v, the share of a light that a pixel sees, is found per pixel.
// Under Gouraud shading the vertices hand on their colours with those lights and without, and v
// mixes them:
//
//   C = C_dark + sum v_k (C_k - C_dark)
//
// C_dark has the diffuse and specular terms of no light that casts shadows, and C_k those of one.
#pragma once

#include "renderer/pipeline/interpolation.h"
#include "renderer/pipeline/shadow_test.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// The equation above, for D or for S.
struct ShadowSum {
  Color4 dark, sum;
  /// The vertices' colours were clamped, so the sum could pass the colour with every light.
  Color4 most;

  HWY_INLINE void add(const Color4& with_light, Float v) {
    sum = sum + scaled(with_light - dark, all_channels(v));
    most = max(most, with_light);
  }
  HWY_INLINE Color4 result() const { return not_negative(min(sum, most)); }
};

/// The weights of a point of the face that is truly seen. With several samples, the pixel's centre
/// may be beyond the face's edge or inside a wall. So an opaque face is tested at the first sample
/// that sees it. Which sample another kind of face is shaded for depends on the order of drawing,
/// so that one is tested at its nearest point to the centre.
HWY_NOINLINE inline void weigh_seen_points(const PreparedScene& scene, const PipelineState& state,
                                           const Request& request, WeightPlanes planes,
                                           Fragments rows) {
  const bool opaque = state.pass == Pass::kOpaque;
  Float dx = request.x - planes.origin_x;
  Float dy = request.y - planes.origin_y;
  const Int sample = request.samples ? load(request.samples) : 0;
  for (int s = 0; opaque && s < (request.samples ? scene.samples : 1); ++s) {
    const auto [x, y] = sample_pattern(scene.samples)[s];
    dx = dx + only(sample == s, static_cast<float>(x) / kSubpixels);
    dy = dy + only(sample == s, static_cast<float>(y) / kSubpixels);
  }
  for (Fragment& fragment : rows) {
    const Barycentrics at = barycentrics(planes, dx, dy);
    fragment.seen_weights = opaque ? at.weights : move_inside(at.weights, slopes(planes, at), 0);
    dy = dy + 1.F;
  }
}

/// Affine weights would bend a shadow. `w` holds the corners' W.
HWY_INLINE WeightPair with_perspective(const WeightPair& weights, const Vector& w) {
  const auto& [second, third] = weights;
  const Vector raw = {(1.F - second - third) / w.x, second / w.y, third / w.z};
  const Float sum = raw.x + raw.y + raw.z;
  const Mask were_affine = min(min(w.x, w.y), w.z) > 0.F;
  return {select(were_affine, raw.y / sum, second), select(were_affine, raw.z / sum, third)};
}

/// Gives each fragment its place in one light's space: with `TestsAll`, even where the light adds
/// nothing.
template <int Runs, bool TestsAll>
HWY_NOINLINE void find_receivers(Fetched<Runs> batch, const PreparedScene& scene,
                                 const PipelineState& state, const Records& records, int shadow) {
  const auto lights = static_cast<int>(scene.shadows.size());
  for (const FetchedRequest<Runs>& each : batch) {
    const RecordFetcher<Runs>& corners = each.corners;
    const Fragments fragments = each.fragments;
    const auto row = [&](int which) GOURAUD_INLINE {
      return corners.fetch([&](const PrimitiveRecord* primitive) GOURAUD_INLINE {
        return records.receivers[(primitive - records.primitives) * lights + shadow].rows[which];
      });
    };
    const Float4 normal = row(ReceiverRecord::kNormal);
    const Mask matters = each.request->wanted & (normal.w > 0.F);
    for (Fragment& fragment : fragments) fragment.receiver.matters = matters;
    if (!TestsAll && !any(matters)) continue;

    if (scene.samples > 1)
      weigh_seen_points(scene, state, *each.request, corners.planes(), fragments);
    const Float4 first = row(ReceiverRecord::kFirst);
    const Float4 to_second = row(ReceiverRecord::kToSecond);
    const Float4 to_third = row(ReceiverRecord::kToThird);
    const Vector bulge = vector_of(row(ReceiverRecord::kBulge));
    const bool curved = any(bulge.x + bulge.y + bulge.z > 0.F);
    for (Fragment& fragment : fragments) {
      WeightPair weights = scene.samples > 1 ? fragment.seen_weights : fragment.weights;
      if (scene.affine) {
        const auto w = [&](int k) GOURAUD_INLINE { return corners.varying(records.vertices, k).z; };
        weights = with_perspective(weights, {w(0), w(1), w(2)});
      }
      const auto& [w1, w2] = weights;
      Receiver& at = fragment.receiver;
      at.position = vector_of(first) + (w1 * vector_of(to_second) + w2 * vector_of(to_third));
      at.normal = vector_of(normal);
      at.largest_texel = max(first.w + (w1 * to_second.w + w2 * to_third.w), normal.w);
      if (!curved) continue;
      const Float w0 = 1.F - w1 - w2;
      at.position = at.position + max(dot(bulge, {w0 * w1, w0 * w2, w1 * w2}), 0.F) * at.normal;
    }
  }
}

/// Sets each fragment's v for one light, or 1 where that makes no difference. Returns whether any
/// is less than 1.
template <class Observer>
HWY_NOINLINE bool find_visibility(Fragments fragments, const PreparedScene& scene,
                                  const PipelineState& state, int shadow, PageReader& pages,
                                  Observer& observer) {
  const LightSpace& light = scene.shadows[shadow];
  ShadowTest test(pages, shadow, light.frame.directional);
  const bool gathered = state.lit_per_pixel && state.reflectance.lit;
  Mask shaded = no_lanes();
  for (Fragment& fragment : fragments) {
    Mask matters = fragment.receiver.matters;
    if (gathered) {
      const auto& [diffuse, specular] = fragment.blockable[shadow];
      matters = matters & (max(largest_magnitude(diffuse), largest_magnitude(specular)) > 0.F);
    }
    const Mask tested = Observer::kWatching ? all_lanes() : matters;
    Float blocked = 0.F;
    if (any(tested)) {
      blocked = state.ground_shadow > 0
                    ? test.softly_blocked_share(tested, fragment.receiver, light.ground_tangent,
                                                light.ground_softness)
                    : test.blocked_share(tested, fragment.receiver);
    }
    observer.shadow(light.light, 1.F - blocked);
    fragment.visibility[shadow] = 1.F - only(matters, blocked);
    shaded = shaded | (matters & (blocked > 0.F));
  }
  return any(shaded);
}

/// Flat and Gouraud shading: D and S have every light, and lose what their pixels do not see.
/// `interpolate_part(varying)` puts that varying's colours in the fragments' `part_` members.
HWY_NOINLINE void darken(Fragments fragments, const Varyings& varyings, int shadows,
                         const auto& interpolate_part, auto& observer) {
  ShadowSum sums[kBatch][2];
  interpolate_part(varyings.dark_colors);
  for (std::size_t i = 0; i < fragments.size(); ++i) {
    const Fragment& f = fragments[i];
    sums[i][0] = {f.part_diffuse, f.part_diffuse, max(f.part_diffuse, f.diffuse)};
    sums[i][1] = {f.part_specular, f.part_specular, max(f.part_specular, f.specular)};
  }
  for (int k = 0; k < shadows; ++k) {
    if (shadows > 1) interpolate_part(varyings.one_light_colors[k]);
    for (std::size_t i = 0; i < fragments.size(); ++i) {
      const Fragment& f = fragments[i];
      const Color4 alone[2] = {shadows > 1 ? f.part_diffuse : f.diffuse,
                               shadows > 1 ? f.part_specular : f.specular};
      for (int term = 0; term < 2; ++term) sums[i][term].add(alone[term], f.visibility[k]);
      observer.darkened(k, f, sums[i][0].dark, sums[i][1].dark, alone);
    }
  }

  // A pixel that sees every light keeps exactly the colours that it has without shadows.
  for (std::size_t i = 0; i < fragments.size(); ++i) {
    Fragment& f = fragments[i];
    Mask shaded = no_lanes();
    for (int k = 0; k < shadows; ++k) shaded = shaded | (f.visibility[k] < 1.F);
    f.diffuse = select(shaded, with_alpha(sums[i][0].result(), f.diffuse), f.diffuse);
    f.specular = select(shaded, with_alpha(sums[i][1].result(), f.specular), f.specular);
  }
}

/// All of the above, for the fragments that `interpolate` has made. Under Phong shading, their
/// light has been gathered, and what they see of the rest is now added.
template <int Runs, class Observer>
HWY_NOINLINE void apply_shadows(const PreparedScene& scene, const PipelineState& state,
                                const Records& records, Requests requests, Fragment* first,
                                PageReader& pages, Observer& observer) {
  const FetchedBatch<Runs> batch(records, requests, first);
  const auto shadows = static_cast<int>(scene.shadows.size());
  bool shaded = Observer::kWatching;
  for (int k = 0; k < shadows; ++k) {
    find_receivers<Runs, Observer::kWatching>(batch.requests(), scene, state, records, k);
    shaded |= find_visibility(batch.fragments, scene, state, k, pages, observer);
    if (!state.lit_per_pixel || !state.reflectance.lit) continue;
    for (Fragment& fragment : batch.fragments) admit(fragment, k, fragment.visibility[k]);
  }
  if (state.lit_per_pixel || !shaded) return;
  const auto interpolate_part = [&](int varying) GOURAUD_INLINE {
    shade_colors(batch.requests(), state, records.vertices + varying, scene.samples > 1,
                 &Fragment::part_diffuse, &Fragment::part_specular);
  };
  darken(batch.fragments, state.varyings, shadows, interpolate_part, observer);
}

/// The share of its direct light that a pixel of the ground loses.
HWY_INLINE Float lost_share(const Fragment& fragment, int shadows) {
  Float lost = 0.F;
  Float all = 0.F;
  for (int k = 0; k < shadows; ++k) {
    const Float light = largest_magnitude(fragment.blockable[k].diffuse);
    lost = lost + (1.F - fragment.visibility[k]) * light;
    all = all + light;
  }
  return only(all > 0.F, lost / all);
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
