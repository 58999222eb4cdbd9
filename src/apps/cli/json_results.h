// What --json prints for render, bench and init. One file holds them because the JSON library is
// slow to compile.
#pragma once

#include <cstddef>
#include <string>

#include "apps/cli/batch.h"
#include "apps/cli/plan.h"

namespace gouraud::cli {

struct Timings {
  int width = 0;
  int height = 0;
  std::size_t triangles = 0;
  int frames = 0;
  int threads = 0;
  std::string instruction_set{};
  double load_ms = 0;
  double frame_ms = 0;  ///< The median.
  double fastest_ms = 0;
  double slowest_ms = 0;
  double encode_ms = 0;
};

std::string to_json(const Plan& plan, const BatchResult& result);
std::string to_json(const Timings& timings);
std::string scene_to_json(const std::string& text);

}  // namespace gouraud::cli
