// What the reports of a suite share. They give failures as a reviewer wants them: a scene's views
// together, and scenes under the file to blame.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gouraud/suite.h"

namespace gouraud::golden {

/// A scene of which some view failed.
struct FailedScene {
  std::span<const SceneResult> views;  ///< All of them.
  const SceneResult* worst = nullptr;

  /// One line, which says how many views failed if there are several.
  std::string summary() const;
};

/// One finding: several scenes that fail for one reason and no other, or one scene alone.
struct FailureGroup {
  std::vector<FailedScene> scenes{};
  std::string relation{};  ///< Of the scenes to the files: "53 models use". Empty for one alone.
  std::vector<std::filesystem::path> files{};
  std::string remark{};  ///< After those: ", which has changed".

  bool is_shared() const { return !relation.empty(); }

  /// Those three in one line. `quoted` is given the files' names.
  std::string heading(const std::function<std::string(const std::string&)>& quoted) const;
};

/// The references that a scene has left behind, or one of a view that it no longer has.
struct Orphan {
  std::string name;  ///< The scene's.
  std::vector<std::filesystem::path> references;

  /// "a.glb@000.png and 3 more views"
  std::string paths() const;
};

/// `references` are in order.
std::vector<Orphan> group_orphans(const std::vector<std::filesystem::path>& references,
                                  const SuiteResult& suite);

/// "this reference has no model"
std::string orphan_text(const Orphan& orphan, const SuiteResult& suite);

inline constexpr const char* kNothingChanged = "no part, material or clip changed";

/// Up to `most` of the scene's changes, each on a new line, if its summary leaves some out.
std::string changes_text(const SceneResult& scene, std::size_t most);

/// The first of those that fail most.
const SceneResult* worst_of(std::span<const SceneResult> views);

/// The groups that share a file come first, the largest first. They point into `suite`.
std::vector<FailureGroup> group_failures(const SuiteResult& suite);

/// The command that runs the suite again, but for the options that choose scenes or update them.
std::string test_command(const std::string& program, const SuiteOptions& options);

/// An option and its value, after a space, as the shell takes them.
std::string option_text(const char* option, const std::string& value);

/// The command that accepts the suite's images as they are now, or empty if there is none to
/// accept.
std::string accept_all(const std::string& program, const SuiteResult& suite);

/// The same for some of its scenes.
std::string accept_some(const std::string& program, const SuiteResult& suite,
                        std::span<const FailedScene> scenes);

/// The same for the scenes that were only saved again. Empty for any other group.
std::string accept_resaved(const std::string& program, const SuiteResult& suite,
                           const FailureGroup& group);

/// The views of the scene that `suite.scenes[index]` is one of.
std::span<const SceneResult> views_of(const SuiteResult& suite, std::size_t index);

/// The views of one scene count as one.
std::int64_t scene_count(const SuiteResult& suite);

/// "scene" or "model".
inline const char* noun_of(const SuiteResult& suite) {
  return suite.options.models ? "model" : "scene";
}

inline std::string counted(std::int64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// What a `text` adds to its summary, with the line break that comes first.
inline std::string after_first_line(const std::string& text) {
  return text.substr(std::min(text.find('\n'), text.size()));
}

/// The first few items' `text()`, each on a new line, with the title beside the first.
template <class Item>
std::string list_text(const char* title, const std::vector<Item>& items) {
  constexpr std::size_t kListed = 8;
  std::string text;
  for (std::size_t i = 0; i < std::min(items.size(), kListed); ++i) {
    text += fmt::format("\n  {:<12}{}", i == 0 ? title : "", items[i].text());
  }
  if (items.size() > kListed)
    text += fmt::format("\n  {:<12}and {} more", "", items.size() - kListed);
  return text;
}

}  // namespace gouraud::golden
