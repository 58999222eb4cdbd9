#include "io/obj/obj_validation.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "io/obj/statements.h"

namespace gouraud {
namespace {

/// More than a mesh may have vertices, and less than overflows an int.
constexpr int kMostIndexDigits = 9;
constexpr int kLargestIndex = 999'999'999;

/// Statements of the format that cannot change a picture of its faces.
constexpr std::array<std::string_view, 33> kIgnored = {
    "",       "g",        "o",        "l",          "p",         "vp",     "vw",
    "t",      "mg",       "lod",      "bevel",      "ctech",     "stech",  "maplib",
    "usemap", "c_interp", "d_interp", "shadow_obj", "trace_obj", "cstype", "deg",
    "bmat",   "step",     "curv",     "curv2",      "parm",      "trim",   "hole",
    "scrv",   "sp",       "end",      "con",        "vc"};

const char* skip_plain_index(const char* p) {
  p += *p == '-';
  const char* const start = p;
  while (is_digit(*p)) ++p;
  return p > start && p - start <= kMostIndexDigits ? p : nullptr;
}

/// v, v/vt, v//vn or v/vt/vn.
const char* skip_plain_corner(const char* p) {
  p = skip_plain_index(p);
  if (p == nullptr || *p != '/') return p;
  if (*++p != '/') p = skip_plain_index(p);
  return p == nullptr || *p != '/' ? p : skip_plain_index(p + 1);
}

/// Counts the items up to the end of the line, and moves `p` past it. 0 if anything else is there.
template <const char* (*kSkipItem)(const char*)>
std::uint32_t count_plain_items(const char*& p) {
  for (std::uint32_t count = 0; p != nullptr; ++count) {
    const char* const after_item = p;
    while (is_blank(*p)) ++p;
    if (*p == '\n' || (*p == '\r' && p[1] == '\n')) {
      p += *p == '\r' ? 2 : 1;
      return count;
    }
    p = p > after_item ? kSkipItem(p) : nullptr;
  }
  return 0;
}

Smoothing smoothing_named(std::string_view word) {
  const std::string lower = lower_case(word);
  if (lower == "off" || lower == "null") return kUnsmoothed;
  std::uint64_t group = 1;  // Which is what "on" means.
  std::from_chars(word.data(), word.data() + word.size(), group);
  return group == 0 ? kUnsmoothed : kFirstGroup + group % (FaceRun::kInherited - kFirstGroup);
}

class ObjScreen {
 public:
  explicit ObjScreen(ObjPiece& piece) : piece_(piece) {}

  ScreenedObj run(const std::string& text) && {
    const char* const end = text.data() + text.size();
    for (const char* p = text.data(); p != end;) {
      // Nearly every line is plain, and is copied along with its neighbours.
      const char* const plain = p;
      while (const char* next = pass_plain_line(p)) {
        p = next;
        ++piece_.lines;
      }
      out_.geometry.append(plain, p);
      if (p == end) break;

      std::string_view rest(p, end - p);
      const int lines = statement_.take_from(rest);
      rewrite();
      piece_.lines += lines;
      p = rest.data();
    }
    return std::move(out_);
  }

 private:
  int line() const { return piece_.lines + 1; }

  /// The start of the next line, or null if this one needs a closer look.
  const char* pass_plain_line(const char* p) {
    if (*p == 'f') {
      const std::uint32_t corners = count_plain_items<skip_plain_corner>(++p);
      if (corners < 3) return nullptr;
      add_face(corners);
      return p;
    }
    if (*p != 'v') return nullptr;
    const Slot slot = p[1] == 't' ? kUv : p[1] == 'n' ? kNormal : kPosition;
    p += slot == kPosition ? 1 : 2;
    const char* const start = p;
    const std::uint32_t numbers = count_plain_items<skip_plain_number>(p);
    if (numbers == 6 && slot == kPosition) {
      add_plain_color(start, p);
    } else if (numbers != 3 && (numbers != 2 || slot != kUv)) {
      return nullptr;
    }
    ++piece_.counts[slot];
    return p;
  }

  /// From " x y z r g b\n".
  void add_plain_color(const char* p, const char* end) {
    for (int i = 0; i < 3; ++i) {
      while (is_blank(*p)) ++p;
      while (!is_blank(*p)) ++p;
    }
    out_.colors.append(1, 'v').append(p, end);
    piece_.colored_vertices.push_back(piece_.counts[kPosition]);
  }

  void add_face(std::uint32_t corners) {
    piece_.corners += corners;
    piece_.triangles += corners - 2;
    if (!piece_.runs.empty()) {
      FaceRun& run = piece_.runs.back();
      if (run.corners == corners && run.line + static_cast<int>(run.faces) == line()) {
        ++run.faces;
        return;
      }
    }
    const std::uint32_t material =
        piece_.materials.empty() ? FaceRun::kInherited : piece_.materials.size() - 1;
    piece_.runs.push_back({line(), 1, corners, piece_.counts, material, piece_.smoothing});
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
      rewrite_face();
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
    const auto append_three = [&](std::string& text, std::size_t first) {
      text += 'v';
      for (std::size_t i = first; i < first + 3; ++i) {
        if (append_number(text, words[i])) continue;
        fail(fmt::format("{} in {} is not a finite number within 3e38; correct it", quote(words[i]),
                         statement_.quoted()));
      }
      text += '\n';
    };
    append_three(out_.geometry, 0);
    if (words.size() >= 6) {
      append_three(out_.colors, 3);
      piece_.colored_vertices.push_back(piece_.counts[kPosition]);
    }
    ++piece_.counts[kPosition];
  }

  /// Appends a line of the first `count` words, or of zeros if they are not all there as numbers.
  bool append_or_zeros(std::string_view keyword, std::size_t count) {
    const std::size_t start = out_.geometry.append(keyword).size();
    const std::vector<std::string_view>& words = statement_.words;
    const bool usable =
        words.size() >= count &&
        std::all_of(words.begin(), words.begin() + count,
                    [&](std::string_view word) { return append_number(out_.geometry, word); });
    if (!usable) out_.geometry.erase(start).append(" 0 0 0");
    out_.geometry += '\n';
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

  void rewrite_face() {
    const std::size_t start = out_.geometry.size();
    out_.geometry += 'f';
    for (const std::string_view corner : statement_.words) append_corner(corner);
    out_.geometry += '\n';
    if (statement_.words.size() < 3) {
      out_.geometry.resize(start);
    } else {
      add_face(statement_.words.size());
    }
  }

  /// With all three slots, and 0 in those that are empty.
  void append_corner(std::string_view corner) {
    std::string_view rest = corner;
    for (const Slot slot : {kPosition, kUv, kNormal}) {
      std::string_view digits = rest.substr(0, slot == kNormal ? rest.size() : rest.find('/'));
      rest.remove_prefix(std::min(digits.size() + 1, rest.size()));
      if (digits.empty() && slot != kPosition) digits = "0";
      if (digits.starts_with('+')) digits.remove_prefix(1);

      int index = 0;
      const auto [end, error] = std::from_chars(digits.begin(), digits.end(), index);
      if (error == std::errc::invalid_argument || end != digits.end()) {
        fail(fmt::format(
            "{} in {} is not a corner; write v, v/vt, v//vn or v/vt/vn in whole numbers",
            quote(corner), statement_.quoted()));
      }
      if (error != std::errc() || index > kLargestIndex || index < -kLargestIndex) {
        fail(fmt::format("index {} is beyond any mesh; export the model again", quote(digits)));
      }
      out_.geometry.append(1, slot == kPosition ? ' ' : '/').append(digits);
    }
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
  ScreenedObj out_;
};

}  // namespace

ScreenedObj screen_obj(const std::string& text, ObjPiece& piece) {
  return ObjScreen(piece).run(text);
}

}  // namespace gouraud
