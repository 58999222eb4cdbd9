#include "mesh/clustering.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <span>

#include "base/parallel.h"

namespace gouraud {
namespace {

struct Keyed {
  std::uint32_t key;
  std::int32_t triangle;
};

using Run = std::span<Keyed>;

constexpr std::size_t kGrain = 16384;
constexpr float kHuge = std::numeric_limits<float>::max();

struct Box {
  Float3 low = {kHuge, kHuge, kHuge};
  Float3 high = {-kHuge, -kHuge, -kHuge};

  void add(const Box& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
};

/// Ten bits, with two zeros after each.
std::uint32_t spread_bits(std::uint32_t bits) {
  bits = (bits | bits << 16) & 0x030000FF;
  bits = (bits | bits << 8) & 0x0300F00F;
  bits = (bits | bits << 4) & 0x030C30C3;
  return (bits | bits << 2) & 0x09249249;
}

/// A stable radix sort from the highest byte down, which leaves runs of up to `enough` unsorted.
void sort_coarsely(Run run, Run scratch, std::size_t enough, int shift = 24) {
  if (run.size() <= enough || shift < 0) return;
  std::array<std::size_t, 257> starts{};
  for (const Keyed& item : run) ++starts[(item.key >> shift & 0xFF) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  auto next = starts;
  for (const Keyed& item : run) scratch[next[item.key >> shift & 0xFF]++] = item;

  const auto sort_bucket = [&](std::size_t byte) {
    const std::size_t size = starts[byte + 1] - starts[byte];
    const Run sorted = scratch.subspan(starts[byte], size);
    std::copy(sorted.begin(), sorted.end(), run.begin() + starts[byte]);
    sort_coarsely(run.subspan(starts[byte], size), sorted, enough, shift - 8);
  };
  if (run.size() > kGrain) return for_each_index(256, sort_bucket);
  for (int byte = 0; byte < 256; ++byte) sort_bucket(byte);
}

class Clusterer {
 public:
  Clusterer(const PrimitiveList& mesh, int most)
      : mesh_(mesh), most_(most), items_(mesh.corners.size()), scratch_(items_.size()) {}

  Clustering run() && {
    for (std::size_t i = 0; i < items_.size(); ++i) {
      items_[i] = {mesh_.materials.empty() ? 0 : mesh_.materials[i], static_cast<std::int32_t>(i)};
    }
    const auto by_key = [](const Keyed& a, const Keyed& b) { return a.key < b.key; };
    if (!std::is_sorted(items_.begin(), items_.end(), by_key)) sort_coarsely(items_, scratch_, 1);
    for (auto first = items_.begin(); first != items_.end();) {
      const auto end = std::upper_bound(first, items_.end(), *first, by_key);
      cluster(Run(first, end));
      first = end;
    }

    result_.order.resize(items_.size() + kMaxLanes);
    const auto spare = std::transform(items_.begin(), items_.end(), result_.order.begin(),
                                      [](const Keyed& item) { return item.triangle; });
    std::fill_n(spare, kMaxLanes, 0);
    return std::move(result_);
  }

 private:
  /// Three quarters of the triangle's centre, which cannot overflow.
  Float3 centre(const Keyed& item) const {
    const auto [a, b, c] = mesh_.corners[item.triangle];
    Float3 sum;
    for (int axis = 0; axis < 3; ++axis) {
      sum[axis] = .25F * mesh_.positions[a][axis] + .25F * mesh_.positions[b][axis] +
                  .25F * mesh_.positions[c][axis];
    }
    return sum;
  }

  Box bounds(Run run) const {
    const auto bounds_of = [&](std::size_t begin, std::size_t end) {
      Box box;
      for (const Keyed& item : run.subspan(begin, end - begin)) {
        const Float3 point = centre(item);
        box.add({point, point});
      }
      return box;
    };
    Box whole;
    for (const Box& box : map_ranges(run.size(), kGrain, bounds_of)) whole.add(box);
    return whole;
  }

  /// Gives each triangle its place on the curve through a cube of 1024 cells a side.
  /// Returns false if all the centres coincide.
  bool assign_keys(Run run) const {
    const Box box = bounds(run);
    double side = 0;
    for (int axis = 0; axis < 3; ++axis) side = std::max(side, 0. + box.high[axis] - box.low[axis]);
    if (side == 0) return false;

    const double cells_per_unit = 1023.5 / side;
    for_each_range(run.size(), kGrain, [&](std::size_t begin, std::size_t end) {
      for (Keyed& item : run.subspan(begin, end - begin)) {
        const Float3 point = centre(item);
        item.key = 0;
        for (int axis = 0; axis < 3; ++axis) {
          const double cell = (0. + point[axis] - box.low[axis]) * cells_per_unit;
          item.key |= spread_bits(static_cast<int>(cell)) << (axis + 2);
        }
      }
    });
    return true;
  }

  void cluster(Run run) {
    if (run.size() > most_ && assign_keys(run)) {
      sort_coarsely(run, Run(scratch_).first(run.size()), most_);
      return cut(run);
    }
    for (std::size_t first = 0; first < run.size(); first += most_) {
      emit(run.subspan(first, std::min(most_, run.size() - first)));
    }
  }

  /// Cuts sorted triangles in two at the highest bit in which their keys differ.
  void cut(Run run) {
    const std::uint32_t bit = std::bit_floor(run.front().key ^ run.back().key);
    if (run.size() <= most_ || bit == 0) return cluster(run);
    const auto middle = std::partition_point(run.begin(), run.end(),
                                             [&](const Keyed& item) { return !(item.key & bit); });
    cut(Run(run.begin(), middle));
    cut(Run(middle, run.end()));
  }

  /// A small cluster joins the one before it, its neighbour on the curve, if there is room.
  void emit(Run run) {
    const auto first = static_cast<int>(run.data() - items_.data());
    const auto count = static_cast<int>(run.size());
    std::vector<Cluster>& clusters = result_.clusters;
    if (first > 0 && clusters.back().count + run.size() <= most_ &&
        material(items_[first - 1]) == material(run.front())) {
      clusters.back().count += count;
    } else {
      clusters.push_back({first, count});
    }
  }

  std::uint32_t material(const Keyed& item) const {
    return mesh_.materials.empty() ? 0 : mesh_.materials[item.triangle];
  }

  const PrimitiveList& mesh_;
  std::size_t most_;
  Buffer<Keyed> items_;
  Buffer<Keyed> scratch_;
  Clustering result_;
};

}  // namespace

Clustering cluster_triangles(const PrimitiveList& mesh, int most) {
  return Clusterer(mesh, most).run();
}

}  // namespace gouraud
