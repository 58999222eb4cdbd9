#include "files/model/obj/mtl_validation.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "files/model/nearest.h"
#include "files/model/obj/plain_numbers.h"
#include "files/model/obj/statements.h"
#include "files/model/text_file.h"

namespace gouraud {
namespace {

/// A texture option, and the numbers that it takes when fewer are written.
struct MapOption {
  std::string_view name;
  int numbers;  ///< At most. 0: it takes one word.
  std::string_view padding;
};

constexpr std::array<MapOption, 14> kMapOptions = {{{"-o", 3, " 0"},
                                                    {"-s", 3, " 1"},
                                                    {"-t", 3, " 0"},
                                                    {"-mm", 2, " 1"},
                                                    {"-bm", 1, " 1"},
                                                    {"-boost", 1, " 1"},
                                                    {"-clamp", 0, ""},
                                                    {"-blendu", 0, ""},
                                                    {"-blendv", 0, ""},
                                                    {"-cc", 0, ""},
                                                    {"-colorspace", 0, ""},
                                                    {"-imfchan", 0, ""},
                                                    {"-texres", 0, ""},
                                                    {"-type", 0, ""}}};

/// If `text` starts with an option, moves it to `options` in full, or drops it if it has no effect.
bool take_map_option(std::string_view& text, std::string& options) {
  std::string_view rest = text;
  const std::string name = lower_case(take_word(rest));
  const auto option = std::find_if(kMapOptions.begin(), kMapOptions.end(),
                                   [&](const MapOption& known) { return known.name == name; });
  if (option == kMapOptions.end()) return false;

  if (option->numbers == 0) {
    const std::string value = lower_case(take_word(rest));
    if (name == "-clamp") options += value == "off" || value == "0" ? " -clamp off" : " -clamp on";
  } else {
    options += " " + name;
  }
  for (int i = 0; i < option->numbers; ++i) {
    std::string_view after = rest;
    if (append_number(options, take_word(after))) {
      rest = after;
    } else {
      options += option->padding;
    }
  }
  text = rest;
  return true;
}

/// The keyword that an unknown one is a slip for, or nothing. Exporters add many of their own.
std::string_view keyword_meant_by(const std::string& keyword) {
  constexpr std::array<std::string_view, 14> kRead = {
      "Kd",    "Ks",     "Ka",     "Ke",     "Ns",     "Tr",     "d",
      "illum", "newmtl", "map_Kd", "map_Ks", "map_Ka", "map_Ke", "map_d"};
  constexpr std::string_view kOthers =
      " ni tf kt km kr kn ts td tt tl pr pm ps pc ft ia ie ir is it map_ns map_kn map_km map_kr "
      "map_kt map_kb map_ps map_tr map_ao map_b map_n map_r map_m ";
  constexpr std::size_t kLongest = 8;
  if (keyword.empty() || keyword.size() > kLongest ||
      kOthers.find(' ' + keyword + ' ') != std::string_view::npos)
    return {};
  for (const std::string_view known : kRead) {
    if (edit_distance(keyword, lower_case(known)) == 1) return known;
  }
  return {};
}

class MtlValidator {
 public:
  explicit MtlValidator(std::string path) : path_(std::move(path)) {}

  ValidatedMtl run(TextFile& file) && {
    int stray_line = 0;
    for (std::string_view piece = file.next_piece(); !piece.empty(); piece = file.next_piece()) {
      for (std::string_view text = piece; !text.empty();) {
        const int lines = statement_.take_from(text);
        if (statement_.keyword == "newmtl") {
          start_material();
        } else if (!out_.materials.empty()) {
          rewrite();
        } else if (!statement_.keyword.empty() && stray_line == 0) {
          stray_line = line_;
        }
        line_ += lines;
      }
    }
    // Any file at all can be named as a library, so nothing of this one is quoted.
    if (stray_line > 0 && out_.materials.empty()) {
      throw Error({"this is not a material library; give an MTL file with newmtl lines", path_,
                   stray_line});
    }
    return std::move(out_);
  }

 private:
  /// Names stay with us: some versions of tinyobjloader cut them at a blank.
  void start_material() {
    out_.text += "newmtl m\n";
    out_.materials.push_back({std::string(statement_.rest), line_});
  }

  void rewrite() {
    const std::string& keyword = statement_.keyword;
    if (keyword == "ka" || keyword == "kd" || keyword == "ks" || keyword == "ke") {
      rewrite_color();
    } else if (keyword == "ns") {
      rewrite_number("Ns");
    } else if (keyword == "d") {
      rewrite_number("d");
    } else if (keyword == "tr") {
      rewrite_number("Tr");
    } else if (keyword == "illum") {
      rewrite_illum();
    } else if (keyword == "map_kd") {
      rewrite_map("map_Kd", kDiffuseMap);
    } else if (keyword == "map_ks") {
      rewrite_map("map_Ks", kSpecularMap);
    } else if (keyword == "map_d") {
      rewrite_map("map_d", kOpacityMap);
    } else if (keyword == "map_ke") {
      rewrite_map("map_Ke", kEmissiveMap);
    } else if (keyword == "map_ka") {
      rewrite_map("map_Ka", kAmbientMap);
    } else if (const std::string_view meant = keyword_meant_by(keyword); !meant.empty()) {
      warn(fmt::format("is not an MTL statement and is skipped; did you mean {}?", meant));
    }
  }

  void warn(std::string_view fault) {
    constexpr std::size_t kMostPerMaterial = 8;
    Warnings& warnings = out_.materials.back().warnings;
    if (warnings.size() < kMostPerMaterial) warnings.push_back(about(fault));
  }

  void note_given() { out_.materials.back().given.insert(statement_.keyword); }

  /// One number is a grey. A fourth is an alpha that `d` repeats.
  void rewrite_color() {
    const std::vector<std::string_view>& words = statement_.words;
    if (!words.empty() && (words[0] == "spectral" || words[0] == "xyz")) {
      return warn("is not supported and is skipped; give r g b");
    }
    bool valid = words.size() == 1 || words.size() == 3 || words.size() == 4;
    out_.text += {'K', statement_.keyword[1]};
    for (std::size_t i = 0; valid && i < 3; ++i)
      valid = append_number(out_.text, words[i % words.size()]);
    if (!valid)
      throw Error(about("is not a colour; write one or three finite numbers with blanks between"));
    out_.text += '\n';
    note_given();
  }

  void rewrite_number(std::string_view keyword) {
    const std::vector<std::string_view>& words = statement_.words;
    const std::size_t place = !words.empty() && words[0] == "-halo" ? 1 : 0;
    out_.text += keyword;
    if (place >= words.size() || !append_number(out_.text, words[place])) {
      throw Error(about("does not give a finite number; correct it"));
    }
    out_.text += '\n';
    note_given();
  }

  void rewrite_illum() {
    const std::string_view word = statement_.words.empty() ? "" : statement_.words[0];
    int model = 0;
    if (std::from_chars(word.data(), word.data() + word.size(), model).ec != std::errc()) {
      throw Error(about("does not give a whole number; correct it"));
    }
    out_.text += fmt::format("illum {}\n", std::clamp(model, -1, 10));
    note_given();
  }

  /// Options may stand before and after the file's name, which may have blanks in it.
  void rewrite_map(std::string_view keyword, MtlMap map) {
    std::string options;
    std::string_view rest = statement_.rest;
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
    const std::string_view name = start.substr(0, size);
    if (name.empty() || name == ".") return;
    out_.text += fmt::format("{}{} file\n", keyword, options);
    out_.materials.back().maps[map] = {std::string(name), line_};
  }

  Diagnostic about(std::string_view fault) const {
    return {fmt::format("{} {}", statement_.quoted(), fault), path_, line_};
  }

  std::string path_;
  int line_ = 1;
  Statement statement_;
  ValidatedMtl out_;
};

}  // namespace

ValidatedMtl validate_mtl(const std::filesystem::path& path, const std::string& encoding) {
  TextFile file(path, encoding);
  return MtlValidator(path.string()).run(file);
}

}  // namespace gouraud
