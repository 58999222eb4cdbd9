// Cast shadows in stage 5. Only v, the share of a light that a pixel sees, is found per pixel.
// Under Gouraud shading the vertices hand on their colours with those lights and without, and v
// mixes them:
//
//   C = C_dark + sum v_k (C_k - C_dark)
//
// C_dark has the diffuse and specular terms of no light that casts shadows, and C_k those of one.
#pragma once

#include "renderer/pipeline/record_fetch.h"
#include "renderer/pipeline/shadow_test.h"
#include "renderer/shading/gouraud.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// A triangle in a light's space.
class ReceivingFace {
 public:
  /// `positions` are its corners in view space, and `normal_at(k)` gives their normals there.
  HWY_INLINE ReceivingFace(const LightSpace& light, const Vector (&positions)[3],
                           const auto& normal_at) {
    const auto& rows = light.from_view;
    Vector p[3];
    Float texels[3];
    Float size = largest_magnitude(Float3{rows[0][3], rows[1][3], rows[2][3]});
    HWY_UNROLL(3)
    for (int k = 0; k < 3; ++k) {
      const Vector& in_view = positions[k];
      p[k] = {transform(rows[0], in_view), transform(rows[1], in_view),
              transform(rows[2], in_view)};
      texels[k] = transform(light.largest_texel, in_view);
      size = max(size, largest_magnitude(p[k]));
    }
    first_ = p[0];
    to_second_ = p[1] - p[0];
    to_third_ = p[2] - p[0];
    texel_ = {texels[0], texels[1], texels[2]};
    rounding_ = 0x1p-21F * size;

    const Vector to_light = light.frame.directional ? Vector(0.F, 0.F, 1.F) : unit(-1.F * p[0]);
    const Vector across = cross(to_second_, to_third_);
    const Vector face = unit((1.F / largest_magnitude(across)) * across);
    const Float cosine = dot(face, to_light);
    normal_ = select(cosine < 0.F, -1.F * face, face);

    // A line or a point has no face, and its cosine is not a number.
    const Mask grazed = !(abs(cosine) > .5F);
    if (!any(grazed)) return;
    Vector n[3];
    for (int k = 0; k < 3; ++k) {
      const Vector in_view = normal_at(k);
      const auto turn = [&](int i) GOURAUD_INLINE {
        return dot(Float3{rows[i][0], rows[i][1], rows[i][2]}, in_view);
      };
      n[k] = unit({turn(0), turn(1), turn(2)});
    }
    normal_ = select(cosine == cosine, normal_, n[0]);
    follow_curve(grazed, p, n, to_light);
  }

  HWY_INLINE Receiver at(const WeightPair& weights) const {
    const auto& [w1, w2] = weights;
    Vector position = first_ + (w1 * to_second_ + w2 * to_third_);
    if (any_curved_) {
      const Float w0 = 1.F - w1 - w2;
      position = position + max(dot(bulge_, {w0 * w1, w0 * w2, w1 * w2}), 0.F) * normal_;
    }
    return {position, normal_, max(texel_.at(weights), rounding_)};
  }

  HWY_INLINE Vector tangent() const { return unit(to_second_); }

 private:
  /// Where light grazes a smooth mesh, its flat faces would shadow each other in steps. There a
  /// point rises to the curved surface that the normals describe (after Hanika, "Hacking the Shadow
  /// Terminator", 2021), by the sum over the edges of wi wj (Pi - Pj) . (Ni - Nj).
  HWY_INLINE void follow_curve(Mask grazed, const Vector (&p)[3], const Vector (&n)[3],
                               const Vector& to_light) {
    const auto bend = [&](int i, int j) GOURAUD_INLINE { return dot(p[i] - p[j], n[i] - n[j]); };
    const Vector bulge = {bend(0, 1), bend(0, 2), bend(1, 2)};
    const Vector outwards = select(dot(normal_, n[0] + n[1] + n[2]) < 0.F, -1.F * normal_, normal_);
    const Mask curved =
        grazed & (bulge.x + bulge.y + bulge.z > 0.F) & (dot(outwards, to_light) < .2F);
    normal_ = select(curved, outwards, normal_);
    bulge_ = select(curved, bulge, Vector(0.F));
    any_curved_ = any(curved);
  }

  Vector first_, to_second_, to_third_;
  CornerValues texel_ = {0.F, 0.F, 0.F};
  Float rounding_;  ///< Of a point between the corners. Finer texels would only show it.
  Vector normal_;
  Vector bulge_;
  bool any_curved_ = false;
};

/// D and S at a triangle's corners.
struct CornerLight {
  CornerColors diffuse, specular;
};

/// The lanes in which any corner's red, green or blue differs.
HWY_INLINE Mask differ(const CornerLight& a, const CornerLight& b) {
  Int bits = 0;
  for (const auto term : {&CornerLight::diffuse, &CornerLight::specular}) {
    for (const auto corner :
         {&CornerColors::first, &CornerColors::to_second, &CornerColors::to_third}) {
      const Color4 change = without_alpha(a.*term.*corner - b.*term.*corner);
      bits = bits | change.red_blue.bits | change.green_alpha.bits;
    }
  }
  return bits != 0;
}

/// The equation above, for D or for S.
struct ShadowSum {
  Color4 dark, sum;
  Color4
      most;  ///< The vertices' colours were clamped, so the sum could pass that with every light.

  HWY_INLINE void add(const Color4& with_light, Float v) {
    sum = sum + scaled(with_light - dark, all_channels(v));
    most = max(most, with_light);
  }
  HWY_INLINE Color4 result() const { return not_negative(min(sum, most)); }
};

/// The shadows on one request.
template <class Observer>
struct Shadower {
  const PreparedScene& scene;
  const PipelineState& state;
  const Records& records;
  const Request& request;
  Fragments fragments;
  PageReader& pages;
  Observer& observer;
  RecordFetcher<kLanes> corners = {records, request};

  /// Sets each fragment's v for one light, to 1 in the lanes that `needed(fragment)` leaves out.
  /// Returns whether any is less.
  HWY_INLINE bool find_visibility(int shadow, const auto& needed) const {
    Mask lanes[kBatch];
    Mask in_any_row = no_lanes();
    for (int row = 0; row < request.rows; ++row) {
      fragments[row].visibility[shadow] = 1.F;
      lanes[row] = request.wanted & needed(fragments[row]);
      in_any_row = in_any_row | lanes[row];
    }
    return (Observer::kWatching || any(in_any_row)) && test_shadow(shadow, lanes);
  }

  /// Phong shading: adds to the light that has been gathered what each pixel sees of the rest.
  HWY_INLINE void admit_light() const {
    for (int k = 0; k < std::ssize(scene.shadows); ++k) {
      find_visibility(k, [k](const Fragment& fragment) GOURAUD_INLINE {
        const DirectLight& light = fragment.blockable[k];
        return max(largest_magnitude(light.diffuse), largest_magnitude(light.specular)) > 0.F;
      });
      for (Fragment& fragment : fragments) admit(fragment, k, fragment.visibility[k]);
    }
  }

  /// Flat and Gouraud shading: D and S have every light, and lose what their pixels do not see.
  HWY_INLINE void darken() const {
    const CornerLight dark = corner_light(state.varyings.dark_colors);
    bool in_shadow = Observer::kWatching;
    for (int k = 0; k < std::ssize(scene.shadows); ++k) {
      const Mask lit = differ(corner_light(state.varyings.one_light_colors[k]), dark);
      in_shadow |= find_visibility(k, [&](const Fragment&) GOURAUD_INLINE { return lit; });
    }
    if (in_shadow) mix_colors(dark);
  }

 private:
  HWY_INLINE Vector vector_at(int varying, int corner) const {
    const Float4 words = corners.varying(records.vertices + varying, corner);
    return {words.x, words.y, words.z};
  }

  HWY_NOINLINE bool test_shadow(int shadow, const Mask* lanes) const {
    const LightSpace& light = scene.shadows[shadow];
    const bool directional = light.frame.directional;
    const int position = state.varyings.position;
    const ReceivingFace face(
        light, {vector_at(position, 0), vector_at(position, 1), vector_at(position, 2)},
        [&](int k) GOURAUD_INLINE { return vector_at(state.varyings.normal, k); });
    WeightPlanes planes = {};
    if (scene.samples > 1) planes = planes_from_sample();
    Mask shaded = no_lanes();
    for (int row = 0; row < request.rows; ++row) {
      const Mask tested = Observer::kWatching ? request.wanted : lanes[row];
      if (!any(tested)) continue;
      const Receiver at = face.at(weights_on_face(planes, row));
      const Float blocked = state.ground_shadow > 0
                                ? softly_blocked_share(pages, shadow, directional, tested, at,
                                                       face.tangent(), light.ground_softness)
                                : blocked_share(pages, shadow, directional, tested, at);
      observer.shadow(light.light, 1.F - blocked);
      fragments[row].visibility[shadow] = 1.F - only(lanes[row], blocked);
      shaded = shaded | (lanes[row] & (blocked > 0.F));
    }
    return any(shaded);
  }

  /// An opaque face is tested at the first sample that sees it. Which of its samples another kind
  /// of face is shaded for depends on the order of drawing, so that one keeps the centre.
  HWY_INLINE WeightPlanes planes_from_sample() const {
    WeightPlanes planes = corners.planes();
    if (state.pass != Pass::kOpaque) return planes;
    const Int sample = request.samples ? load(request.samples) : 0;
    for (int s = 0; s < (request.samples ? scene.samples : 1); ++s) {
      const auto [x, y] = sample_pattern(scene.samples)[s];
      planes.origin_x = planes.origin_x - only(sample == s, static_cast<float>(x) / kSubpixels);
      planes.origin_y = planes.origin_y - only(sample == s, static_cast<float>(y) / kSubpixels);
    }
    return planes;
  }

  /// The weights of a point of the face that is truly seen. With several samples, the pixel's
  /// centre may be beyond the face's edge or inside a wall. Affine weights would bend the shadow.
  HWY_INLINE WeightPair weights_on_face(const WeightPlanes& planes, int row) const {
    WeightPair weights = fragments[row].weights;
    if (scene.samples > 1) {
      const Barycentrics at = barycentrics(planes, request.x - planes.origin_x,
                                           request.y - planes.origin_y + to_float(row));
      weights =
          state.pass == Pass::kOpaque ? at.weights : move_inside(at.weights, slopes(planes, at), 0);
    }
    if (!scene.affine) return weights;
    const Vector w = {vector_at(0, 0).z, vector_at(0, 1).z, vector_at(0, 2).z};
    const Vector raw = {(1.F - weights.second - weights.third) / w.x, weights.second / w.y,
                        weights.third / w.z};
    const Float sum = raw.x + raw.y + raw.z;
    const Mask was_affine = min(min(w.x, w.y), w.z) > 0.F;
    return {select(was_affine, raw.y / sum, weights.second),
            select(was_affine, raw.z / sum, weights.third)};
  }

  HWY_INLINE CornerLight corner_light(int varying) const {
    const auto words = [&](int corner) GOURAUD_INLINE {
      return corners.varying(records.vertices + varying,
                             state.uniform_colors ? PrimitiveRecord::kProvoking : corner);
    };
    const Float4 a = words(0), b = words(1), c = words(2);
    return {{first_color(a), first_color(b), first_color(c)},
            {second_color(a), second_color(b), second_color(c)}};
  }

  HWY_INLINE Color4 color_at(const CornerColors& colors, const Fragment& fragment) const {
    const auto& [w1, w2] = fragment.weights;
    return scene.samples > 1 ? extrapolate_color(colors, w1, w2)
                             : interpolate_color(colors, w1, w2);
  }

  HWY_NOINLINE void mix_colors(const CornerLight& dark) const {
    const int shadows = static_cast<int>(scene.shadows.size());
    for (Fragment& fragment : fragments) {
      Mask in_shadow = no_lanes();
      for (int k = 0; k < shadows; ++k) in_shadow = in_shadow | (fragment.visibility[k] < 1.F);
      if (!Observer::kWatching && !any(in_shadow)) continue;

      const auto start = [&](const CornerColors& colors, const Color4& all) GOURAUD_INLINE {
        const Color4 color = color_at(colors, fragment);
        return ShadowSum{color, color, max(color, all)};
      };
      ShadowSum diffuse = start(dark.diffuse, fragment.diffuse);
      ShadowSum specular = start(dark.specular, fragment.specular);
      for (int k = 0; k < shadows; ++k) {
        Color4 with_light[2] = {fragment.diffuse, fragment.specular};
        if (shadows > 1) {
          const CornerLight light = corner_light(state.varyings.one_light_colors[k]);
          with_light[0] = color_at(light.diffuse, fragment);
          with_light[1] = color_at(light.specular, fragment);
        }
        diffuse.add(with_light[0], fragment.visibility[k]);
        specular.add(with_light[1], fragment.visibility[k]);
        observer.darkened(k, fragment, diffuse.dark, specular.dark, with_light);
      }
      fragment.diffuse =
          select(in_shadow, with_alpha(diffuse.result(), fragment.diffuse), fragment.diffuse);
      fragment.specular =
          select(in_shadow, with_alpha(specular.result(), fragment.specular), fragment.specular);
    }
  }
};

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
