// Undoes a PNG's row filters (ISO 15948, 9). A byte is predicted from those to its left and above,
// so a row cannot be split among a vector's lanes. But each lane can take a row of its own, and
// keep one pixel behind the lane above: a wavefront.
#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <vector>

#include "files/image/image_readers.h"
#include "files/image/png_format.h"

namespace gouraud {
namespace {

constexpr std::size_t kLanes = 16;
using Bytes = std::uint8_t __attribute__((vector_size(kLanes)));
using Square = std::array<Bytes, kLanes>;

/// Interleaving the halves of a list rotates each item's index by one bit. Four such turns swap the
/// bits of the row with those of the column.
[[gnu::always_inline]] inline Square transposed(Square square) {
#pragma GCC unroll 4
  for (int turn = 0; turn < 4; ++turn) {
    const Square before = square;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kLanes / 2; ++i) {
      const Bytes a = before[i];
      const Bytes b = before[i + kLanes / 2];
      square[2 * i] =
          __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
      square[2 * i + 1] = __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13,
                                                  29, 14, 30, 15, 31);
    }
  }
  return square;
}

/// Each byte goes to the next lane, and `first` comes in.
Bytes moved_down(Bytes bytes, std::uint8_t first) {
  return Bytes{first} | __builtin_shufflevector(Bytes{}, bytes, 15, 16, 17, 18, 19, 20, 21, 22, 23,
                                                24, 25, 26, 27, 28, 29, 30);
}

Bytes least(Bytes a, Bytes b) { return a < b ? a : b; }
Bytes most(Bytes a, Bytes b) { return a < b ? b : a; }

/// The neighbour nearest to left + above - corner. That is the corner if it lies in the middle
/// third between the other two, and otherwise the one that is further from it.
Bytes paeth(Bytes left, Bytes above, Bytes corner) {
  const Bytes low = least(left, above);
  const Bytes high = most(left, above);
  const Bytes from_low = corner - least(low, corner);
  const Bytes to_high = most(high, corner) - corner;
  return from_low <= to_high / 2 ? high : to_high <= from_low / 2 ? low : corner;
}

/// Each lane's filter, as masks. All but the average are Paeth's with some neighbours taken as 0.
struct Predictor {
  void set(std::size_t lane, std::uint8_t filter) {
    if (filter > kPaethFilter) throw image_is_damaged("a row has no known filter");
    uses_left[lane] = filter == kSubFilter || filter == kPaethFilter ? 0xFF : 0;
    uses_above[lane] = filter == kUpFilter || filter == kPaethFilter ? 0xFF : 0;
    averages[lane] = filter == kAverageFilter ? 0xFF : 0;
  }

  Bytes operator()(Bytes left, Bytes above, Bytes corner) const {
    const Bytes average = (left & above) + (left ^ above) / 2;
    return paeth(left & uses_left, above & uses_above, corner & uses_left & uses_above) |
           (average & averages);
  }

  Bytes uses_left{};
  Bytes uses_above{};
  Bytes averages{};
};

/// `band` is a finished row and then a row for each lane, which starts after a pixel of zeros for
/// each lane above it. They are `stride` apart, which is a multiple of kLanes pixels.
template <std::size_t kPixelSize>
void add_predictions(std::uint8_t* band, std::size_t stride, const Predictor predict) {
  std::array<Bytes, kPixelSize> left{};
  std::array<Bytes, kPixelSize> corner{};
  std::array<Bytes, kLanes * kPixelSize> columns;
  for (std::uint8_t* top = band; top != band + stride; top += columns.size()) {
    Square square;
    for (std::size_t x = 0; x < columns.size(); x += kLanes) {
      for (std::size_t y = 0; y < kLanes; ++y)
        std::memcpy(&square[y], top + (y + 1) * stride + x, kLanes);
      std::ranges::copy(transposed(square), &columns[x]);
    }
    for (std::size_t x = 0; x < columns.size(); x += kPixelSize) {
#pragma GCC unroll 4
      for (std::size_t c = 0; c < kPixelSize; ++c) {
        const Bytes above = moved_down(left[c], top[x + c]);
        left[c] = columns[x + c] += predict(left[c], above, corner[c]);
        corner[c] = above;
      }
    }
    for (std::size_t x = 0; x < columns.size(); x += kLanes) {
      std::copy_n(&columns[x], kLanes, square.begin());
      square = transposed(square);
      for (std::size_t y = 0; y < kLanes; ++y)
        std::memcpy(top + (y + 1) * stride + x, &square[y], kLanes);
    }
  }
}

}  // namespace

void undo_png_filters(std::uint8_t* bytes, const PngRows& rows) {
  const auto [width, height, pixel_size] = rows;
  const std::size_t size = width * pixel_size;
  const auto filtered = [&](std::size_t y) { return bytes + y * (size + 1); };
  const auto finished = [&](std::size_t y) { return bytes + y * size; };
  const std::size_t stride = (width / kLanes + 2) * kLanes * pixel_size;
  std::vector<std::uint8_t> band;
  const auto in_band = [&, step = stride + pixel_size](std::size_t lane) {
    return &band[stride + lane * step];
  };

  for (std::size_t y = 0; y < height;) {
    // These two look only upward, so they need no wavefront.
    if (const std::uint8_t filter = *filtered(y); filter == kNoFilter || filter == kUpFilter) {
      std::uint8_t* const row = finished(y);
      std::memmove(row, filtered(y) + 1, size);
      if (filter == kUpFilter && y > 0)
        std::transform(row, row + size, row - size, row, std::plus<std::uint8_t>());
      ++y;
      continue;
    }

    const std::size_t count = std::min(kLanes, height - y);
    band.resize((kLanes + 1) * stride);
    if (y > 0) std::copy_n(finished(y - 1), size, band.begin());
    Predictor predictor;
    for (std::size_t lane = 0; lane < count; ++lane) {
      predictor.set(lane, *filtered(y + lane));
      std::copy_n(filtered(y + lane) + 1, size, in_band(lane));
    }
    const auto add = pixel_size == 1   ? add_predictions<1>
                     : pixel_size == 3 ? add_predictions<3>
                                       : add_predictions<4>;
    add(band.data(), stride, predictor);
    for (std::size_t lane = 0; lane < count; ++lane)
      std::copy_n(in_band(lane), size, finished(y++));
  }
}

}  // namespace gouraud
