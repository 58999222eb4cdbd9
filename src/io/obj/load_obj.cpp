// An OBJ model from start to end. docs/models.md gives the rules.
#include "base/parallel.h"
#include "gouraud/obj.h"
#include "io/obj/obj_file.h"
#include "io/obj/obj_geometry.h"
#include "io/obj/obj_indices.h"
#include "io/obj/obj_materials.h"

namespace gouraud {

Model load_obj(const std::filesystem::path& path, const ObjOptions& options) {
  // Screen and parse the text, in parallel pieces.
  ObjFile file = read_obj_file(path, options.encoding);

  // Check the indices, now that all the vertices are known.
  for_each_index(file.pieces.size(), [&](std::size_t i) { resolve_indices(file, file.pieces[i]); });
  WarningLog warnings;
  for (const ObjPiece& piece : file.pieces)
    warnings.merge(piece.warnings, file.path, piece.lines_before);

  // Build the mesh while the textures are decoded.
  Model model{.files = {path}};
  for_each_index(2, [&](std::size_t job) {
    if (job == 0) {
      model.mesh = Mesh(assemble_mesh(file, options.normals, options.read_materials));
    } else if (options.read_materials) {
      load_materials(file, options, model, warnings);
    } else {
      model.materials.emplace_back();
    }
  });
  model.warnings = warnings.summary();
  return model;
}

}  // namespace gouraud
