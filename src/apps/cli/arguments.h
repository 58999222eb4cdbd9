// From the words of a command line to the subcommand that they ask for.
#pragma once

#include <vector>

#include "apps/cli/command.h"

namespace gouraud::cli {

/// Fills in `shared` and the chosen command's own options, and returns that command. Returns null
/// if it has already answered, as it does for --help. Throws Error if the words make no sense.
const Command* parse_arguments(const std::vector<std::string>& words,
                               const std::vector<Command>& commands, SharedOptions& shared);

}  // namespace gouraud::cli
