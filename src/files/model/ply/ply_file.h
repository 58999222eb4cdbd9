// The container of a PLY file: a header that declares tables, and then their rows, as text or
// binary.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gouraud {

enum class PlyType { kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kFloat, kDouble };

struct PlyProperty {
  std::string name{};  ///< In lower case.
  PlyType type = PlyType::kFloat;
  bool is_list = false;
  PlyType count_type = PlyType::kUint8;
};

struct PlyElement {
  std::string name{};  ///< In lower case.
  std::size_t count = 0;
  std::vector<PlyProperty> properties{};
};

/// The values of one row.
struct PlyRow {
  std::vector<double> values{};
  std::vector<std::size_t> starts{};  ///< Each property's first value, and then the end.

  double operator[](std::size_t property) const { return values[starts[property]]; }
  std::span<const double> list(std::size_t property) const {
    return {values.data() + starts[property], values.data() + starts[property + 1]};
  }
};

/// Everything here throws Error, without a file name.
class PlyFile {
 public:
  /// Reads the header, and checks that the rest is long enough for what that declares.
  explicit PlyFile(std::string_view bytes);

  /// Reads the next row, which must be one of `element`. It is valid until the next call.
  const PlyRow& read_row(const PlyElement& element);

  /// Whether data follows the rows that have been read. Padding and closing remarks are not data.
  bool has_more() const;

  /// How many rows of `element` fill the rest of the file. 0 unless they fill it exactly.
  std::size_t count_rows_left(const PlyElement& element) const;

  /// Whether the last row's last number touches the end of the file, so that it may be cut short.
  bool ends_in_number() const { return ends_in_number_; }
  const PlyRow& last_row() const { return row_; }

  enum class Verdict { kWhole, kDoubtful, kCut };

  /// Compares that number with those that end the element's other rows.
  Verdict judge_last_number() const;

  /// That of the last row, or 0 in a binary file.
  int line() const { return is_text() ? line_ : 0; }
  bool is_text() const { return format_ == Format::kText; }

  std::vector<PlyElement> elements;
  std::vector<std::string> textures;  ///< From MeshLab's "comment TextureFile" lines.

 private:
  enum class Format { kUnknown, kText, kLittleEndian, kBigEndian };

  void read_declaration(std::string_view line);
  void check_size() const;
  double take_binary(PlyType type);
  double take_text(std::string_view& line) const;
  template <class Take>
  void fill_row(const PlyElement& element, const Take& take);

  std::string_view rest_;
  std::size_t padding_;
  Format format_ = Format::kUnknown;
  int line_ = 0;
  PlyRow row_;
  const PlyElement* element_ = nullptr;  ///< That of `row_`.
  const char* element_start_ = nullptr;
  bool has_spare_values_ = false;  ///< In the line of `row_`.
  bool ends_in_number_ = false;
};

}  // namespace gouraud
