// A glTF primitive: vertices, and the triangles, lines or points that they make.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/parallel.h"
#include "files/model/gltf/compression.h"
#include "files/model/gltf/readers.h"
#include "files/model/numbers.h"

namespace gouraud {
namespace {

enum Mode { kPoints, kLines, kLineLoop, kLineStrip, kTriangles, kTriangleStrip, kTriangleFan };

/// glTF's v runs down the image, and a mesh's runs up.
Float2 convert_uv(const Eigen::Vector4d& uv, const UvChoice& choice) {
  const auto apply = [&](int row) {
    return choice.rows[row][0] * uv.x() + choice.rows[row][1] * uv.y() + choice.rows[row][2];
  };
  if (!fits_float(apply(0)) || !fits_float(apply(1))) return {};
  return {static_cast<float>(apply(0)), static_cast<float>(1 - apply(1))};
}

/// The element of the attributes at each corner, of which there are `count`.
std::vector<std::uint32_t> read_corners(const Gltf& gltf, const GltfValue& index,
                                        std::size_t count) {
  if (!index) {
    std::vector<std::uint32_t> corners(count);
    std::iota(corners.begin(), corners.end(), 0);
    return corners;
  }
  const Accessor accessor = read_accessor(gltf, index, {"SCALAR"});
  std::vector<std::uint32_t> corners = read_indices(accessor);
  if (corners.empty()) return corners;
  if (const GltfValue source = index.item_of("accessors"); !accessor.bytes && !source["sparse"])
    throw source["bufferView"].fault("is absent");  // Zeros would draw nothing.
  return corners;
}

/// The vertex at each corner. Sets `primitive.used`.
std::vector<std::uint32_t> number_vertices(std::vector<std::uint32_t> corners,
                                           Primitive& primitive) {
  const std::size_t count = primitive.positions.size;
  if (corners.empty()) return corners;
  if (const std::uint32_t highest = std::ranges::max(corners); highest >= count)
    throw gltf_is_broken(fmt::format("a primitive names vertex {} of {}", highest, count));

  // Many primitives may share one long list of vertices. Each then takes only those that it uses.
  if (corners.size() >= count) return corners;
  std::vector<std::uint32_t>& used = primitive.used = corners;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (std::uint32_t& corner : corners)
    corner = std::ranges::lower_bound(used, corner) - used.begin();
  return corners;
}

void join_corners(int mode, const std::vector<std::uint32_t>& at, MeshData& mesh) {
  const std::size_t count = at.size();
  if (mode == kPoints) mesh.points = at;
  if (mode == kLines) {
    for (std::size_t i = 0; i + 1 < count; i += 2) mesh.lines.push_back({at[i], at[i + 1]});
  }
  if (mode == kLineStrip || mode == kLineLoop) {
    for (std::size_t i = 0; i + 1 < count; ++i) mesh.lines.push_back({at[i], at[i + 1]});
    if (mode == kLineLoop && count > 1) mesh.lines.push_back({at.back(), at[0]});
  }
  if (mode < kTriangles) return;
  const std::size_t step = mode == kTriangles ? 3 : 1;
  mesh.triangles.reserve(count / step);
  for (std::size_t i = 0; i + 2 < count; i += step) {
    const std::size_t swap = mode == kTriangleStrip ? i % 2 : 0;
    mesh.triangles.push_back(mode == kTriangleFan
                                 ? Triangle{at[i + 1], at[i + 2], at[0]}
                                 : Triangle{at[i], at[i + 1 + swap], at[i + 2 - swap]});
  }
}

struct Paint {
  Accessor first_uvs, second_uvs, colors;
};

void paint_vertices(const Paint& paint, const VertexNeeds& needs, Primitive& primitive) {
  MeshData& mesh = primitive.fixed;
  const std::size_t count = primitive.vertex_count();
  if (paint.first_uvs) mesh.uvs.resize(count);
  if (paint.second_uvs) mesh.second_uvs.resize(count);
  if (paint.colors) mesh.colors.resize(count);
  if (paint.colors.components == 4) mesh.alphas.resize(count, 1);
  for_each_range(count, kPosedVerticesPerTask, [&](std::size_t i, std::size_t end) {
    for (; i < end; ++i) {
      const std::size_t element = primitive.element_of(i);
      if (paint.first_uvs) mesh.uvs[i] = convert_uv(paint.first_uvs.at(element), needs.first_uvs);
      if (paint.second_uvs)
        mesh.second_uvs[i] = convert_uv(paint.second_uvs.at(element), needs.second_uvs);
      if (!paint.colors) continue;
      const Eigen::Vector4d color = paint.colors.at(element);
      for (int c = 0; c < 3; ++c)
        mesh.colors[i][c] = static_cast<float>(to_srgb(color[c] * needs.linear_color[c]));
      if (paint.colors.components == 4 && color.w() < 1)
        mesh.alphas[i] = static_cast<float>(std::max(color.w(), 0.0));
    }
  });
}

}  // namespace

Primitive read_primitive(Gltf& gltf, const GltfValue& source, const VertexNeeds& needs,
                         bool lists_attributes) {
  const int mode = source["mode"].one_of(
      {kTriangles, kPoints, kLines, kLineLoop, kLineStrip, kTriangleStrip, kTriangleFan});
  Primitive primitive;
  const GltfValue attributes = source["attributes"].required();
  const GltfValue packed = draco_extension(gltf, source);
  std::optional<DracoMesh> draco;
  if (packed) draco.emplace(gltf, packed);

  using Types = std::initializer_list<std::string_view>;
  const auto checked = [&](const GltfValue& index, Accessor accessor) {
    if (accessor && accessor.size < primitive.positions.size)
      throw index.fault("has fewer values than there are positions");
    return accessor;
  };
  const auto stored = [&](const GltfValue& index, Types types) {
    if (index.is(-1)) return Accessor();  // VRM's early exporters write that for none.
    return checked(index, read_accessor(gltf, index, types, primitive.positions.size));
  };
  const auto attribute = [&](const std::string& name, Types types) {
    const GltfValue index = attributes[name];
    if (!draco || !index || !packed["attributes"][name]) return stored(index, types);
    const Accessor layout = read_layout(index.item_of("accessors"), types);
    return checked(index, draco->attribute(packed["attributes"][name], layout));
  };
  const auto in_set = [](const char* name, std::uint64_t set) {
    return fmt::format("{}_{}", name, set);
  };
  // The specification has a primitive with no positions skipped.
  primitive.positions = attribute("POSITION", {"VEC3"});
  if (!primitive.positions) return primitive;
  primitive.normals = attribute("NORMAL", {"VEC3"});
  // Some converters keep a third texture coordinate.
  const Paint paint = {
      attribute(in_set("TEXCOORD", needs.first_uvs.set), {"VEC2", "VEC3", "VEC4"}),
      attribute(in_set("TEXCOORD", needs.second_uvs.set), {"VEC2", "VEC3", "VEC4"}),
      attribute("COLOR_0", {"VEC3", "VEC4"})};
  for (const GltfValue& target : source["targets"].items()) {
    primitive.targets.push_back(
        {stored(target["POSITION"], {"VEC3"}), stored(target["NORMAL"], {"VEC3"})});
  }
  for (int set = 0; attributes[in_set("JOINTS", set)]; ++set) {
    Influences four = {attribute(in_set("JOINTS", set), {"VEC4"}),
                       attribute(in_set("WEIGHTS", set), {"VEC4"})};
    if (!four.joints || !four.weights) break;
    primitive.influences.push_back(std::move(four));
  }
  for (const std::string& name :
       lists_attributes ? attributes.keys() : std::vector<std::string>()) {
    if (Accessor values = attribute(name, {"SCALAR", "VEC2", "VEC3", "VEC4"}))
      primitive.attributes[name] = std::move(values);
  }

  // Draco gives a list of triangles, even if a strip was compressed.
  std::vector<std::uint32_t> corners =
      draco ? draco->corners() : read_corners(gltf, source["indices"], primitive.positions.size);
  join_corners(draco ? kTriangles : mode, number_vertices(std::move(corners), primitive),
               primitive.fixed);
  if (primitive.element_count() > 0) paint_vertices(paint, needs, primitive);
  return primitive;
}

}  // namespace gouraud
