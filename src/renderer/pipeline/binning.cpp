#include "renderer/pipeline/binning.h"

#include <bit>
#include <numeric>

#include "base/parallel.h"

namespace gouraud {

/// As large as stays in a core's cache, since a meshlet is transformed for each tile that it
/// touches. For the same reason, more threads get tiles of half that size at the least.
void Bins::choose_tile_size(const PreparedScene& scene) {
  constexpr int kFewestTiles = 16;
  constexpr int kTilesPerThread = 8;
  const auto set_size = [&](int width_bits, int height_bits) {
    width_bits_ = width_bits;
    height_bits_ = height_bits;
    columns_ = ((scene.width - 1) >> width_bits) + 1;
    rows_ = ((scene.height - 1) >> height_bits) + 1;
  };
  const auto halve = [&] {
    const int wide = width_bits_ > height_bits_;
    set_size(width_bits_ - wide, height_bits_ - 1 + wide);
  };
  set_size(std::countr_zero(unsigned{kMaxTileSide}), scene.samples > 2 ? 6 : 7);
  while (width_bits_ > 6 && tile_count() < kFewestTiles) halve();
  if (width_bits_ > 6 && tile_count() < kTilesPerThread * thread_count()) halve();
}

/// Into a few equal shares, since every tile looks at each of them.
void Bins::share_out(const PreparedScene& scene) {
  constexpr int kSmallestShare = 256;
  constexpr int kMostShares = 32;
  std::size_t total = 0;
  for (const Draw& draw : scene.draws) total += draw.meshlets().list.size();
  const int each = std::max(kSmallestShare, static_cast<int>(total / kMostShares + 1));
  shares_.resize(total / each + 1);
  for (Share& share : shares_) share.slices.clear();

  std::size_t dealt = 0;
  for (int draw = 0; draw < std::ssize(scene.draws); ++draw) {
    const auto count = static_cast<int>(scene.draws[draw].meshlets().list.size());
    for (int first = 0, end = 0; first < count; dealt += end - first, first = end) {
      end = std::min(count, first + each - static_cast<int>(dealt % each));
      shares_[dealt / each].slices.push_back({draw, first, end});
    }
  }
}

/// A counting sort.
void Bins::sort_by_tile(Share& share) const {
  const auto for_each_touch = [&](const auto& visit) {
    for (int index = 0; index < std::ssize(share.meshlets); ++index) {
      const Rectangle box = share.meshlets[index].box();
      const int first = tile_at(box.left - image_.left, box.top - image_.top);
      const int across = tile_at(box.right - 1 - image_.left, box.top - image_.top) - first;
      const int last_row = tile_at(box.left - image_.left, box.bottom - 1 - image_.top);
      for (int row = first; row <= last_row; row += columns_) {
        for (int tile = row; tile <= row + across; ++tile) visit(tile, index);
      }
    }
  };
  std::vector<int>& next = share.tile_ends;
  next.assign(tile_count() + 1, 0);
  for_each_touch([&](int tile, int) { ++next[tile + 1]; });
  std::partial_sum(next.begin(), next.end(), next.begin());
  grow(share.by_tile, next.back());
  for_each_touch([&](int tile, int index) { share.by_tile[next[tile]++] = index; });
}

void Bins::fill(const PreparedScene& scene, Workers& workers) {
  image_ = scene.image();
  choose_tile_size(scene);
  share_out(scene);
  workers.for_each(static_cast<int>(shares_.size()), [&](int index, Worker& worker) {
    Share& share = shares_[index];
    share.meshlets.clear();
    for (const auto [draw, first, end] : share.slices) {
      worker.kernel->bound_meshlets(scene, draw, first, end, share.meshlets);
    }
    sort_by_tile(share);
  });
}

Rectangle Bins::tile(int index) const {
  const int left = image_.left + (index % columns_ << width_bits_);
  const int top = image_.top + (index / columns_ << height_bits_);
  return intersection({left, top, left + (1 << width_bits_), top + (1 << height_bits_)}, image_);
}

int Bins::tile_at(int x, int y) const {
  return (y >> height_bits_) * columns_ + (x >> width_bits_);
}

void Bins::collect(int tile, std::vector<BinnedMeshlet>& found) const {
  found.clear();
  for (const Share& share : shares_) {
    for (int i = tile > 0 ? share.tile_ends[tile - 1] : 0; i < share.tile_ends[tile]; ++i) {
      found.push_back(share.meshlets[share.by_tile[i]]);
    }
  }
}

}  // namespace gouraud
