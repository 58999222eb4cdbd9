// The manual page, made from the same table as --help.
#pragma once

#include <string>
#include <vector>

#include "apps/cli/command.h"

namespace gouraud::cli {

/// gouraud(1), as roff.
std::string manual_page(const std::vector<Command>& commands);

}  // namespace gouraud::cli
