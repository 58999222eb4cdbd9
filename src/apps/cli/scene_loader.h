// Loads a batch's scenes.
#pragma once

#include <filesystem>
#include <functional>

#include "apps/cli/command.h"
#include "apps/cli/plan.h"
#include "tools/golden/admission.h"

namespace gouraud::cli {

class SceneLoader {
 public:
  /// `on_file` is told of every file that the scenes read.
  SceneLoader(const Plan& plan, const SharedOptions& shared,
              std::function<void(const std::filesystem::path&)> on_file = {});

  /// Safe to call from several threads. Throws Error.
  LoadedScene load(const Frame& frame) const;

  /// A model's textures are known only once it is loaded, and an earlier image may be ready before
  /// then. So this loads, ahead of their turn, the scenes that could name a file that the batch is
  /// to replace. Each image can then go to its place as soon as it is drawn.
  void protect_later_inputs() const;

 private:
  const Plan& plan_;
  LoadOptions options_;
};

}  // namespace gouraud::cli
