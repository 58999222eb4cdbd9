// A small summary of all that a model holds, drawn or not, and how two models differ.
//
//   const Inventory before = take_inventory(load_model("old.glb"));
//   for (const ModelChange& change : differences(before, take_inventory(load_model("new.glb"))))
//     std::puts(change.text.c_str());
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "gouraud/model.h"

namespace gouraud {

/// Its lists are in the model's own order, which `differences` and `to_text` ignore.
struct Inventory {
  /// One thing that is true of a part, a material or a clip. What has its usual value is left out.
  struct Fact {
    enum class Kind {
      kValue,   ///< Text or numbers, as the file gives them.
      kImage,   ///< The text is the image's size and a checksum of its texels.
      kSketch,  ///< The numbers are sums that stand for much data, such as a mesh's normals.
    };

    Kind kind = Kind::kValue;
    std::string name{};
    std::string text{};
    std::vector<double> numbers{};
    double tolerance = 0;          ///< How far rounding may move each number.
    double gain = 0;               ///< How much further, for each unit of Item::rounding.
    std::filesystem::path file{};  ///< An image's, if it has one.
  };

  struct Item {
    std::string name{};
    bool is_named = true;  ///< False: the name is made from its number in the file.
    double rounding = 0;   ///< The last decimal place of a part's positions, such as 0.0001.
    std::vector<Fact> facts{};
  };

  struct Picture {
    std::string name{};  ///< A file's path from the model's folder, or an embedded image's label.
    bool is_embedded = false;
    int width = 0;  ///< 0 if it cannot be decoded. The checksum is then of its bytes.
    int height = 0;
    std::uint64_t checksum = 0;  ///< Of the texels, whatever the file's format.
  };

  // Of the whole model at rest.
  std::size_t triangles = 0;
  std::size_t lines = 0;
  std::size_t points = 0;
  Vec3 low{};  ///< Two corners of the bounding box.
  Vec3 high{};

  std::vector<Item> parts{};
  std::vector<Item> materials{};
  std::vector<Item> clips{};
  std::vector<Picture> textures{};
};

/// Reads the images that are not drawn, too. Throws Error if one cannot be read.
Inventory take_inventory(const Model& model);

struct ModelChange {
  std::string text{};            ///< One line, such as "the clip 'Walk' is gone".
  std::filesystem::path file{};  ///< If the change is to an image, its file.
};

/// None if `after` is the same model, perhaps saved in another order or with other rounding. The
/// first change of each sort comes before the second of any.
std::vector<ModelChange> differences(const Inventory& before, const Inventory& after);

/// Sorted lines with rounded numbers, so that the same model, saved again, gives the same text.
std::string to_text(const Inventory& inventory);

std::string to_json(const Inventory& inventory);

}  // namespace gouraud
