// Joins the pieces of an OBJ file in order, and reads the statements that they left aside.
#include "files/model/obj/obj_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "base/parallel.h"
#include "files/model/model_readers.h"
#include "files/model/obj/statements.h"
#include "files/model/text_file.h"
#include "gouraud/limits.h"

namespace gouraud {
namespace {

/// Statements of the format that cannot change the image.
constexpr std::array<std::string_view, 28> kIgnored = {
    "vp",     "vw",     "t",      "mg",       "lod",      "bevel",      "ctech",
    "stech",  "maplib", "usemap", "c_interp", "d_interp", "shadow_obj", "trace_obj",
    "cstype", "deg",    "bmat",   "step",     "curv",     "curv2",      "parm",
    "trim",   "hole",   "scrv",   "sp",       "end",      "con",        "vc"};

Smoothing smoothing_named(std::string_view word) {
  const std::string lower = lower_case(word);
  if (lower == "off" || lower == "null") return kUnsmoothed;
  std::uint64_t group = 1;  // Which is what "on" means.
  std::from_chars(word.data(), word.data() + word.size(), group);
  return group == 0 ? kUnsmoothed : kFirstGroup + group % (UINT32_MAX - kFirstGroup);
}

/// A negative index counts back from the last of the `before` lines that come before it.
int from_start(int index, std::uint32_t before) {
  return index < 0 ? index + static_cast<int>(before) + 1 : index;
}

class PieceJoiner {
 public:
  PieceJoiner(ObjFile& file, WarningLog& warnings) : file_(file), warnings_(warnings) {}

  int lines() const { return lines_; }

  void add(ObjPiece piece) {
    check_limit(std::size_t{1} + lines_ + piece.lines, INT_MAX, "lines");
    piece.counts_before = file_.counts;
    piece.triangles_before = file_.triangles;

    const std::vector<Aside> asides = std::exchange(piece.asides, {});
    const std::size_t strokes_before = file_.strokes.size();
    auto aside = asides.begin();
    for (FaceRun& run : piece.runs) {
      for (; aside != asides.end() && aside->line < run.line; ++aside) read(*aside);
      run.line += lines_;
      for (const Slot slot : kSlots) run.before[slot] += file_.counts[slot];
      run.material = index_of(named_.back());
      run.smoothing = smoothing_;
      file_.triangles += run.triangles();
    }
    for (; aside != asides.end(); ++aside) read(*aside);
    // The faces' materials are numbered before those that only lines and points use.
    for (Stroke& stroke : std::span(file_.strokes).subspan(strokes_before))
      stroke.material = index_of(named_[stroke.material]);

    check_limit(file_.triangles + file_.strokes.size(), kMaxTriangles, "triangles");
    for (const Slot slot : kSlots)
      check_limit(file_.counts[slot] += piece.counts[slot], kMaxVertices, "vertices");
    lines_ += piece.lines;
    file_.pieces.push_back(std::move(piece));
  }

  void finish() {
    if (file_.materials.empty()) index_of(named_.back());  // For a point cloud.
    drop_empty_part();
  }

 private:
  void read(Aside aside) {
    statement_.take_from(aside.text);
    line_ = lines_ + aside.line;
    const std::string& keyword = statement_.keyword;
    const std::string_view rest = statement_.rest;
    if (!aside.warning.empty()) {
      warn(aside.warning);
    } else if (keyword.empty()) {
      if (rest.starts_with("#MRGB ")) read_polypaint(trim(rest.substr(6)));
    } else if (keyword == "l" || keyword == "p" || keyword == "f" || keyword == "fo") {
      read_strokes(keyword == "p", file_.counts[kPosition] + aside.positions_before);
    } else if (keyword == "g" || keyword == "o") {
      drop_empty_part();
      file_.parts.push_back({std::string(without_comment(rest)), file_.triangles});
      file_.headings.push_back({file_.parts.back().name, keyword == "o", line_, file_.triangles});
    } else if (keyword == "s") {
      smoothing_ = statement_.words.empty() ? kUnsmoothed : smoothing_named(statement_.words[0]);
    } else if (keyword == "usemtl") {
      named_.push_back({std::string(rest), line_});
      file_.names_material = true;
    } else if (keyword == "mtllib") {
      if (!rest.empty()) file_.libraries.push_back({std::string(rest), line_});
    } else if (keyword == "surf") {
      warn("is a free-form surface, which is not drawn; export it as polygons");
    } else if (std::ranges::count(kIgnored, keyword) == 0) {
      warn("is not an OBJ statement and is skipped; correct it, or put # before it");
    }
  }

  /// Eight hexadecimal digits a vertex: a mask, red, green and blue.
  void read_polypaint(std::string_view digits) {
    for (std::uint32_t word = 0; digits.size() >= 8; digits.remove_prefix(8)) {
      if (std::from_chars(digits.data(), digits.data() + 8, word, 16).ptr != digits.data() + 8)
        return;
      const auto level = [&](int shift) { return static_cast<float>(word >> shift & 255) / 255; };
      file_.painted.push_back({level(16), level(8), level(0)});
    }
  }

  /// tinyobjloader has no callback for lines or points.
  void read_strokes(bool are_points, std::uint32_t positions_before) {
    const auto material = static_cast<std::uint32_t>(named_.size() - 1);
    std::optional<int> last;
    for (const std::string_view word : statement_.words) {
      int index = 0;
      if (std::from_chars(word.data() + word.starts_with('+'), word.data() + word.size(), index)
              .ec != std::errc()) {
        return warn("has a vertex that is not a whole number; correct it");
      }
      index = from_start(index, positions_before);
      if (are_points) last = index;
      if (last) file_.strokes.push_back({{*last, index}, are_points, line_, material});
      last = index;
    }
  }

  /// Of several names with no face between them, the last counts.
  void drop_empty_part() {
    std::vector<MeshPart>& parts = file_.parts;
    if (!parts.empty() && parts.back().first_triangle == file_.triangles) parts.pop_back();
  }

  std::uint32_t index_of(const NameUse& material) {
    const auto [place, is_new] = indices_.try_emplace(material.name, file_.materials.size());
    if (is_new) file_.materials.push_back(material);
    return place->second;
  }

  void warn(std::string_view fault) {
    warnings_.add(fault, [&] {
      return Diagnostic{fmt::format("{} {}", statement_.quoted(), fault), file_.path, line_};
    });
  }

  ObjFile& file_;
  WarningLog& warnings_;
  int lines_ = 0;  ///< Of the pieces before.
  Statement statement_;
  int line_ = 0;                              ///< The statement's.
  std::vector<NameUse> named_ = {NameUse{}};  ///< No material, and then each usemtl line's.
  Smoothing smoothing_ = kUpToCrease;
  std::map<std::string, std::uint32_t> indices_;
};

/// Throws Error for an index that names nothing, or warns if the image can do without it.
void report_bad_index(const ObjFile& file, Slot slot, int index, std::uint32_t before, int line,
                      WarningLog& warnings) {
  constexpr std::array<const char*, 3> kKeywords = {"v", "vt", "vn"};
  const std::uint32_t total = file.counts[slot];
  const bool is_error = slot == kPosition || (slot == kUv && total > 0);
  const auto describe = [&]() -> Diagnostic {
    if (index == 0) return {"the face has vertex index 0; count vertices from 1", file.path, line};
    const char* keyword = kKeywords[slot];
    const std::string count = index < 0
                                  ? fmt::format("only {} {} lines come before it", before, keyword)
                                  : fmt::format("the file has {} {} lines", total, keyword);
    const char* remedy = is_error      ? "correct it, or export the model again"
                         : slot == kUv ? "it is ignored"
                                       : "a normal is computed instead";
    return {fmt::format("the face has {} index {}, but {}; {}", keyword, index, count, remedy),
            file.path, line};
  };
  if (is_error) throw Error(describe());
  warnings.add(kKeywords[slot], describe);
}

/// A face may come before its vertices, so this waits for the whole file.
void resolve_indices(const ObjFile& file, ObjPiece& piece, Slot slot, WarningLog& warnings) {
  const auto total = static_cast<int>(file.counts[slot]);
  auto corner = piece.corners.begin();
  for (const FaceRun& run : piece.runs) {
    for (std::uint32_t i = 0; i < run.faces * run.corners; ++i, ++corner) {
      int& index = (*corner)[slot];
      const int written = std::exchange(index, from_start(index, run.before[slot]));
      if ((index >= 1 && index <= total) || (written == 0 && slot != kPosition)) continue;
      const int line = run.line + static_cast<int>(i / run.corners);
      report_bad_index(file, slot, written, run.before[slot], line, warnings);
      index = 0;
    }
  }
}

void drop_bad_strokes(ObjFile& file, WarningLog& warnings) {
  std::erase_if(file.strokes, [&](const Stroke& stroke) {
    const auto [low, high] = std::ranges::minmax(stroke.ends);
    if (low >= 1 && high <= static_cast<int>(file.counts[kPosition])) return false;
    warnings.add(
        {"the line or point names a vertex that the file lacks, and is skipped; correct it",
         file.path, stroke.line});
    return true;
  });
}

void check_not_empty(const ObjFile& file, const std::string& first_line, int lines) {
  if (file.pieces.empty()) throw Error({"the file is empty; copy or export it again", file.path});
  if (file.triangles + file.counts[kPosition] == 0) {
    throw Error({fmt::format("the file has no vertices or faces, and begins {}; give an OBJ model",
                             quote(first_line)),
                 file.path});
  }
  // A point cloud has no use for texture coordinates or materials, so its faces were cut off.
  if (file.triangles + file.strokes.size() == 0 && file.pieces.back().is_unfinished &&
      (file.counts[kUv] > 0 || !file.libraries.empty())) {
    throw model_ends_early(lines);
  }
}

/// An object holds the groups that follow it. A name with nothing to draw is no part.
void find_parts(const ObjFile& file, ModelContents& contents) {
  using Place = std::optional<std::size_t>;
  std::map<std::pair<Place, std::string_view>, std::size_t> places;
  const auto part_named = [&](std::string_view name, Place parent) -> Place {
    if (name.empty()) return parent;
    const auto [place, is_new] = places.try_emplace({parent, name}, places.size());
    if (is_new) contents.parts.push_back({std::string(name), parent});
    return place->second;
  };

  std::string_view object;
  std::string_view group;
  std::array<std::size_t, 3> first{};
  std::array<std::size_t, 3> end{};
  auto stroke = file.strokes.begin();
  const auto end_run = [&](int line, std::size_t triangle) {
    for (; stroke != file.strokes.end() && stroke->line < line; ++stroke)
      ++end[stroke->is_point ? 2 : 1];
    end[0] = triangle;
    if (end == first) return;
    contents.rig.runs.push_back({part_named(group, part_named(object, {})), first});
    first = end;
  };
  for (const Heading& heading : file.headings) {
    end_run(heading.line, heading.first_triangle);
    if (heading.is_object) object = heading.name;
    group = heading.is_object ? std::string_view() : heading.name;
  }
  end_run(INT_MAX, file.triangles);
}

}  // namespace

ObjFile read_obj_file(const std::filesystem::path& path, const std::string& encoding,
                      WarningLog& warnings) {
  TextFile source(path, encoding);
  ObjFile file{.path = path.string()};
  PieceJoiner joiner(file, warnings);
  std::optional<std::string> first_line;

  // A piece's error waits its turn, so that the one reported is the file's first.
  struct Job {
    std::string text;
    ObjPiece piece;
    std::optional<Diagnostic> fault;
  };
  std::vector<Job> jobs(std::size_t{8} * thread_count());
  const auto start = [&](std::size_t i) {
    const std::string& text = jobs[i].text = source.next_piece();
    if (!first_line) first_line = text.substr(0, text.find_first_of("\r\n"));
    return !text.empty();
  };
  const auto work = [&](std::size_t i) {
    try {
      jobs[i].piece = read_obj_piece(jobs[i].text);
    } catch (const Error& error) {
      jobs[i].fault = error.diagnostic();
    }
  };
  const auto finish = [&](std::size_t i) {
    if (const std::optional<Diagnostic>& fault = jobs[i].fault)
      throw Error({fault->message, file.path, joiner.lines() + fault->line});
    joiner.add(std::move(jobs[i].piece));
  };
  run_pipeline(jobs.size(), start, work, finish);
  joiner.finish();

  check_not_empty(file, first_line.value_or(""), joiner.lines());
  for (ObjPiece& piece : file.pieces) {
    for (const Slot slot : kSlots) resolve_indices(file, piece, slot, warnings);
  }
  drop_bad_strokes(file, warnings);
  return file;
}

ModelContents read_obj(ModelAssets& assets) {
  ObjFile file = read_obj_file(assets.model, assets.options.encoding, assets.warnings);
  ModelContents contents{.mesh = assemble_mesh(file, assets.options.normals), .is_text = true};
  find_parts(file, contents);
  contents.load_materials = [&assets, names = std::move(file)] {
    return load_obj_materials(names, assets);
  };
  return contents;
}

}  // namespace gouraud
