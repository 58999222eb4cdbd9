// The steps of taking an inventory, and the names of the facts that have a meaning of their own.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "files/model/details.h"
#include "gouraud/inventory.h"

namespace gouraud::inventory {

using Fact = Inventory::Fact;
using Item = Inventory::Item;

// Of a part.
inline constexpr const char* kParent = "parent";
/// In place of the parent, where that has no effect and exporters choose it. It is not compared.
inline constexpr const char* kHolder = "holder";
inline constexpr const char* kHidden = "hidden";
inline constexpr const char* kOffset = "offset";  ///< From its parent, along the model's axes.
inline constexpr const char* kAxes = "axes";
inline constexpr const char* kTriangles = "triangles";  ///< All, and then those with an area.
inline constexpr const char* kCenter = "center";        ///< Of its vertices, in its own space.
inline constexpr const char* kRadius = "radius";
inline constexpr const char* kShape = "shape";
inline constexpr const char* kWinding = "winding";
inline constexpr const char* kNormals = "normals";
inline constexpr const char* kMaterial = "material";
inline constexpr const char* kSkin = "skin weights";

// Of a clip.
inline constexpr const char* kDuration = "duration";
inline constexpr const char* kTurns = "turns";  ///< With its scales and morph weights.
inline constexpr const char* kShifts = "shifts";
inline constexpr const char* kKeyRate = "keys a second";  ///< It only explains a change.
inline constexpr const char* kFault = "fault";

/// Null if the item has no such fact.
const Fact* find_fact(const Item& item, std::string_view name);

/// The text, or the numbers to the decimal place of their tolerance.
std::string value_text(const Fact& fact);

/// What a value that the file leaves out stands for. Empty if that is not known.
std::string usual_value(const std::string& name);

/// For each item, whether its name fails to tell it from the others.
std::vector<bool> find_ambiguous(std::span<const Item> items);

/// Adds the facts of their geometry and movement to the inventory's parts and clips, which match
/// the details' own. If there is no rig, it lists the model's parts first.
void sketch_parts_and_clips(const Model& model, const ModelDetails& details, Inventory& inventory);

/// Decodes each image once for all the models that hold it. Safe to use from several threads.
class TexelChecksums {
 public:
  /// With no name.
  Inventory::Picture of(std::string_view bytes);

 private:
  std::mutex mutex_;
  std::map<std::uint64_t, Inventory::Picture> known_;  ///< By the digest of the bytes.
};

Inventory take(const Model& model, TexelChecksums& checksums);

/// Inventories by the names of their models.
using Inventories = std::map<std::string, Inventory>;

/// As compact JSON in ASCII, with what `differences` needs of its first argument.
std::string to_record(const Inventories& inventories);
std::optional<Inventories> from_record(const std::string& text);

}  // namespace gouraud::inventory
