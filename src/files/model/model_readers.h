// What the readers of the model formats share.
#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <span>
#include <vector>

#include "files/model/model_assets.h"
#include "files/model/model_format.h"
#include "files/model/rig.h"
#include "gouraud/limits.h"
#include "gouraud/model.h"

namespace gouraud {

/// What a reader gives. The mesh is prepared while the materials are loaded.
struct ModelContents {
  /// With the normals that the options ask for, or with none for Mesh to compute them.
  MeshData mesh{};
  /// One for each material index. Empty: there is one, with no name.
  std::function<std::vector<Material>()> load_materials{};
  std::set<std::size_t> smooth_materials{};  ///< Those for which the file asks for a linear filter.
  bool is_text = false;                      ///< The positions were written in decimals.

  std::vector<Part> parts{};  ///< Empty: each name in `mesh.parts` is one.
  std::vector<Clip> clips{};
  Rig rig{};  ///< Either the `runs` of those parts in `mesh`, or all that a mesh is made from.
};

/// Each reads `assets.model`. An Error that names no file is about that one.
ModelContents read_obj(ModelAssets& assets);
ModelContents read_gltf(ModelAssets& assets);
ModelContents read_stl(ModelAssets& assets);
ModelContents read_ply(ModelAssets& assets);
ModelContents read_imported(ModelAssets& assets, ModelFormat format);  ///< Through assimp.

/// As the public `load_model`.
Model load_model(const std::filesystem::path& path, const ModelOptions& options,
                 const LoadContext& context);

/// What is wrong with a view of the whole mesh. Empty if nothing is.
std::string framing_warning(const MeshData& mesh);

/// For MeshData::origin, from some of the positions in use. It is zero unless the model is so far
/// out for its size that floats would lose its detail.
Vec3 choose_origin(std::span<const Vec3> samples);

/// How many positions `choose_origin` needs.
inline constexpr std::size_t kOriginSamples = 4096;

/// Up to that many of `positions`, at even steps.
std::vector<Vec3> spread_samples(std::span<const Vec3> positions);

/// Throws Error if `count` triangles or vertices are over their `limit`.
void check_limit(std::uint64_t count, std::size_t limit, const char* what);

Error model_ends_early(int line = 0);
Error model_is_broken(const char* how);

}  // namespace gouraud
