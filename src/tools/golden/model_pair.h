// Two models against each other, with no references: what `gouraud compare` does for models.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gouraud/scene_file.h"
#include "gouraud/suite.h"

namespace gouraud::golden {

struct ModelPair {
  /// As if the new model had been tested, with the old one's file for each view's reference.
  SuiteResult suite{};
  std::vector<Image> expected{};  ///< One for each view.
  std::vector<Image> actual{};

  /// The view that differs most.
  std::size_t worst_view() const;
};

/// Each scene holds one model. Both are drawn from the old one's cameras or, if the new one does
/// not fit those, from cameras that show both. Throws Error.
ModelPair compare_models(const LoadedScene& before, const LoadedScene& after,
                         const RenderOptions& options);

std::string to_text(const ModelPair& pair);
std::string to_json(const ModelPair& pair);
std::string to_html(const ModelPair& pair);

}  // namespace gouraud::golden
