// The table of subcommands. Each is defined in the file of its name.
#include "cli/command.h"

namespace gouraud::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  return commands;
}

}  // namespace gouraud::cli
