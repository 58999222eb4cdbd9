// Chooses among the builds of the stages at run time.
#pragma once

#include <memory>
#include <string>

#include "renderer/pipeline/stages.h"

namespace gouraud {

struct InstructionSet {
  std::string name;
  std::unique_ptr<Stages> (*make_stages)();
};

/// The best that this machine runs and that is no better than `cap`, which may be empty.
/// Throws Error if `cap` is unknown.
InstructionSet choose_instruction_set(const std::string& cap);

}  // namespace gouraud
