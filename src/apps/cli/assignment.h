// The assignment's steps, which are built into the command from docs/assignment/scenes.
#pragma once

#include <map>
#include <string>

namespace gouraud::cli {

struct Step {
  int number = 0;     ///< From 1.
  std::string title;  ///< "Vertex colours".
  std::string scene;  ///< "02-colors.toml".
  /// The scene and the files that it names, by their paths from its folder.
  std::map<std::string, std::string> files;
};

int step_count();

/// Seed 0 gives the published files. Another changes their numbers and nothing else, in the same
/// way on every machine.
Step make_step(int number, int seed);

}  // namespace gouraud::cli
