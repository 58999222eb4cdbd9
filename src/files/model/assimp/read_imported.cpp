// FBX, Collada, .x, 3DS and 3MF: from the scene that assimp has read to a model.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "files/model/assimp/run_importer.h"
#include "files/model/model_readers.h"
#include "files/model/numbers.h"
#include "files/model/obj/mtl_file.h"
#include "files/platform/input_file.h"
#include "renderer/mesh/normals.h"
#include "renderer/mesh/triangulate.h"

namespace gouraud {
namespace {

template <std::size_t N>
std::array<float, N> finite_or_zero(const std::array<float, N>& vector) {
  return std::ranges::all_of(vector, fits_float) ? vector : std::array<float, N>{};
}

float unit_level(float level) { return level > 0 ? std::min(level, 1.0F) : 0; }

void add_faces(const imported::Mesh& source, MeshData& mesh) {
  std::span<const std::uint32_t> rest = source.corners;
  if (!rest.empty() && std::ranges::max(rest) >= mesh.positions.size()) throw importer_misbehaved();
  std::vector<Float3> outline;
  for (const std::uint32_t size : source.face_sizes) {
    if (size > rest.size()) throw importer_misbehaved();
    const std::span<const std::uint32_t> face = rest.first(size);
    rest = rest.subspan(size);
    if (size == 1) mesh.points.push_back(face[0]);
    if (size == 2) mesh.lines.push_back({face[0], face[1]});
    if (size < 3) continue;
    outline.clear();
    for (const std::uint32_t vertex : face) outline.push_back(mesh.positions[vertex]);
    mesh.triangles.resize(mesh.triangles.size() + size - 2);
    const std::span<Triangle> triangles = std::span(mesh.triangles).last(size - 2);
    triangulate(outline, triangles);
    for (Triangle& t : triangles) t = {face[t[0]], face[t[1]], face[t[2]]};
  }
}

MeshData mesh_data_of(const imported::Mesh& source, bool with_colors) {
  MeshData mesh;
  for (const imported::Vertex& vertex : source.vertices) {
    if (!std::ranges::all_of(vertex.position, fits_float))
      throw model_is_broken("a position is not finite");
    mesh.positions.push_back(vertex.position);
    mesh.normals.push_back(finite_or_zero(vertex.normal));
    if (source.has_uvs != 0) mesh.uvs.push_back(finite_or_zero(vertex.uv));
    if (!with_colors) continue;
    const auto [red, green, blue, alpha] = vertex.color;
    mesh.colors.push_back({unit_level(red), unit_level(green), unit_level(blue)});
    mesh.alphas.push_back(unit_level(alpha));
  }
  add_faces(source, mesh);
  if (lacks_normals(mesh))
    compute_missing_normals(mesh, std::vector(mesh.triangles.size(), kUpToCrease));
  return mesh;
}

/// Where the Rig's accessors point. Moving a list leaves its items where they are.
using VectorLists = std::vector<std::vector<Float3>>;

Accessor keep_vectors(std::vector<Float3> vectors, VectorLists& storage) {
  const std::vector<Float3>& kept = storage.emplace_back(std::move(vectors));
  return {.size = kept.size(),
          .components = 3,
          .bytes = reinterpret_cast<const char*>(kept.data()),
          .stride = sizeof(Float3)};
}

class ImportReader {
 public:
  ImportReader(ModelAssets& assets, ModelFormat format)
      : assets_(assets),
        is_direct3d_(format == ModelFormat::kDirectX),
        scene_(run_importer(assets.model, format)) {}

  ModelContents read_shape() {
    ModelContents contents;
    Rig& rig = contents.rig;
    // The first node holds all the others. Mirroring it makes a left-handed model right-handed.
    const bool mirrors = is_direct3d_ && assets_.options.handedness == Handedness::kRight;
    rig.nodes.push_back({.transform = {.scale = {1, 1, mirrors ? -1.0 : 1.0}}});
    std::vector<std::optional<std::size_t>> part_at(1);  // For each node, the nearest one above.
    for (const imported::Node& node : scene_.nodes) {
      const std::size_t parent = node.parent == imported::kNone ? 0 : node.parent + std::size_t{1};
      if (parent >= rig.nodes.size()) throw importer_misbehaved();
      const Eigen::Matrix4d matrix = Eigen::Matrix4f(node.rows.data()).transpose().cast<double>();
      rig.nodes.push_back({.parent = parent, .matrix = Eigen::Affine3d(matrix)});
      std::optional<std::size_t> part = part_at[parent];
      if (!node.name.empty() || !node.meshes.empty()) {
        const std::string unnamed = fmt::format("node_{}", contents.parts.size());
        contents.parts.push_back({node.name.empty() ? unnamed : text_of(node.name), part});
        part = contents.parts.size() - 1;
        for (const std::uint32_t mesh : node.meshes) add_drawn(*part, mesh, rig);
      }
      part_at.push_back(part);
    }
    if (rig.drawn.empty()) throw Error({"the model has no mesh to draw; export it with one"});
    rig.has_one_material = used_.size() <= 1;
    rig.storage = storage_;
    scene_.meshes = {};
    return contents;
  }

  std::vector<Material> load_materials() {
    std::vector<MtlMaterial> definitions;
    std::vector<std::map<MapKind, std::size_t>> places(used_.size());
    for (std::size_t i = 0; i < used_.size(); ++i) {
      const MtlMaterial& mtl = definitions.emplace_back(as_mtl(*used_[i]));
      for (const MapKind kind : maps_to_draw(mtl))
        places[i][kind] = want(*maps_of(*used_[i])[kind]);
      for (const imported::Map& map : used_[i]->other_maps) {
        if (!scene_.embeds(map)) assets_.check_texture({text_of(map.file), assets_.model});
      }
    }
    const std::vector<Texture> loaded = assets_.load_textures();

    std::vector<Material> materials(used_.size());
    for (std::size_t i = 0; i < used_.size(); ++i) {
      if (used_[i]->name.empty()) continue;
      MtlTextures textures;
      for (const auto& [kind, place] : places[i]) textures[kind] = loaded[place];
      // Only in Direct3D does a texture multiply the colour. Elsewhere it replaces it.
      if (textures[kDiffuseMap] && !is_direct3d_) definitions[i].diffuse = grey(1);
      materials[i] = interpret_material(definitions[i], textures, assets_.options.rules);
    }
    reveal_if_all_invisible(materials);
    return materials;
  }

  /// The index in assimp's scene of each of the model's materials.
  std::vector<std::uint32_t> used_materials() const {
    std::vector<std::uint32_t> indices(used_.size());
    for (const auto& [index, place] : material_places_) indices[place] = index;
    return indices;
  }

 private:
  void add_drawn(std::size_t part, std::uint32_t index, Rig& rig) {
    if (index >= scene_.meshes.size()) throw importer_misbehaved();
    const imported::Mesh& source = scene_.meshes[index];
    const auto [place, is_new] = mesh_places_.try_emplace(index, rig.meshes.size());
    if (is_new) {
      Primitive primitive = primitive_of(source);
      rig.storage_bytes += primitive.vertex_count() * sizeof(imported::Vertex);
      rig.meshes.emplace_back();
      if (primitive.element_count() > 0)
        rig.meshes.back().primitives.push_back(std::move(primitive));
    }
    if (rig.meshes[place->second].primitives.empty()) return;
    rig.drawn.push_back({part, source.is_skinned != 0 ? 0 : rig.nodes.size() - 1, place->second});
  }

  Primitive primitive_of(const imported::Mesh& source) {
    if (source.material >= scene_.materials.size()) throw importer_misbehaved();
    const imported::Material& material = scene_.materials[source.material];
    Primitive primitive{.fixed = mesh_data_of(source, shows_colors(source, material))};
    primitive.positions = keep_vectors(std::exchange(primitive.fixed.positions, {}), *storage_);
    primitive.normals = keep_vectors(std::exchange(primitive.fixed.normals, {}), *storage_);
    if (assets_.options.read_materials && primitive.element_count() > 0) {
      const auto [place, is_new] = material_places_.try_emplace(source.material, used_.size());
      if (is_new) used_.push_back(&material);
      primitive.material = place->second;
    }
    return primitive;
  }

  /// Modelling programs leave a layer of white colours, and under a texture one is mostly a mask.
  bool shows_colors(const imported::Mesh& mesh, const imported::Material& material) const {
    const auto is_white = [](const imported::Vertex& vertex) {
      return std::min({vertex.color[0], vertex.color[1], vertex.color[2]}) >= 1;
    };
    return mesh.has_colors != 0 &&
           (is_direct3d_ ||
            (material.diffuse_map.file.empty() && !std::ranges::all_of(mesh.vertices, is_white)));
  }

  std::string text_of(const std::string& name) const {
    return imported_name(name, assets_.options.encoding);
  }

  /// By MapKind.
  static std::array<const imported::Map*, kAmbientMap> maps_of(const imported::Material& source) {
    return {&source.diffuse_map, &source.specular_map, &source.opacity_map, &source.emissive_map};
  }

  /// These formats have the same colours as MTL, and their exporters have the same habits.
  MtlMaterial as_mtl(const imported::Material& source) const {
    const auto color = [](const Float3& levels) {
      const auto [red, green, blue] = finite_or_zero(levels);
      return Color{red, green, blue};
    };
    MtlMaterial mtl{.name = text_of(source.name),
                    .given = {"kd", "ks", "ke", "ns", "d", "illum"},
                    .ambient = color(source.ambient),
                    .diffuse = color(source.diffuse),
                    .specular = color(source.specular),
                    .emissive = color(source.emissive),
                    .power = fits_float(source.power) ? source.power : 0,
                    .opacity = unit_level(source.opacity),
                    .illum = source.is_lit != 0 ? 2 : 0};
    if (mtl.ambient != grey(0)) mtl.given.insert("ka");
    for (std::size_t kind = 0; kind < kAmbientMap; ++kind) {
      const imported::Map& map = *maps_of(source)[kind];
      const auto [scale_u, scale_v] = finite_or_zero(map.scale);
      const auto [offset_u, offset_v] = finite_or_zero(map.offset);
      const auto wrap = [&](int axis) { return static_cast<Wrap>(map.wrap[axis] % 3); };
      mtl.maps[kind] = {{map.file}, {wrap(0), {scale_u, scale_v}, {offset_u, offset_v}}};
      if (wrap(1) != wrap(0)) mtl.maps[kind].mapping.wrap_v = wrap(1);
    }
    return mtl;
  }

  std::size_t want(const imported::Map& map) {
    if (!scene_.embeds(map)) return assets_.want_texture({text_of(map.file), assets_.model});
    return assets_.want_texture(fmt::format("image {}", map.embedded), scene_.images[map.embedded]);
  }

  ModelAssets& assets_;
  const bool is_direct3d_;
  imported::Scene scene_;
  std::shared_ptr<VectorLists> storage_ = std::make_shared<VectorLists>();
  std::vector<const imported::Material*> used_;  ///< One for each of the model's.
  // Where in the model each mesh and material of the scene has gone.
  std::map<std::uint32_t, std::size_t> mesh_places_;
  std::map<std::uint32_t, std::uint32_t> material_places_;
};

}  // namespace

ModelContents read_imported(ModelAssets& assets, ModelFormat format) {
  const auto reader = std::make_shared<ImportReader>(assets, format);
  ModelContents contents = reader->read_shape();
  contents.load_materials = [reader] { return reader->load_materials(); };
  assets.source.describe = std::bind_front(describe_imported, assets.model, format,
                                           assets.options.encoding, reader->used_materials());
  // A 3MF is zipped text. The binary kinds of the others have a byte of 0 near their start.
  constexpr std::size_t kStart = 64;
  contents.is_text = format == ModelFormat::k3mf ||
                     file_start(assets.model, kStart).find('\0') == std::string::npos;
  return contents;
}

}  // namespace gouraud
