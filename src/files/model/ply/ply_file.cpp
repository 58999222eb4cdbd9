#include "files/model/ply/ply_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <charconv>
#include <cmath>
#include <cstring>
#include <optional>
#include <utility>

#include "base/strings.h"
#include "files/model/model_readers.h"
#include "files/model/numbers.h"
#include "files/model/text_file.h"

namespace gouraud {
namespace {

struct TypeName {
  std::string_view old_name, name;
  std::size_t size;
};

/// In the order of PlyType.
constexpr std::array<TypeName, 8> kTypes = {{{"char", "int8", 1},
                                             {"uchar", "uint8", 1},
                                             {"short", "int16", 2},
                                             {"ushort", "uint16", 2},
                                             {"int", "int32", 4},
                                             {"uint", "uint32", 4},
                                             {"float", "float32", 4},
                                             {"double", "float64", 8}}};

std::size_t size_of(PlyType type) { return kTypes[static_cast<int>(type)].size; }

std::optional<PlyType> type_named(std::string_view word) {
  for (std::size_t i = 0; i < kTypes.size(); ++i) {
    if (word == kTypes[i].old_name || word == kTypes[i].name) return static_cast<PlyType>(i);
  }
  return {};
}

/// A name may have blanks in it, but not the start of the next declaration.
bool has_lost_line_end(std::string_view words) {
  return words.find("property ") != std::string_view::npos;
}

/// "float x", or "list uchar int vertex_indices".
std::optional<PlyProperty> parse_property(std::string_view words) {
  std::string_view word = take_word(words);
  const bool is_list = word == "list";
  const std::optional<PlyType> count_type =
      is_list ? type_named(take_word(words)) : PlyType::kUint8;
  if (is_list) word = take_word(words);
  const std::optional<PlyType> type = type_named(word);
  if (!type || !count_type || words.empty() || has_lost_line_end(words)) return {};
  return PlyProperty{std::string(words), *type, is_list, *count_type};
}

/// The next line of the rows, trimmed. Empty if it is a comment.
std::string_view take_row(std::string_view& text) {
  const std::string_view line = trim(take_line(text));
  if (line.empty() || is_digit(line[0]) || line[0] == '-') return line;
  const bool is_comment = line[0] == '#' || lower_case(line).starts_with("comment");
  return is_comment ? std::string_view() : line;
}

template <class Value>
double take_value(std::string_view& bytes, bool is_big_endian) {
  static_assert(std::endian::native == std::endian::little);
  if (bytes.size() < sizeof(Value)) throw model_ends_early();
  std::array<char, sizeof(Value)> stored{};
  std::memcpy(stored.data(), bytes.data(), stored.size());
  bytes.remove_prefix(stored.size());
  if (is_big_endian) std::ranges::reverse(stored);
  return std::bit_cast<Value>(stored);
}

}  // namespace

PlyFile::PlyFile(std::string_view bytes)
    : rest_(bytes), padding_(bytes.size() - unpadded_size(bytes)) {
  if (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
  const bool ends_lines_with_cr = rest_.starts_with("ply\r") && !rest_.starts_with("ply\r\n");
  if (lower_case(trim(take_line(rest_))) != "ply") {
    throw Error(
        {"this is not a PLY file, which starts with the line \"ply\"; export the model again"});
  }
  for (line_ = 2;; ++line_) {
    if (rest_.empty()) throw model_ends_early();
    // Binary data may start with the byte of a line feed.
    if (ends_lines_with_cr && rest_.starts_with("end_header\r")) {
      rest_.remove_prefix(rest_.find('\r') + 1);
      break;
    }
    const std::string_view line = trim(take_line(rest_));
    if (lower_case(line) == "end_header") break;
    read_declaration(line);
  }
  if (format_ == Format::kUnknown)
    throw Error({"the header has no format line; export the model again"});
  std::erase_if(elements, [](const PlyElement& element) { return element.properties.empty(); });
  check_size();
}

/// Some writers leave out the word "comment", so other lines are skipped up to the first element.
/// After it, such a line may be a garbled property, without which every row would be misread.
void PlyFile::read_declaration(std::string_view line) {
  const std::string lower = lower_case(line);
  std::string_view words = lower;
  const std::string_view keyword = take_word(words);
  bool is_valid = true;
  if (keyword == "format") {
    const std::string_view name = take_word(words);
    format_ = name == "ascii"                  ? Format::kText
              : name == "binary_little_endian" ? Format::kLittleEndian
              : name == "binary_big_endian"    ? Format::kBigEndian
                                               : Format::kUnknown;
    is_valid = format_ != Format::kUnknown;
  } else if (keyword == "element") {
    PlyElement& element = elements.emplace_back(PlyElement{std::string(take_word(words))});
    is_valid = std::from_chars(words.data(), words.data() + words.size(), element.count).ec ==
                   std::errc() &&
               !has_lost_line_end(words);
  } else if (keyword == "property") {
    const std::optional<PlyProperty> property = parse_property(words);
    is_valid = property && !elements.empty();
    if (property && is_valid) elements.back().properties.push_back(*property);
  } else if (keyword == "comment" && take_word(words) == "texturefile") {
    textures.emplace_back(line.substr(line.size() - words.size()));
  } else if (!elements.empty()) {
    is_valid = keyword.empty() || keyword.starts_with("comment") || keyword == "obj_info";
  }
  if (!is_valid) {
    throw Error({.message = fmt::format("cannot read {} in the header; export the model again",
                                        quote(line)),
                 .line = line_});
  }
}

void PlyFile::check_size() const {
  // As text, a value takes a digit and a blank. The last needs no blank.
  std::size_t left = rest_.size() + (format_ == Format::kText ? 1 : 0);
  for (const PlyElement& element : elements) {
    std::size_t row_size = 0;
    for (const PlyProperty& property : element.properties) {
      row_size += format_ == Format::kText
                      ? 2
                      : size_of(property.is_list ? property.count_type : property.type);
    }
    assert(row_size > 0);
    if (element.count > left / row_size) throw model_ends_early();
    left -= element.count * row_size;
  }
}

[[gnu::always_inline]] inline double PlyFile::take_binary(PlyType type) {
  const bool big = format_ == Format::kBigEndian;
  switch (type) {
    case PlyType::kInt8: return take_value<std::int8_t>(rest_, big);
    case PlyType::kUint8: return take_value<std::uint8_t>(rest_, big);
    case PlyType::kInt16: return take_value<std::int16_t>(rest_, big);
    case PlyType::kUint16: return take_value<std::uint16_t>(rest_, big);
    case PlyType::kInt32: return take_value<std::int32_t>(rest_, big);
    case PlyType::kUint32: return take_value<std::uint32_t>(rest_, big);
    case PlyType::kFloat: return take_value<float>(rest_, big);
    default: return take_value<double>(rest_, big);
  }
}

double PlyFile::take_text(std::string_view& line) const {
  if (line.empty() && trim(rest_).empty()) throw model_ends_early(line_);
  const std::string_view word = take_word(line);
  if (const std::optional<double> value = parse_number(word)) return *value;
  throw Error(
      {.message = word.empty()
                      ? "the line has fewer values than the header declares; export the model again"
                      : fmt::format("{} is not a number; export the model again", quote(word)),
       .line = line_});
}

template <class Take>
void PlyFile::fill_row(const PlyElement& element, const Take& take) {
  row_.values.clear();
  row_.starts.resize(element.properties.size() + 1);
  auto start = row_.starts.begin();
  for (const PlyProperty& property : element.properties) {
    const double count = property.is_list ? take(property.count_type, true) : 1;
    if (!(count >= 0 && count <= UINT32_MAX) || count != static_cast<std::uint32_t>(count)) {
      throw Error({.message = "a list has a length that makes no sense; correct the header's "
                              "counts, or export the model again",
                   .line = line()});
    }
    for (auto left = static_cast<std::uint32_t>(count); left > 0; --left)
      row_.values.push_back(take(property.type, false));
    *++start = row_.values.size();
  }
}

const PlyRow& PlyFile::read_row(const PlyElement& element) {
  if (format_ != Format::kText) {
    fill_row(element, [&](PlyType type, bool /*is_count*/) { return take_binary(type); });
    return row_;
  }
  if (std::exchange(element_, &element) != &element) element_start_ = rest_.data();
  std::string_view line;
  for (; line.empty() && !rest_.empty(); ++line_) line = take_row(rest_);
  // Some writers declare a list for the vertices, and then leave it out.
  fill_row(element, [&](PlyType /*type*/, bool is_count) {
    return is_count && line.empty() && element.name == "vertex" ? 0 : take_text(line);
  });
  has_spare_values_ = !line.empty();
  ends_in_number_ = rest_.empty() && !has_spare_values_ && rest_.data()[-1] > ' ';
  return row_;
}

bool PlyFile::has_more() const {
  if (!is_text()) return rest_.size() > padding_;
  for (std::string_view text = rest_; !text.empty();) {
    std::string_view line = trim(take_line(text));
    if (parse_number(take_word(line))) return true;
  }
  return false;
}

std::size_t PlyFile::count_rows_left(const PlyElement& element) const {
  PlyFile trial = *this;
  std::size_t count = 0;
  try {
    for (; trial.has_more(); ++count) {
      trial.read_row(element);
      if (trial.has_spare_values_) return 0;
    }
  } catch (const Error&) {
    return 0;
  }
  return count;
}

PlyFile::Verdict PlyFile::judge_last_number() const {
  // The characters from the point on. A writer mostly gives each number the same count.
  std::vector<std::size_t> decimals;
  double size = 0;
  double largest = 0;
  for (std::string_view text(element_start_, rest_.data() - element_start_); !text.empty();) {
    const std::string_view line = take_row(text);
    if (line.empty()) continue;
    const std::string_view word = line.substr(line.find_last_of(" \t") + 1);
    decimals.push_back(word.size() - std::min(word.find_first_of(".,"), word.size()));
    size = std::abs(parse_number(word).value_or(0));
    largest = std::max(largest, size);
  }
  const std::size_t own = decimals.back();
  decimals.pop_back();
  if (decimals.empty()) return Verdict::kWhole;
  const auto [fewest, most] = std::ranges::minmax(decimals);
  if (own < fewest && fewest == most && decimals.size() > 1) return Verdict::kCut;

  constexpr std::size_t kAllThatShow = 7;
  const bool may_lack_digits = own == 0 && size > 0 && 10 * size <= largest;
  return own < std::min(most, kAllThatShow) || may_lack_digits ? Verdict::kDoubtful
                                                               : Verdict::kWhole;
}

}  // namespace gouraud
