#include "tools/explain/table.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/parallel.h"
#include "base/strings.h"
#include "tools/explain/wording.h"

namespace gouraud::teaching {
namespace {

// Turning numbers into digits is most of the work, so it is done a piece to a thread.
constexpr std::size_t kLinesInPiece = 512;
constexpr std::size_t kPiecesHeld = 32;

constexpr std::size_t kLongestNumber = 32;

/// The fewest digits that give the number back: as a float, if that is all that it holds.
char* write_number(char* out, double value) {
  char* const end = out + kLongestNumber;
  if (std::abs(value) < 1e15 && value == std::floor(value)) {
    return std::to_chars(out, end, static_cast<long long>(value)).ptr;
  }
  const auto narrow = static_cast<float>(value);
  return (narrow == value ? std::to_chars(out, end, narrow) : std::to_chars(out, end, value)).ptr;
}

}  // namespace

Table::Table(std::span<const std::string_view> columns, TableFormat format, const TextSink& sink,
             std::size_t after_names)
    : width_(columns.size()),
      before_names_(width_ - after_names),
      json_(format == TableFormat::kJson),
      sink_(sink) {
  const auto title = [&](std::string_view name) {
    return json_ ? json_string(name) : std::string(name);
  };
  std::string titles;
  for (const std::string_view name : columns.first(before_names_)) titles += title(name) + ",";
  titles += title("object_name") + "," + title("material_name");
  for (const std::string_view name : columns.subspan(before_names_))
    titles.append(",") += title(name);
  sink_(json_ ? "{\"columns\": [" + titles + "],\n\"data\": [" : titles + "\n");
}

void Table::add(std::span<const double> numbers) {
  for (const double number : numbers) add(number);
}

void Table::end_line(std::string_view object_name, std::string_view material_name) {
  if (names_.empty() || object_name != object_name_ || material_name != material_name_) {
    object_name_ = object_name;
    material_name_ = material_name;
    names_.push_back(text_cell(object_name) + "," + text_cell(material_name));
  }
  names_of_line_.push_back(names_.size() - 1);
  if (names_of_line_.size() == kLinesInPiece * kPiecesHeld) flush();
}

void Table::finish() {
  flush();
  if (json_) sink_("\n]}\n");
}

std::string Table::text_cell(std::string_view text) const {
  return json_ ? json_string(text) : csv_string(text);
}

std::string Table::format_lines(std::size_t begin, std::size_t end) const {
  const std::string_view empty = json_ ? "null" : "";
  std::vector<char> digits(width_ * (kLongestNumber + 1));
  std::string text;
  for (std::size_t line = begin; line < end; ++line) {
    if (json_) text += lines_written_ + line == 0 ? "\n[" : ",\n[";
    char* out = digits.data();
    const char* names_at = out;
    for (std::size_t i = 0; i < width_; ++i) {
      const double value = numbers_[line * width_ + i];
      out = std::isfinite(value) ? write_number(out, value)
                                 : std::copy(empty.begin(), empty.end(), out);
      *out++ = ',';
      if (i + 1 == before_names_) names_at = out;
    }
    text.append(digits.data(), names_at - digits.data()).append(names_[names_of_line_[line]]);
    text.append(1, ',').append(names_at, out - names_at).back() = json_ ? ']' : '\n';
  }
  return text;
}

void Table::flush() {
  const std::size_t lines = names_of_line_.size();
  const std::vector<std::string> pieces =
      map_ranges(lines, kLinesInPiece,
                 [&](std::size_t begin, std::size_t end) { return format_lines(begin, end); });
  for (const std::string& piece : pieces) sink_(piece);
  lines_written_ += lines;
  numbers_.clear();
  names_.clear();
  names_of_line_.clear();
}

}  // namespace gouraud::teaching
