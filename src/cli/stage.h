// One scene of a batch, loaded once and shared by the frames of its turntable.
#pragma once

#include <cstddef>
#include <filesystem>
#include <mutex>
#include <optional>
#include <vector>

#include "gouraud/render.h"
#include "gouraud/scene_file.h"

namespace gouraud::cli {

struct DrawnFrame {
  Image image{};
  Warnings warnings{};
  std::optional<DepthScale> depth{};  ///< Set under `--show depth`.
};

class Stage {
 public:
  /// Loads the scene and, if `turns` is more than 0, fits its turntable. Throws Error.
  Stage(const std::filesystem::path& input, const LoadOptions& load, RenderOptions render,
        int turns);

  const LoadedScene& loaded() const { return loaded_; }

  /// Safe to call from several threads. Throws Error, with file and line.
  DrawnFrame draw(std::size_t turn);

 private:
  Renderer take_renderer();

  LoadedScene loaded_;
  RenderOptions options_;
  std::vector<Camera> cameras_;
  std::mutex mutex_;
  std::vector<Renderer> idle_;  ///< Kept between frames for their working memory.
};

}  // namespace gouraud::cli
