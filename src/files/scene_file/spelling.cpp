#include "files/scene_file/spelling.h"

#include <algorithm>

#include "files/scene_file/keys.h"

namespace gouraud {
namespace {

template <class Fields>
SceneKey tables_of(std::string_view name, SceneKey::Kind kind);

struct KeyCollector {
  SceneKey table;

  template <class Field, class Format>
  void operator()(std::string_view name, const Field&, Format format, std::string_view note = {}) {
    if (table.find(name) != nullptr) return;  // Each texture of a material has the mapping's keys.
    SceneKey& key = table.keys.emplace_back(SceneKey{name, SceneKey::kValue, {}, {}, note});
    if constexpr (std::is_same_v<Format, AsText>) key.kind = SceneKey::kText;
    if constexpr (std::is_same_v<Format, AsPath>) key.kind = SceneKey::kPath;
    if constexpr (std::is_base_of_v<Words, Format>) key.words = format.list();
    if constexpr (std::is_same_v<Format, AsWraps>) key.words = kAsWrap.list();
    if constexpr (std::is_same_v<Format, AsStages>)
      key = tables_of<StageEntry>(name, SceneKey::kList);
    if constexpr (std::is_same_v<Format, AsMaterials>)
      key = tables_of<MaterialEntry>(name, SceneKey::kNamedTables);
  }
};

template <class Fields>
SceneKey tables_of(std::string_view name, SceneKey::Kind kind) {
  Fields fields;
  KeyCollector collector{{name, kind}};
  visit_keys(fields, collector);
  return std::move(collector.table);
}

}  // namespace

const SceneKey* SceneKey::find(std::string_view key) const {
  const auto found = std::ranges::find(keys, key, &SceneKey::name);
  return found == keys.end() ? nullptr : &*found;
}

const SceneKey& scene_keys() {
  static const SceneKey file = {.keys = {
                                    tables_of<ImageSettings>("image", SceneKey::kTable),
                                    tables_of<Camera>("camera", SceneKey::kTable),
                                    tables_of<Lighting>("lighting", SceneKey::kTable),
                                    tables_of<Fog>("fog", SceneKey::kTable),
                                    tables_of<Light>("light", SceneKey::kList),
                                    tables_of<MaterialEntry>("material", SceneKey::kNamedTables),
                                    tables_of<ObjectEntry>("object", SceneKey::kList),
                                    tables_of<TestEntry>("test", SceneKey::kTable),
                                }};
  return file;
}

std::string one_of(const std::vector<std::string_view>& words, std::string_view quote) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    text += i == 0 ? "" : i + 1 < words.size() ? ", " : " or ";
    text.append(quote).append(words[i]).append(quote);
  }
  return text;
}

std::string spelling(LightingModel model) { return kAsLightingModel.write(model); }
std::string spelling(Shading shading) { return kAsShading.write(shading); }
std::string spelling(Highlight highlight) { return kAsHighlight.write(highlight); }
std::string spelling(LightType type) { return kAsLightType.write(type); }
std::string spelling(Show show) { return kAsShow.write(show); }
std::string spelling(Blend blend) { return kAsBlend.write(blend); }
std::string spelling(StageOp op) { return kAsStageOp.write(op); }

}  // namespace gouraud
