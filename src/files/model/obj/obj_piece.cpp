// tinyobjloader reports no fault in a vertex or a face: it reads "nan" as 0, and "0,75" as 0 too.
// So each such statement is checked, and tidied into the form that it reads right.
#include "files/model/obj/obj_piece.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "files/model/numbers.h"
#include "files/model/obj/statements.h"
#include "gouraud/error.h"

namespace gouraud {
namespace {

class ObjTidier {
 public:
  explicit ObjTidier(ObjPiece& piece) : piece_(piece) {}

  [[gnu::flatten]] std::string run(std::string_view text) && {
    tidy_.reserve(text.size());
    while (!text.empty()) {
      const int lines = statement_.take_from(text);
      if (statement_.is_unfinished) check_last_statement();
      tidy_statement();
      piece_.lines += lines;
    }
    return std::move(tidy_);
  }

 private:
  void tidy_statement() {
    const std::string_view keyword = statement_.keyword;
    if (keyword == "f" || keyword == "fo") return tidy_face();
    if (keyword == "v") return tidy_position();
    if (keyword == "vt") return tidy_uv();
    if (keyword == "vn") return tidy_normal();
    set_aside();
  }

  /// A last line with no line end is common, but one that also lacks a part was cut.
  void check_last_statement() {
    const std::string& keyword = statement_.keyword;
    const auto slashes = [](std::string_view word) { return std::ranges::count(word, '/'); };
    const std::size_t fewest = keyword == "f" || keyword == "v" || keyword == "vn" ? 3
                               : keyword == "vt" || keyword == "l"                 ? 2
                                                                                   : 0;
    piece_.is_unfinished = !keyword.empty();
    if (words_.size() >= fewest &&
        (keyword != "f" || (slashes(words_.back()) >= slashes(words_.front()) &&
                            (!words_.back().ends_with('/') || words_.front().ends_with('/'))))) {
      return;
    }
    fail(fmt::format("the file stops in the middle of {}; copy or export it again",
                     statement_.quoted()));
  }

  /// x y z, then a weight that only curves use, or r g b, or r g b a.
  void tidy_position() {
    if (words_.size() < 3 || words_.size() == 5 || words_.size() > 7) {
      fail(
          fmt::format("{} is not a position; write three numbers with blanks between, or six "
                      "with a colour",
                      statement_.quoted()));
    }
    tidy_ += 'v';
    for (const std::string_view word : std::span(words_).first(3)) {
      if (append_number(tidy_, word)) continue;
      fail(fmt::format("{} in {} is not a finite number within 3e38; correct it", quote(word),
                       statement_.quoted()));
    }
    tidy_ += '\n';
    if (words_.size() >= 6) read_color(std::span(words_).subspan(3));
    ++piece_.counts[kPosition];
  }

  /// tinyobjloader's callbacks give no alpha, and in some versions no colour.
  void read_color(std::span<const std::string_view> words) {
    VertexColor color = {piece_.counts[kPosition], {0, 0, 0, -1}};
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::optional<double> value = parse_number(words[i]);
      if (!value || !fits_float(*value))
        return set_aside("has a colour that is not finite, so the vertex has none; correct it");
      color.levels[i] = std::max(static_cast<float>(*value), 0.0F);
    }
    piece_.colors.push_back(color);
  }

  void tidy_uv() {
    // In "vt 1,0" the comma could as well be between two numbers.
    if (words_.size() == 1 && words_[0].find(',') != std::string_view::npos) {
      fail(fmt::format("{} is not a texture coordinate; write two numbers with a blank between",
                       statement_.quoted()));
    }
    if (!append_or_zeros(std::clamp<std::size_t>(words_.size(), 1, 2)))
      set_aside("is not a finite texture coordinate, so 0 0 is used; correct it");
    ++piece_.counts[kUv];
  }

  /// Exporters write nan for faces with no area. A zero normal is computed later.
  void tidy_normal() {
    append_or_zeros(3);
    if (words_.size() < 3) set_aside("is not a normal, so one is computed; write three numbers");
    ++piece_.counts[kNormal];
  }

  /// Appends the statement's first `count` words, or zeros if they are not all there as numbers.
  bool append_or_zeros(std::size_t count) {
    const std::size_t start = tidy_.append(statement_.keyword).size();
    bool is_usable = words_.size() >= count;
    for (std::size_t i = 0; is_usable && i < count; ++i)
      is_usable = append_number(tidy_, words_[i]);
    if (!is_usable) tidy_.erase(start).append(" 0 0 0");
    tidy_ += '\n';
    return is_usable;
  }

  void tidy_face() {
    for (const std::string_view word : words_) check_corner(word);
    if (words_.size() < 3) return set_aside();  // It is a line.

    tidy_ += "f ";
    const char* const first = words_.front().data();
    const std::size_t start = tidy_.size();
    tidy_.append(first, words_.back().data() + words_.back().size() - first) += '\n';
    for (std::string_view word : words_) {
      // After a final slash, tinyobjloader would take the next corner's number.
      for (; word.back() == '/'; word.remove_suffix(1)) tidy_[start + (&word.back() - first)] = ' ';
    }

    std::vector<FaceRun>& runs = piece_.runs;
    const auto corners = static_cast<std::uint32_t>(words_.size());
    if (runs.empty() || runs.back().corners != corners ||
        runs.back().line + static_cast<int>(runs.back().faces) != line()) {
      runs.push_back({line(), piece_.counts, 0, corners});
    }
    ++runs.back().faces;
  }

  /// Up to three whole numbers between slashes, of which the last two may be empty.
  void check_corner(std::string_view word) const {
    constexpr std::size_t kMostDigits = 9;  // More than any mesh needs, and they fit an int.
    std::size_t at = 0;
    for (const Slot slot : kSlots) {
      const std::size_t start = at;
      if (word[at] == '-' || word[at] == '+') ++at;
      const std::size_t first_digit = at;
      at = std::find_if_not(word.begin() + at, word.end(), [](char c) { return is_digit(c); }) -
           word.begin();
      if (at == first_digit && (slot == kPosition || at > start)) break;
      if (at - first_digit > kMostDigits &&
          word.find_first_not_of('0', first_digit) < at - kMostDigits) {
        fail(fmt::format("index {} is beyond any mesh; export the model again",
                         quote(word.substr(start, at - start))));
      }
      if (at == word.size()) return;
      if (slot == kNormal || word[at] != '/') break;
      if (++at == word.size()) return;
    }
    fail(fmt::format("{} in {} is not a corner; write v, v/vt, v//vn or v/vt/vn in whole numbers",
                     quote(word), statement_.quoted()));
  }

  int line() const { return piece_.lines + 1; }

  void set_aside(std::string_view warning = {}) {
    piece_.asides.push_back({line(), piece_.counts[kPosition], statement_.as_written, warning});
  }

  [[noreturn]] void fail(std::string message) const {
    throw Error({.message = std::move(message), .line = line()});
  }

  ObjPiece& piece_;
  Statement statement_;
  const std::vector<std::string_view>& words_ = statement_.words;
  std::string tidy_;
};

}  // namespace

ObjPiece read_obj_piece(std::string_view text) {
  ObjPiece piece;
  parse_obj(ObjTidier(piece).run(text), piece);
  return piece;
}

}  // namespace gouraud
