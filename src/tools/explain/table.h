// A table that may be too long to hold: CSV as in RFC 4180, or JSON.
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gouraud/teaching.h"

namespace gouraud::teaching {

inline constexpr double kEmptyCell = std::numeric_limits<double>::quiet_NaN();
inline constexpr Vec2 kEmptyPair = {kEmptyCell, kEmptyCell};
inline constexpr Vec3 kEmptyTriple = {kEmptyCell, kEmptyCell, kEmptyCell};

/// Each line is some numbers, the names of an object and a material, and any further numbers.
class Table {
 public:
  /// `columns` names the numbers. The last `after_names` of them follow the names.
  Table(std::span<const std::string_view> columns, TableFormat format, const TextSink& sink,
        std::size_t after_names = 0);

  /// Add cells from left to right, a line at a time.
  void add(double number) { numbers_.push_back(number); }
  void add(std::span<const double> numbers);

  void end_line(std::string_view object_name, std::string_view material_name);

  /// Writes what is still held.
  void finish();

 private:
  std::string text_cell(std::string_view text) const;
  std::string format_lines(std::size_t begin, std::size_t end) const;
  void flush();

  std::size_t width_;
  std::size_t before_names_;
  bool json_;
  const TextSink& sink_;
  std::size_t lines_written_ = 0;
  std::vector<double> numbers_;

  // Neighbouring lines nearly always have the same names.
  std::string object_name_;
  std::string material_name_;
  std::vector<std::string> names_;
  std::vector<std::size_t> names_of_line_;
};

}  // namespace gouraud::teaching
