// Each statement that we use is checked and tidied into its standard form for tinyobjloader, which
// would read "Kd 0.7" as red, skip "kd", and take the name in "-s 2 3 a.png" for a number.
#include "files/model/obj/mtl_file.h"

#include <fmt/core.h>

#include <charconv>

#include "files/model/nearest.h"
#include "files/model/obj/statements.h"
#include "files/model/text_file.h"

namespace gouraud {
namespace {

/// The keywords that are read, as tinyobjloader spells them.
constexpr std::array<std::string_view, 14> kRead = {
    "Kd",    "Ks",     "Ka",     "Ke",     "Ns",     "Tr",     "d",
    "illum", "newmtl", "map_Kd", "map_Ks", "map_Ka", "map_Ke", "map_d"};

/// `words` has a blank before and after each.
bool is_among(const std::string& word, std::string_view words) {
  return words.find(' ' + word + ' ') != std::string_view::npos;
}

/// If `text` starts with a texture option, takes it off. One that has an effect is added to
/// `options`, with any numbers that were left out.
bool take_map_option(std::string_view& text, std::string& options) {
  std::string_view rest = text;
  const std::string name = lower_case(take_word(rest));
  const auto take_numbers = [&](int most, std::string& out, std::string_view padding) {
    for (int i = 0; i < most; ++i) {
      std::string_view after = rest;
      if (append_number(out, take_word(after))) {
        rest = after;
      } else {
        out += padding;
      }
    }
  };
  if (name == "-o" || name == "-s") {
    take_numbers(3, options += " " + name, name == "-s" ? " 1" : " 0");
  } else if (name == "-clamp") {
    const std::string value = lower_case(take_word(rest));
    options += value == "off" || value == "0" ? " -clamp off" : " -clamp on";
  } else if (std::string unused; is_among(name, " -t -mm -bm -boost ")) {
    take_numbers(name == "-t" ? 3 : name == "-mm" ? 2 : 1, unused, "");
  } else if (is_among(name, " -blendu -blendv -cc -colorspace -imfchan -texres -type ")) {
    take_word(rest);
  } else {
    return false;
  }
  text = rest;
  return true;
}

/// The file's name in a map's statement. It may have blanks in it, and options before and after it.
std::string_view map_file_name(std::string_view rest, std::string& options) {
  while (take_map_option(rest, options)) {
  }
  const std::string_view start = rest;
  std::size_t size = 0;
  for (bool in_name = true; !rest.empty();) {
    if (take_map_option(rest, options)) {
      in_name = false;
    } else if (const std::string_view word = take_word(rest); in_name) {
      size = word.end() - start.begin();
    }
  }
  // Some exporters write a bare keyword, or ".", for no texture.
  return start.substr(0, size) == "." ? "" : start.substr(0, size);
}

/// The keyword that an unknown one is a slip for, or nothing. Exporters add many of their own.
std::string_view keyword_meant_by(const std::string& keyword) {
  constexpr std::string_view kOthers =
      " ni tf kt km kr kn ts td tt tl pr pm ps pc ft ia ie ir is it map_ns map_kn map_km map_kr "
      "map_kt map_kb map_ps map_tr map_ao map_b map_n map_r map_m ";
  constexpr std::size_t kLongest = 8;
  if (keyword.empty() || keyword.size() > kLongest || is_among(keyword, kOthers)) return {};
  for (const std::string_view known : kRead) {
    if (edit_distance(keyword, lower_case(known)) == 1) return known;
  }
  return {};
}

class MtlReader {
 public:
  explicit MtlReader(std::filesystem::path path) : path_(std::move(path)) {}

  std::vector<MtlMaterial> run(TextFile& file) && {
    int stray_line = 0;
    for (std::string_view piece = file.next_piece(); !piece.empty(); piece = file.next_piece()) {
      for (std::string_view text = piece; !text.empty();) {
        const int lines = statement_.take_from(text);
        if (statement_.keyword == "newmtl") {
          finish_material();
          materials_.push_back({.name = std::string(statement_.rest)});
          tidy_ = fmt::format("newmtl {}\n", statement_.rest);
        } else if (!materials_.empty()) {
          tidy_statement();
        } else if (!statement_.keyword.empty() && stray_line == 0) {
          stray_line = line_;
        }
        line_ += lines;
      }
    }
    finish_material();
    // Any file at all can be named as a library, so nothing of this one is quoted.
    if (stray_line > 0 && materials_.empty()) {
      throw Error({"this is not a material library; give an MTL file with newmtl lines",
                   path_.string(), stray_line});
    }
    return std::move(materials_);
  }

 private:
  /// Each is parsed alone, since tinyobjloader drops one with no name from among others.
  void finish_material() {
    if (!materials_.empty()) parse_mtl(tidy_, materials_.back());
  }

  void tidy_statement() {
    const std::string& keyword = statement_.keyword;
    if (keyword.empty()) return;
    materials_.back().statements.push_back({keyword, std::string(statement_.rest), line_});
    if (is_among(keyword, " ka kd ks ke ")) return tidy_color();
    if (keyword == "ns") return tidy_number("Ns");
    if (keyword == "d") return tidy_number("d");
    if (keyword == "tr") return tidy_number("Tr");
    if (keyword == "illum") return tidy_illum();
    if (keyword == "map_kd") return tidy_map("map_Kd", kDiffuseMap);
    if (keyword == "map_ks") return tidy_map("map_Ks", kSpecularMap);
    if (keyword == "map_d") return tidy_map("map_d", kOpacityMap);
    if (keyword == "map_ke") return tidy_map("map_Ke", kEmissiveMap);
    if (keyword == "map_ka") return tidy_map("map_Ka", kAmbientMap);
    if (const std::string_view meant = keyword_meant_by(keyword); !meant.empty())
      return warn(fmt::format("is not an MTL statement and is skipped; did you mean {}?", meant));
    // map_aat is a switch. Exporters add maps of their own, such as map_RMA.
    if (is_among(keyword, " bump norm disp decal refl ") ||
        (keyword.starts_with("map_") && keyword != "map_aat")) {
      note_other_map();
    }
  }

  /// One number is a grey. A fourth is an alpha that `d` repeats.
  void tidy_color() {
    const std::vector<std::string_view>& words = statement_.words;
    if (!words.empty() && (words[0] == "spectral" || words[0] == "xyz")) {
      return warn("is not supported and is skipped; give r g b");
    }
    bool valid = words.size() == 1 || words.size() == 3 || words.size() == 4;
    tidy_ += {'K', statement_.keyword[1]};
    for (std::size_t i = 0; valid && i < 3; ++i)
      valid = append_number(tidy_, words[i % words.size()]);
    if (!valid)
      throw Error(about("is not a colour; write one or three finite numbers with blanks between"));
    end_numbers();
  }

  void tidy_number(std::string_view keyword) {
    const std::vector<std::string_view>& words = statement_.words;
    const std::size_t place = !words.empty() && words[0] == "-halo" ? 1 : 0;
    if (place >= words.size() || !append_number(tidy_ += keyword, words[place])) {
      throw Error(about("does not give a finite number; correct it"));
    }
    end_numbers();
  }

  void tidy_illum() {
    const std::string_view word = statement_.words.empty() ? "" : statement_.words[0];
    int model = 0;
    if (std::from_chars(word.data(), word.data() + word.size(), model).ec != std::errc()) {
      throw Error(about("does not give a whole number; correct it"));
    }
    tidy_.append("illum ").append(word);
    end_numbers();
  }

  void end_numbers() {
    tidy_ += '\n';
    materials_.back().given.insert(statement_.keyword);
  }

  void tidy_map(std::string_view keyword, MapKind kind) {
    std::string options;
    const std::string_view name = map_file_name(statement_.rest, options);
    if (name.empty()) return;
    tidy_ += fmt::format("{}{} {}\n", keyword, options, name);
    materials_.back().maps[kind].file = {.named_in = path_, .line = line_};
  }

  /// tinyobjloader knows only some of these, and keeps one of a cube map's six.
  void note_other_map() {
    std::string unused;
    const std::string name(map_file_name(statement_.rest, unused));
    if (!name.empty()) materials_.back().other_maps.push_back({name, path_, line_});
  }

  void warn(std::string_view fault) {
    constexpr std::size_t kMostPerMaterial = 8;
    Warnings& warnings = materials_.back().warnings;
    if (warnings.size() < kMostPerMaterial) warnings.push_back(about(fault));
  }

  Diagnostic about(std::string_view fault) const {
    return {fmt::format("{} {}", statement_.quoted(), fault), path_.string(), line_};
  }

  std::filesystem::path path_;
  int line_ = 1;
  Statement statement_;
  std::string tidy_;  ///< The last material's statements.
  std::vector<MtlMaterial> materials_;
};

}  // namespace

std::vector<MtlMaterial> read_mtl_file(const std::filesystem::path& path,
                                       const std::string& encoding) {
  TextFile file(path, encoding);
  return MtlReader(path).run(file);
}

}  // namespace gouraud
