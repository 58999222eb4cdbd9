// Hiding parts: finding them by name, and cutting them out of a mesh.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/strings.h"
#include "files/model/pose.h"
#include "files/platform/folder.h"

namespace gouraud {
namespace {

/// Brackets and backslashes are common in names, so here they stand for themselves.
std::string with_plain_brackets(std::string_view pattern) {
  std::string escaped;
  for (const char c : pattern) {
    if (c == '[' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

template <class Value>
void keep_marked(std::vector<Value>& values, const std::vector<bool>& is_kept) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (is_kept[i]) values[count++] = values[i];
  }
  values.resize(count);
}

/// For each mark, and for the end, how many before it are set.
std::vector<std::uint32_t> count_before(const std::vector<bool>& marks) {
  std::vector<std::uint32_t> counts(marks.size() + 1);
  for (std::size_t i = 0; i < marks.size(); ++i) counts[i + 1] = counts[i] + (marks[i] ? 1 : 0);
  return counts;
}

void drop_unused_vertices(MeshData& mesh) {
  const auto for_each_corner = [&](const auto& visit) {
    for (Triangle& triangle : mesh.triangles) std::ranges::for_each(triangle, visit);
    for (Line& line : mesh.lines) std::ranges::for_each(line, visit);
    std::ranges::for_each(mesh.points, visit);
  };
  std::vector<bool> is_used(mesh.positions.size());
  for_each_corner([&](std::uint32_t vertex) { is_used[vertex] = true; });
  const std::vector<std::uint32_t> places = count_before(is_used);
  for_each_corner([&](std::uint32_t& vertex) { vertex = places[vertex]; });
  for (auto* array : {&mesh.positions, &mesh.normals, &mesh.colors}) keep_marked(*array, is_used);
  for (auto* array : {&mesh.uvs, &mesh.second_uvs}) keep_marked(*array, is_used);
  keep_marked(mesh.alphas, is_used);
}

}  // namespace

Error no_such_name(const Model& model, const std::string& key, const std::string& what,
                   const std::vector<std::string>& names) {
  constexpr std::size_t kMostNames = 200;
  std::string list;
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (seen.insert(name).second && seen.size() <= kMostNames)
      list += (list.empty() ? "" : ", ") + quote(name);
  }
  if (seen.size() > kMostNames) list += fmt::format(" and {} more", seen.size() - kMostNames);
  return Error(
      {.message = fmt::format(
           "{} has no {}; {}",
           model.files.empty() ? "the model" : model.files[0].filename().string(), what,
           names.empty() ? "it has none at all, so leave that out" : "choose from " + list),
       .key = key});
}

std::vector<bool> find_hidden(const Model& model, std::span<const std::string> patterns) {
  const std::vector<Part>& parts = model.parts;
  std::vector<bool> is_hidden(parts.size());
  for (const std::string& pattern : patterns) {
    const std::string wildcard = with_plain_brackets(pattern);
    // So that a part with * or ? in its name can be hidden alone.
    const bool is_name = std::ranges::find(parts, pattern, &Part::name) != parts.end();
    bool is_found = false;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (is_name ? parts[i].name == pattern : matches_wildcard(wildcard, parts[i].name))
        is_hidden[i] = is_found = true;
    }
    if (is_found) continue;
    std::vector<std::string> names(parts.size());
    std::ranges::transform(parts, names.begin(), &Part::name);
    throw no_such_name(model, "hide", "part that matches " + quote(pattern), names);
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::optional<std::size_t> parent = parts[i].parent;
    if (parent && is_hidden[*parent]) is_hidden[i] = true;
  }
  return is_hidden;
}

MeshData without_parts(MeshData mesh, std::span<const PartRun> runs,
                       const std::vector<bool>& is_hidden) {
  const auto cut_out = [&](int kind, auto& elements, std::vector<std::uint32_t>& materials) {
    std::vector<bool> is_kept(elements.size(), true);
    for (std::size_t r = 0; r < runs.size(); ++r) {
      const std::optional<std::size_t> part = runs[r].part;
      if (!part || !is_hidden[*part]) continue;
      const std::size_t end = r + 1 < runs.size() ? runs[r + 1].first[kind] : elements.size();
      for (std::size_t i = runs[r].first[kind]; i < end; ++i) is_kept[i] = false;
    }
    keep_marked(elements, is_kept);
    keep_marked(materials, is_kept);
    return is_kept;
  };
  const std::vector<std::uint32_t> places =
      count_before(cut_out(0, mesh.triangles, mesh.materials));
  cut_out(1, mesh.lines, mesh.line_materials);
  cut_out(2, mesh.points, mesh.point_materials);
  drop_unused_vertices(mesh);

  std::vector<MeshPart> parts;
  for (const MeshPart& part : mesh.parts) {
    const std::size_t first = places[part.first_triangle];
    if (!parts.empty() && parts.back().first_triangle == first) parts.pop_back();
    if (first < mesh.triangles.size()) parts.push_back({part.name, first});
  }
  mesh.parts = std::move(parts);
  return mesh;
}

}  // namespace gouraud
