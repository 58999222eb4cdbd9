#include "apps/cli/manual.h"

#include <fmt/core.h>

#include "apps/cli/shared_options.h"

namespace gouraud::cli {
namespace {

std::string escape(std::string_view text) {
  std::string roff = "\\&";
  for (const char letter : text) {
    switch (letter) {
      case '\\': roff += "\\e"; break;
      case '-': roff += "\\-"; break;
      case '\'': roff += "\\(aq"; break;
      default: roff += letter;
    }
  }
  return roff;
}

template <class Options>
std::string list_options(const Options& options) {
  std::string roff;
  for (const auto& option : options) {
    roff += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", escape(option.names),
                        escape(option.value_name), escape(option.help));
  }
  return roff;
}

}  // namespace

std::string manual_page(const std::vector<Command>& commands) {
  std::string roff = ".TH GOURAUD 1 \"\" \"gouraud " GOURAUD_VERSION "\"\n";
  roff += ".SH NAME\ngouraud \\- " GOURAUD_DESCRIPTION "\n";
  roff += ".SH SYNOPSIS\n.B gouraud\n.I SUBCOMMAND\n[OPTIONS] [ARGUMENTS]\n.SH SUBCOMMANDS\n";
  for (const Command& command : commands) {
    roff += fmt::format(".SS {}\n{}.\n{}.PP\n.EX\n", command.name, escape(command.summary),
                        list_options(command.options));
    for (const std::string& example : command.examples) roff += escape(example) + "\n";
    roff += ".EE\n";
  }
  SharedOptions unused;
  roff += ".SH OPTIONS FOR EVERY SUBCOMMAND\n" + list_options(setting_options()) +
          list_options(general_options(unused));
  return roff + ".SH EXIT STATUS\n" + kExitStatusHelp +
         "\n.SH SEE ALSO\nscene\\-file.md and command\\-line.md, in share/doc/gouraud.\n";
}

}  // namespace gouraud::cli
