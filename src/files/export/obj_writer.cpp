#include "files/export/obj_writer.h"

#include <fmt/core.h>

namespace gouraud {
namespace {

void write_vertices(const MeshData& mesh, std::string& text) {
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    const auto& [x, y, z] = mesh.positions[i];
    if (mesh.origin == Vec3{}) {
      text += fmt::format("v {} {} {}", x, y, z);
    } else {
      text += fmt::format("v {} {} {}", mesh.origin[0] + x, mesh.origin[1] + y, mesh.origin[2] + z);
    }
    if (!mesh.colors.empty() && mesh.colors[i] != kNoColor) {
      text += fmt::format(" {} {} {}", mesh.colors[i][0], mesh.colors[i][1], mesh.colors[i][2]);
      if (!mesh.alphas.empty()) text += fmt::format(" {}", mesh.alphas[i]);
    }
    text += '\n';
  }
  for (const auto& [u, v] : mesh.uvs) text += fmt::format("vt {} {}\n", u, v);
  for (const auto& [x, y, z] : mesh.normals) text += fmt::format("vn {} {} {}\n", x, y, z);
}

std::string corner(const MeshData& mesh, std::uint32_t vertex) {
  const std::string number = std::to_string(vertex + std::size_t{1});
  if (!mesh.normals.empty() && mesh.normals[vertex] != Float3{}) {
    return fmt::format(" {0}/{1}/{0}", number, mesh.uvs.empty() ? "" : number);
  }
  return mesh.uvs.empty() ? " " + number : fmt::format(" {0}/{0}", number);
}

}  // namespace

std::string obj_text(const MeshData& mesh, const std::string& library,
                     const std::vector<std::string>& material_names) {
  std::string text = library.empty() ? "" : "mtllib " + library + "\n";
  write_vertices(mesh, text);

  const std::string* in_use = nullptr;
  const auto begin_element = [&](char keyword, const std::vector<std::uint32_t>& materials,
                                 std::size_t index) {
    const std::string* name =
        library.empty() ? nullptr : &material_names[materials.empty() ? 0 : materials[index]];
    if (name != in_use) text += "usemtl " + *name + "\n";
    in_use = name;
    text += keyword;
  };
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    begin_element('f', mesh.materials, i);
    for (const std::uint32_t vertex : mesh.triangles[i]) text += corner(mesh, vertex);
    text += '\n';
  }
  for (std::size_t i = 0; i < mesh.lines.size(); ++i) {
    begin_element('l', mesh.line_materials, i);
    text += corner(mesh, mesh.lines[i][0]) + corner(mesh, mesh.lines[i][1]) + '\n';
  }
  for (std::size_t i = 0; i < mesh.points.size(); ++i) {
    begin_element('p', mesh.point_materials, i);
    text += corner(mesh, mesh.points[i]) + '\n';
  }
  return text;
}

}  // namespace gouraud
