// Version 1 of meshopt's attribute streams, as KHR_meshopt_compression defines it.
//
// Each element is stored as its difference from the one before. The elements come in blocks, and a
// block holds one plane for each byte of an element, so that a plane's numbers are mostly small.
// The stream ends with the element before the first, and a mode for each word of four bytes.
#include <bit>
#include <cstring>

#include "files/model/gltf/compression.h"

namespace gouraud {
namespace {

constexpr std::size_t kGroupSize = 16;
using BytePlane = std::array<std::uint8_t, 256>;

/// Reads the planes. Once it has run past the end, it gives zeros.
class PlaneReader {
 public:
  explicit PlaneReader(std::string_view bytes) : rest_(bytes) {}

  bool is_overrun() const { return is_overrun_; }
  bool is_at_end() const { return rest_.empty() && !is_overrun_; }

  /// `size` is at most a plane's.
  const std::uint8_t* take(std::size_t size) {
    static constexpr BytePlane kZeros{};
    is_overrun_ |= size > rest_.size();
    if (is_overrun_) return kZeros.data();
    const char* const first = rest_.data();
    rest_.remove_prefix(size);
    return reinterpret_cast<const std::uint8_t*>(first);
  }

  /// A `control` of 2 is all zeros and one of 3 is plain bytes. Otherwise each group has a width.
  void read_plane(int control, std::size_t count, BytePlane& plane) {
    plane.fill(0);
    if (control == 3) std::memcpy(plane.data(), take(count), count);
    if (control >= 2) return;
    const std::size_t groups = (count + kGroupSize - 1) / kGroupSize;
    const std::uint8_t* const widths = take((groups + 3) / 4);
    for (std::size_t group = 0; group < groups; ++group) {
      std::uint8_t* const out = &plane[group * kGroupSize];
      switch (control + two_bits(widths, group)) {
        case 0: break;
        case 1: read_group<1>(out); break;
        case 2: read_group<2>(out); break;
        case 3: read_group<4>(out); break;
        default: std::memcpy(out, take(kGroupSize), kGroupSize);
      }
    }
  }

  static int two_bits(const std::uint8_t* bytes, std::size_t i) {
    return bytes[i / 4] >> i % 4 * 2 & 3;
  }

 private:
  /// Single bits fill a byte from its low end, and wider numbers from its high end. A number that
  /// is all ones stands for the next of the whole bytes that follow.
  template <int kBits>
  void read_group(std::uint8_t* out) {
    constexpr int kAllOnes = (1 << kBits) - 1;
    const std::uint8_t* const packed = take(kGroupSize * kBits / 8);
    for (std::size_t i = 0; i < kGroupSize; ++i) {
      const std::size_t shift = kBits == 1 ? i % 8 : 8 - kBits - i * kBits % 8;
      const int number = packed[i * kBits / 8] >> shift & kAllOnes;
      out[i] = number == kAllOnes ? *take(1) : number;
    }
  }

  std::string_view rest_;
  bool is_overrun_ = false;
};

/// Adds the lanes of `deltas` to those of `word`, with no carry from one lane to the next. A delta
/// of 0, 1, 2, 3 ... stands for 0, -1, 1, -2 ... `lowest` has the lowest bit of each lane.
std::uint32_t add_lanes(std::uint32_t word, std::uint32_t deltas, std::uint32_t lowest, int bits) {
  const std::uint32_t highest = lowest << (bits - 1);
  const std::uint32_t steps = (deltas >> 1 & ~highest) ^ (deltas & lowest) * ((1U << bits) - 1);
  return ((word & ~highest) + (steps & ~highest)) ^ ((word ^ steps) & highest);
}

/// A word is four bytes, two halves, or bits that are flipped after a turn by the mode's high half.
std::uint32_t next_word(std::uint32_t word, std::uint32_t deltas, std::uint8_t mode) {
  if (mode % 4 == 0) return add_lanes(word, deltas, 0x01010101, 8);
  if (mode % 4 == 1) return add_lanes(word, deltas, 0x00010001, 16);
  return word ^ std::rotr(deltas, mode >> 4);
}

}  // namespace

std::optional<std::string> decode_meshopt_v1(std::string_view stream, std::size_t count,
                                             std::size_t stride) {
  const std::size_t words = stride / 4;
  const std::size_t padded_tail = std::max<std::size_t>(stride + words, 24);
  if (stream.size() < 1 + padded_tail) return {};
  const std::string_view modes = stream.substr(stream.size() - words);
  if (std::ranges::any_of(modes, [](char mode) { return (mode & 3) == 3; })) return {};
  std::vector<std::uint32_t> last(words);
  std::memcpy(last.data(), &stream[stream.size() - words - stride], stride);

  // The bytes grow block by block, so a false count takes no memory.
  std::string bytes;
  PlaneReader reader(stream.substr(1, stream.size() - 1 - padded_tail));
  const std::size_t block_size =
      std::min<std::size_t>(8192 / stride / kGroupSize * kGroupSize, 256);
  for (std::size_t first = 0; first < count && !reader.is_overrun(); first += block_size) {
    const std::size_t size = std::min(block_size, count - first);
    bytes.resize(bytes.size() + size * stride);
    const std::uint8_t* const controls = reader.take(words);
    for (std::size_t w = 0; w < words; ++w) {
      std::array<BytePlane, 4> planes;
      for (int b = 0; b < 4; ++b)
        reader.read_plane(PlaneReader::two_bits(controls, 4 * w + b), size, planes[b]);
      char* const out = &bytes[first * stride + 4 * w];
      const std::uint8_t mode = modes[w];
      std::uint32_t word = last[w];
      for (std::size_t i = 0; i < size; ++i) {
        word = next_word(
            word, planes[0][i] | planes[1][i] << 8 | planes[2][i] << 16 | planes[3][i] << 24, mode);
        std::memcpy(out + i * stride, &word, 4);
      }
      last[w] = word;
    }
  }
  if (!reader.is_at_end()) return {};
  return bytes;
}

}  // namespace gouraud
