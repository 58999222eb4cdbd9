// Triangle setup for shadows: where each visible primitive lies in each light's space.
#pragma once

#include "renderer/pipeline/primitive_setup.h"
#include "renderer/pipeline/vertex_shading.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// One primitive in one light's space. Each row is a vector and one more number.
struct ReceiverRecord {
  enum Row {
    kFirst,     ///< Corner 0, and the largest texel that is fine enough there.
    kToSecond,  ///< How much more those are at corner 1,
    kToThird,   ///< and at corner 2.
    kNormal,    ///< The way to lift a point off it; and the least texel, or 0 if the light adds
                ///< nothing.
    kBulge,     ///< What `follow_curve` gives.
    kRows
  };

  float rows[kRows][4];
};

HWY_INLINE Vector vector_of(const Float4& words) { return {words.x, words.y, words.z}; }

HWY_INLINE Float largest_magnitude(const Vector& v) {
  return max_component({abs(v.x), abs(v.y), abs(v.z)});
}

/// Where light grazes a smooth mesh, its flat faces would shadow each other in steps. There a point
/// rises to the curved surface that the normals describe (after Hanika, "Hacking the Shadow
/// Terminator", 2021), by the sum over the edges of wi wj (Pi - Pj) . (Ni - Nj). This returns those
/// three dot products, and turns `normal` outwards where they count.
HWY_INLINE Vector follow_curve(const Vector (&p)[3], const Vector (&n)[3], const Vector& to_light,
                               Vector& normal) {
  const auto bend = [&](int i, int j) GOURAUD_INLINE { return dot(p[i] - p[j], n[i] - n[j]); };
  const Vector bulge = {bend(0, 1), bend(0, 2), bend(1, 2)};
  const Vector outwards = select(dot(normal, n[0] + n[1] + n[2]) < 0.F, -1.F * normal, normal);
  const Float cosine = dot(outwards, to_light);
  const Mask curved = (cosine > -.5F) & (cosine < .2F) & (bulge.x + bulge.y + bulge.z > 0.F);
  normal = select(curved, outwards, normal);
  return select(curved, bulge, Vector(0.F));
}

/// `varying(offset, corner)` reads the vertex records of a vector of primitives.
HWY_INLINE void set_up_receiver(const LightSpace& light, const Varyings& varyings, int shadow,
                                const auto& varying, const auto& write) {
  // Take the corners to the light's space.
  const auto& [x, y, z] = light.from_view;
  Vector p[3], n[3];
  Float texels[3];
  Float size = largest_magnitude(Float3{x[3], y[3], z[3]});
  Int colors_differ = 0;
  for (int k = 0; k < 3; ++k) {
    const Vector position = vector_of(varying(varyings.position, k));
    const Vector normal = vector_of(varying(varyings.normal, k));
    const auto turn = [&](const auto& row) GOURAUD_INLINE {
      return dot(Float3{row[0], row[1], row[2]}, normal);
    };
    p[k] = {transform(x, position), transform(y, position), transform(z, position)};
    n[k] = unit({turn(x), turn(y), turn(z)});
    texels[k] = transform(light.largest_texel, position);
    size = max(size, largest_magnitude(p[k]));

    // Most of a pixel's test is saved where the light makes no difference to the corners.
    if (!varyings.dark_colors) continue;
    const Float4 lit = varying(varyings.one_light_colors[shadow], k);
    const Float4 dark = varying(varyings.dark_colors, k);
    for (const Color4& change :
         {first_color(lit) - first_color(dark), second_color(lit) - second_color(dark)})
      colors_differ = colors_differ | change.red_blue.bits | low(change.green_alpha);
  }

  // The face's normal, on the light's side. A line or a point has no face, so that is not a number.
  const Vector to_light = light.frame.directional ? Vector(0.F, 0.F, 1.F) : unit(-1.F * p[0]);
  const Vector across = cross(p[1] - p[0], p[2] - p[0]);
  const Vector face = unit((1.F / largest_magnitude(across)) * across);
  // Edge-on to the light, where rounding would choose the side, the vertex normal does.
  const Float cosine = dot(face, to_light + 1e-3F * n[0]);
  Vector normal = select(cosine < 0.F, -1.F * face, select(cosine >= 0.F, face, n[0]));
  const Vector bulge = follow_curve(p, n, to_light, normal);

  // Finer texels than this would show the rounding of a point between the corners.
  const Float least_texel = max(0x1p-21F * size, 0x1p-60F);
  const Mask matters = varyings.dark_colors ? colors_differ != 0 : all_lanes();
  write(ReceiverRecord::kFirst, p[0], texels[0]);
  write(ReceiverRecord::kToSecond, p[1] - p[0], texels[1] - texels[0]);
  write(ReceiverRecord::kToThird, p[2] - p[0], texels[2] - texels[0]);
  write(ReceiverRecord::kNormal, normal, only(matters, least_texel));
  write(ReceiverRecord::kBulge, bulge, 0.F);
}

/// Follows `set_up`. Each primitive gets a record for each light, and a vector's worth is spare.
HWY_NOINLINE inline void set_up_receivers(std::span<const PrimitiveRecord> primitives,
                                          const float* vertices, const Varyings& varyings,
                                          std::span<const LightSpace> lights,
                                          ReceiverRecord* receivers) {
  const auto count = static_cast<int>(lights.size());
  for (std::size_t first = 0; first < primitives.size(); first += kLanes) {
    const PrimitiveRecord* const records = &primitives[first];
    const auto varying = [&](int offset, int corner) GOURAUD_INLINE {
      return load_float4(
          [&](int lane) { return vertices + records[lane].vertices[corner] + offset; });
    };
    for (int k = 0; k < count; ++k) {
      const auto write = [&](int row, const Vector& v, Float w) GOURAUD_INLINE {
        store_float4(receivers[first * count + k].rows[row], 4 * ReceiverRecord::kRows * count,
                     {v.x, v.y, v.z, w});
      };
      set_up_receiver(lights[k], varyings, k, varying, write);
    }
  }
}

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
