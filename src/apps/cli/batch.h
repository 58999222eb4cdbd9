// Carries out a Plan. Several frames are in flight at once, so that one loads while another is
// drawn and a third is encoded, but they are reported in order.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "apps/cli/command.h"
#include "apps/cli/plan.h"
#include "apps/cli/posed_scene.h"
#include "apps/cli/sheet.h"

namespace gouraud::cli {

/// What is known of one image of one frame.
struct Shot {
  std::size_t frame = 0;
  bool drawn = false;
  Show show = Show::kColor;
  Rectangle place{};  ///< In its file.
  Camera camera{};
  ImageSettings image{};
  double time = 0;
  std::optional<Vec2> origin{};  ///< As DrawnFrame's.
  Names names{};
  std::optional<DepthScale> depth_scale{};
};

/// One file of an Output.
struct Picture {
  const Output* output = nullptr;
  std::filesystem::path path{};
  bool written = false;
  int width = 0;
  int height = 0;
  std::vector<Shot> shots{};  ///< One, or a sheet's cells. They are kept only for --json.
};

struct BatchResult {
  std::vector<Picture> pictures{};
  std::vector<Diagnostic> errors{};
  Warnings warnings{};
};

/// Prints errors, warnings and progress as it goes. A bad input fails only its own images.
BatchResult run_batch(const Plan& plan, const SharedOptions& shared);

}  // namespace gouraud::cli
