// From the words of a command line to the subcommand that they ask for, and its help.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <limits>
#include <map>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/cli/shared_options.h"
#include "base/json_text.h"
#include "files/platform/text.h"
#include "gouraud/error.h"
#include "gouraud/model.h"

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

/// gouraud(1), as roff, from the same table as --help.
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

CLI::Option* declare(CLI::App& app, const Option& option, bool* flag) {
  return app.add_flag_callback(
      option.names, [flag] { *flag = true; }, option.help);
}

CLI::Option* declare(CLI::App& app, const Option& option, std::string* text) {
  return app.add_option(option.names, *text, option.help)->take_last();
}

CLI::Option* declare(CLI::App& app, const Option& option, std::vector<std::string>* list) {
  // The values are taken as they stand: CLI11 would otherwise split one that reads "[a,b]".
  const auto keep = [list](const CLI::results_t& values) {
    *list = values;
    return true;
  };
  CLI::Option* declared = app.add_option(option.names, keep, option.help)->take_all();
  return declared->get_positional() ? declared->expected(1, -1)->allow_extra_args() : declared;
}

CLI::Option* declare(CLI::App& app, const Option& option, Count count) {
  const auto keep = [count, names = option.names](const CLI::results_t& values) {
    *count.value = parse_count(values.back(), names, count.min, count.max);
    return true;
  };
  return app.add_option(option.names, keep, option.help)->take_last();
}

void declare(CLI::App& app, const std::vector<Option>& options, const std::string& group) {
  for (const Option& option : options) {
    std::visit([&](auto target) { return declare(app, option, target); }, option.target)
        ->type_name(option.value_name)
        ->required(option.required)
        ->group(group);
  }
}

using SettingOptions = std::map<const CLI::Option*, SettingOption>;

void declare_settings(CLI::App& app, SettingOptions& declared) {
  for (const SettingOption& setting : setting_options()) {
    CLI::Option* option = setting.value_name.empty()
                              ? app.add_flag(setting.names)
                              : app.add_option(setting.names)->type_name(setting.value_name);
    declared.emplace(option->description(setting.help)->take_all()->group("Scene"), setting);
  }
}

std::vector<std::string> settings_in_order(const CLI::App& app, const SettingOptions& declared) {
  std::vector<std::string> settings;
  std::map<const CLI::Option*, std::size_t> uses;
  for (const CLI::Option* option : app.parse_order()) {
    const auto found = declared.find(option);
    if (found == declared.end()) continue;
    const SettingOption& setting = found->second;
    const CLI::results_t& values = option->results();
    const std::size_t use = uses[option]++;
    if (setting.gathers && use + 1 < values.size()) continue;
    const std::vector<std::string> expanded =
        setting.expand(setting.gathers ? json_text(values) : values.at(use));
    settings.insert(settings.end(), expanded.begin(), expanded.end());
  }
  return settings;
}

std::string list_examples(const std::vector<std::string>& examples) {
  std::string text = "Examples:";
  for (const std::string& example : examples) text += "\n  " + example;
  return text;
}

std::string version_text() {
  std::string text =
      "gouraud " GOURAUD_VERSION " (" + instruction_set({}) + ")\nThis machine runs:";
  for (const std::string& name : instruction_sets()) text += " " + name;
  return text;
}

// For a command line that does not start with a subcommand.
Error no_such_command(const std::string& word, const std::vector<Command>& commands) {
  std::string advice;
  for (const Command& command : commands) {
    advice += (advice.empty() ? "start with one of " : ", ") + command.name;
  }
  if (is_model_file(word) || word.ends_with(".toml")) {
    advice = "to draw it, run: gouraud render " + shell_word(word);
  }
  return Error({fmt::format("'{}' is no subcommand; {}", word, advice)});
}

// CLI11 would take the --sheet of "-o --sheet" as the name of a file.
void refuse_options_as_values(const CLI::App& subcommand, const std::vector<std::string>& words) {
  const auto option = [&](const std::string& word) {
    return word.starts_with('-') ? subcommand.get_option_no_throw(word) : nullptr;
  };
  for (std::size_t i = 1; i + 1 < words.size() && words[i] != "--"; ++i) {
    if (option(words[i]) == nullptr || option(words[i])->get_items_expected_min() == 0) continue;
    const std::string& value = words[++i];
    if (option(value.substr(0, value.find('='))) == nullptr) continue;
    throw Error({fmt::format("{} needs a value, and {} is an option; give the value after {}",
                             words[i - 1], value, words[i - 1])});
  }
}

std::string overview(const std::vector<Command>& commands) {
  std::vector<std::string> examples;
  for (const Command& command : commands) {
    if (!command.examples.empty()) examples.push_back(command.examples.front());
  }
  return list_examples(examples) +
         "\n\nRun 'gouraud SUBCOMMAND --help' for its options.\n"
         "Exit status: " +
         kExitStatusHelp;
}

}  // namespace

const Command* parse_arguments(const std::vector<std::string>& words,
                               const std::vector<Command>& commands, SharedOptions& shared) {
  CLI::App app(GOURAUD_DESCRIPTION, "gouraud");
  app.allow_windows_style_options(false);  // "/models/a.obj" is a path there too.
  app.require_subcommand(0, 1)->footer(overview(commands));
  app.set_version_flag("--version", version_text,
                       "Print the version and the instruction set in use");

  app.add_flag_callback(
      "--manual",
      [&] {
        print_result(manual_page(commands));
        throw CLI::Success();
      },
      "Print the manual page, as roff");

  SettingOptions settings;
  for (const Command& command : commands) {
    CLI::App& subcommand = *app.add_subcommand(command.name, command.summary);
    subcommand.footer(list_examples(command.examples));
    if (std::ranges::count(words, command.name) == 0) continue;  // Declaring takes time.
    declare(subcommand, command.options, subcommand.get_help_ptr()->get_group());
    declare_settings(subcommand, settings);
    declare(subcommand, general_options(shared), "General");
    if (words.size() > 1 && words[1] == command.name) refuse_options_as_values(subcommand, words);
  }

  // CLI11 would split a word such as "[a,b]", even after "--".
  const bool passes_on = words.size() > 1 && std::ranges::any_of(commands, [&](const Command& c) {
                           return c.name == words[1] && c.passed_on != nullptr;
                         });
  const auto end = passes_on ? std::ranges::find(words, "--") : words.end();
  try {
    // CLI11 takes them last first, without the program's name.
    app.parse(std::vector<std::string>(std::reverse_iterator(end),
                                       words.rend() - (words.empty() ? 0 : 1)));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    const std::string name = chosen.empty() ? "" : chosen.front()->get_name();
    const std::string& first = words.at(1);
    if (first == "help") {
      print_result(app.help());  // That of the subcommand, if one follows.
      return nullptr;
    }
    if (first != name && !first.starts_with('-')) throw no_such_command(first, commands);
    if (first != name && !name.empty()) {
      throw Error({fmt::format("{} stands before '{}'; put options after it", first, name)});
    }
    throw Error(
        {fmt::format("{}; see 'gouraud {}--help'", error.what(), name.empty() ? "" : name + " ")});
  }

  for (const Command& command : commands) {
    const CLI::App& subcommand = *app.get_subcommand(command.name);
    if (!subcommand.parsed()) continue;
    if (end != words.end())
      command.passed_on->insert(command.passed_on->end(), end + 1, words.end());
    shared.settings = settings_in_order(subcommand, settings);
    if (!shared.simd.empty()) instruction_set(shared.render_options());  // Throws if unknown.
    return &command;
  }
  print_note(app.help());
  throw Error({"no subcommand was given; try 'gouraud render model.obj'"});
}

int parse_count(std::string_view text, std::string_view option, int min, int max) {
  int value = 0;
  const char* const end = text.data() + text.size();
  const std::from_chars_result read = std::from_chars(text.data(), end, value);
  if (read.ec != std::errc() || read.ptr != end || value < min || value > max) {
    throw Error(
        {fmt::format("{} is '{}'; give a whole number from {} to {}", option, text, min, max)});
  }
  return value;
}

Shard parse_shard(std::string_view text) {
  if (text.empty()) return {};
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) {
    throw Error({fmt::format("--shard is '{}'; give I/N, as in 2/8 for the second of 8", text)});
  }
  const int count =
      parse_count(text.substr(slash + 1), "N in --shard I/N", 1, std::numeric_limits<int>::max());
  return {parse_count(text.substr(0, slash), "I in --shard I/N", 1, count), count};
}

}  // namespace gouraud::cli
