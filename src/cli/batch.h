// Carries out a Plan. Several frames are in flight at once, so that one loads while another is
// drawn and a third is encoded, but they are reported in order.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/plan.h"

namespace gouraud::cli {

struct Picture {
  Output output{};
  bool written = false;
  int width = 0;
  int height = 0;
  std::vector<DepthScale> depth_scales{};  ///< One for each of its frames that shows depth.
};

struct BatchResult {
  std::vector<Picture> pictures{};  ///< One for each of the plan's outputs.
  std::vector<Diagnostic> errors{};
  Warnings warnings{};
};

/// Prints errors, warnings and progress as it goes. A bad input fails only its own pictures.
BatchResult run_batch(const Plan& plan, const SharedOptions& shared);

}  // namespace gouraud::cli
