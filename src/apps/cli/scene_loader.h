// Loads a batch's scenes, and tells OutputFiles of every file that they read.
#pragma once

#include <cstddef>
#include <memory>

#include "apps/cli/command.h"
#include "apps/cli/outputs.h"
#include "apps/cli/plan.h"
#include "tools/golden/admission.h"

namespace gouraud::cli {

class SceneLoader {
 public:
  SceneLoader(const Plan& plan, const SharedOptions& shared, OutputFiles& files);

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
