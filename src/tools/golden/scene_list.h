// Which scenes a suite has, what they and their references are called, and which a run takes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gouraud/suite.h"

namespace gouraud::golden {

/// Whether the suite tests this file, and the name and the file that belong together.
bool is_tested(const std::filesystem::path& file, const SuiteOptions& options);
std::string name_of(const std::string& file, const SuiteOptions& options);
std::string file_of(const std::string& name, const SuiteOptions& options);

/// "a/b" for "a/b@002", and any other label as it is.
std::string without_view(const std::string& label);

/// The reference with this label, and the name of the scene that a reference is for.
std::filesystem::path reference_path(const std::string& label, const SuiteOptions& options);
std::string scene_name(std::filesystem::path reference, const SuiteOptions& options);

/// The labels of the PNG files under `folder`, sorted. None if there is no such folder.
std::vector<std::string> list_references(const std::filesystem::path& folder);

bool lacks_reference(const std::string& name, const SuiteOptions& options);

/// Removes the folders above `file`, up to but without `root`, for as long as they are empty.
void remove_empty_folders(const std::filesystem::path& file, const std::filesystem::path& root);

/// The files under a suite of models that are named as models of a format that is not read here.
std::vector<std::string> list_unread_models(const SuiteOptions& options);

/// The same run, with `scenes` as the suite's own folder. Where it was a part of that, `only` and
/// `filters` select the part. Throws Error if several folders could be the suite's.
SuiteOptions from_suite_folder(SuiteOptions options);

struct SceneList {
  std::vector<SceneResult> selected;  ///< With only their names and scenes filled in.
  std::vector<std::string> all;       ///< Every scene's name, sorted; empty under `only`.
};

/// Throws Error if there are no scenes, or a filter matches none.
SceneList list_scenes(const SuiteOptions& options);

}  // namespace gouraud::golden
