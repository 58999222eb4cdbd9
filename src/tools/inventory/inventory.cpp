// Taking an inventory: the values and images here, and the geometry in the two sketches.
#include "gouraud/inventory.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/json_text.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "files/image/pixels.h"
#include "files/model/numbers.h"
#include "gouraud/file.h"
#include "renderer/scene/instances.h"
#include "renderer/scene/textures.h"
#include "tools/golden/digest.h"
#include "tools/inventory/facts.h"

namespace gouraud {
namespace inventory {
namespace {

namespace fs = std::filesystem;

template <class Value>
std::uint64_t digest_of_all(const std::vector<Value>& values, std::uint64_t seed = 0) {
  return golden::digest_of(
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)}, seed);
}

/// An alpha that is all opaque, and further bits that only repeat the first eight, do not count.
Inventory::Picture summarize(Image image) {
  std::uint64_t checksum = 0;
  for (std::size_t i = 0; i < image.deep_pixels.size(); ++i) {
    const std::array<std::int32_t, 2> rest = {
        static_cast<std::int32_t>(i / image.channels * 4 + i % image.channels),
        image.deep_pixels[i] - 257 * image.pixels[i]};
    if (rest[1] != 0)
      checksum = golden::digest_of({reinterpret_cast<const char*>(&rest), sizeof rest}, checksum);
  }
  bool is_opaque = image.channels == 4;
  for (std::size_t i = 3; is_opaque && i < image.pixels.size(); i += 4)
    is_opaque = image.pixels[i] == 255;
  if (is_opaque) drop_alpha(image);
  return {"", false, image.width, image.height, digest_of_all(image.pixels, checksum)};
}

/// What is drawn of a material, where a reader does not say all: as for an STL or an FBX.
Described describe(const Material& material) {
  Described item{material.name, !material.name.empty()};
  const auto add = [&](const char* name, const Color& color) {
    item.traits.push_back({.name = name, .numbers = {color.begin(), color.end()}});
  };
  add("Kd", material.diffuse);
  add("Ks", material.specular);
  add("Ke", material.emissive);
  if (material.specular != grey(0))
    item.traits.push_back({.name = "Ns", .numbers = {material.power}});
  item.traits.push_back({"doubleSided", material.two_sided ? "true" : "false"});
  item.traits.push_back({.name = "opacity", .numbers = {material.opacity}});
  for_each_texture(material, [&](std::string key, const TextureMap& map) {
    if (!map.texture || map.texture.file().empty()) return;  // Or computed, as a sphere map is.
    std::ranges::replace(key, '_', ' ');
    Trait::Picture picture{map.texture.file()};
    std::error_code unknown;
    if (fs::is_regular_file(picture.label, unknown)) picture.file = picture.label;
    picture.read = [texture = map.texture] {
      const std::vector<std::uint8_t> png = encode_png(texture.image());
      return std::string(png.begin(), png.end());
    };
    item.traits.push_back({.name = key, .image = picture});
  });
  return item;
}

/// The images of a model's traits, each listed once.
class Pictures {
 public:
  Pictures(const Model& model, const ModelDetails& details, TexelChecksums& checksums) {
    std::vector<const Trait::Picture*> sources;
    for (const std::vector<Described>* items : {&details.materials, &details.parts}) {
      for (const Described& item : *items) {
        for (const Trait& trait : item.traits) {
          const std::optional<Trait::Picture>& image = trait.image;
          if (!image || (image->file.empty() && !image->read)) continue;
          if (places_.try_emplace(key_of(*image), sources.size()).second)
            sources.push_back(&*image);
        }
      }
    }
    const fs::path folder = model.files.empty() ? "." : fs::absolute(model.files[0]).parent_path();
    list.resize(sources.size());
    for_each_index(sources.size(), [&](std::size_t i) {
      const auto& [label, file, read] = *sources[i];
      list[i] = checksums.of(file.empty() ? read() : read_file(file));
      list[i].is_embedded = file.empty();
      list[i].name = file.empty() ? label : fs::proximate(file, folder).generic_string();
    });
  }

  Fact fact_of(const std::string& name, const Trait::Picture& image) const {
    Fact fact{.kind = Fact::Kind::kImage, .name = name, .text = "missing", .file = image.file};
    if (const auto place = places_.find(key_of(image)); place != places_.end()) {
      const Inventory::Picture& picture = list[place->second];
      fact.text = fmt::format("{}x{} {:016x}", picture.width, picture.height, picture.checksum);
    }
    return fact;
  }

  std::vector<Inventory::Picture> list;

 private:
  using Key = std::pair<fs::path, std::string>;

  static Key key_of(const Trait::Picture& image) {
    return {image.file.lexically_normal(), image.file.empty() ? image.label : ""};
  }

  std::map<Key, std::size_t> places_;
};

bool is_usual(const Fact& fact) {
  const std::string usual = usual_value(fact.name);
  const std::optional<double> number = parse_number(usual);
  if (!number || fact.numbers.empty()) return !usual.empty() && fact.text == usual;
  return fact.text.empty() && std::ranges::all_of(fact.numbers, [&](double value) {
           return std::abs(value - *number) <= fact.tolerance;
         });
}

std::vector<Item> items_of(const std::vector<Described>& described, const Pictures& pictures) {
  std::vector<Item> items;
  for (const auto& [name, is_named, traits] : described) {
    Item& item = items.emplace_back(Item{name, is_named});
    for (const Trait& trait : traits) {
      Fact fact{.name = trait.name, .text = trait.text, .tolerance = 1e-4};
      if (trait.is_sketch) fact.kind = Fact::Kind::kSketch;
      for (const double value : trait.numbers) {
        fact.numbers.push_back(std::isfinite(value) ? value : 0);
        fact.tolerance = std::max(fact.tolerance, 1e-5 * std::abs(fact.numbers.back()));
      }
      if (trait.image) fact = pictures.fact_of(trait.name, *trait.image);
      if (!is_usual(fact)) item.facts.push_back(std::move(fact));
    }
  }
  return items;
}

/// Makes the text valid UTF-8, as a record must hold it, and sorts the facts under distinct names.
void settle(Item& item) {
  const auto mend = [](std::string& text) {
    if (!is_utf8(text)) text = Json::parse(json_text(text));
  };
  mend(item.name);
  std::map<std::string, int> counts;
  for (Fact& fact : item.facts) {
    mend(fact.name);
    mend(fact.text);
    if (const int count = ++counts[fact.name]; count > 1) fact.name += fmt::format(" ({})", count);
  }
  std::ranges::sort(item.facts, {}, &Fact::name);
}

}  // namespace

const Fact* find_fact(const Item& item, std::string_view name) {
  const auto found = std::ranges::lower_bound(item.facts, name, {}, &Fact::name);
  return found != item.facts.end() && found->name == name ? &*found : nullptr;
}

std::string value_text(const Fact& fact) {
  std::vector<double> numbers = fact.numbers;
  for (double& value : numbers) {
    // To the place above the tolerance, so that noise around 0 does not show.
    double step = 1e-30;
    while (step < 0.99 * fact.tolerance) step *= 10;
    if (fact.tolerance > 0) value = std::round(value / step) * step + 0.0;
  }
  if (!fact.text.empty() || numbers.empty()) return fact.text;
  const std::string list = fmt::format("{:.10g}", fmt::join(numbers, ", "));
  return numbers.size() == 1 ? list : '[' + list + ']';
}

std::string usual_value(const std::string& name) {
  // glTF leaves a filter that is not given to the viewer. Exporters then write these two.
  static const std::map<std::string, std::string> values = [] {
    std::map<std::string, std::string> all = {
        {"alphaCutoff", "0.5"}, {"alphaMode", "OPAQUE"}, {"doubleSided", "false"},
        {"wrapS", "10497"},     {"wrapT", "10497"},      {"magFilter", "9729"},
        {"minFilter", "9987"},  {"ior", "1.5"},          {"iridescenceIor", "1.3"},
        {"illum", "2"},         {"-clamp", "off"}};
    for (const char* key : {"attenuationColor", "baseColorFactor", "color", "diffuseFactor",
                            "emissiveStrength", "glossinessFactor", "intensity", "metallicFactor",
                            "roughnessFactor", "scale", "specularColorFactor", "specularFactor",
                            "strength", "opacity", "Ka", "Ni", "Tf", "-bm", "-s"}) {
      all[key] = "1";
    }
    for (const char* key :
         {"anisotropyRotation", "anisotropyStrength", "clearcoatFactor", "clearcoatRoughnessFactor",
          "dispersion", "emissiveFactor", "iridescenceFactor", "offset", "rotation",
          "sheenColorFactor", "sheenRoughnessFactor", "texCoord", "thicknessFactor",
          "transmissionFactor", "Ke", "Ks", "-o"}) {
      all[key] = "0";
    }
    return all;
  }();
  const auto found = values.find(name.substr(name.rfind(' ') + 1));
  return found == values.end() ? "" : found->second;
}

std::vector<bool> find_ambiguous(std::span<const Item> items) {
  std::map<std::string_view, int> counts;
  for (const Item& item : items) ++counts[item.name];
  std::vector<bool> is_ambiguous;
  for (const Item& item : items) is_ambiguous.push_back(!item.is_named || counts[item.name] > 1);
  return is_ambiguous;
}

Inventory::Picture TexelChecksums::of(std::string_view bytes) {
  const std::uint64_t digest = golden::digest_of(bytes);
  std::unique_lock lock(mutex_);
  if (const auto known = known_.find(digest); known != known_.end()) return known->second;
  lock.unlock();
  Inventory::Picture picture;
  try {
    picture = summarize(decode_image(bytes));
  } catch (const Error&) {
    picture.checksum = digest;
  }
  lock.lock();
  return known_[digest] = picture;
}

Inventory take(const Model& model, TexelChecksums& checksums) {
  Inventory inventory;
  if (const Mesh& mesh = model.mesh) {
    const Bounds bounds = World({Object{.mesh = mesh}}).bounds;
    inventory = {mesh.triangle_count(), mesh.line_count(), mesh.point_count(), bounds.low,
                 bounds.high};
  }
  ModelDetails details{.is_only_the_undrawn = true};
  if (model.source && model.source->describe) details = model.source->describe(*model.source);
  if (details.is_only_the_undrawn) {
    details.materials.resize(model.materials.size());
    for (std::size_t i = 0; i < model.materials.size(); ++i) {
      Described drawn = describe(model.materials[i]);
      std::ranges::move(details.materials[i].traits, std::back_inserter(drawn.traits));
      details.materials[i] = std::move(drawn);
    }
    if (model.mesh && details.materials.size() < model.mesh.material_count())
      details.materials.resize(model.mesh.material_count(), {"", false});
  }

  Pictures pictures(model, details, checksums);
  inventory.materials = items_of(details.materials, pictures);
  inventory.parts = items_of(details.parts, pictures);
  inventory.clips = items_of(details.described_clips, pictures);
  inventory.textures = std::move(pictures.list);
  sketch_parts_and_clips(model, details, inventory);
  for (std::vector<Item>* items : {&inventory.parts, &inventory.materials, &inventory.clips}) {
    std::ranges::for_each(*items, settle);
  }
  return inventory;
}

}  // namespace inventory

Inventory take_inventory(const Model& model) {
  inventory::TexelChecksums checksums;
  return inventory::take(model, checksums);
}

}  // namespace gouraud
