#include "files/model/obj/obj_file.h"

#include <fmt/core.h>

#include <climits>
#include <map>
#include <optional>
#include <utility>

#include "base/parallel.h"
#include "files/model/model_readers.h"
#include "files/model/obj/obj_validation.h"
#include "files/model/obj/statements.h"
#include "files/model/obj/tinyobj_parser.h"
#include "files/model/text_file.h"
#include "gouraud/limits.h"

namespace gouraud {
namespace {

/// A piece's error waits its turn, so that the one reported is the file's first.
struct Parsed {
  ObjPiece piece;
  std::optional<Diagnostic> fault;
};

Parsed parse_piece(std::string& text) {
  Parsed parsed;
  try {
    parse_obj(validate_obj(text, parsed.piece), parsed.piece);
  } catch (const Error& error) {
    parsed.fault = error.diagnostic();
  }
  return parsed;
}

/// Takes the pieces in order, and tells each what came before it.
class PieceJoiner {
 public:
  explicit PieceJoiner(ObjFile& file) : file_(file) {}

  void add(Parsed parsed) {
    ObjPiece& piece = parsed.piece;
    if (parsed.fault) throw Error({parsed.fault->message, file_.path, lines_ + parsed.fault->line});
    file_.strokes += piece.strokes.size();
    check_limit(file_.triangles + piece.triangles + file_.strokes, kMaxTriangles, "triangles");
    check_limit(std::size_t{1} + lines_ + piece.lines, INT_MAX, "lines");
    piece.lines_before = std::exchange(lines_, lines_ + piece.lines);
    piece.triangles_before = std::exchange(file_.triangles, file_.triangles + piece.triangles);
    piece.counts_before = file_.counts;
    for (const Slot slot : {kPosition, kUv, kNormal}) {
      check_limit(file_.counts[slot] += piece.counts[slot], kMaxVertices, "vertices");
    }

    for (NameUse& library : piece.libraries) {
      file_.libraries.push_back({std::move(library.name), piece.lines_before + library.line});
    }
    for (NameUse& material : piece.materials) material.line += piece.lines_before;
    const auto resolve = [&](std::uint32_t& material) {
      material = index_of(material == FaceRun::kInherited ? material_ : piece.materials[material]);
    };
    for (FaceRun& run : piece.runs) {
      resolve(run.material);
      if (run.smoothing == FaceRun::kInherited) run.smoothing = smoothing_;
    }
    for (Stroke& stroke : piece.strokes) resolve(stroke.material);
    file_.names_material |= !piece.materials.empty();
    if (!piece.materials.empty()) material_ = piece.materials.back();
    if (piece.smoothing != FaceRun::kInherited) smoothing_ = piece.smoothing;
    file_.pieces.push_back(std::move(piece));
  }

  /// Vertices alone are drawn in the last material named.
  void finish() {
    if (file_.materials.empty()) index_of(material_);
  }

 private:
  std::uint32_t index_of(const NameUse& material) {
    const auto [place, is_new] = indices_.try_emplace(material.name, file_.materials.size());
    if (is_new) file_.materials.push_back(material);
    return place->second;
  }

  ObjFile& file_;
  int lines_ = 0;
  NameUse material_{};
  Smoothing smoothing_ = kUpToCrease;
  std::map<std::string, std::uint32_t> indices_;
};

Error no_vertices(const ObjFile& file, const std::string& first_line) {
  if (file.pieces.empty()) return Error({"the file is empty; copy or export it again", file.path});
  return Error({fmt::format("the file has no vertices or faces, and begins {}; give an OBJ model",
                            quote(first_line)),
                file.path});
}

}  // namespace

ObjFile read_obj_file(const std::filesystem::path& path, const std::string& encoding) {
  TextFile text(path, encoding);
  ObjFile file{.path = path.string()};
  PieceJoiner joiner(file);
  std::optional<std::string> first_line;

  std::vector<std::string> texts(std::size_t{8} * thread_count());
  std::vector<Parsed> parsed(texts.size());
  run_pipeline(
      texts.size(),
      [&](std::size_t slot) {
        const std::string& piece = texts[slot] = text.next_piece();
        if (!first_line) first_line = piece.substr(0, piece.find_first_of("\r\n"));
        return !piece.empty();
      },
      [&](std::size_t slot) { parsed[slot] = parse_piece(texts[slot]); },
      [&](std::size_t slot) { joiner.add(std::move(parsed[slot])); });
  joiner.finish();

  if (file.triangles + file.counts[kPosition] == 0)
    throw no_vertices(file, first_line.value_or(""));
  // A point cloud has no use for texture coordinates or materials, so its faces were cut off.
  if (file.triangles + file.strokes == 0 && file.pieces.back().is_unfinished &&
      (file.counts[kUv] > 0 || !file.libraries.empty())) {
    throw model_ends_early(file.pieces.back().lines_before + file.pieces.back().lines);
  }
  return file;
}

}  // namespace gouraud
