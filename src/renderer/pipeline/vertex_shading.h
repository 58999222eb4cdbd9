// The vertex shader: transforms and lights vertices, and writes the varyings that their state
// declares.
#pragma once

#include <algorithm>

#include "renderer/prepare/prepared_scene.h"
#include "renderer/raster/projection.h"
#include "renderer/shading/fog.h"
#include "renderer/shading/lighting.h"
#include "renderer/shading/texture_stages.h"
#include "renderer/simd/memory.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// Vectors of vertices or pixels that go through each step together. Short loops of independent
/// work let the processor overlap one vector's waiting with another's arithmetic.
inline constexpr int kBatch = std::min(256 / kLanes, 32);

/// Vertices of one draw and one material, with an array for each component.
struct VertexList {
  static constexpr int kCapacity = 2 * kMeshletVertices;

  HWY_INLINE Vector vector(int first, int at) const {
    return {load(attributes[first] + at), load(attributes[first + 1] + at),
            load(attributes[first + 2] + at)};
  }

  alignas(kVectorAlignment) float attributes[kAttributes][kCapacity + kMaxLanes]{};
  int size = 0;
};

HWY_INLINE Float4 float4_of(const Vector& v) { return {v.x, v.y, v.z, v.z}; }

HWY_INLINE Float4 float4_of(const Color4& a, const Color4& b) {
  return {as_float(a.red_blue.bits), as_float(a.green_alpha.bits), as_float(b.red_blue.bits),
          as_float(b.green_alpha.bits)};
}

/// The four words of a colour varying hold two colours.
HWY_INLINE Color4 first_color(const Float4& words) {
  return {{as_int(words.x)}, {as_int(words.y)}};
}
HWY_INLINE Color4 second_color(const Float4& words) {
  return {{as_int(words.z)}, {as_int(words.w)}};
}

template <class Observer>
struct VertexShader {
  const PreparedScene& scene;
  const Draw& draw;
  const DrawMaterial& material;
  const PipelineState& state;
  const VertexList& vertices;
  Observer& observer;

  /// Writes whole vectors of records.
  HWY_NOINLINE void run(float* records) const {
    // Gouraud's method lights the vertex here. Phong's leaves that to each pixel.
    const bool lights = state.varyings.colors && !state.lit_per_pixel;
    for (int first = 0; first < vertices.size; first += kBatch * kLanes) {
      SurfacePoint batch[kBatch];
      const int size = std::min(kBatch, (vertices.size - first + kLanes - 1) / kLanes);
      for (int i = 0; i < size; ++i) to_view_space(first + i * kLanes, batch[i]);
      if (lights) gather_light(std::span(batch, size), material.reflectance, lighting(), observer);
      for (int i = 0; i < size; ++i) {
        const int at = first + i * kLanes;
        if (lights && material.reflectance.lit && lighting().shadows > 0)
          write_shadowed_colors(batch[i], records + at * state.varyings.words);
        write_record(at, batch[i], lights, records + at * state.varyings.words);
      }
    }
  }

 private:
  const EyeLighting& lighting() const { return scene.lightings[material.lighting]; }
  bool has(int attribute) const { return !draw.meshlets().attributes[attribute].empty(); }

  HWY_INLINE void to_view_space(int at, SurfacePoint& point) const {
    const auto& to_eye = draw.transform.to_eye;
    const Vector p = vertices.vector(kPosition, at);
    point.position = {transform(to_eye[0], p), transform(to_eye[1], p), transform(to_eye[2], p)};

    const auto& turn = draw.transform.normal_to_eye;
    const Vector n = has(kNormal) ? vertices.vector(kNormal, at) : Vector(0.F);
    const Vector normal = {dot(turn[0], n), dot(turn[1], n), dot(turn[2], n)};
    point.normal = lighting().normalizes ? unit(normal) : normal;
    if (has(kColor)) point.color = vertices.vector(kColor, at);
  }

  HWY_INLINE Float4 texture_coordinates(UvSource source, int at, const SurfacePoint& point) const {
    if (source == UvSource::kFirst || source == UvSource::kSecond) {
      const int set = source == UvSource::kFirst ? kUv : kSecondUv;
      return float4_of(has(set) ? vertices.vector(set, at) : Vector(0.F));
    }
    const Vector n =
        source == UvSource::kNormal
            ? point.normal
            : mirror_ball_normal(point.position, point.normal, lighting().to_infinite_viewer);
    return float4_of(.5F * n + Vector(.5F));
  }

  /// A vertex cannot know which lights its pixels will see. It hands on its colours with none of
  /// those that cast shadows, and with each alone. The point is then left with all of them.
  HWY_NOINLINE void write_shadowed_colors(SurfacePoint& point, float* record) const {
    const Varyings& varyings = state.varyings;
    const auto write = [&](int varying) GOURAUD_INLINE {
      if (varying == 0 || varying == varyings.colors) return;
      const auto [diffuse, specular] = reflect(point, material.reflectance, observer);
      store_float4(record + varying, varyings.words,
                   float4_of(to_fixed(diffuse), to_fixed(specular)));
    };
    write(varyings.dark_colors);
    const DirectLight dark = point.incident.direct;
    for (int k = 0; k < lighting().shadows; ++k) {
      admit(point, k, 1.F);
      write(varyings.one_light_colors[k]);
      point.incident.direct = dark;
    }
    for (int k = 0; k < lighting().shadows; ++k) admit(point, k, 1.F);
  }

  HWY_INLINE void write_record(int at, const SurfacePoint& point, bool lit, float* record) const {
    const Varyings& varyings = state.varyings;
    const auto write = [&, words = varyings.words](int varying, const Float4& value)
                           GOURAUD_INLINE { store_float4(record + varying, words, value); };

    const Homogeneous place = to_raster(draw.transform.to_raster, vertices.vector(kPosition, at));
    write(0, {place.x, place.y, place.w, 1.F / place.w});

    const Float fog =
        state.fog == FogRate::kPerVertex ? fog_factor(scene.vertex_fog, point.position) : 1.F;
    if (varyings.colors) {
      const LitColors colors =
          lit ? reflect(point, material.reflectance, observer) : LitColors{Rgb(0.F), Rgb(0.F)};
      const Float alpha =
          material.takes_vertex_alpha ? clamp01(load(vertices.attributes[kAlpha] + at)) : 1.F;
      write(varyings.colors, float4_of(to_fixed(colors.diffuse, material.opacity * alpha),
                                       to_fixed(colors.specular, fog)));
    }
    if (varyings.emissive) {
      const Color4 emissive = to_fixed(term_color(material.mapped_emissive, point));
      write(varyings.emissive, float4_of(emissive, emissive));
    }
    if (varyings.normal) write(varyings.normal, float4_of(point.normal));
    if (varyings.position) write(varyings.position, float4_of(point.position));
    if (varyings.vertex_color) write(varyings.vertex_color, float4_of(point.color));
    for (int source = 0; source < kUvSources; ++source) {
      if (!varyings.uv[source]) continue;
      write(varyings.uv[source], texture_coordinates(static_cast<UvSource>(source), at, point));
    }
    observer.vertex(point, place, fog);
  }
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
