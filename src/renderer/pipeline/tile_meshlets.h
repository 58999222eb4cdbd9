// The meshlets of one tile: the order in which they are drawn, and the ids of their primitives.
//
// The primitives are numbered state by state, so a vector of ids can be matched to a pipeline state
// with two comparisons.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "renderer/prepare/prepared_scene.h"
#include "renderer/raster/primitive_id.h"

namespace gouraud {

/// A meshlet that may be visible, and where.
struct BinnedMeshlet {
  float nearest;
  int draw;
  int meshlet;
  int state;
  std::int16_t left, top, right, bottom;
  std::uint8_t part;    ///< Which edge or corner of each triangle, if it is drawn as those.
  bool needs_clipping;  ///< Some of its primitives may.

  Rectangle box() const { return {left, top, right, bottom}; }
};

/// A tile needs memory for each primitive that touches it. This is whether it has about a million,
/// which are small enough that each half of it would have far fewer.
bool is_crowded(const Rectangle& tile, std::span<const BinnedMeshlet> binned);

struct TileMeshlet {
  const BinnedMeshlet* binned;
  const Draw* draw;
  const Meshlet* meshlet;
  int first_number;
  const TileMeshlet* next = nullptr;  ///< In the order of drawing.

  /// Where one of its primitives is among those of its Meshlets, and among those of its mesh.
  int place_of(PrimitiveId id) const {
    return meshlet->first_primitive + id.number() - first_number;
  }
  int index_in_mesh(PrimitiveId id) const {
    return draw->instance.first_primitive + draw->meshlets().primitive_index[place_of(id)];
  }

  /// In its mesh's own space.
  std::array<Float3, 3> corners_of(PrimitiveId id) const;
};

/// The ids from `first` up to `end` have one state.
struct StateRange {
  PrimitiveId first, end;
  int state;
};

/// One layer's meshlets for each Pass, the nearest first, so that they hide as much as they can.
struct TileLayer {
  std::array<std::span<const TileMeshlet* const>, 3> passes;

  std::span<const TileMeshlet* const> operator[](Pass pass) const {
    return passes[static_cast<int>(pass)];
  }
};

class TileMeshlets {
 public:
  /// Takes those of `binned` that touch the tile. They must outlast their use here.
  void reset(const PreparedScene& scene, const Rectangle& tile,
             std::span<const BinnedMeshlet> binned);

  /// The part of the tile that they may cover. It may be empty.
  const Rectangle& extent() const { return extent_; }
  std::span<const TileLayer> layers() const { return layers_; }  ///< The lowest first.

  /// The opaque primitives have the ids below it.
  PrimitiveId opaque_end() const { return opaque_end_; }
  const StateRange& range_of(PrimitiveId id) const;
  const TileMeshlet& meshlet_of(PrimitiveId id) const;

  /// Whether two primitives lie in one plane.
  bool coplanar(PrimitiveId id, PrimitiveId other);

  /// Notes that a meshlet has triangles in the tile. Only then may its ids be used.
  void note_drawn(const TileMeshlet& meshlet);
  std::size_t drawn_count() const { return drawn_.size(); }
  std::span<const TileMeshlet* const> drawn_from(std::size_t first) const {
    return std::span(drawn_).subspan(first);
  }

  /// By number: a drawn primitive's place among all of the scene's. Few tiles need to know.
  const std::int32_t* scene_order() {
    if (ordered_count_ < drawn_.size()) find_scene_order();
    return scene_order_.data();
  }

  /// By number: where stage 4 has put a drawn primitive's PrimitiveRecord. Until then, a primitive
  /// that some sample sees holds one of these marks.
  Buffer<std::int32_t> record;
  enum Mark { kFrontIsVisible = -1, kBackIsVisible = -2 };

  void mark_visible(PrimitiveId id) {
    record[id.number()] = id.faces_away() ? kBackIsVisible : kFrontIsVisible;
  }
  bool is_marked(PrimitiveId id) const { return record[id.number()] <= kFrontIsVisible; }

 private:
  struct Sortable {
    std::uint64_t key;
    TileMeshlet* meshlet;
  };

  struct Verdict {
    int first = -1, second = -1;
    bool coplanar = false;
  };

  void number_by_state(const PreparedScene& scene, const Rectangle& tile,
                       std::span<const BinnedMeshlet> binned);
  void sort_for_drawing(const PreparedScene& scene);
  void find_scene_order();

  Rectangle extent_{};
  std::vector<TileMeshlet> meshlets_;  ///< By number.
  std::vector<StateRange> ranges_;
  PrimitiveId opaque_end_{};
  std::vector<int> next_of_state_;
  std::vector<Sortable> sortable_;
  std::vector<const TileMeshlet*> in_drawing_order_;
  std::vector<TileLayer> layers_;
  std::vector<const TileMeshlet*> drawn_;
  std::size_t ordered_count_ = 0;  ///< Of those.
  Buffer<std::int32_t> scene_order_;
  std::vector<Verdict> verdicts_;  ///< Recent answers of `coplanar`, by a hash of the two numbers.
};

}  // namespace gouraud
