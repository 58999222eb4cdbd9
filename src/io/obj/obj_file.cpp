#include "io/obj/obj_file.h"

#include <fmt/core.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <climits>
#include <map>
#include <optional>

#include "base/parallel.h"
#include "gouraud/limits.h"
#include "io/obj/obj_validation.h"
#include "io/obj/statements.h"
#include "io/obj/tinyobj_parser.h"
#include "io/text_file.h"

namespace gouraud {
namespace {

/// A piece's error waits its turn, so that the one reported is the file's first.
struct Parsed {
  ObjPiece piece;
  std::optional<Diagnostic> fault;
};

Parsed parse_piece(const std::string& text) {
  Parsed parsed;
  try {
    parse_obj(screen_obj(text, parsed.piece), parsed.piece);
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
    check_limit(file_.triangles + piece.triangles, kMaxTriangles, "triangles");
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
    for (FaceRun& run : piece.runs) {
      const bool inherits = run.material == FaceRun::kInherited;
      run.material = index_of(inherits ? material_ : piece.materials[run.material]);
      if (run.smoothing == FaceRun::kInherited) run.smoothing = smoothing_;
    }
    if (!piece.materials.empty()) material_ = piece.materials.back();
    if (piece.smoothing != FaceRun::kInherited) smoothing_ = piece.smoothing;
    file_.pieces.push_back(std::move(piece));
  }

 private:
  void check_limit(std::size_t count, std::size_t limit, const char* what) const {
    if (count <= limit) return;
    throw Error(
        {fmt::format("the model has more than the limit of {} {}; simplify it", limit, what),
         file_.path, lines_ + 1});
  }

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

Error no_faces(const ObjFile& file, const std::string& first_line) {
  if (file.counts[kPosition] > 0) {
    return Error(
        {"the model has no faces, and points and lines are not drawn; export it as polygons",
         file.path});
  }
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

  const auto read = [&](tbb::flow_control& control) {
    std::string piece = text.next_piece();
    if (piece.empty()) control.stop();
    if (!first_line) first_line = piece.substr(0, piece.find_first_of("\r\n"));
    return piece;
  };
  const auto join = [&](Parsed parsed) { joiner.add(std::move(parsed)); };
  tbb::this_task_arena::isolate([&] {
    constexpr auto kInOrder = tbb::filter_mode::serial_in_order;
    tbb::parallel_pipeline(
        std::size_t{8} * tbb::this_task_arena::max_concurrency(),
        tbb::make_filter<void, std::string>(kInOrder, read) &
            tbb::make_filter<std::string, Parsed>(tbb::filter_mode::parallel, &parse_piece) &
            tbb::make_filter<Parsed, void>(kInOrder, join));
  });

  if (file.triangles == 0) throw no_faces(file, first_line.value_or(""));
  return file;
}

}  // namespace gouraud
