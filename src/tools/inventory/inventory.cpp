#include "gouraud/inventory.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/json_text.h"
#include "gouraud/report.h"
#include "renderer/scene/instances.h"
#include "renderer/scene/textures.h"
#include "tools/golden/digest.h"

namespace gouraud {
namespace {

/// It does not depend on where the model is. An embedded image's file is "MODEL (LABEL)".
std::string texture_name(const Texture& texture, const Model& model) {
  const std::string& file = texture.file();
  if (model.files.empty()) return file;
  const std::filesystem::path& path = model.files.front();
  const std::string embedded = path.string() + " (";
  if (file.starts_with(embedded)) {
    return file.substr(embedded.size(), file.size() - embedded.size() - 1);
  }
  return std::filesystem::proximate(file, std::filesystem::absolute(path).parent_path())
      .generic_string();
}

std::uint64_t texel_checksum(const Texture& texture) {
  const std::vector<std::uint8_t> texels = texture.image().pixels;
  return golden::digest_of({reinterpret_cast<const char*>(texels.data()), texels.size()});
}

void list_materials(const Model& model, Inventory& inventory) {
  std::map<std::string, std::string> names;  // By file.
  for (const Material& material : model.materials) {
    Inventory::Surface surface{material.name, material.diffuse, material.opacity};
    for_each_texture(material, [&](const std::string&, const TextureMap& map) {
      const Texture& texture = map.texture;
      if (!texture || texture.file().empty()) return;  // Or computed, as a sphere map is.
      const auto [name, is_new] = names.try_emplace(texture.file());
      if (is_new) {
        name->second = texture_name(texture, model);
        inventory.textures.push_back(
            {name->second, texture.width(), texture.height(), texel_checksum(texture)});
      }
      surface.textures.push_back(name->second);
    });
    inventory.materials.push_back(std::move(surface));
  }
}

/// Whole, in quotes, and on one line.
std::string in_quotes(const std::string& name) {
  std::string text = printable(json_text(name));
  // U+0080 to U+009F are control characters too.
  for (std::size_t at = 0; (at = text.find('\xc2', at)) != std::string::npos; ++at) {
    const int code = static_cast<unsigned char>(text[at + 1]);
    if (code < 0xa0) text.replace(at, 2, fmt::format("\\u{:04x}", code));
  }
  return text;
}

/// To about five digits of the box's longest side, so that noise around 0 does not show.
std::string bounds_line(const Inventory& inventory) {
  double size = 0;
  for (int k = 0; k < 3; ++k) size = std::max(size, inventory.high[k] - inventory.low[k]);
  double step = 1e-30;
  while (1e5 * step < size) step *= 10;
  const auto rounded = [&](Vec3 corner) {
    for (double& value : corner) value = std::round(value / step) * step + 0.0;
    return fmt::format("[{:.12g}]", fmt::join(corner, ", "));
  };
  return fmt::format("bounds {} to {}\n", rounded(inventory.low), rounded(inventory.high));
}

std::string line_of(const Inventory::Part& part) {
  return "part " + in_quotes(part.name) + (part.parent ? " in " + in_quotes(*part.parent) : "");
}

std::string line_of(const Inventory::Surface& material) {
  std::string line = fmt::format("material {} diffuse [{:.3g}]", in_quotes(material.name),
                                 fmt::join(material.diffuse, ", "));
  if (material.opacity < 1) line += fmt::format(" opacity {:.3g}", material.opacity);
  for (const std::string& texture : material.textures) line += " texture " + in_quotes(texture);
  return line;
}

std::string line_of(const Inventory::Picture& texture) {
  return fmt::format("texture {} {}x{} checksum {:016x}", in_quotes(texture.name), texture.width,
                     texture.height, texture.checksum);
}

std::string line_of(const Inventory::Animation& clip) {
  return "clip " + in_quotes(clip.name) +
         (clip.fault.empty() ? fmt::format(" {:.3f} s", clip.duration)
                             : " is broken: " + in_quotes(clip.fault));
}

template <class Item>
std::string sorted_lines(const std::vector<Item>& items) {
  std::vector<std::string> lines;
  lines.reserve(items.size());
  for (const Item& item : items) lines.push_back(line_of(item) + '\n');
  std::ranges::sort(lines);
  return fmt::to_string(fmt::join(lines, ""));
}

}  // namespace

Inventory take_inventory(const Model& model) {
  Inventory inventory;
  if (const Mesh& mesh = model.mesh) {
    const Bounds bounds = World({Object{.mesh = mesh}}).bounds;
    inventory = {mesh.triangle_count(), mesh.line_count(), mesh.point_count(), bounds.low,
                 bounds.high};
  }
  for (const auto& part : model.parts) {
    inventory.parts.push_back({part.name});
    if (part.parent) inventory.parts.back().parent = model.parts[*part.parent].name;
  }
  list_materials(model, inventory);
  for (const auto& clip : model.clips) {
    inventory.clips.push_back(
        {clip.name, clip.duration, clip.fault().value_or(Diagnostic()).message});
  }
  return inventory;
}

std::string to_text(const Inventory& inventory) {
  std::string text = fmt::format("triangles {}\n", inventory.triangles);
  if (inventory.lines > 0) text += fmt::format("lines {}\n", inventory.lines);
  if (inventory.points > 0) text += fmt::format("points {}\n", inventory.points);
  return text + bounds_line(inventory) + sorted_lines(inventory.parts) +
         sorted_lines(inventory.materials) + sorted_lines(inventory.textures) +
         sorted_lines(inventory.clips);
}

std::string to_json(const Inventory& inventory) {
  Json all = {{"triangles", inventory.triangles},
              {"lines", inventory.lines},
              {"points", inventory.points},
              {"bounds", {inventory.low, inventory.high}}};
  for (const char* list : {"parts", "materials", "textures", "clips"}) all[list] = Json::array();
  for (const auto& [name, parent] : inventory.parts) {
    all["parts"].push_back({{"name", name}, {"parent", parent ? Json(*parent) : Json()}});
  }
  for (const auto& [name, diffuse, opacity, textures] : inventory.materials) {
    all["materials"].push_back(
        {{"name", name}, {"diffuse", diffuse}, {"opacity", opacity}, {"textures", textures}});
  }
  for (const auto& [name, width, height, checksum] : inventory.textures) {
    all["textures"].push_back({{"name", name},
                               {"width", width},
                               {"height", height},
                               {"checksum", fmt::format("{:016x}", checksum)}});
  }
  for (const auto& [name, duration, fault] : inventory.clips) {
    all["clips"].push_back({{"name", name}, {"duration", duration}});
    if (!fault.empty()) all["clips"].back()["fault"] = fault;
  }
  return json_text(all, kIndented) + '\n';
}

}  // namespace gouraud
