// What the tables of a PLY file mean, by the names that programs give their properties.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <optional>
#include <utility>

#include "base/strings.h"
#include "files/model/model_readers.h"
#include "files/model/numbers.h"
#include "files/model/ply/ply_file.h"
#include "gouraud/file.h"
#include "gouraud/limits.h"
#include "renderer/mesh/corners.h"
#include "renderer/mesh/normals.h"
#include "renderer/mesh/positions.h"
#include "renderer/mesh/triangulate.h"

namespace gouraud {
namespace {

using Column = std::optional<std::size_t>;

Column find_column(const PlyElement& element, std::initializer_list<std::string_view> names,
                   bool is_list = false) {
  for (std::size_t i = 0; i < element.properties.size(); ++i) {
    const PlyProperty& property = element.properties[i];
    if (property.is_list == is_list && std::ranges::count(names, property.name) > 0) return i;
  }
  return {};
}

/// The columns of a vector's components, or none unless all are there.
std::vector<std::size_t> find_vector(
    const PlyElement& element,
    std::initializer_list<std::initializer_list<std::string_view>> components) {
  std::vector<std::size_t> columns;
  for (const auto& names : components) {
    const Column column = find_column(element, names);
    if (!column) return {};
    columns.push_back(*column);
  }
  return columns;
}

Column find_indices(const PlyElement& element) {
  return find_column(element, {"vertex_indices", "vertex_index"}, true);
}

std::vector<std::size_t> find_color(const PlyElement& element) {
  return find_vector(element, {{"red", "r", "diffuse_red"},
                               {"green", "g", "diffuse_green"},
                               {"blue", "b", "diffuse_blue"}});
}

/// Zeros, unless all the components are finite.
template <std::size_t N>
std::array<float, N> finite_vector(const PlyRow& row, const std::vector<std::size_t>& columns) {
  std::array<float, N> vector{};
  for (std::size_t i = 0; i < N; ++i) {
    if (!fits_float(row[columns[i]])) return {};
    vector[i] = static_cast<float>(row[columns[i]]);
  }
  return vector;
}

/// What full strength is stored as. Wide types hold 0 to 1, or bytes if any value reaches 2.
float full_level(PlyType type, float highest) {
  if (type == PlyType::kUint8) return 255;
  if (type == PlyType::kUint16 && highest > 255) return 65535;
  return highest >= 2 ? 255 : 1;
}

/// Brings colours to 0..1.
void scale_colors(std::vector<Float3>& colors, PlyType type) {
  float highest = 0;
  for (const Float3& color : colors) highest = std::max(highest, std::ranges::max(color));
  const float full = full_level(type, highest);
  for (Float3& color : colors) {
    for (float& level : color) level = std::clamp(level / full, 0.0F, 1.0F);
  }
}

/// A Gaussian splat's colour is a sum of spherical harmonics. The first is 1 / (2 sqrt(pi)).
Float3 splat_color(Float3 weights) {
  for (float& level : weights) level = std::clamp(0.5F + 0.28209479F * level, 0.0F, 1.0F);
  return weights;
}

class PlyReader {
 public:
  PlyReader(PlyFile& file, ModelAssets& assets) : file_(file), assets_(assets) {}

  MeshData read() && {
    const auto vertices = std::ranges::find(file_.elements, "vertex", &PlyElement::name);
    if (vertices == file_.elements.end() || vertices->count == 0)
      throw Error({"the file has no vertices; export the model again"});
    check_limit(vertex_count_ = vertices->count, kMaxVertices, "vertices");

    bool has_faces = false;
    for (const PlyElement& element : file_.elements) {
      if (&element == &*vertices) {
        read_vertices(element);
      } else if (element.name == "face" && !std::exchange(has_faces, true)) {
        read_faces(element);
      } else if (element.name == "tristrips") {
        strips_.push_back(read_strips(element));
      } else {
        read_edges(element);
      }
    }
    place_vertices();
    cut_polygons();
    if (file_.ends_in_number()) check_last_number();
    apply_face_values();
    for (const auto& strip : strips_)
      mesh_.triangles.insert(mesh_.triangles.end(), strip.begin(), strip.end());
    if (!mesh_.materials.empty()) mesh_.materials.resize(mesh_.triangles.size());

    if (assets_.options.normals != Normals::kFile && !mesh_.triangles.empty())
      mesh_.normals.clear();
    if (!mesh_.normals.empty() && lacks_normals(mesh_)) {
      compute_missing_normals(mesh_, std::vector(mesh_.triangles.size(), kUpToCrease));
    }
    return std::move(mesh_);
  }

 private:
  struct Polygon {
    std::size_t first_triangle;
    std::vector<std::uint32_t> vertices;
    std::vector<Float2> uvs;
  };

  void read_vertices(const PlyElement& element) {
    const auto position = find_vector(element, {{"x"}, {"y"}, {"z"}});
    const auto normal =
        find_vector(element, {{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}});
    const auto uv = find_vector(
        element, {{"s", "u", "texture_u", "texture_s"}, {"t", "v", "texture_v", "texture_t"}});
    const auto color = find_color(element);
    const auto alpha = find_vector(element, {{"alpha", "a", "diffuse_alpha"}});
    const auto splat = find_vector(element, {{"f_dc_0"}, {"f_dc_1"}, {"f_dc_2"}});
    if (find_column(element, {"packed_position"}))
      throw Error({"compressed Gaussian splats are not read; export the splats as a plain PLY"});
    if (position.empty()) throw Error({"the vertices have no x, y and z; export the model again"});

    positions_.reserve(element.count);
    mesh_.normals.reserve(normal.empty() ? 0 : element.count);
    for (std::size_t i = 0; i < element.count; ++i) {
      const PlyRow& row = file_.read_row(element);
      positions_.push_back({row[position[0]], row[position[1]], row[position[2]]});
      if (!normal.empty()) mesh_.normals.push_back(finite_vector<3>(row, normal));
      if (!uv.empty()) mesh_.uvs.push_back(finite_vector<2>(row, uv));
      if (!color.empty()) mesh_.colors.push_back(finite_vector<3>(row, color));
      if (color.empty() && !splat.empty())
        mesh_.colors.push_back(splat_color(finite_vector<3>(row, splat)));
      if (!alpha.empty()) mesh_.alphas.push_back(finite_vector<1>(row, alpha)[0]);
    }
    if (!color.empty()) scale_colors(mesh_.colors, element.properties[color[0]].type);
    if (alpha.empty()) return;
    const float full =
        full_level(element.properties[alpha[0]].type, std::ranges::max(mesh_.alphas));
    for (float& level : mesh_.alphas) level = std::clamp(level / full, 0.0F, 1.0F);
    if (std::ranges::min(mesh_.alphas) == 1) mesh_.alphas = std::vector<float>();
  }

  std::uint32_t vertex_at(double index) const {
    if (index >= 0 && index < static_cast<double>(vertex_count_) &&
        index == static_cast<std::uint32_t>(index))
      return static_cast<std::uint32_t>(index);
    throw Error({.message = fmt::format("there is a vertex index {}, but the file has {} vertices, "
                                        "counted from 0; export the model again",
                                        index, vertex_count_),
                 .line = file_.line()});
  }

  void read_faces(const PlyElement& element) {
    const Column indices = find_indices(element);
    const Column uvs = find_column(element, {"texcoord"}, true);
    const auto texture = find_vector(element, {{"texnumber"}});
    const auto color = find_color(element);
    if (element.count == 0) return;
    if (!indices) throw Error({"the faces have no vertex_indices; export the model again"});
    check_limit(element.count, kMaxTriangles, "triangles");

    mesh_.triangles.reserve(element.count);
    Polygon polygon;
    for (std::size_t i = 0; i < element.count; ++i) {
      const PlyRow& row = file_.read_row(element);
      const std::span<const double> corners = row.list(*indices);
      if (corners.size() == 2)
        mesh_.lines.push_back({vertex_at(corners[0]), vertex_at(corners[1])});
      if (corners.size() < 3) continue;

      // A polygon has its place kept, and is cut once the positions are known.
      polygon.first_triangle = mesh_.triangles.size();
      polygon.uvs.clear();
      if (uvs) polygon.uvs = corner_uvs(row.list(*uvs), corners.size());
      if (corners.size() == 3) {
        mesh_.triangles.push_back(
            {vertex_at(corners[0]), vertex_at(corners[1]), vertex_at(corners[2])});
        corner_uvs_.insert(corner_uvs_.end(), polygon.uvs.begin(), polygon.uvs.end());
      } else {
        polygon.vertices.clear();
        for (const double index : corners) polygon.vertices.push_back(vertex_at(index));
        check_limit(mesh_.triangles.size() + corners.size() - 2, kMaxTriangles, "triangles");
        mesh_.triangles.resize(mesh_.triangles.size() + corners.size() - 2);
        if (uvs) corner_uvs_.resize(3 * mesh_.triangles.size());
        polygons_.push_back(polygon);
      }
      if (!color.empty()) face_colors_.resize(mesh_.triangles.size(), finite_vector<3>(row, color));
      if (!texture.empty() && file_.textures.size() > 1) {
        const bool is_known =
            row[texture[0]] >= 0 && row[texture[0]] < static_cast<double>(file_.textures.size());
        mesh_.materials.resize(mesh_.triangles.size(),
                               is_known ? static_cast<std::uint32_t>(row[texture[0]]) : 0);
      }
    }
    if (!color.empty()) scale_colors(face_colors_, element.properties[color[0]].type);
  }

  static std::vector<Float2> corner_uvs(std::span<const double> numbers, std::size_t corners) {
    std::vector<Float2> uvs(corners);
    for (std::size_t i = 0; i < std::min(numbers.size(), 2 * corners); ++i) {
      if (fits_float(numbers[i])) uvs[i / 2][i % 2] = static_cast<float>(numbers[i]);
    }
    return uvs;
  }

  /// An index of -1 starts a new strip.
  std::vector<Triangle> read_strips(const PlyElement& element) {
    const Column indices = find_indices(element);
    if (!indices) throw Error({"the strips have no vertex_indices; export the model again"});
    std::vector<Triangle> triangles;
    for (std::size_t i = 0; i < element.count; ++i) {
      std::size_t length = 0;
      Triangle last{};
      for (const double index : file_.read_row(element).list(*indices)) {
        length = index == -1 ? 0 : length + 1;
        if (length > 0) last = {last[1], last[2], vertex_at(index)};
        if (length >= 3)
          triangles.push_back(length % 2 == 1 ? last : Triangle{last[1], last[0], last[2]});
      }
    }
    return triangles;
  }

  /// Skips the rows of any element that holds no edges.
  void read_edges(const PlyElement& element) {
    const auto ends = find_vector(element, {{"vertex1"}, {"vertex2"}});
    for (std::size_t i = 0; i < element.count; ++i) {
      const PlyRow& row = file_.read_row(element);
      if (!ends.empty()) mesh_.lines.push_back({vertex_at(row[ends[0]]), vertex_at(row[ends[1]])});
    }
  }

  void place_vertices() {
    // In a depth camera's cloud, a pixel that saw nothing is a vertex of nan.
    const auto is_finite = [](const Vec3& position) {
      return std::ranges::all_of(position, fits_float);
    };
    const auto bad = std::ranges::find_if_not(positions_, is_finite);
    if (bad != positions_.end()) {
      const auto good = std::ranges::find_if(positions_, is_finite);
      if (good == positions_.end() || !mesh_.triangles.empty() || !strips_.empty() ||
          !mesh_.lines.empty()) {
        throw Error({fmt::format(
            "vertex {} is not three finite numbers; repair the model, or export it again",
            bad - positions_.begin())});
      }
      for (std::uint32_t i = 0; i < positions_.size(); ++i) {
        if (is_finite(positions_[i])) mesh_.points.push_back(i);
      }
      std::ranges::replace_if(positions_, std::not_fn(is_finite), Vec3(*good));
    }

    mesh_.origin = choose_origin(spread_samples(positions_));
    mesh_.positions.reserve(positions_.size());
    for (const Vec3& position : positions_)
      mesh_.positions.push_back(relative_to(mesh_.origin, position));
    positions_ = std::vector<Vec3>();
  }

  void cut_polygons() {
    std::vector<Float3> outline;
    std::vector<Triangle> triangles;
    for (const auto& [first, vertices, uvs] : polygons_) {
      outline.clear();
      for (const std::uint32_t vertex : vertices) outline.push_back(mesh_.positions[vertex]);
      triangles.resize(outline.size() - 2);
      triangulate(outline, triangles);
      for (std::size_t i = 0; i < 3 * triangles.size(); ++i) {
        const std::uint32_t corner = triangles[i / 3][i % 3];
        mesh_.triangles[first + i / 3][i % 3] = vertices[corner];
        if (!uvs.empty()) corner_uvs_[3 * first + i] = uvs[corner];
      }
    }
  }

  /// Whether other faces lie along both edges that meet at the last corner.
  bool joins_its_neighbours(std::span<const double> corners) const {
    const auto has_edge = [&](double from, double to) {
      return std::ranges::any_of(mesh_.triangles, [&](const Triangle& t) {
        return (t[0] == from && t[1] == to) || (t[1] == from && t[2] == to) ||
               (t[2] == from && t[0] == to);
      });
    };
    return corners.size() >= 3 && has_edge(corners.back(), corners[corners.size() - 2]) &&
           has_edge(corners.front(), corners.back());
  }

  /// Many whole files have no final line end, so the number is doubted only if it could go on.
  void check_last_number() {
    const auto last =
        std::ranges::find_if(file_.elements.rbegin(), file_.elements.rend(), &PlyElement::count);
    const std::span<const double> values = file_.last_row().list(last->properties.size() - 1);
    if (values.empty()) return;
    PlyFile::Verdict verdict = PlyFile::Verdict::kWhole;
    if (!last->properties.back().name.starts_with("vertex")) {
      verdict = file_.judge_last_number();
    } else if (values.back() > 0 && 10 * values.back() < static_cast<double>(vertex_count_) &&
               !joins_its_neighbours(values)) {
      verdict = PlyFile::Verdict::kCut;
    }
    const Diagnostic doubt = {
        "the file may be cut short inside its last number, which has no line end; copy or export "
        "it again, or add a line end if it is whole",
        assets_.model.string(), file_.line()};
    if (verdict == PlyFile::Verdict::kCut) throw Error(doubt);
    if (verdict == PlyFile::Verdict::kDoubtful) assets_.warnings.add(doubt);
  }

  /// Copies vertices where their faces disagree. The vertices' own colours win.
  void apply_face_values() {
    if (!corner_uvs_.empty()) {
      Buffer<CornerKey<2>> keys;
      keys.reserve(corner_uvs_.size());
      for (const Float2& uv : corner_uvs_) keys.push_back(std::bit_cast<CornerKey<2>>(uv));
      mesh_.uvs.clear();
      for (const CornerKey<2>& key : split_vertices(mesh_, keys))
        mesh_.uvs.push_back(std::bit_cast<Float2>(key));
    }
    if (!face_colors_.empty() && mesh_.colors.empty()) {
      Buffer<CornerKey<3>> keys;
      for (const Float3& color : face_colors_)
        keys.insert(keys.end(), 3, std::bit_cast<CornerKey<3>>(color));
      for (const CornerKey<3>& key : split_vertices(mesh_, keys))
        mesh_.colors.push_back(std::bit_cast<Float3>(key));
    }
  }

  PlyFile& file_;
  ModelAssets& assets_;
  MeshData mesh_;
  std::size_t vertex_count_ = 0;
  std::vector<Vec3> positions_;
  std::vector<Polygon> polygons_;
  std::vector<std::vector<Triangle>> strips_;
  std::vector<Float2> corner_uvs_;   ///< Three a triangle.
  std::vector<Float3> face_colors_;  ///< One a triangle.
};

/// MeshLab writes vertex colours beside a texture too, and they repeat it or are a default grey.
std::vector<Material> load_materials(ModelAssets& assets, const std::vector<std::string>& names) {
  std::vector<std::size_t> places;
  places.reserve(names.size());
  for (const std::string& name : names) places.push_back(assets.want_texture({name, assets.model}));
  const std::vector<Texture> textures = assets.load_textures();
  std::vector<Material> materials(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!textures[places[i]]) continue;
    materials[i] = {.name = fmt::format("texture_{}", i),
                    .vertex_color = {.diffuse = false},
                    .diffuse_texture = {textures[places[i]]}};
  }
  return materials;
}

/// Data is left after the rows that the header counts. If it is more rows of the last element that
/// has any, or of an empty one after that, this returns the elements with the right count.
std::optional<std::vector<PlyElement>> recount(const PlyFile& file, ModelAssets& assets) {
  std::vector<PlyElement> elements = file.elements;
  for (auto element = elements.rbegin(); element != elements.rend(); ++element) {
    if (const std::size_t more = file.count_rows_left(*element); more > 0) {
      assets.warnings.add(
          {fmt::format(
               "the header counts {} rows of {}, but there are {}, and all are drawn; correct "
               "the count, or export the model again",
               element->count, quote(element->name), element->count + more),
           assets.model.string()});
      element->count += more;
      return elements;
    }
    if (element->count > 0) break;
  }
  assets.warnings.add(
      {"more data follows the rows that the header counts, and is not drawn; correct the header, "
       "or export the model again",
       assets.model.string(), file.line()});
  return {};
}

}  // namespace

ModelContents read_ply(ModelAssets& assets) {
  const std::string bytes = read_file(assets.model);
  PlyFile file(bytes);
  ModelContents contents{PlyReader(file, assets).read()};
  if (const auto elements = file.has_more() ? recount(file, assets) : std::nullopt) {
    file = PlyFile(bytes);
    file.elements = *elements;
    contents.mesh = PlyReader(file, assets).read();
  }
  contents.is_text = file.is_text();
  if (!file.textures.empty() && !contents.mesh.uvs.empty()) {
    contents.load_materials = [&assets, names = file.textures] {
      return load_materials(assets, names);
    };
  } else if (assets.options.read_materials) {
    for (const std::string& name : file.textures) assets.check_texture({name, assets.model});
    assets.load_textures();
  }
  return contents;
}

}  // namespace gouraud
