// The vectorised half of the renderer. kernels.cpp is compiled once for each instruction set.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "prepare/frame.h"

namespace gouraud {

/// One thread's working memory, and the stages that use it.
class Kernels {
 public:
  virtual ~Kernels() = default;

  /// Appends those of a draw's meshlets, from `first` up to `end`, that may be in the picture.
  virtual void bound_meshlets(const Frame& frame, int draw, int first, int end,
                              std::vector<BinnedMeshlet>& found) const = 0;

  /// Writes one tile of `image`. `meshlets` holds all that touch it, and is reordered.
  virtual Progress render_tile(const Frame& frame, const Rectangle& tile,
                               std::span<BinnedMeshlet> meshlets, Image& image) = 0;
};

struct InstructionSet {
  std::string name;
  std::unique_ptr<Kernels> (*make_kernels)();
};

/// The best that this machine runs and that is no better than `cap`, which may be empty.
/// Throws Error if `cap` is unknown.
InstructionSet choose_instruction_set(const std::string& cap);

}  // namespace gouraud
