// A model from start to end, whatever its format. docs/models.md gives the rules.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/parallel.h"
#include "files/model/git_lfs.h"
#include "files/model/model_readers.h"
#include "files/model/pose.h"
#include "files/platform/input_file.h"
#include "gouraud/obj.h"
#include "renderer/mesh/positions.h"
#include "renderer/mesh/prepared_mesh.h"

namespace gouraud {
namespace {

namespace fs = std::filesystem;

ModelContents read(ModelFormat format, ModelAssets& assets) {
  switch (format) {
    case ModelFormat::kGltf: return read_gltf(assets);
    case ModelFormat::kStl: return read_stl(assets);
    case ModelFormat::kPly: return read_ply(assets);
    case ModelFormat::kObj: return read_obj(assets);
    default: return read_imported(assets, format);
  }
}

/// For each material, the most times that its triangles repeat a texture along u or v.
void find_texture_repeats(const MeshData& mesh, std::vector<double>& repeats) {
  for (std::size_t t = 0; t < mesh.triangles.size() && !mesh.uvs.empty(); ++t) {
    double& most = repeats[mesh.materials.empty() ? 0 : mesh.materials[t]];
    const auto [a, b, c] = mesh.triangles[t];
    for (int axis = 0; axis < 2; ++axis) {
      const auto [low, high] =
          std::minmax<double>({mesh.uvs[a][axis], mesh.uvs[b][axis], mesh.uvs[c][axis]});
      most = std::max(most, high - low);
    }
  }
}

void for_each_geometry(const Model& model, const std::function<void(const MeshData&)>& visit) {
  std::set<const Geometry*> seen;
  for (const PreparedMesh::Piece& piece : model.mesh.prepared()->pieces) {
    if (seen.insert(piece.geometry.get()).second) visit(piece.geometry->data());
  }
}

std::vector<double> texture_repeats(const Model& model) {
  std::vector<double> repeats(model.materials.size());
  for_each_geometry(model, [&](const MeshData& mesh) { find_texture_repeats(mesh, repeats); });
  return repeats;
}

/// A tiny texture is pixel art, unless it is a pattern that repeats so often that it needs mipmaps.
void choose_filters(Model& model, const MaterialRules& rules,
                    const std::set<std::size_t>& smooth_materials) {
  constexpr int kLargestPixelArt = 128;
  constexpr double kMostTexelsAcross = 512;
  std::vector<double> repeats;
  for (std::size_t i = 0; i < model.materials.size(); ++i) {
    Material& material = model.materials[i];
    if (material.filter != Material().filter) continue;
    material.filter = rules.default_filter.value_or(material.filter);

    const auto& [texture, mapping] =
        material.diffuse_texture.texture ? material.diffuse_texture : material.emissive_texture;
    if (!rules.crisp_pixel_art || !texture || smooth_materials.contains(i)) continue;
    const int side = std::max(texture.width(), texture.height());
    if (side > kLargestPixelArt) continue;
    if (repeats.empty()) repeats = texture_repeats(model);
    const double scale = std::max(std::abs(mapping.uv_scale[0]), std::abs(mapping.uv_scale[1]));
    if (side * scale * repeats[i] <= kMostTexelsAcross) material.filter = Filter::kNearest;
  }
}

/// A stage that goes with a material's emissive texture is filtered as that is. And the stages
/// stand for light, which lines and points mostly do not get.
void settle_stages(Model& model) {
  const bool has_only_faces = model.mesh.line_count() + model.mesh.point_count() == 0;
  std::vector<bool> is_on_faces(model.materials.size(), has_only_faces);
  if (!has_only_faces && !model.materials.empty()) {
    for_each_geometry(model, [&](const MeshData& mesh) {
      if (mesh.materials.empty() && !mesh.triangles.empty()) is_on_faces[0] = true;
      for (const std::uint32_t material : mesh.materials) is_on_faces[material] = true;
    });
  }
  for (std::size_t i = 0; i < model.materials.size(); ++i) {
    Material& material = model.materials[i];
    if (!is_on_faces[i]) material.stages.clear();
    for (TextureStage& stage : material.stages) {
      if (stage.uv == UvSource::kFirst) stage.filter = material.filter;
    }
  }
}

/// In a format with no tree, each name that the mesh has is a part. Lines and points are in none.
void list_parts(ModelContents& contents) {
  const MeshData& mesh = contents.mesh;
  std::map<std::string_view, std::size_t> places;
  for (const MeshPart& run : mesh.parts) {
    std::optional<std::size_t> part;
    if (!run.name.empty()) part = places.try_emplace(run.name, places.size()).first->second;
    if (part == contents.parts.size()) contents.parts.push_back({run.name});
    contents.rig.runs.push_back(
        {part, {run.first_triangle, mesh.lines.size(), mesh.points.size()}});
  }
}

/// Fills `contents.mesh` from the rig, and lets the rig go if no pose could need it.
void bake_rig(ModelContents& contents) {
  BakedMesh baked = bake_at_rest(contents.rig, contents.parts);
  contents.mesh = std::move(baked.mesh);
  if (!contents.clips.empty()) return;
  // The file's bytes stay, in Model::source.
  contents.rig = {.runs = std::move(baked.runs), .storage_bytes = contents.rig.storage_bytes};
}

Model assemble(ModelContents contents, ModelAssets& assets) {
  contents.rig.normals = assets.options.normals;
  check_limits(contents.rig);
  const bool shares_meshes = has_many_copies(contents.rig);
  if (contents.parts.empty() && contents.rig.runs.empty()) list_parts(contents);
  if (!contents.rig.drawn.empty() && !shares_meshes) bake_rig(contents);

  Model model{.parts = std::move(contents.parts),
              .clips = std::move(contents.clips),
              .rig = std::make_shared<const Rig>(std::move(contents.rig))};
  if (!assets.options.read_materials) contents.load_materials = nullptr;
  if (!contents.load_materials) {
    contents.mesh.materials = contents.mesh.line_materials = contents.mesh.point_materials = {};
  }
  const auto load_materials = [&] {
    model.materials =
        contents.load_materials ? contents.load_materials() : std::vector<Material>(1);
  };
  const auto prepare_mesh = [&] {
    if (shares_meshes) {
      model.mesh = place_at_rest(*model.rig, model.parts);
      return;
    }
    if (std::string warning = framing_warning(contents.mesh); !warning.empty())
      model.framing_warnings.push_back({std::move(warning), assets.model.string()});
    const Normals normals = contents.mesh.normals.empty() ? assets.options.normals : Normals::kFile;
    if (contents.is_text) contents.mesh.precision = Precision::kDecimal;
    // A model with clips is seldom drawn at rest.
    model.mesh = model.clips.empty() ? Mesh(std::move(contents.mesh), normals)
                                     : uncut_mesh(std::move(contents.mesh), normals);
  };
  run_together({prepare_mesh, load_materials});
  choose_filters(model, assets.options.rules, contents.smooth_materials);
  settle_stages(model);
  model.warnings = assets.warnings.summary();
  model.files = std::move(assets.files);
  model.source = std::make_shared<const ModelSource>(std::move(assets.source));
  return model;
}

Model load_as(ModelFormat format, const fs::path& path, const ModelOptions& options,
              const LoadContext& context) {
  try {
    ModelAssets assets(path, options, context);
    return assemble(read(format, assets), assets);
  } catch (const Error& error) {
    Diagnostic fault = error.diagnostic();
    if (file_start(path, kLfsPointerStart.size()) == kLfsPointerStart)
      fault = {"this is a Git LFS pointer, not the model; run `git lfs pull`"};
    if (fault.file.empty()) fault.file = path.string();
    throw Error(fault);
  }
}

}  // namespace

std::string framing_warning(const MeshData& mesh) {
  if (const std::vector<std::uint32_t> core = find_cloud_core(mesh); !core.empty()) {
    return fmt::format(
        "{} of the points are so far from the rest that a fitted camera leaves them out; delete "
        "them, or give camera.position and camera.target",
        (mesh.points.empty() ? mesh.positions.size() : mesh.points.size()) - core.size());
  }
  const std::optional<Vec3> speck = find_far_speck(mesh);
  if (!speck) return {};
  return fmt::format(
      "a part at ({:g}, {:g}, {:g}) is so far from the rest that a view of both shows only dots; "
      "delete it, or give camera.position and camera.target",
      (*speck)[0], (*speck)[1], (*speck)[2]);
}

Model load_model(const fs::path& path, const ModelOptions& options, const LoadContext& context) {
  refuse_unread_model_format(path);
  return load_as(model_format(path).value_or(ModelFormat::kObj), path, options, context);
}

Model load_model(const fs::path& path, const ModelOptions& options) {
  FolderIndex folders;
  TextureDecoder decoder;
  return load_model(path, options, {folders, decoder});
}

Model load_obj(const fs::path& path, const ObjOptions& options) {
  FolderIndex folders;
  TextureDecoder decoder;
  return load_as(ModelFormat::kObj, path, options, {folders, decoder});
}

}  // namespace gouraud
