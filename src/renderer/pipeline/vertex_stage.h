// Stage 4: finds the primitives that some sample sees, lights their vertices, and sets up their
// weights. Nothing is done for any other primitive.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "renderer/pipeline/receiver_setup.h"
#include "renderer/pipeline/tile_context.h"
#include "renderer/pipeline/vertex_shading.h"
#include "renderer/raster/runs.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// What the pixel stage reads.
struct Records {
  const std::int32_t* index;  ///< By a primitive's number: its place in `primitives`.
  const PrimitiveRecord* primitives;
  const float* vertices;
  const ReceiverRecord* receivers;  ///< For each of `primitives`, one for each light with shadows.

  HWY_INLINE const PrimitiveRecord* of(PrimitiveId id) const {
    return primitives + index[id.number()];
  }
};

/// Marks each id in a column. One that repeats an id just before it in memory, or in the cell
/// above, adds nothing, which leaves few to mark.
HWY_INLINE void mark_visible(const PrimitiveIds* ids, const CellColumn column, const CellRuns& runs,
                             int samples, TileMeshlets& meshlets) {
  PrimitiveId fresh[(kMaxTileSide * kMaxSamples + 1) * kLanes];
  std::size_t found = 0;
  runs.for_each([&](int row, int /*rows*/) GOURAUD_INLINE {
    const PrimitiveIds* const cell = ids + column.cell_at(row) * samples;
    for (int s = 0; s < samples; ++s) {
      const PrimitiveIds id = cell[s];
      Mask is_new = id.present();
      if (row > 0) {
        const PrimitiveIds left = load(lanes_of(cell + s) - 1);
        is_new = but_not(is_new, (id == left) | (id == cell[s - column.stride * samples]));
      }
      if (s > 0) is_new = but_not(is_new, id == cell[0]);
      const Packer pack(is_new);
      pack(&fresh[found].bits, id.bits);
      found += pack.size();
    }
  });
  for (const PrimitiveId id : std::span(fresh, found)) meshlets.mark_visible(id);
}

/// Two-sided lighting turns the normals round if they point away from the side that is seen.
HWY_INLINE Mask turns_normals(const DrawMaterial& material, Mask back_is_seen, Int corners) {
  return material.two_sided ? back_is_seen ^ ((corners & kNormalsOnBack) != 0) : no_lanes();
}

/// The corners of a meshlet's primitive that serve as a record's three vertices.
inline std::array<int, 3> corners_in_use(const TileMeshlet& meshlet) {
  const int part = meshlet.binned->part;
  if (meshlet.draw->drawn_as == Topology::kPoints) return {part, part, part};
  if (meshlet.draw->drawn_as == Topology::kLines) return {part, (part + 1) % 3, (part + 1) % 3};
  return {0, 1, 2};
}

/// Appends the vertices in the lanes that `pack` has chosen, from `first` on in the meshlets.
HWY_INLINE void append_vertices(VertexList& list, const Meshlets& meshlets, int first,
                                const Packer& pack, bool turned) {
  const auto append = [&, at = list.size](int begin, int end, float sign) GOURAUD_INLINE {
    if (meshlets.attributes[begin].empty()) return;
    HWY_UNROLL(3)
    for (int i = begin; i < end; ++i) {
      pack(list.attributes[i] + at, sign * load(&meshlets.attributes[i][first]));
    }
  };
  append(kPosition, kNormal, 1);
  append(kNormal, kUv, turned ? -1 : 1);
  append(kUv, kSecondUv, 1);
  append(kSecondUv, kColor, 1);
  append(kColor, kAlpha, 1);
  append(kAlpha, kAttributes, 1);
  list.size += pack.size();
}

template <class Observer>
class VertexStage {
 public:
  VertexStage(Tile& tile, Observer& observer) : tile_(tile), observer_(observer) {}

  /// Marks the primitives that the tile's samples hold.
  HWY_NOINLINE VisibleSamples find_visible(const PrimitiveIds* ids) {
    const CellGrid grid = tile_.grid;
    with_samples_known(grid.samples, [&](int samples) GOURAUD_INLINE {
      for (int column = 0; column < grid.columns; ++column) {
        runs_[column].find(ids, grid.cells_of(column), samples);
        mark_visible(ids, grid.cells_of(column), runs_[column], samples, tile_.meshlets);
      }
    });
    return {ids, runs_};
  }

  /// Makes the records of the marked primitives, all of which belong to the `drawn` meshlets. They
  /// replace any earlier ones. If `state` is set, it stands in for the materials' own.
  HWY_NOINLINE Records shade(std::span<const TileMeshlet* const> drawn,
                             const PipelineState* state = nullptr) {
    // They lie in memory in the order of their numbers. In that order, the meshlets of one draw and
    // material come together.
    sorted_.assign(drawn.begin(), drawn.end());
    std::sort(sorted_.begin(), sorted_.end());

    const PreparedScene& scene = *tile_.scene;
    word_count_ = primitive_count_ = set_up_count_ = 0;
    for (const TileMeshlet* meshlet : sorted_) {
      // Vertices wait for more of the same draw and material, to fill whole batches.
      const DrawMaterial& material = scene.material(*meshlet->draw, *meshlet->meshlet);
      if (meshlet->draw != draw_ || &material != material_) shade_waiting();
      draw_ = meshlet->draw;
      material_ = &material;
      state_ = state ? state : &scene.states[material.state];

      list_vertices(*meshlet, false);
      if (material.two_sided) list_vertices(*meshlet, true);
    }
    shade_waiting();
    tile_.statistics.covered |= primitive_count_ > 0;
    return {tile_.meshlets.record.data(), primitives_.data(), words_.data(), receivers_.data()};
  }

 private:
  /// Gives a record to each marked primitive whose normals are turned, or to each of the others.
  HWY_INLINE void list_vertices(const TileMeshlet& owner, bool turned) {
    std::int32_t* const record = &tile_.meshlets.record[owner.first_number];
    const Meshlets& meshlets = draw_->meshlets();
    const Meshlet& meshlet = *owner.meshlet;

    // Pack the primitives' corners together.
    std::int32_t corners[kMeshletPrimitives + kLanes];
    std::int32_t indices[kMeshletPrimitives + kLanes];
    int count = 0;
    for (int i = 0; i < meshlet.primitive_count; i += kLanes) {
      const Int mark = load(record + i);
      const Int word = load(&meshlets.corners[meshlet.first_primitive + i]);
      const Mask turns = turns_normals(*material_, mark == TileMeshlets::kBackIsVisible, word);
      const Packer pack((mark < 0) & (turned ? turns : !turns));
      pack(corners + count, word);
      pack(indices + count, lane_index() + i);
      count += pack.size();
    }
    if (count == 0) return;

    // List each vertex that they use, once. Its `starts` is -1 until it is seen to be used, then 0,
    // and at last the word at which its record will start.
    if (vertices_.size + meshlet.vertex_count > VertexList::kCapacity) shade_waiting();
    alignas(kVectorAlignment) std::int32_t starts[kMeshletVertices];
    for (int i = 0; i < meshlet.vertex_count; i += kLanes) store(starts + i, Int(-1));
    for (const std::int32_t word : std::span(corners, count)) {
      starts[corner_of(word, 0)] = starts[corner_of(word, 1)] = starts[corner_of(word, 2)] = 0;
    }
    const int stride = state_->varyings.words;
    for (int i = 0; i < meshlet.vertex_count; i += kLanes) {
      const Mask used = load(starts + i) == 0;
      store(starts + i, (count_before(bits(used)) + vertices_.size) * stride + word_count_);
      append_vertices(vertices_, meshlets, meshlet.first_vertex + i, Packer(used), turned);
    }

    // Tell each primitive where its vertices' records will be.
    grow(primitives_, primitive_count_ + count + 2 * kLanes);
    const auto [a, b, c] = corners_in_use(owner);
    const int provoking = std::max(state_->provoking_corner, 0);
    const int first = std::exchange(primitive_count_, primitive_count_ + count);
    PrimitiveRecord* const primitives = &primitives_[first];
    for (int i = 0; i < count; ++i) {
      std::int32_t* const vertices = primitives[i].vertices;
      vertices[0] = starts[corner_of(corners[i], a)];
      vertices[1] = starts[corner_of(corners[i], b)];
      vertices[2] = starts[corner_of(corners[i], c)];
      vertices[PrimitiveRecord::kProvoking] = starts[corner_of(corners[i], provoking)];
      record[indices[i]] = first + i;
    }
  }

  /// Lights the vertices that wait, and sets up the primitives that they belong to.
  HWY_NOINLINE void shade_waiting() {
    if (vertices_.size == 0) return;
    const int stride = state_->varyings.words;
    grow(words_, word_count_ + (vertices_.size + kLanes) * stride);
    VertexShader<Observer>{*tile_.scene, *draw_, *material_, *state_, vertices_, observer_}.run(
        &words_[word_count_]);
    word_count_ += std::exchange(vertices_.size, 0) * stride;

    const std::span waiting(&primitives_[set_up_count_], &primitives_[primitive_count_]);
    set_up(waiting, words_.data(), draw_->drawn_as, tile_.scene->affine);
    if (state_->receives_shadows) {
      const std::vector<LightSpace>& lights = tile_.scene->shadows;
      grow(receivers_, (primitive_count_ + kLanes) * lights.size());
      set_up_receivers(waiting, words_.data(), state_->varyings, lights,
                       &receivers_[set_up_count_ * lights.size()]);
    }
    set_up_count_ = primitive_count_;
  }

  Tile& tile_;
  Observer& observer_;
  CellRuns runs_[kMaxTileSide / kLanes];  ///< For each column.
  std::vector<const TileMeshlet*> sorted_;

  // What the waiting vertices belong to.
  const Draw* draw_ = nullptr;
  const DrawMaterial* material_ = nullptr;
  const PipelineState* state_ = nullptr;

  VertexList vertices_;  ///< Those that wait to be shaded.
  Buffer<float> words_;  ///< The vertex records.
  int word_count_ = 0;
  Buffer<PrimitiveRecord> primitives_;
  Buffer<ReceiverRecord> receivers_;
  int primitive_count_ = 0;
  int set_up_count_ = 0;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
