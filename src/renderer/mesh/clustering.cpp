#include "renderer/mesh/clustering.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <span>
#include <utility>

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

/// For each number of ten bits, those bits with two zeros after each.
constexpr auto kSpreadBits = [] {
  std::array<std::uint32_t, 1024> table{};
  for (std::uint32_t i = 1; i < table.size(); ++i) table[i] = table[i / 2] << 3 | i % 2;
  return table;
}();

/// For each value of a byte, a count or a place.
using ByByte = std::array<std::uint32_t, 256>;

/// A counting sort by one byte of the keys, in parallel stretches. Returns where each value ends.
ByByte sort_by_byte(Run run, Run sorted, int shift) {
  std::vector<ByByte> places = map_ranges(run.size(), kGrain, [=](std::size_t i, std::size_t end) {
    ByByte counts{};
    for (; i < end; ++i) ++counts[run[i].key >> shift & 0xFF];
    return counts;
  });
  std::uint32_t place = 0;
  for (int byte = 0; byte < 256; ++byte) {
    for (ByByte& stretch : places) place += std::exchange(stretch[byte], place);
  }
  for_each_range(run.size(), kGrain, [=, &places](std::size_t i, std::size_t end) {
    ByByte& next = places[i / kGrain];
    for (const Keyed item : run.subspan(i, end - i))
      sorted[next[item.key >> shift & 0xFF]++] = item;
  });
  return places.back();
}

/// A stable radix sort from the highest byte down, which leaves runs of up to `enough` unsorted.
void sort_coarsely(Run run, Run scratch, std::size_t enough, int shift = 24) {
  if (run.size() <= enough || shift < 0) return;
  const ByByte ends = sort_by_byte(run, scratch, shift);
  const std::size_t buckets_per_task = run.size() > 4 * kGrain ? 1 : ends.size();
  for_each_range(ends.size(), buckets_per_task, [&](std::size_t byte, std::size_t last) {
    std::size_t start = byte == 0 ? 0 : ends[byte - 1];
    std::copy(scratch.begin() + start, scratch.begin() + ends[last - 1], run.begin() + start);
    for (; byte < last; start = ends[byte++]) {
      const std::size_t size = ends[byte] - start;
      if (size > enough)
        sort_coarsely(run.subspan(start, size), scratch.subspan(start, size), enough, shift - 8);
    }
  });
}

class Clusterer {
 public:
  Clusterer(const PrimitiveList& mesh, int most)
      : mesh_(mesh), most_(most), items_(mesh.corners.size()), scratch_(items_.size()) {}

  Clustering run() && {
    for_each_range(items_.size(), kGrain, [&](std::size_t i, std::size_t end) {
      for (; i < end; ++i) items_[i] = {material(i), static_cast<std::int32_t>(i)};
    });
    const auto by_key = [](const Keyed& a, const Keyed& b) { return a.key < b.key; };
    if (!std::ranges::is_sorted(mesh_.materials)) sort_coarsely(items_, scratch_, 1);
    for (auto first = items_.begin(); first != items_.end();) {
      const auto end = std::upper_bound(first, items_.end(), *first, by_key);
      cluster(Run(first, end));
      first = end;
    }

    scratch_ = Buffer<Keyed>();
    result_.order.resize(items_.size() + kMaxLanes);
    for_each_range(items_.size(), kGrain, [&](std::size_t i, std::size_t end) {
      for (; i < end; ++i) result_.order[i] = items_[i].triangle;
    });
    std::fill_n(&result_.order[items_.size()], kMaxLanes, 0);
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
        std::uint32_t key = 0;
        for (int axis = 0; axis < 3; ++axis) {
          const double cell = (0. + point[axis] - box.low[axis]) * cells_per_unit;
          key |= kSpreadBits[static_cast<int>(cell)] << (axis + 2);
        }
        item.key = key;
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
        material(items_[first - 1].triangle) == material(run.front().triangle)) {
      clusters.back().count += count;
    } else {
      clusters.push_back({first, count});
    }
  }

  std::uint32_t material(std::size_t triangle) const {
    return mesh_.materials.empty() ? 0 : mesh_.materials[triangle];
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
