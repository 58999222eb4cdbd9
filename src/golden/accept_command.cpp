// The options of a run, written back as a command.
#include <fmt/core.h>

#include "gouraud/suite.h"
#include "platform/shell.h"

namespace gouraud {

std::string accept_command(const std::string& program, const SuiteOptions& options) {
  const SuiteOptions defaults;
  std::string command = shell_program(program) + " test";
  if (options.scenes != defaults.scenes) {
    const std::string scenes = options.scenes.string();
    command += ' ' + shell_word(scenes.starts_with('-') ? "./" + scenes : scenes);
  }

  const auto add = [&](const char* option, const std::string& value) {
    command +=
        fmt::format(" {}{}{}", option, value.starts_with('-') ? "=" : " ", shell_word(value));
  };
  if (options.references != defaults.references) add("--references", options.references.string());
  if (options.failures != defaults.failures) add("--failures", options.failures.string());
  for (const std::string& name : options.only) add("--only", name);
  for (const std::string& glob : options.filters) add("--filter", glob);
  if (options.shard_count > 1) {
    add("--shard", fmt::format("{}/{}", options.shard, options.shard_count));
  }
  for (const std::string& setting : options.settings) add("-D", setting);
  if (options.render.threads > 0) add("--threads", std::to_string(options.render.threads));
  if (!options.render.simd.empty()) add("--simd", options.render.simd);
  return command + " --update";
}

}  // namespace gouraud
