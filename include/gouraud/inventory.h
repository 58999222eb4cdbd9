// A small summary of a model, as `gouraud info` prints it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gouraud/model.h"

namespace gouraud {

/// Its lists are in the model's own order.
struct Inventory {
  struct Part {
    std::string name{};
    std::optional<std::string> parent{};
  };

  struct Surface {
    std::string name{};
    Color diffuse{};
    double opacity = 1;
    std::vector<std::string> textures{};  ///< Their names.
  };

  struct Picture {
    std::string name{};  ///< A file's path from the model's folder, or an embedded image's label.
    int width = 0;
    int height = 0;
    std::uint64_t checksum = 0;  ///< Of the texels, whatever the file's format.
  };

  struct Animation {
    std::string name{};
    double duration = 0;  ///< In seconds.
    std::string fault{};  ///< Why it cannot be played. Empty if it can.
  };

  // Of the whole model at rest.
  std::size_t triangles = 0;
  std::size_t lines = 0;
  std::size_t points = 0;
  Vec3 low{};  ///< Two corners of the bounding box.
  Vec3 high{};

  std::vector<Part> parts{};
  std::vector<Surface> materials{};
  std::vector<Picture> textures{};
  std::vector<Animation> clips{};
};

Inventory take_inventory(const Model& model);

/// A line for each thing. The lines are sorted and their numbers are rounded, so that the same
/// model, saved again, gives the same text.
std::string to_text(const Inventory& inventory);

std::string to_json(const Inventory& inventory);

}  // namespace gouraud
