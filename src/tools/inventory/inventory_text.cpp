// An inventory written out: for people and git, for programs, and for a reference's record.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/json_text.h"
#include "gouraud/report.h"
#include "tools/golden/digest.h"
#include "tools/inventory/facts.h"

namespace gouraud {
namespace inventory {
namespace {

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
  const auto rounded = [&](const Vec3& corner) {
    return value_text({.numbers = {corner.begin(), corner.end()}, .tolerance = 1e-5 * size});
  };
  return fmt::format("bounds {} to {}\n", rounded(inventory.low), rounded(inventory.high));
}

/// Of the sums in steps so coarse that noise seldom crosses one.
std::string sketch_checksum(const Fact& fact) {
  double largest = 0;
  for (const double sum : fact.numbers) largest = std::max(largest, std::abs(sum));
  double step = 0.1;
  while (step > largest && step > 1e-30) step /= 10;
  std::string steps = fmt::to_string(step);
  for (const double sum : fact.numbers) steps += fmt::format(" {}", std::round(sum / step) + 0.0);
  return fmt::format("{:06x}", golden::digest_of(steps) >> 40);
}

std::string line_of(const Fact& fact, const Item& item) {
  Fact coarse = fact;
  if (fact.name == kTriangles) coarse.numbers.resize(1);
  if (const Fact* radius = find_fact(item, kRadius); fact.name == kCenter || &fact == radius)
    coarse.tolerance = radius == nullptr || radius->numbers.empty() ? 0 : 2e-3 * radius->numbers[0];
  const bool is_text = fact.kind != Fact::Kind::kImage && !fact.text.empty();
  std::string value = is_text ? in_quotes(fact.text) : value_text(coarse);
  if (fact.kind == Fact::Kind::kSketch)
    value = (is_text ? value + ' ' : "") + sketch_checksum(fact);
  const std::string name = in_quotes(fact.name);
  return fmt::format("  {} {}\n", name.substr(1, name.size() - 2), value);
}

std::string sorted(std::vector<std::string> blocks) {
  std::ranges::sort(blocks);
  return fmt::to_string(fmt::join(blocks, ""));
}

/// A name that is made from a number would change with the order. But a clip is chosen by it.
std::string blocks_of(const std::string& noun, const std::vector<Item>& items) {
  std::vector<std::string> blocks;
  for (const Item& item : items) {
    std::string heading =
        noun + (item.is_named || noun == "clip" ? ' ' + in_quotes(item.name) : "");
    std::string lines;
    for (const Fact& fact : item.facts) {
      if (fact.name == kParent || fact.name == kHolder) {
        heading += " in " + (fact.text.empty() ? "another" : in_quotes(fact.text));
      } else if (fact.name == kDuration && fact.numbers.size() == 1) {
        heading += fmt::format(" {:.3f} s", fact.numbers[0]);
      } else if (fact.name != kKeyRate) {
        lines += line_of(fact, item);
      }
    }
    blocks.push_back(heading.append("\n").append(lines));
  }
  return sorted(std::move(blocks));
}

Json items_json(const std::vector<Item>& items, bool have_parents = false) {
  Json list = Json::array();
  for (const Item& item : items) {
    Json entry = {{"name", item.name}};
    if (have_parents) entry[kParent] = nullptr;
    Json facts = Json::object();
    for (const Fact& fact : item.facts) {
      Json value = fact.numbers.size() == 1 ? Json(fact.numbers[0]) : Json(fact.numbers);
      if (fact.name == kTriangles && !fact.numbers.empty()) value = std::llround(fact.numbers[0]);
      if (fact.kind == Fact::Kind::kSketch) value = sketch_checksum(fact);
      const std::string name = fact.name == kHolder ? kParent : fact.name;
      if (!fact.text.empty() || name == kParent) value = fact.text;
      (name == kParent || name == kDuration || name == kFault ? entry : facts)[name] =
          std::move(value);
    }
    entry["facts"] = std::move(facts);
    list.push_back(std::move(entry));
  }
  return list;
}

// In a record, an item is [name, is_named, rounding, facts...], and a fact is
// [kind, name, text, exponent, numbers...]. Each number is a multiple of 10^exponent, which is at
// most a tenth of its tolerance. The tolerances are those of the model that it is compared with.

Json items_record(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) {
    Json entry =
        Json::array({item.name, item.is_named, std::stod(fmt::format("{:.0e}", item.rounding))});
    for (const Fact& fact : item.facts) {
      const int exponent = fact.tolerance > 0 ? std::floor(std::log10(fact.tolerance / 9.99)) : 0;
      Json values = Json::array({static_cast<int>(fact.kind), fact.name, fact.text, exponent});
      for (const double number : fact.numbers)
        values.push_back(std::llround(number / std::pow(10.0, exponent)));
      entry.push_back(std::move(values));
    }
    list.push_back(std::move(entry));
  }
  return list;
}

std::vector<Item> recorded_items(const Json& list) {
  std::vector<Item> items;
  for (const Json& entry : list) {
    Item& item = items.emplace_back(Item{entry.at(0), entry.at(1), entry.at(2)});
    for (std::size_t i = 3; i < entry.size(); ++i) {
      const Json& values = entry[i];
      const double unit = std::pow(10.0, std::clamp(values.at(3).get<double>(), -200.0, 200.0));
      Fact fact{static_cast<Fact::Kind>(values.at(0).get<int>()), values.at(1), values.at(2)};
      for (std::size_t k = 4; k < values.size(); ++k)
        fact.numbers.push_back(unit * static_cast<double>(values[k].get<std::int64_t>()));
      fact.tolerance = unit;
      item.facts.push_back(std::move(fact));
    }
    std::ranges::stable_sort(item.facts, {}, &Fact::name);
  }
  return items;
}

/// Changes whenever the same model would get other facts.
constexpr int kRecordVersion = 1;

}  // namespace

std::string to_record(const Inventories& inventories) {
  Json models = Json::object();
  for (const auto& [name, inventory] : inventories) {
    models[name] = {{"parts", items_record(inventory.parts)},
                    {"materials", items_record(inventory.materials)},
                    {"clips", items_record(inventory.clips)}};
  }
  const Json record = {{"version", kRecordVersion}, {"models", std::move(models)}};
  return record.dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::optional<Inventories> from_record(const std::string& text) try {
  const Json record = Json::parse(text);
  if (record.at("version") != kRecordVersion) return {};
  Inventories inventories;
  for (const auto& model : record.at("models").items()) {
    inventories[model.key()] = {.parts = recorded_items(model.value().at("parts")),
                                .materials = recorded_items(model.value().at("materials")),
                                .clips = recorded_items(model.value().at("clips"))};
  }
  return inventories;
} catch (const Json::exception&) {
  return {};
}

}  // namespace inventory

std::string to_text(const Inventory& inventory) {
  using inventory::blocks_of;
  std::string text = fmt::format("triangles {}\n", inventory.triangles);
  if (inventory.lines > 0) text += fmt::format("lines {}\n", inventory.lines);
  if (inventory.points > 0) text += fmt::format("points {}\n", inventory.points);
  std::vector<std::string> textures;
  textures.reserve(inventory.textures.size());
  for (const auto& [name, is_embedded, width, height, checksum] : inventory.textures) {
    textures.push_back(fmt::format("texture {}{}x{} checksum {:016x}\n",
                                   is_embedded ? "" : inventory::in_quotes(name) + ' ', width,
                                   height, checksum));
  }
  return text + inventory::bounds_line(inventory) + blocks_of("part", inventory.parts) +
         blocks_of("material", inventory.materials) + inventory::sorted(textures) +
         blocks_of("clip", inventory.clips);
}

std::string to_json(const Inventory& inventory) {
  using inventory::items_json;
  Json textures = Json::array();
  for (const Inventory::Picture& texture : inventory.textures) {
    textures.push_back({{"name", texture.name},
                        {"width", texture.width},
                        {"height", texture.height},
                        {"checksum", fmt::format("{:016x}", texture.checksum)}});
  }
  const Json all = {{"triangles", inventory.triangles},
                    {"lines", inventory.lines},
                    {"points", inventory.points},
                    {"bounds", {inventory.low, inventory.high}},
                    {"parts", items_json(inventory.parts, true)},
                    {"materials", items_json(inventory.materials)},
                    {"textures", textures},
                    {"clips", items_json(inventory.clips)}};
  return json_text(all, kIndented) + '\n';
}

}  // namespace gouraud
