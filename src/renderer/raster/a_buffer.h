// The A-buffer, after Carpenter, "The A-buffer, an Antialiased Hidden Surface Method" (1984): a
// list of every hit at each sample, for surfaces that do not simply hide what is behind them.
//
// The lists are linked while hits are added. They are then copied into arrays, a few columns at a
// time, so that the stages that follow work within the cache.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "renderer/raster/cells.h"

HWY_BEFORE_NAMESPACE();
namespace gouraud::HWY_NAMESPACE {

/// The hits of one sample cell. Each lane is one sample's list, and may have gaps.
struct HitList {
  Float* depths;
  PrimitiveIds* ids;
  std::ptrdiff_t stride;
  int length;

  HWY_INLINE HitList from(int index) const {
    return {depths + index * stride, ids + index * stride, stride, length - index};
  }
  HWY_INLINE Hit get(std::ptrdiff_t index) const {
    return {depths[index * stride], ids[index * stride]};
  }
  HWY_INLINE void set(std::ptrdiff_t index, const Hit& hit) const {
    depths[index * stride] = hit.depth;
    ids[index * stride] = hit.id;
  }
};

/// The lists of some cells, one below the other, padded to one length. An entry is one index of one
/// cell's lists, with a hit for each sample position. In memory, the entries go like this:
///
///              index 0   index 1   index 2
///     row 0       0         2         4      + first_entry
///     row 1       1         3         5
struct ListBlock {
  CellColumn cells;
  int column;  ///< Where the top cell is.
  float y;
  int first_entry;
  int length;

  int entry(int row, int index) const { return first_entry + index * cells.rows + row; }

  /// Those of one index. The pixel stage takes them as it takes a column of the tile's own cells.
  CellColumn entries(int index) const { return {entry(0, index), 1, cells.rows}; }

  /// Calls `visit(place in HitLists, sample cell)` for each hit at an index.
  HWY_INLINE void for_each_hit(int index, int samples, const auto& visit) const {
    for (int row = 0, at = entry(0, index) * samples; row < cells.rows; ++row) {
      for (int s = 0; s < samples; ++s) visit(at++, cells.cell_at(row) * samples + s);
    }
  }
};

/// Sample position s of entry e is at e x samples + s.
struct HitLists {
  std::span<ListBlock> blocks;
  Float* depths;
  PrimitiveIds* ids;
  int entry_count;
  int samples;

  /// Calls `visit(HitList)` for each sample cell.
  HWY_INLINE void for_each(const auto& visit) const {
    for (const ListBlock block : blocks) {
      const int size = block.cells.rows * samples;
      for (int at = block.first_entry * samples, end = at + size; at < end; ++at)
        visit(HitList{depths + at, ids + at, size, block.length});
    }
  }
};

class ABuffer {
  /// Every list ends in node 0. That is empty and links to itself, so it pads a list to any length.
  static constexpr int kEnd = 0;

  struct Head {
    int node = kEnd;  ///< The one that was added last.
    int length = 0;
    unsigned taken = kEveryLane;  ///< A bit for each lane of that node that is not empty.
  };

 public:
  void reset(const CellGrid& grid) {
    // `take_lists` leaves every list empty.
    assert(empty());
    grid_ = grid;
    heads_.resize(std::max<std::size_t>(heads_.size(), grid.cell_count() * grid.samples));
  }

  bool empty() const { return last_node_ == kEnd; }

  /// Adds hits. It is a small value that a loop can keep in registers.
  struct Appender {
    Head* heads;
    Hit* nodes;
    int* links;
    std::ptrdiff_t last_node;
    int* kept_last_node;  ///< The buffer's own.

    HWY_INLINE void append(std::ptrdiff_t sample_cell, Mask chosen, const Hit& hit) {
      // Where two triangles meet in a cell, the second's hit fits into the first's empty lanes.
      Head& head = heads[sample_cell];
      const unsigned lanes = bits(chosen);
      if (lanes != kEveryLane && (lanes & head.taken) == 0) {
        head.taken |= lanes;
        nodes[head.node] = select(chosen, hit, nodes[head.node]);
        return;
      }
      const auto node = static_cast<int>(++last_node);
      links[last_node] = head.node;
      head = {node, head.length + 1, lanes};
      nodes[last_node] = select(chosen, hit, no_hit());
      *kept_last_node = node;
    }
  };

  /// Good for `most` hits, all of which lie in the region.
  HWY_INLINE Appender appender(int most, const Rectangle& region) {
    grow(nodes_, last_node_ + 1 + most);
    grow(links_, last_node_ + 1 + most);
    nodes_[kEnd] = no_hit();
    links_[kEnd] = kEnd;
    region_ = empty() ? region : hull(region_, region);
    return {heads_.data(), nodes_.data(), links_.data(), last_node_, &last_node_};
  }

  /// Takes out the next few columns, which last until the next call. After the last of them the
  /// buffer is empty.
  HWY_NOINLINE HitLists take_lists() {
    blocks_.clear();
    entry_count_ = 0;
    with_samples_known(grid_.samples, [&](int samples) GOURAUD_INLINE {
      int column = grid_.column_of(region_.left);
      for (; region_.left < region_.right && entry_count_ < kEntriesAtOnce; ++column) {
        cut_into_blocks(column, samples);
        region_.left = grid_.area.left + (column + 1) * kLanes;
      }
      grow(depths_, entry_count_ * samples);
      grow(ids_, entry_count_ * samples);
      for (const ListBlock& block : blocks_) fill_block(block, samples);
    });
    if (region_.empty()) last_node_ = kEnd;
    return {blocks_, depths_.data(), ids_.data(), entry_count_, grid_.samples};
  }

 private:
  /// Fewer would leave more of the pixel stage's batches partly empty.
  static constexpr int kEntriesAtOnce = 16 * 256 / kLanes;

  /// Keeps the entries of one list in different sets of the cache.
  static constexpr int kMostRows = 31;

  HWY_INLINE void cut_into_blocks(int column, int samples) {
    const int rows = region_.height();
    const int first_cell = grid_.row_start(region_.top) + column;
    const std::ptrdiff_t stride = grid_.stride * samples;
    const auto length_at = [&, heads = &heads_[first_cell * samples]](int row) {
      int length = heads[row * stride].length;
      for (int s = 1; s < samples; ++s) length = std::max(length, heads[row * stride + s].length);
      return length;
    };
    for (int top = 0, bottom = 0;; top = bottom) {
      while (top < rows && length_at(top) == 0) ++top;
      if (top == rows) break;

      // Take rows as long as padding them to one length wastes no more than an eighth.
      int length = length_at(top);
      int used = length;
      const int end = std::min(top + kMostRows, rows);
      for (bottom = top + 1; bottom < end; ++bottom) {
        const int next = length_at(bottom);
        used += next;
        if (next == length) continue;
        if (7 * std::max(length, next) * (bottom + 1 - top) > 8 * used) break;
        length = std::max(length, next);
      }
      blocks_.push_back({{first_cell + top * grid_.stride, grid_.stride, bottom - top},
                         column,
                         static_cast<float>(region_.top + top),
                         entry_count_,
                         length});
      entry_count_ += (bottom - top) * length;
    }
  }

  /// Empties the block's linked lists. The hit that was added last gets the last index. Following
  /// one list would wait for each link in turn, so all are followed together.
  HWY_INLINE void fill_block(const ListBlock block, int samples) {
    int next[kMostRows * kMaxSamples];
    const int first = block.first_entry * samples;
    block.for_each_hit(0, samples, [&, heads = heads_.data()](int at, int cell) GOURAUD_INLINE {
      next[at - first] = std::exchange(heads[cell], {}).node;
    });
    const Hit* const nodes = nodes_.data();
    const int* const links = links_.data();
    for (int index = block.length; index-- > 0;) {
      Float* depth = &depths_[block.entry(0, index) * samples];
      PrimitiveIds* id = &ids_[block.entry(0, index) * samples];
      for (int& node : std::span(next, block.cells.rows * samples)) {
        *depth++ = nodes[node].depth;
        *id++ = nodes[node].id;
        node = links[node];
      }
    }
  }

  CellGrid grid_;
  std::vector<Head> heads_;  ///< For each sample cell.
  Buffer<Hit> nodes_;
  Buffer<int> links_;  ///< For each node, the one that its list took before it.
  int last_node_ = kEnd;
  Rectangle region_{};  ///< Holds every list that is not empty.

  std::vector<ListBlock> blocks_;
  int entry_count_ = 0;
  Buffer<Float> depths_;
  Buffer<PrimitiveIds> ids_;
};

}  // namespace gouraud::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
