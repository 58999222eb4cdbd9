// The table of subcommands. Each is defined in the file of its name.
#include "apps/cli/command.h"

namespace gouraud::cli {

Command render_command();
Command init_command();
Command compare_command();
Command test_command();
Command explain_command();
Command export_command();
Command view_command();
Command bench_command();

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.push_back(render_command());
  commands.push_back(init_command());
  commands.push_back(compare_command());
  commands.push_back(test_command());
  commands.push_back(explain_command());
  commands.push_back(export_command());
  commands.push_back(view_command());
  commands.push_back(bench_command());
  return commands;
}

}  // namespace gouraud::cli
