// An OBJ model from start to end.
#include "base/parallel.h"
#include "files/model/model_readers.h"
#include "files/model/obj/obj_file.h"
#include "files/model/obj/obj_geometry.h"
#include "files/model/obj/obj_indices.h"
#include "files/model/obj/obj_materials.h"

namespace gouraud {

ModelContents read_obj(ModelAssets& assets) {
  // Validate and parse the text, in parallel pieces.
  ObjFile file = read_obj_file(assets.model, assets.options.encoding);

  // Check the indices, now that all the vertices are known.
  for_each_index(file.pieces.size(), [&](std::size_t i) { resolve_indices(file, file.pieces[i]); });
  for (const ObjPiece& piece : file.pieces)
    assets.warnings.merge(piece.warnings, file.path, piece.lines_before);

  MeshData mesh = assemble_mesh(file, assets.options.normals);
  return {std::move(mesh),
          [&assets, names = std::move(file)] { return load_obj_materials(names, assets); }, true};
}

}  // namespace gouraud
