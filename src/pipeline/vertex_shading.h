// Stage 4: lights the vertices of the triangles that turned out to be visible, and no others.
#pragma once

#include <algorithm>
#include <cstring>

#include "gouraud/limits.h"
#include "pipeline/assembly.h"
#include "pipeline/unobserved.h"
#include "raster/visibility.h"
#include "shading/fog.h"
#include "shading/lighting.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// What a vertex hands on to the pixels: four quads, at these offsets in words.
enum VertexRecord {
  kPlaceAndFog = 0,   ///< X, Y and W in raster space, and the fog factor.
  kFirstAndU = 4,     ///< D, or the normal if the surface needs geometry; and u.
  kSecondAndV = 8,    ///< S, or the position; and v.
  kVertexColor = 12,  ///< Only if the surface needs geometry.
  kVertexWords = 16,
};

/// A visible triangle: where its corners' records start, and its index in Frame::surfaces.
struct TriangleRecord {
  std::int32_t corners[3];
  std::int32_t surface;
};

/// The ways in which a triangle may need a vertex changed. Each variant has a record of its own.
enum VertexVariant {
  kTurned = 1,     ///< Its normal is turned round, for two-sided lighting.
  kUnsnapped = 2,  ///< Its triangle reaches behind the eye.
  kVariants = 4,
};

/// A vertex's key is its index in the mesh, with the variant in the top two bits.
inline constexpr int kVariantShift = 30;
inline constexpr int kVertexIndexMask = (1 << kVariantShift) - 1;
static_assert(kMaxVertices <= kVertexIndexMask);

constexpr int vertex_key(int index, int variant) { return index | variant << kVariantShift; }
HWY_INLINE Mask is_variant(Int key, VertexVariant variant) {
  return (key & variant << kVariantShift) != 0;
}

/// For interpolation. A vertex that was snapped for coverage is snapped here too, unless its
/// triangle reaches behind the eye: a distant corner's 1/256 pixel can be many pixels close by.
HWY_INLINE Vector raster_place(const RasterMatrix& matrix, const Vector& position, Mask unsnapped) {
  const Homogeneous point = to_raster(matrix, position);
  const ScreenVertex snapped = project(point);
  const Mask on_screen = within_guard_band(point) & !unsnapped;
  return {select(on_screen, to_float(snapped.x) * point.w, point.x),
          select(on_screen, to_float(snapped.y) * point.w, point.y), point.w};
}

HWY_INLINE Vector xyz(const Quad& quad) { return {quad.x, quad.y, quad.z}; }
HWY_INLINE Quad quad_of(const Vector& v, Float w) { return {v.x, v.y, v.z, w}; }

/// Shades a vector of a draw's vertices into `records`.
template <class Observer>
HWY_INLINE void shade_vertices(const Frame& frame, const Draw& draw, const DrawMaterial& material,
                               Int key, float* records, Observer& observer) {
  // Fetch.
  const PreparedMesh& mesh = draw.mesh();
  const Int index = key & kVertexIndexMask;
  Offsets triples;
  triples.set(index + index + index);
  const Vector position = xyz(load_quads(mesh.positions.data(), triples));
  const Vector normal = xyz(load_quads(mesh.normals.data(), triples));
  const Rgb color = mesh.colors.empty() ? kNoColor : xyz(load_quads(mesh.colors.data(), triples));
  const Surface& surface = frame.surfaces[material.surface];
  const bool needs_uv = surface.needs_uv() || Observer::kWatching;
  const Quad uv = needs_uv && !mesh.uvs.empty() ? load_quads(mesh.uvs.data(), index + index)
                                                : Quad{0.F, 0.F, 0.F, 0.F};

  // Into view space.
  const auto& [to_raster, to_eye, normal_to_eye, clockwise, close] = draw.placement;
  const Vector side = select(is_variant(key, kTurned), Float(-1.F), 1.F) * normal;
  const SurfacePoint point = {
      {transform(to_eye[0], position), transform(to_eye[1], position),
       transform(to_eye[2], position)},
      unit({dot(normal_to_eye[0], side), dot(normal_to_eye[1], side), dot(normal_to_eye[2], side)}),
      surface.show == Show::kObject ? draw.id_color : color};
  const Vector place = raster_place(to_raster, position, is_variant(key, kUnsnapped));
  const Float fog = surface.fogged ? fog_factor(frame.fog, point.position) : 1.F;
  store_quads(records + kPlaceAndFog, kVertexWords, quad_of(place, fog));
  observer.vertex(point, place, fog);

  // Gouraud's method lights the vertex here. Phong's leaves that to each pixel.
  if (surface.needs_geometry()) {
    store_quads(records + kFirstAndU, kVertexWords, quad_of(point.normal, uv.x));
    store_quads(records + kSecondAndV, kVertexWords, quad_of(point.position, uv.y));
    store_quads(records + kVertexColor, kVertexWords, quad_of(point.color, 0.F));
  } else {
    const LitColors lit = light_point(point, material.reflectance, frame.lighting, observer);
    store_quads(records + kFirstAndU, kVertexWords, quad_of(lit.diffuse, uv.x));
    store_quads(records + kSecondAndV, kVertexWords, quad_of(lit.specular, uv.y));
  }
}

/// The variant of its vertices that a triangle needs. Two-sided lighting turns the normals round if
/// they point away from the side that is seen.
inline int vertex_variant(const Draw& draw, std::int32_t corners, const TileTriangles& triangles,
                          int id) {
  const int turned = draw.two_sided & (triangles.seen_from_back(id) ^ corners >> kNormalsOnBackBit);
  return turned * kTurned | triangles.reaches_behind_eye(id) * kUnsnapped;
}

class VertexShader {
 public:
  void run(const Frame& frame, const TileTriangles& triangles, const VisibilityBuffer& visibility) {
    find_visible(triangles.size, visibility);
    grow(triangles_, triangles.size);
    grow(records_, (3 * std::size_t{1} * visible_count_ + kLanes) * kVertexWords);
    grow(keys_, 3 * visible_count_ + kLanes);
    std::memset(record_of_, -1, sizeof record_of_);
    record_count_ = 0;

    // Triangles were numbered meshlet by meshlet, so each meshlet's visible ones are together.
    runs_.clear();
    for (int next = 0; next < visible_count_;) {
      const BinnedMeshlet& binned = triangles.meshlets[triangles.meshlet_of(visible_[next])];
      const Draw& draw = frame.draws[binned.draw];
      const Meshlet& meshlet = draw.mesh().meshlets[binned.meshlet];
      const DrawMaterial& material = frame.materials[draw.material(meshlet)];
      if (runs_.empty() || runs_.back().material != &material)
        runs_.push_back({&draw, &material, record_count_, 0});
      const int first = record_count_;
      next = list_vertices(triangles, next, draw, meshlet, material.surface);
      runs_.back().end = record_count_;
      prefetch(draw.mesh(), first);
    }
    for (const Run& run : runs_) shade(frame, run);
  }

  bool any_visible() const { return visible_count_ > 0; }
  const TriangleRecord* triangles() const { return triangles_.data(); }
  const float* records() const { return records_.data(); }

 private:
  /// Records whose vertices have one material of one draw.
  struct Run {
    const Draw* draw;
    const DrawMaterial* material;
    int first, end;
  };

  /// Lists, in order, the triangles that some sample holds.
  void find_visible(int triangle_count, const VisibilityBuffer& visibility) {
    grow(seen_, triangle_count + kLanes);
    grow(visible_, std::max(triangle_count, 2 * kMaxTileWidth) + kLanes);
    std::fill_n(seen_.data(), triangle_count + kLanes, 0);

    for (int line = 0; line < visibility.lines(); ++line) {
      mark_opaque(visibility.triangles(line), visibility.stride(), visibility.cells());
    }
    for (const std::int32_t id : visibility.translucent_triangles()) seen_[id] = 1;

    int found = 0;
    for (int id = 0; id < triangle_count; id += kLanes) {
      const Mask seen = load(&seen_[id]) != 0;
      store_packed(&visible_[found], seen, lane_index() + id);
      found += count(seen);
    }
    visible_count_ = found;
  }

  /// A sample that repeats the one before or above it adds nothing, which leaves few to mark.
  HWY_INLINE void mark_opaque(const std::int32_t* line, int stride, int cells) {
    std::int32_t* const fresh = visible_.data();
    int found = 0;
    for (const std::int32_t* at = line; at < line + cells * kLanes; at += kLanes) {
      const Int id = load(at);
      const Mask is_new = (id != load(at - 1)) & (id != load(at - stride)) & (id != kNoTriangle);
      store_packed(fresh + found, is_new, id);
      found += count(is_new);
    }
    std::int32_t* const seen = seen_.data();
    for (int i = 0; i < found; ++i) seen[fresh[i]] = 1;
  }

  /// Gives a record to each vertex of one meshlet's visible triangles. Returns where they end.
  int list_vertices(const TileTriangles& triangles, int next, const Draw& draw,
                    const Meshlet& meshlet, int surface) {
    const std::int32_t* const words = &draw.mesh().corners[meshlet.first_triangle];
    const std::int32_t* const vertex_index = &draw.mesh().vertex_index[meshlet.first_vertex];
    const int this_meshlet = triangles.meshlet_of(visible_[next]);
    const int first_record = record_count_;
    const int end = visible_count_;
    int count = first_record;
    for (; next < end && triangles.meshlet_of(visible_[next]) == this_meshlet; ++next) {
      const int id = visible_[next];
      const std::int32_t word = words[triangles.index_in_meshlet(id)];
      const int variant = vertex_variant(draw, word, triangles, id);
      TriangleRecord& triangle = triangles_[id];
      triangle.surface = surface;
      HWY_UNROLL(3)
      for (int k = 0; k < 3; ++k) {
        // Whether a vertex is new is a coin toss, so this does not branch on it.
        const int vertex = corner_of(word, k);
        const int known = record_of_[variant][vertex];
        const int is_new = known < first_record;
        const int record = known + ((count - known) & -is_new);
        record_of_[variant][vertex] = record;
        keys_[count] = vertex_key(vertex_index[vertex], variant);
        count += is_new;
        triangle.corners[k] = record * kVertexWords;
      }
    }
    record_count_ = count;
    return next;
  }

  /// Sends for the vertices that were listed since `first`. They lie scattered over the mesh.
  HWY_INLINE void prefetch(const PreparedMesh& mesh, int first) const {
    for (int i = first; i < record_count_; ++i) {
      __builtin_prefetch(&mesh.positions[keys_[i] & kVertexIndexMask], 0, 2);
      __builtin_prefetch(&mesh.normals[keys_[i] & kVertexIndexMask], 0, 2);
    }
  }

  void shade(const Frame& frame, const Run& run) {
    Unobserved unobserved;
    for (int first = run.first; first < run.end; first += kLanes) {
      const Int key = select(lanes_below(run.end - first), load(&keys_[first]), keys_[first]);
      shade_vertices(frame, *run.draw, *run.material, key, &records_[first * kVertexWords],
                     unobserved);
    }
  }

  std::vector<Run> runs_;
  Buffer<std::int32_t> seen_;
  Buffer<std::int32_t> visible_;
  int visible_count_ = 0;
  Buffer<TriangleRecord> triangles_;
  Buffer<std::int32_t> keys_;
  Buffer<float> records_;
  int record_count_ = 0;
  /// Stale if it is before the meshlet's first record.
  std::int32_t record_of_[kVariants][kMeshletVertices];
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
