// Decimal digits, many bytes at a time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace gouraud {

/// How many bytes must be readable after the end of a text whose digits are read here.
inline constexpr int kDigitPadding = 16;

/// The digits at the start of a text, or the first eight of them, in the bytes of one word.
class Digits {
 public:
  explicit Digits(const char* text) {
    static_assert(std::endian::native == std::endian::little);
    std::memcpy(&bytes_, text, sizeof(bytes_));
    bytes_ ^= '0' * kEachByte;
  }

  /// A digit's byte is now 0 to 9. Any other has its top bit set, before or after adding 118.
  int count() const {
    return std::countr_zero((bytes_ | (bytes_ + 118 * kEachByte)) & 128 * kEachByte) / 8;
  }

  /// Of the first `count`, from 1 to 8. Each step joins neighbours: into pairs, into fours, and
  /// into all eight.
  int value(int count) const {
    std::uint64_t groups = bytes_ << (64 - 8 * count);
    groups = (groups * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
    groups = (groups * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
    return static_cast<int>(groups * (10000ULL << 32 | 1) >> 32);
  }

 private:
  static constexpr std::uint64_t kEachByte = 0x0101010101010101;

  std::uint64_t bytes_ = 0;
};

inline const char* skip_digits(const char* p) {
  while (Digits(p).count() == 8) p += 8;
  return p + Digits(p).count();
}

/// The value of `word` if it is 1 to 7 digits, perhaps with a point and 1 to 8 more, or else -1. It
/// is the quotient of two exact numbers, and so is rounded correctly (Clinger, 1990).
inline double short_decimal(std::string_view word) {
  static constexpr std::array<double, 9> kPowers = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
  const Digits whole(word.data());
  const std::size_t point = whole.count();
  if (point == 0 || point > 7) return -1;
  const double units = whole.value(whole.count());
  if (point == word.size()) return units;
  const Digits fraction(&word[point] + 1);
  const int places = fraction.count();
  if (word[point] != '.' || places == 0 || point + 1 + places != word.size()) return -1;
  return (units * kPowers[places] + fraction.value(places)) / kPowers[places];
}

/// How many bytes from `text` on match those from `model` on, if any digit matches any other. The
/// text's padding must not match.
inline std::size_t length_alike(const char* text, const char* model) {
  using Bytes [[gnu::vector_size(kDigitPadding)]] = std::uint8_t;
  const auto without_digits = [](const char* p) {
    Bytes bytes;
    std::memcpy(&bytes, p, sizeof(bytes));
    bytes ^= '0';
    return bytes & std::bit_cast<Bytes>(bytes > 9);
  };
  for (std::size_t length = 0;; length += sizeof(Bytes)) {
    const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(
        without_digits(text + length) ^ without_digits(model + length));
    if ((low | high) != 0)
      return length + (low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
  }
}

}  // namespace gouraud
