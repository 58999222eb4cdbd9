// The options that every subcommand takes.
#pragma once

#include <string>
#include <vector>

#include "apps/cli/command.h"

namespace gouraud::cli {

/// An option that stands for scene settings. They apply in the order of the command line.
struct SettingOption {
  std::string names;
  std::string value_name;  ///< Empty for a flag.
  std::string help;
  /// Each "KEY=VALUE" that the option's value stands for. Throws Error if it is malformed.
  std::vector<std::string> (*expand)(const std::string& value);
  bool gathers = false;  ///< It expands once, with all its values as one list in TOML.
};

std::vector<SettingOption> setting_options();

/// The others, bound to `shared`.
std::vector<Option> general_options(SharedOptions& shared);

}  // namespace gouraud::cli
