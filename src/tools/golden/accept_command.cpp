// The options of a run, written back as a command.
#include <fmt/core.h>

#include <algorithm>

#include "files/platform/text.h"
#include "tools/golden/wording.h"

namespace gouraud {

std::string golden::option_text(const char* option, const std::string& value) {
  return fmt::format(" {}{}{}", option, value.starts_with('-') ? "=" : " ", shell_word(value));
}

std::string golden::test_command(const std::string& program, const SuiteOptions& options) {
  const SuiteOptions defaults;
  std::string command = shell_program(program) + " test";
  if (options.scenes != defaults.scenes) {
    const std::string scenes = options.scenes.string();
    command += ' ' + shell_word(scenes.starts_with('-') ? "./" + scenes : scenes);
  }

  const auto add = [&](const char* option, const std::string& value) {
    command += option_text(option, value);
  };
  if (options.models) command += " --models";
  if (!options.model_scene.empty()) add("--scene", options.model_scene.string());
  if (options.turntable > 0) add("--turntable", std::to_string(options.turntable));
  if (options.references != defaults.references) add("--references", options.references.string());
  if (options.failures != defaults.failures) add("--failures", options.failures.string());
  for (const std::string& setting : options.settings) add("-D", setting);
  if (options.render.threads > 0) add("--threads", std::to_string(options.render.threads));
  if (!options.render.simd.empty()) add("--simd", options.render.simd);
  return command;
}

std::string accept_command(const std::string& program, const SuiteOptions& options) {
  using golden::option_text;
  std::string command = golden::test_command(program, options);
  for (const std::string& name : options.only) command += option_text("--only", name);
  for (const std::string& glob : options.filters) command += option_text("--filter", glob);
  if (options.shard_count > 1) {
    command += fmt::format(" --shard {}/{}", options.shard, options.shard_count);
  }
  if (options.reviewed) command += fmt::format(" --reviewed {:016x}", *options.reviewed);
  return command + (options.prune ? " --update --prune" : " --update");
}

std::string golden::accept_all(const std::string& program, const SuiteResult& suite) {
  const auto acceptable = std::mem_fn(&SceneResult::acceptable);
  if (std::none_of(suite.scenes.begin(), suite.scenes.end(), acceptable)) return "";
  SuiteOptions options = suite.options;
  options.reviewed = suite.digest();
  return accept_command(program, options);
}

std::string golden::accept_some(const std::string& program, const SuiteResult& suite,
                                std::span<const FailedScene> scenes) {
  SuiteResult alone{suite.options};
  alone.options.only.clear();
  for (const FailedScene& scene : scenes) {
    alone.scenes.insert(alone.scenes.end(), scene.views.begin(), scene.views.end());
    alone.options.only.push_back(scene.views.front().name);
  }
  alone.options.prune = false;
  alone.options.filters.clear();
  alone.options.shard = alone.options.shard_count = 1;
  return accept_all(program, alone);
}

std::string golden::accept_resaved(const std::string& program, const SuiteResult& suite,
                                   const FailureGroup& group) {
  const bool is_resaved = group.is_shared() && group.files.empty();
  return is_resaved ? accept_some(program, suite, group.scenes) : "";
}

}  // namespace gouraud
