// OBJ lines in their usual spelling. Programs write long runs of lines that differ only in the
// values of their digits. So one line is scanned for its layout, and the rest of its run is only
// compared with it. The text must have kDigitPadding zero bytes after it.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/strings.h"
#include "files/model/numbers.h"
#include "files/model/obj/digits.h"
#include "files/model/obj/obj_piece.h"
#include "files/model/obj/plain_numbers.h"

namespace gouraud {

/// How many lines in a row, from `line` on, have its layout. `length` includes the line end.
inline std::uint32_t lines_alike(const char* line, std::size_t length) {
  const std::size_t alike = length_alike(line + length, line);
  return alike < length ? 1 : 1 + alike / length;
}

/// Calls `skip_item(start, place)` up to the end of the line, moves `p` past that, and returns how
/// many items there were. 0 if anything else is there, or if `skip_item` returns null.
template <class SkipItem>
std::uint32_t count_plain_items(const char*& p, const SkipItem& skip_item) {
  for (std::uint32_t count = 0; p != nullptr; ++count) {
    const char* const after_item = p;
    while (is_blank(*p)) ++p;
    if (*p == '\n' || (*p == '\r' && p[1] == '\n')) {
      p += *p == '\r' ? 2 : 1;
      return count;
    }
    p = p > after_item ? skip_item(p, count) : nullptr;
  }
  return 0;
}

/// Each slot of each corner as it is written, or 0 if it is not.
using Columns = std::array<std::vector<int>, 3>;

/// Where the indices are in an f line.
class FaceLayout {
 public:
  /// False if the line is not plain.
  bool scan(const char* line) {
    indices_.clear();
    const char* p = line + 1;
    corners = count_plain_items(p, [&](const char* item, std::uint32_t corner) {
      const auto skip_index = [&](const char* at, Slot slot) -> const char* {
        int sign = 1;
        int digits = Digits(at).count();
        if (digits == 0) {
          if (*at != '-' || (digits = Digits(++at).count()) == 0) return nullptr;
          sign = -1;
        }
        indices_.push_back({at - line, digits, sign, corner, slot});
        return at + digits;
      };

      // v, v/vt, v//vn or v/vt/vn.
      item = skip_index(item, kPosition);
      if (item == nullptr || *item != '/') return item;
      if (*++item != '/') item = skip_index(item, kUv);
      return item == nullptr || *item != '/' ? item : skip_index(item + 1, kNormal);
    });
    if (corners < 3) return false;
    length = p - line;
    return true;
  }

  /// Reads `faces` lines of this layout into the columns, from corner `first` on.
  void read(const char* lines, std::size_t faces, Columns& columns, std::size_t first) const {
    for (const Index index : indices_) {
      int* const column = &columns[index.slot][first + index.corner];
      for (std::size_t i = 0; i < faces; ++i)
        column[i * corners] =
            index.sign * Digits(lines + index.offset + i * length).value(index.digits);
    }
  }

  std::size_t length = 0;
  std::size_t corners = 0;

 private:
  struct Index {
    std::ptrdiff_t offset;
    int digits;
    int sign;
    std::uint32_t corner;
    Slot slot;
  };

  std::vector<Index> indices_;
};

inline float to_level(double value) { return std::max(static_cast<float>(value), 0.0F); }

/// Where the numbers are in a v, vt or vn line.
class VertexLayout {
 public:
  /// False if the line is not plain.
  bool scan(const char* line) {
    if (*line != 'v') return false;
    slot = line[1] == 't' ? kUv : line[1] == 'n' ? kNormal : kPosition;
    const char* p = line + (slot == kPosition ? 1 : 2);
    const std::uint32_t count = count_plain_items(p, [&](const char* item, std::uint32_t place) {
      const char* const end = place < kMost ? skip_plain_number(item, has_exponent) : nullptr;
      if (end != nullptr)
        words_[place] = {static_cast<std::size_t>(item - line),
                         static_cast<std::size_t>(end - line)};
      return end;
    });
    levels = slot == kPosition && count >= 6 ? count - 3 : 0;
    if (count != 3 + levels && (count != 2 || slot != kUv)) return false;
    length = p - line;
    needed = words_[slot == kUv ? 1 : 2].end;
    return true;
  }

  /// From any line with this layout.
  void read_color(const char* line, Levels& color) const {
    for (std::uint32_t i = 0; i < levels; ++i) {
      const Word word = words_[3 + i];
      const std::string_view number(line + word.start, word.end - word.start);
      const double value = short_decimal(number);
      color[i] =
          value >= 0 ? static_cast<float>(value) : to_level(parse_number(number).value_or(0));
    }
  }

  Slot slot = kPosition;
  std::size_t length = 0;
  std::size_t needed = 0;     ///< The length up to the end of the last coordinate that is used.
  std::uint32_t levels = 0;   ///< Of the colour: 0, 3 or 4.
  bool has_exponent = false;  ///< Other digits could then make a number that is not plain.

 private:
  static constexpr std::uint32_t kMost = 7;
  struct Word {
    std::size_t start, end;
  };

  std::array<Word, kMost> words_;
};

}  // namespace gouraud
