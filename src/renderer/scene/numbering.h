// The numbers that the object, part and material buffers hold, and their names.
#pragma once

#include <string>
#include <vector>

#include "gouraud/scene.h"

namespace gouraud {

/// It is valid while the objects are.
class Numbering {
 public:
  explicit Numbering(const std::vector<Object>& objects);

  /// Each object's parts have numbers of their own. A line or a point is triangle -1.
  int part(int object, int triangle) const;

  /// As in a scene file, a name means the same material in every object. Two of one name within an
  /// object stay two.
  int material(int object, int index) const { return materials_[first_material_[object] + index]; }

  std::vector<std::string> part_names() const;
  std::vector<std::string> material_names;

 private:
  const std::vector<Object>& objects_;
  std::vector<int> first_part_;
  std::vector<int> first_material_;  ///< In `materials_`.
  std::vector<int> materials_;
};

}  // namespace gouraud
