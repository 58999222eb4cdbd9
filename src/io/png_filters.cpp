#include "io/png_filters.h"

#include <bit>
#include <cstring>
#include <utility>
#include <vector>

#include "io/image_screening.h"
#include "io/png_format.h"

namespace gouraud {
namespace {

/// A pixel's channels side by side, with room for sums. The last four lanes are idle.
using Channels = std::int16_t __attribute__((vector_size(16)));
using Bytes = std::uint8_t __attribute__((vector_size(8)));

Channels load(const std::uint8_t* pixel) {
  std::uint32_t word = 0;
  std::memcpy(&word, pixel, sizeof word);
  return __builtin_convertvector(std::bit_cast<Bytes>(std::uint64_t{word}), Channels);
}

/// The neighbour nearest to left + above - corner. Each pixel waits for the one before, so the two
/// cases in which it is not the corner are tested side by side.
Channels paeth(Channels left, Channels above, Channels corner) {
  const Channels low = left < above ? left : above;
  const Channels high = left < above ? above : left;
  const Channels threshold = 3 * corner - above - left;
  return corner ^ (~(high > threshold) & (low ^ corner)) ^ (~(threshold > low) & (high ^ corner));
}

/// Modulo 256.
Channels add_bytes(Channels a, Channels b) {
  using Halves = std::uint8_t __attribute__((vector_size(16)));
  return std::bit_cast<Channels>(std::bit_cast<Halves>(a) + std::bit_cast<Halves>(b));
}

/// Adds `predict(left, above, corner)` to each pixel in turn.
template <int kPixelSize, typename Predict>
void add_prediction(std::uint8_t* row, const std::uint8_t* row_above, std::size_t size,
                    const Predict& predict) {
  Channels left{};
  Channels corner{};
  for (std::size_t i = 0; i < size; i += kPixelSize) {
    const Channels above = load(row_above + i);
    left = add_bytes(load(row + i), predict(left, above, corner));
    corner = above;
    const Bytes bytes = __builtin_convertvector(left, Bytes);
    std::memcpy(row + i, &bytes, kPixelSize);
  }
}

template <int kPixelSize>
void undo_filter(int filter, std::uint8_t* row, const std::uint8_t* above, std::size_t size) {
  switch (filter) {
    case kNoFilter: return;
    case kSubFilter:
      return add_prediction<kPixelSize>(row, above, size,
                                        [](Channels a, Channels, Channels) { return a; });
    case kUpFilter:
      for (std::size_t i = 0; i < size; ++i) row[i] += above[i];
      return;
    case kAverageFilter:
      return add_prediction<kPixelSize>(
          row, above, size, [](Channels a, Channels b, Channels) { return (a + b) >> 1; });
    case kPaethFilter:
      return add_prediction<kPixelSize>(row, above, size,
                                        [](auto... pixels) { return paeth(pixels...); });
    default: throw image_is_damaged("a row has no known filter");
  }
}

}  // namespace

void undo_png_filters(std::uint8_t* bytes, const PngRows& rows) {
  const std::size_t size = rows.width * rows.pixel_size;
  const auto undo = rows.pixel_size == 3 ? undo_filter<3> : undo_filter<4>;
  const std::vector<std::uint8_t> zeros(size + 1);
  const std::uint8_t* above = zeros.data();
  for (std::size_t y = 0; y < rows.height; ++y, bytes += 1 + size) {
    undo(std::exchange(bytes[0], kNoFilter), bytes + 1, above, size);
    above = bytes + 1;
  }
}

}  // namespace gouraud
