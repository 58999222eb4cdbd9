// Cameras in JSON, with the keys of a scene's [camera]: as --cameras reads them and --json prints.
#pragma once

#include <cstddef>
#include <string>

#include "base/json_text.h"
#include "gouraud/camera.h"
#include "gouraud/error.h"

namespace gouraud::cli {

class CameraList {
 public:
  /// With no file, the list is empty. Throws Error if an entry has a key or a type that is wrong.
  explicit CameraList(std::string file);

  std::size_t size() const { return entries_.size(); }

  /// The scene's `camera` with the keys of one entry.
  Camera apply(std::size_t entry, Camera camera) const;

  std::string text(std::size_t entry) const { return entries_[entry].dump(); }

  /// Makes the diagnostic name this file and the entry.
  Diagnostic locate(std::size_t entry, Diagnostic diagnostic) const;

 private:
  std::string file_;
  nlohmann::json entries_ = nlohmann::json::array();  ///< Its keys are sorted, unlike a Json's.
};

/// The keys that give the same view again.
Json describe_camera(const Camera& placed, const ImageSettings& image);

}  // namespace gouraud::cli
