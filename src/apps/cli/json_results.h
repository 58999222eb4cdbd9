// What --json prints for render and init.
#pragma once

#include <cstddef>
#include <string>

#include "apps/cli/batch.h"
#include "apps/cli/plan.h"

namespace gouraud::cli {

std::string to_json(const Plan& plan, const BatchResult& result);
std::string scene_to_json(const std::string& text);

}  // namespace gouraud::cli
