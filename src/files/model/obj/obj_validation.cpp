#include "files/model/obj/obj_validation.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <span>
#include <utility>

#include "files/model/numbers.h"
#include "files/model/obj/plain_lines.h"
#include "files/model/obj/plain_numbers.h"
#include "files/model/obj/statements.h"

namespace gouraud {
namespace {

/// More than a mesh may have vertices, and less than overflows an int.
constexpr int kLargestIndex = 999'999'999;

/// Statements of the format that cannot change the image.
constexpr std::array<std::string_view, 28> kIgnored = {
    "vp",     "vw",     "t",      "mg",       "lod",      "bevel",      "ctech",
    "stech",  "maplib", "usemap", "c_interp", "d_interp", "shadow_obj", "trace_obj",
    "cstype", "deg",    "bmat",   "step",     "curv",     "curv2",      "parm",
    "trim",   "hole",   "scrv",   "sp",       "end",      "con",        "vc"};

/// The indices in "v/vt/vn" as they are written, and 0 for those that are not.
using Corner = std::array<int, 3>;

IndexColumn make_column(const Columns& columns, std::size_t corners, Slot slot) {
  int bits = 0;  // Negative if any index is, and zero if all are.
  int differences = 0;
  for (std::size_t i = 0; i < corners; ++i) {
    bits |= columns[slot][i];
    differences |= columns[slot][i] ^ columns[kPosition][i];
  }
  IndexColumn column{.same_as_position = slot != kPosition && bits > 0 && differences == 0};
  if (slot == kPosition || (bits != 0 && !column.same_as_position))
    column.indices.assign(columns[slot].data(), columns[slot].data() + corners);
  return column;
}

Smoothing smoothing_named(std::string_view word) {
  const std::string lower = lower_case(word);
  if (lower == "off" || lower == "null") return kUnsmoothed;
  std::uint64_t group = 1;  // Which is what "on" means.
  std::from_chars(word.data(), word.data() + word.size(), group);
  return group == 0 ? kUnsmoothed : kFirstGroup + group % (FaceRun::kInherited - kFirstGroup);
}

class ObjValidator {
 public:
  explicit ObjValidator(ObjPiece& piece) : piece_(piece) {}

  std::string run(std::string_view text) && {
    coordinates_.reserve(text.size());
    const char* const end = text.data() + text.size();
    for (const char* p = text.data(); p != end;) {
      // Nearly every line is plain.
      if (const char* next = *p == 'f' ? pass_plain_faces(p) : pass_plain_vertices(p)) {
        p = next;
        continue;
      }
      std::string_view rest(p, end - p);
      const int lines = statement_.take_from(rest);
      if (statement_.is_unfinished) check_last_statement();
      rewrite();
      piece_.lines += lines;
      p = rest.data();
    }
    for (const Slot slot : {kPosition, kUv, kNormal})
      piece_.columns[slot] = make_column(columns_, piece_.corners, slot);
    piece_.colors.shrink_to_fit();
    return std::move(coordinates_);
  }

 private:
  int line() const { return piece_.lines + 1; }
  std::uint32_t material() const {
    return piece_.materials.empty() ? FaceRun::kInherited : piece_.materials.size() - 1;
  }

  /// Each of these takes a line and those after it that are laid out alike. It returns the start of
  /// the next, or null if the first needs a closer look.
  [[gnu::flatten]] const char* pass_plain_faces(const char* start) {
    if (!face_.scan(start)) return nullptr;
    const std::uint32_t faces = lines_alike(start, face_.length);
    const std::size_t first = add_faces(faces, face_.corners);
    face_.read(start, faces, columns_, first);
    piece_.lines += static_cast<int>(faces);
    return start + faces * face_.length;
  }

  [[gnu::flatten]] const char* pass_plain_vertices(const char* start) {
    VertexLayout vertex;
    if (!vertex.scan(start)) return nullptr;
    const std::uint32_t lines = vertex.has_exponent ? 1 : lines_alike(start, vertex.length);
    if (vertex.needed + 1 == vertex.length) {
      coordinates_.append(start, lines * vertex.length);
    } else {
      for (std::uint32_t i = 0; i < lines; ++i)
        coordinates_.append(start + i * vertex.length, vertex.needed) += '\n';
    }
    for (std::uint32_t i = 0; i < lines && vertex.levels > 0; ++i) {
      VertexColor& color =
          piece_.colors.emplace_back(VertexColor{piece_.counts[kPosition] + i, kNoLevels});
      vertex.read_color(start + i * vertex.length, color.levels);
    }
    piece_.counts[vertex.slot] += lines;
    piece_.lines += static_cast<int>(lines);
    return start + lines * vertex.length;
  }

  /// False if the words are not all finite numbers.
  bool add_color(std::span<const std::string_view> words) {
    VertexColor color = {piece_.counts[kPosition], kNoLevels};
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::optional<double> value = parse_number(words[i]);
      if (!value || !fits_float(*value)) return false;
      color.levels[i] = to_level(*value);
    }
    piece_.colors.push_back(color);
    return true;
  }

  /// Eight hexadecimal digits a vertex: a mask, red, green and blue.
  void add_polypaint(std::string_view digits) {
    for (std::uint32_t word = 0; digits.size() >= 8; digits.remove_prefix(8)) {
      if (std::from_chars(digits.data(), digits.data() + 8, word, 16).ptr != digits.data() + 8)
        return;
      const auto level = [&](int shift) { return static_cast<float>(word >> shift & 255) / 255; };
      piece_.painted.push_back({level(16), level(8), level(0)});
    }
  }

  /// A last line with no line end is common, but one that also lacks a part was cut.
  void check_last_statement() {
    const std::string& keyword = statement_.keyword;
    const std::vector<std::string_view>& words = statement_.words;
    const auto slashes = [](std::string_view word) { return std::ranges::count(word, '/'); };
    const std::size_t fewest = keyword == "f" || keyword == "v" || keyword == "vn" ? 3
                               : keyword == "vt" || keyword == "l"                 ? 2
                                                                                   : 0;
    piece_.is_unfinished = !keyword.empty();
    if (words.size() >= fewest &&
        (keyword != "f" || (slashes(words.back()) >= slashes(words.front()) &&
                            (!words.back().ends_with('/') || words.front().ends_with('/'))))) {
      return;
    }
    fail(fmt::format("the file stops in the middle of {}; copy or export it again",
                     statement_.quoted()));
  }

  /// Makes room for their corners in the columns, and returns the place of the first.
  std::size_t add_faces(std::uint32_t faces, std::uint32_t corners) {
    std::vector<FaceRun>& runs = piece_.runs;
    if (runs.empty() || runs.back().corners != corners ||
        runs.back().line + static_cast<int>(runs.back().faces) != line()) {
      runs.push_back({line(), 0, corners, piece_.counts, material(), piece_.smoothing});
    }
    runs.back().faces += faces;
    piece_.triangles += std::size_t{faces} * (corners - 2);
    const std::size_t end = piece_.corners + std::size_t{faces} * corners;
    if (columns_[kPosition].size() < end) {
      for (std::vector<int>& column : columns_) column.resize(2 * end);
    }
    return std::exchange(piece_.corners, end);
  }

  void rewrite() {
    const std::string_view keyword = statement_.keyword;
    if (keyword == "v") {
      rewrite_position();
    } else if (keyword == "vt") {
      rewrite_uv();
    } else if (keyword == "vn") {
      rewrite_normal();
    } else if (keyword == "f" || keyword == "fo") {
      read_face();
    } else if (keyword == "l" || keyword == "p") {
      read_strokes(keyword == "p");
    } else if (keyword == "g" || keyword == "o") {
      piece_.parts.push_back({std::string(without_comment(statement_.rest)), piece_.triangles});
    } else if (keyword.empty()) {
      if (statement_.rest.starts_with("#MRGB ")) add_polypaint(trim(statement_.rest.substr(6)));
    } else if (keyword == "s") {
      piece_.smoothing =
          statement_.words.empty() ? kUnsmoothed : smoothing_named(statement_.words[0]);
    } else if (keyword == "usemtl") {
      piece_.materials.push_back({std::string(statement_.rest), line()});
    } else if (keyword == "mtllib") {
      if (!statement_.rest.empty())
        piece_.libraries.push_back({std::string(statement_.rest), line()});
    } else if (keyword == "surf") {
      warn("is a free-form surface, which is not drawn; export it as polygons");
    } else if (std::find(kIgnored.begin(), kIgnored.end(), keyword) == kIgnored.end()) {
      warn("is not an OBJ statement and is skipped; correct it, or put # before it");
    }
  }

  /// x y z, then a weight that only curves use, or r g b, or r g b a.
  void rewrite_position() {
    const std::vector<std::string_view>& words = statement_.words;
    if (words.size() < 3 || words.size() == 5 || words.size() > 7) {
      fail(
          fmt::format("{} is not a position; write three numbers with blanks between, or six "
                      "with a colour",
                      statement_.quoted()));
    }
    coordinates_ += 'v';
    for (std::size_t i = 0; i < 3; ++i) {
      if (append_number(coordinates_, words[i])) continue;
      fail(fmt::format("{} in {} is not a finite number within 3e38; correct it", quote(words[i]),
                       statement_.quoted()));
    }
    coordinates_ += '\n';
    if (words.size() >= 6 && !add_color(std::span(words).subspan(3))) {
      warn("has a colour that is not finite, so the vertex has none; correct it");
    }
    ++piece_.counts[kPosition];
  }

  /// Appends a line of the first `count` words, or of zeros if they are not all there as numbers.
  bool append_or_zeros(std::string_view keyword, std::size_t count) {
    const std::size_t start = coordinates_.append(keyword).size();
    const std::vector<std::string_view>& words = statement_.words;
    const bool usable =
        words.size() >= count &&
        std::all_of(words.begin(), words.begin() + count,
                    [&](std::string_view word) { return append_number(coordinates_, word); });
    if (!usable) coordinates_.erase(start).append(" 0 0 0");
    coordinates_ += '\n';
    return usable;
  }

  void rewrite_uv() {
    // In "vt 1,0" the comma could as well be between two numbers.
    const std::size_t count = statement_.words.size();
    if (count == 1 && statement_.words[0].find(',') != std::string_view::npos) {
      fail(fmt::format("{} is not a texture coordinate; write two numbers with a blank between",
                       statement_.quoted()));
    }
    if (!append_or_zeros("vt", std::clamp<std::size_t>(count, 1, 2))) {
      warn("is not a finite texture coordinate, so 0 0 is used; correct it");
    }
    ++piece_.counts[kUv];
  }

  /// Exporters write nan for faces with no area. A zero normal is computed later.
  void rewrite_normal() {
    append_or_zeros("vn", 3);
    if (statement_.words.size() < 3)
      warn("is not a normal, so one is computed; write three numbers");
    ++piece_.counts[kNormal];
  }

  void read_face() {
    if (statement_.words.size() < 3) {
      for (const std::string_view word : statement_.words) read_corner(word);
      return read_strokes(false);
    }
    std::size_t place = add_faces(1, statement_.words.size());
    for (const std::string_view word : statement_.words) {
      const Corner corner = read_corner(word);
      for (const Slot slot : {kPosition, kUv, kNormal}) columns_[slot][place] = corner[slot];
      ++place;
    }
  }

  void read_strokes(bool are_points) {
    int before = 0;
    for (std::size_t i = 0; i < statement_.words.size(); ++i) {
      const std::string_view word = statement_.words[i];
      int index = 0;
      if (std::from_chars(word.data() + word.starts_with('+'), word.data() + word.size(), index)
              .ec != std::errc()) {
        return warn("has a vertex that is not a whole number; correct it");
      }
      if (are_points || i > 0) {
        piece_.strokes.push_back({{are_points ? index : before, index},
                                  are_points,
                                  line(),
                                  piece_.counts[kPosition],
                                  material()});
      }
      before = index;
    }
  }

  Corner read_corner(std::string_view word) const {
    Corner corner{};
    std::string_view rest = word;
    for (const Slot slot : {kPosition, kUv, kNormal}) {
      std::string_view digits = rest.substr(0, slot == kNormal ? rest.size() : rest.find('/'));
      rest.remove_prefix(std::min(digits.size() + 1, rest.size()));
      if (digits.empty() && slot != kPosition) continue;
      if (digits.starts_with('+')) digits.remove_prefix(1);

      int& index = corner[slot];
      const auto [end, error] =
          std::from_chars(digits.data(), digits.data() + digits.size(), index);
      if (error == std::errc::invalid_argument || end != digits.data() + digits.size()) {
        fail(fmt::format(
            "{} in {} is not a corner; write v, v/vt, v//vn or v/vt/vn in whole numbers",
            quote(word), statement_.quoted()));
      }
      if (error != std::errc() || index > kLargestIndex || index < -kLargestIndex) {
        fail(fmt::format("index {} is beyond any mesh; export the model again", quote(digits)));
      }
    }
    return corner;
  }

  void warn(std::string_view fault) {
    piece_.warnings.add(fault, [&] {
      return Diagnostic{.message = fmt::format("{} {}", statement_.quoted(), fault),
                        .line = line()};
    });
  }

  [[noreturn]] void fail(std::string message) const {
    throw Error({.message = std::move(message), .line = line()});
  }

  ObjPiece& piece_;
  Statement statement_;
  FaceLayout face_;
  std::string coordinates_;
  Columns columns_;  ///< With zeros after the piece's corners.
};

}  // namespace

std::string validate_obj(std::string& text, ObjPiece& piece) {
  const std::size_t size = text.size();
  text.append(kDigitPadding, '\0');
  return ObjValidator(piece).run({text.data(), size});
}

}  // namespace gouraud
