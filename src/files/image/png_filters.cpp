// Undoes a PNG's row filters a pixel at a time, where stb_image would go byte by byte.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <utility>
#include <vector>

#include "files/image/image_readers.h"
#include "files/image/png_format.h"

namespace gouraud {
namespace {

/// The channels of one pixel, or of two, side by side and with room for sums.
using Channels = std::int16_t __attribute__((vector_size(16)));
using Bytes = std::uint8_t __attribute__((vector_size(8)));

/// The pixel at `first` and, unless `gap` is 0, the one that many bytes on.
Channels load(const std::uint8_t* first, std::size_t gap) {
  std::array<std::uint32_t, 2> words{};
  std::memcpy(words.data(), first, 4);
  if (gap != 0) std::memcpy(&words[1], first + gap, 4);
  return __builtin_convertvector(std::bit_cast<Bytes>(words), Channels);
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

template <PngFilter kFilter>
Channels predict(Channels left, Channels above, Channels corner) {
  if (kFilter == kSubFilter) return left;
  return kFilter == kAverageFilter ? (left + above) >> 1 : paeth(left, above, corner);
}

/// One row's bytes, `stride` after those of the row above.
template <int kPixelSize>
struct Row {
  std::uint8_t* bytes;
  std::size_t stride;

  std::size_t size() const { return stride - 1; }

  /// Adds its prediction to each pixel in begin..end, and to the one `gap` bytes on from each.
  template <PngFilter kFilter>
  [[gnu::always_inline]] void add_predictions(std::size_t begin, std::size_t end,
                                              std::size_t gap = 0) const {
    Channels left = begin > 0 ? load(bytes + begin - kPixelSize, gap) : Channels{};
    Channels corner = begin > 0 ? load(bytes + begin - kPixelSize - stride, gap) : Channels{};
    for (std::uint8_t *pixel = bytes + begin, *stop = bytes + end; pixel != stop;
         pixel += kPixelSize) {
      const Channels above = load(pixel - stride, gap);
      left = add_bytes(load(pixel, gap), predict<kFilter>(left, above, corner));
      corner = above;
      const auto words =
          std::bit_cast<std::array<std::uint32_t, 2>>(__builtin_convertvector(left, Bytes));
      std::memcpy(pixel, words.data(), kPixelSize);
      if (gap != 0) std::memcpy(pixel + gap, &words[1], kPixelSize);
    }
  }
};

/// How many pixels the lower of two rows that are done together keeps behind the upper.
constexpr std::size_t kLag = 32;

/// Paeth is the slowest filter and the commonest. Two rows take as long as one.
template <int kPixelSize>
void undo_two_paeth_rows(Row<kPixelSize> upper) {
  constexpr std::size_t kBehind = kLag * kPixelSize;
  const Row<kPixelSize> lower{upper.bytes + upper.stride, upper.stride};
  upper.template add_predictions<kPaethFilter>(0, kBehind + kPixelSize);
  lower.template add_predictions<kPaethFilter>(0, kPixelSize);
  upper.template add_predictions<kPaethFilter>(kBehind + kPixelSize, upper.size(),
                                               upper.stride - kBehind);
  lower.template add_predictions<kPaethFilter>(lower.size() - kBehind, lower.size());
}

template <int kPixelSize>
void undo_filter(int filter, Row<kPixelSize> row) {
  switch (filter) {
    case kNoFilter: return;
    case kSubFilter: return row.template add_predictions<kSubFilter>(0, row.size());
    case kUpFilter:
      std::transform(row.bytes, row.bytes + row.size(), row.bytes - row.stride, row.bytes,
                     std::plus<std::uint8_t>());
      return;
    case kAverageFilter: return row.template add_predictions<kAverageFilter>(0, row.size());
    case kPaethFilter: return row.template add_predictions<kPaethFilter>(0, row.size());
    default: throw image_is_damaged("a row has no known filter");
  }
}

template <int kPixelSize>
void undo_filters(std::uint8_t* bytes, const PngRows& rows) {
  const std::size_t stride = 1 + rows.width * kPixelSize;
  const auto take_filter = [&](std::size_t y) {
    return std::exchange(bytes[y * stride], kNoFilter);
  };

  // The first row is predicted from one of zeros.
  std::vector<std::uint8_t> top(2 * stride + 4);
  std::copy_n(bytes + 1, stride - 1, &top[stride]);
  undo_filter(take_filter(0), Row<kPixelSize>{&top[stride], stride});
  std::copy_n(&top[stride], stride - 1, bytes + 1);

  for (std::size_t y = 1; y < rows.height; ++y) {
    const Row<kPixelSize> row{bytes + y * stride + 1, stride};
    const int filter = take_filter(y);
    if (filter == kPaethFilter && rows.width > kLag && y + 1 < rows.height &&
        bytes[(y + 1) * stride] == kPaethFilter) {
      take_filter(++y);
      undo_two_paeth_rows(row);
    } else {
      undo_filter(filter, row);
    }
  }
}

}  // namespace

void undo_png_filters(std::uint8_t* bytes, const PngRows& rows) {
  switch (rows.pixel_size) {
    case 1: return undo_filters<1>(bytes, rows);
    case 3: return undo_filters<3>(bytes, rows);
    default: return undo_filters<4>(bytes, rows);
  }
}

}  // namespace gouraud
