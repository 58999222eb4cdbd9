// From the mesh to the screen: the matrices, clip coordinates, clipping, weights and depth.
#include "tools/explain/projection.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/explain/layout.h"
#include "tools/explain/wording.h"

namespace gouraud::teaching {
namespace {

template <std::size_t N>
std::array<double, N> between(std::array<double, N> a, const std::array<double, N>& b, double t) {
  for (std::size_t i = 0; i < N; ++i) a[i] += t * (b[i] - a[i]);
  return a;
}

/// Depths crowd towards 1, so they need more digits than other numbers.
Term depth_term(double depth) { return given("depth", depth); }

void add_matrix(Section& out, const char* name, const Matrix4& matrix) {
  Section rows{name};
  for (int i = 0; i < 4; ++i) rows.facts({vector(fmt::format("row {}", i), matrix[i])});
  out.add(std::move(rows));
}

void add_clip(Section& out, const Vec4& clip, const std::optional<Vec2>& screen) {
  std::vector<Term> terms = {vector("clip", clip), scalar("w", clip[3])};
  if (screen) terms.insert(terms.end(), {vector("screen", *screen), depth_term(clip[2] / clip[3])});
  out.facts(terms);
}

Section clipped_section(const FragmentWorking& fragment, const ClippedVertex& made) {
  const VertexWorking& a = fragment.vertices[made.from];
  const VertexWorking& b = fragment.vertices[made.to];
  Section out{"A clipped vertex",
              fmt::format("where the edge from vertex {} to vertex {} meets the near plane",
                          a.index, b.index)};
  const Term a_z = scalar("a.z", a.clip[2]);
  out.equation(scalar("t", made.t), a_z / (a_z - scalar("b.z", b.clip[2])));
  add_clip(out, made.clip, made.screen);
  std::vector<Term> values;
  if (a.lighting && b.lighting) {
    values = {rgb("D", between(a.lighting->diffuse, b.lighting->diffuse, made.t)),
              rgb("S", between(a.lighting->specular, b.lighting->specular, made.t))};
  }
  if (a.uv != b.uv) values.push_back(vector("uv", between(a.uv, b.uv, made.t)));
  if (!values.empty()) out.facts(values);
  return out;
}

}  // namespace

Vec4 to_clip(const Matrix4& projection, const Vec3& point) {
  Vec4 clip{};
  for (int i = 0; i < 4; ++i) {
    const auto& [x, y, z, w] = projection[i];
    clip[i] = x * point[0] + y * point[1] + z * point[2] + w;
  }
  return clip;
}

void complete_projection(const Scene& scene, FragmentWorking& fragment) {
  // A perspective-correct weight is the screen's over the vertex's w, times the pixel's w.
  const bool affine = scene.lighting.interpolation == Interpolation::kAffine;
  Vec3 corrected = fragment.weights;
  double sum = 0;
  for (int k = 0; k < 3; ++k) sum += corrected[k] /= affine ? fragment.vertices[k].clip[3] : 1;
  double z = 0;
  fragment.w = 0;
  for (int k = 0; k < 3; ++k) {
    z += corrected[k] / sum * fragment.vertices[k].clip[2];
    fragment.w += corrected[k] / sum * fragment.vertices[k].clip[3];
  }
  fragment.depth = z / fragment.w;
  for (int k = 0; k < 3; ++k) {
    fragment.screen_weights[k] = corrected[k] / sum * fragment.vertices[k].clip[3] / fragment.w;
  }

  const int edges = fragment.kind == PrimitiveKind::kTriangle ? 3
                    : fragment.kind == PrimitiveKind::kLine   ? 1
                                                              : 0;
  for (int from = 0; from < edges; ++from) {
    const int to = (from + 1) % 3;
    const Vec4& a = fragment.vertices[from].clip;
    const Vec4& b = fragment.vertices[to].clip;
    if ((a[2] < 0) == (b[2] < 0)) continue;
    const double t = a[2] / (a[2] - b[2]);
    Vec4 clip = between(a, b, t);
    clip[2] = 0;
    const Vec2 screen = {(1 + clip[0] / clip[3]) * scene.image.width / 2,
                         (1 - clip[1] / clip[3]) * scene.image.height / 2};
    fragment.clipped.push_back({from, to, t, clip, screen});
  }
}

Section projection_section(const PixelWorking& pixel, const FragmentWorking& fragment) {
  Section out{"From the mesh to the screen", "by clip = Projection View Model position"};
  out.minor = true;
  add_matrix(out, "Model", fragment.model);
  add_matrix(out, "View", pixel.view);
  add_matrix(out, "Projection", pixel.projection);
  for (int k = 0; k < corner_count(fragment); ++k) {
    const VertexWorking& vertex = fragment.vertices[k];
    Section corner{fmt::format("Corner {}", k),
                   fmt::format("vertex {}{}", vertex.index,
                               vertex.clip[2] < 0 ? ", which the near plane cuts off" : "")};
    corner.facts({vector("position", vertex.mesh_position), vector("P", vertex.position)});
    add_clip(corner, vertex.clip, vertex.clip[2] < 0 ? std::nullopt : vertex.screen);
    out.add(std::move(corner));
  }
  for (const ClippedVertex& made : fragment.clipped) out.add(clipped_section(fragment, made));

  Section center{"The pixel's centre"};
  if (fragment.kind == PrimitiveKind::kTriangle && fragment.clipped.empty()) {
    center.facts({vector("weights on the screen", fragment.screen_weights)});
  }
  center.facts({scalar("w", fragment.w), depth_term(fragment.depth)});
  out.add(std::move(center));
  return out;
}

}  // namespace gouraud::teaching
