#include "files/model/obj/obj_indices.h"

#include <fmt/core.h>

#include <algorithm>

namespace gouraud {
namespace {

constexpr std::array<const char*, 3> kKeywords = {"v", "vt", "vn"};

std::string describe_bad_index(Slot slot, int index, int before, int total) {
  const char* keyword = kKeywords[slot];
  if (index == 0) return "the face has vertex index 0; count vertices from 1";
  const char* remedy = slot == kNormal             ? "a normal is computed instead"
                       : slot == kUv && total == 0 ? "it is ignored"
                                                   : "correct it, or export the model again";
  if (index < 0) {
    return fmt::format("the face has {} index {}, but only {} {} lines come before it; {}", keyword,
                       index, before, keyword, remedy);
  }
  return fmt::format("the face has {} index {}, but the file has {} {} lines; {}", keyword, index,
                     total, keyword, remedy);
}

/// The usual case, in a loop that vectorises.
bool all_within(const std::vector<int>& indices, int lowest, int highest) {
  int outside = 0;
  for (const int index : indices) outside |= (index < lowest) | (index > highest);
  return outside == 0;
}

void resolve_column(const ObjFile& file, ObjPiece& piece, Slot slot) {
  std::vector<int>& indices = piece.columns[slot].indices;
  const int total = static_cast<int>(file.counts[slot]);
  if (all_within(indices, slot == kPosition ? 1 : 0, total)) return;

  auto index = indices.begin();
  for (const FaceRun& run : piece.runs) {
    const int before = static_cast<int>(piece.counts_before[slot] + run.before[slot]);
    for (std::uint32_t corner = 0; corner < run.faces * run.corners; ++corner, ++index) {
      const int written = *index;
      if (written < 0) *index += before + 1;
      if ((*index >= 1 && *index <= total) || (written == 0 && slot != kPosition)) continue;

      const int line = run.line + static_cast<int>(corner / run.corners);
      const auto describe = [&] {
        return Diagnostic{describe_bad_index(slot, written, before, total), file.path, line};
      };
      if (slot == kPosition || (slot == kUv && total > 0)) {
        throw Error({describe().message, file.path, piece.lines_before + line});
      }
      piece.warnings.add(kKeywords[slot], describe);
      *index = 0;
    }
  }
}

void resolve_strokes(const ObjFile& file, ObjPiece& piece) {
  const auto is_bad = [&](int index) {
    return index < 1 || index > static_cast<int>(file.counts[kPosition]);
  };
  for (Stroke& stroke : piece.strokes) {
    const int before = static_cast<int>(piece.counts_before[kPosition] + stroke.positions_before);
    for (int& index : stroke.ends) index += index < 0 ? before + 1 : 0;
    if (std::ranges::none_of(stroke.ends, is_bad)) continue;
    piece.warnings.add("stroke", [&] {
      return Diagnostic{
          "the line or point names a vertex that the file lacks, and is skipped; correct it",
          file.path, stroke.line};
    });
  }
  std::erase_if(piece.strokes,
                [&](const Stroke& stroke) { return std::ranges::any_of(stroke.ends, is_bad); });
}

}  // namespace

void resolve_indices(const ObjFile& file, ObjPiece& piece) {
  const std::vector<int>& positions = piece.columns[kPosition].indices;
  for (const Slot slot : {kUv, kNormal}) {
    IndexColumn& column = piece.columns[slot];
    if (column.same_as_position && !all_within(positions, 1, static_cast<int>(file.counts[slot]))) {
      column = {.indices = positions};
    }
  }
  for (const Slot slot : {kPosition, kUv, kNormal}) resolve_column(file, piece, slot);
  resolve_strokes(file, piece);
}

}  // namespace gouraud
