// Finds a change to the scene under which mistakes that give one image give different ones.
#pragma once

#include <string>
#include <vector>

#include "tools/diagnose/case.h"

namespace gouraud::diagnosis {

/// A sentence that names the change, as settings for `-D`. Each change is tried by drawing it.
std::string tell_apart(const Case& problem, const std::vector<std::size_t>& mistakes);

}  // namespace gouraud::diagnosis
