#include "renderer/pipeline/tile_meshlets.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

#include "renderer/prepare/coplanarity.h"

namespace gouraud {
namespace {

/// The layer, then the pass, then the depth from the nearest.
std::uint64_t drawing_key(int layer, Pass pass, float nearest) {
  // A float's bits sort as it does, once a negative one's are reversed.
  const auto bits = std::bit_cast<std::uint32_t>(nearest);
  const std::uint32_t farness = bits >> 31 ? bits : bits ^ 0x7FFFFFFF;
  const std::uint64_t unsigned_layer = static_cast<std::uint32_t>(layer) ^ 0x80000000;
  return unsigned_layer << 32 | static_cast<std::uint32_t>(pass) << 30 | farness >> 2;
}

}  // namespace

bool is_crowded(const Rectangle& tile, std::span<const BinnedMeshlet> binned) {
  constexpr std::size_t kMostMeshlets = (1 << 20) / kMeshletPrimitives;
  if (binned.size() <= kMostMeshlets) return false;
  std::size_t count = 0;
  std::size_t rows = 0;
  for (const BinnedMeshlet& one : binned) {
    const Rectangle box = intersection(one.box(), tile);
    if (box.empty()) continue;
    ++count;
    rows += box.height();
  }
  return count > kMostMeshlets && 2 * rows < count * tile.height();
}

std::array<Float3, 3> TileMeshlet::corners_of(PrimitiveId id) const {
  const std::int32_t word = draw->meshlets().corners[place_of(id)];
  std::array<Float3, 3> corners;
  for (int k = 0; k < 3; ++k) {
    corners[k] = draw->meshlets().vector(kPosition, meshlet->first_vertex + corner_of(word, k));
  }
  return corners;
}

void TileMeshlets::reset(const PreparedScene& scene, const Rectangle& tile,
                         std::span<const BinnedMeshlet> binned) {
  number_by_state(scene, tile, binned);
  sort_for_drawing(scene);
  verdicts_.clear();
  drawn_.clear();
  ordered_count_ = 0;
}

/// A counting sort, which visits only the states that are here.
void TileMeshlets::number_by_state(const PreparedScene& scene, const Rectangle& tile,
                                   std::span<const BinnedMeshlet> binned) {
  const auto touches = [&](const BinnedMeshlet& one) {
    return !intersection(one.box(), tile).empty();
  };
  next_of_state_.resize(scene.states.size());
  ranges_.clear();
  extent_ = {tile.right, tile.bottom, tile.left, tile.top};
  for (const BinnedMeshlet& one : binned) {
    if (!touches(one)) continue;
    if (next_of_state_[one.state]++ == 0) ranges_.push_back({{}, {}, one.state});
    extent_ = hull(extent_, intersection(one.box(), tile));
  }

  const auto is_opaque = [&](const StateRange& range) {
    return scene.states[range.state].pass == Pass::kOpaque;
  };
  std::partition(ranges_.begin(), ranges_.end(), is_opaque);

  int count = 0;
  for (const StateRange& range : ranges_)
    count += std::exchange(next_of_state_[range.state], count);
  meshlets_.resize(count);
  for (const BinnedMeshlet& one : binned) {
    if (!touches(one)) continue;
    const Draw& draw = scene.draws[one.draw];
    meshlets_[next_of_state_[one.state]++] = {&one, &draw, &draw.meshlets().list[one.meshlet], 0};
  }

  // Each meshlet starts a new vector, so that its last may be written whole.
  int number = 0;
  int index = 0;
  opaque_end_ = PrimitiveId::front_of(0);
  for (StateRange& range : ranges_) {
    range.first = PrimitiveId::front_of(number);
    for (const int end = std::exchange(next_of_state_[range.state], 0); index < end; ++index) {
      meshlets_[index].first_number = number;
      number += round_up(meshlets_[index].meshlet->primitive_count, kMaxLanes);
    }
    range.end = PrimitiveId::front_of(number);
    if (is_opaque(range)) opaque_end_ = range.end;
  }
  grow(scene_order_, number);
  grow(record, number);
}

void TileMeshlets::sort_for_drawing(const PreparedScene& scene) {
  sortable_.clear();
  for (TileMeshlet& one : meshlets_) {
    const Pass pass = scene.states[one.binned->state].pass;
    sortable_.push_back({drawing_key(one.draw->layer, pass, one.binned->nearest), &one});
  }
  std::sort(sortable_.begin(), sortable_.end(),
            [](const Sortable& a, const Sortable& b) { return a.key < b.key; });

  layers_.clear();
  in_drawing_order_.resize(sortable_.size());
  for (std::size_t first = 0, end = 0; first < sortable_.size(); first = end) {
    const std::uint64_t key = sortable_[first].key;
    for (; end < sortable_.size() && sortable_[end].key >> 30 == key >> 30; ++end) {
      in_drawing_order_[end] = sortable_[end].meshlet;
      if (end > first) sortable_[end - 1].meshlet->next = sortable_[end].meshlet;
    }
    if (first == 0 || sortable_[first - 1].key >> 32 != key >> 32) layers_.emplace_back();
    layers_.back().passes[key >> 30 & 3] = {&in_drawing_order_[first], end - first};
  }
}

void TileMeshlets::note_drawn(const TileMeshlet& meshlet) {
  std::fill_n(&record[meshlet.first_number], round_up(meshlet.meshlet->primitive_count, kMaxLanes),
              0);
  drawn_.push_back(&meshlet);
}

void TileMeshlets::find_scene_order() {
  for (const TileMeshlet* one : drawn_from(std::exchange(ordered_count_, drawn_.size()))) {
    const std::int32_t* const index =
        &one->draw->meshlets().primitive_index[one->meshlet->first_primitive];
    const int first = one->draw->first_order + one->binned->part;
    std::transform(
        index, index + one->meshlet->primitive_count, &scene_order_[one->first_number],
        [first, parts = one->draw->parts()](int in_mesh) { return first + parts * in_mesh; });
  }
}

const StateRange& TileMeshlets::range_of(PrimitiveId id) const {
  assert(id > kNoPrimitive && id < ranges_.back().end);
  return *std::partition_point(ranges_.begin(), ranges_.end(),
                               [&](const StateRange& range) { return range.end <= id; });
}

const TileMeshlet& TileMeshlets::meshlet_of(PrimitiveId id) const {
  assert(id > kNoPrimitive && id < ranges_.back().end);
  return *std::prev(std::partition_point(meshlets_.begin(), meshlets_.end(), [&](const auto& one) {
    return one.first_number <= id.number();
  }));
}

bool TileMeshlets::coplanar(PrimitiveId id, PrimitiveId other) {
  constexpr int kHashBits = 10;
  verdicts_.resize(1 << kHashBits);
  const int first = std::min(id, other).number();
  const int second = std::max(id, other).number();
  Verdict& verdict = verdicts_[(first * 0x9E3779B1U + second * 0x85EBCA77U) >> (32 - kHashBits)];
  if (verdict.first != first || verdict.second != second) {
    const auto place = [&](int number) -> PlacedPrimitive {
      const PrimitiveId front = PrimitiveId::front_of(number);
      const TileMeshlet& owner = meshlet_of(front);
      return {&owner.draw->instance, owner.corners_of(front)};
    };
    verdict = {first, second, are_coplanar(place(first), place(second))};
  }
  return verdict.coplanar;
}

}  // namespace gouraud
