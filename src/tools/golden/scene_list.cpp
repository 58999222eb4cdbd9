#include "tools/golden/scene_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "files/model/model_format.h"
#include "files/platform/folder.h"
#include "gouraud/model.h"

namespace gouraud::golden {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSceneSuffix = ".toml";

/// The files, by name.
using Files = std::map<std::string, std::string>;

std::vector<std::string> tested_files(const SuiteOptions& options) {
  return find_files(options.scenes, [&](const fs::path& file) { return is_tested(file, options); });
}

Files named_files(const SuiteOptions& options) {
  Files files;
  for (const std::string& name : options.only) {
    const fs::path path = fs::path(name).lexically_normal();
    std::error_code absent;
    const bool is_misspelt = options.models
                                 ? !is_model_file(path)
                                 : name.ends_with(kSceneSuffix) &&
                                       !fs::exists(options.scenes / (name + kSceneSuffix), absent);
    if (path.empty() || path.has_root_path() || *path.begin() == ".." || is_misspelt) {
      throw Error({fmt::format("'{}' is no {}'s name; give its path from '{}', {}", name,
                               options.models ? "model" : "scene", options.scenes.string(),
                               options.models ? "with its extension" : "without .toml")});
    }
    files[path.generic_string()] = file_of(path.generic_string(), options);
  }

  // A scene file's extension may be in capitals.
  const auto is_absent = [&](const Files::value_type& scene) {
    std::error_code absent;
    return !fs::exists(options.scenes / scene.second, absent);
  };
  if (std::ranges::none_of(files, is_absent)) return files;
  for (const std::string& file : tested_files(options)) {
    if (const auto named = files.find(name_of(file, options)); named != files.end())
      named->second = file;
  }
  return files;
}

/// A model that has references is always tested, and is then an error where it cannot be read.
bool is_passed_over(const std::string& file, const SuiteOptions& options) {
  const std::optional<ModelFormat> format = is_model_file(file) ? model_format(file) : std::nullopt;
  return format && lacks_importer(*format) && lacks_reference(file, options);
}

Files all_files(const SuiteOptions& options) {
  Files files;
  for (const std::string& file : tested_files(options)) {
    if (is_passed_over(file, options)) continue;
    // "a.toml" sorts before "a@000.toml", whose reference could be a view of it.
    const std::string name = name_of(file, options);
    if (const auto other = files.find(without_view(name)); other != files.end()) {
      throw Error({fmt::format("it could share its reference with '{}'; rename one", other->second),
                   (options.scenes / file).string()});
    }
    files[name] = file;
  }
  if (!files.empty()) return files;
  throw Error(
      {options.models
           ? fmt::format("there are no models ({}) in this folder; name the folder that has them",
                         kModelExtensions)
           : "there are no scenes (*.toml) in this folder; name the folder that "
             "has them, or add --models to test models",
       options.scenes.string()});
}

bool matches(const std::string& filter, const Files::value_type& scene) {
  return matches_wildcard(filter, scene.first) || matches_wildcard(filter, scene.second);
}

}  // namespace

bool is_tested(const fs::path& file, const SuiteOptions& options) {
  return options.models ? is_model_file(file) : extension_of(file) == kSceneSuffix;
}

std::string name_of(const std::string& file, const SuiteOptions& options) {
  return options.models ? file : file.substr(0, file.rfind('.'));
}

std::string file_of(const std::string& name, const SuiteOptions& options) {
  return options.models ? name : name + kSceneSuffix;
}

std::string without_view(const std::string& label) {
  return matches_wildcard("*@[0-9][0-9][0-9]", label) ? label.substr(0, label.rfind('@')) : label;
}

fs::path reference_path(const std::string& label, const SuiteOptions& options) {
  return options.references / (label + ".png");
}

std::string scene_name(fs::path reference, const SuiteOptions& options) {
  return without_view(
      reference.replace_extension().lexically_relative(options.references).generic_string());
}

std::vector<std::string> list_references(const fs::path& folder) {
  std::error_code absent;
  if (!fs::is_directory(folder, absent)) return {};
  std::vector<std::string> labels =
      find_files(folder, [](const fs::path& file) { return file.extension() == ".png"; });
  for (std::string& label : labels) label.resize(label.rfind('.'));
  std::sort(labels.begin(), labels.end());
  return labels;
}

bool lacks_reference(const std::string& name, const SuiteOptions& options) {
  std::error_code absent;
  return !fs::exists(reference_path(name, options), absent) &&
         !fs::exists(reference_path(name + "@000", options), absent);
}

void remove_empty_folders(const fs::path& file, const fs::path& root) {
  std::error_code unknown;
  for (fs::path folder = file.parent_path();
       fs::is_directory(fs::symlink_status(folder, unknown)) && !is_same_file(folder, root) &&
       fs::remove(folder, unknown);) {
    folder = folder.parent_path();
  }
}

std::vector<std::string> list_unread_models(const SuiteOptions& options) {
  constexpr std::string_view kExtensions =
      " .3dm .3ds .3mf .abc .amf .b3d .blend .c4d .dae .dxf .fbx .ifc .iges .igs .iqm .lwo .ma .max"
      " .mb .md2 .md3 .md5mesh .mdl .ms3d .off .pmd .pmx .skp .smd .step .stp .usd .usda .usdc"
      " .usdz .vox .wrl .x .x3d .ztl ";
  std::vector<std::string> files = find_files(options.scenes, [&](const fs::path& file) {
    return kExtensions.find(' ' + extension_of(file) + ' ') != std::string_view::npos;
  });
  std::erase_if(files, [&](const std::string& file) {
    const auto is_match = [&](const std::string& glob) { return matches_wildcard(glob, file); };
    return (is_model_file(file) && !is_passed_over(file, options)) ||
           (!options.filters.empty() && std::ranges::none_of(options.filters, is_match));
  });
  return files;
}

SceneList list_scenes(const SuiteOptions& options) {
  if (options.shard < 1 || options.shard > options.shard_count) {
    throw Error({fmt::format("there is no shard {}/{}; count them from 1", options.shard,
                             options.shard_count)});
  }
  const Files files = options.only.empty() ? all_files(options) : named_files(options);
  for (const std::string& filter : options.filters) {
    const auto is_match = [&](const auto& scene) { return matches(filter, scene); };
    if (std::any_of(files.begin(), files.end(), is_match)) continue;
    throw Error({fmt::format("no scene matches the filter '{}'; match a whole name, such as '{}'",
                             filter, files.begin()->first),
                 options.scenes.string()});
  }

  // Dealing the scenes out in turn spreads a folder of slow ones over all the shards.
  SceneList list;
  int matching = 0;
  for (const auto& scene : files) {
    if (options.only.empty()) list.all.push_back(scene.first);
    const auto is_match = [&](const std::string& filter) { return matches(filter, scene); };
    const bool passes = options.filters.empty() ||
                        std::any_of(options.filters.begin(), options.filters.end(), is_match);
    if (passes && matching++ % options.shard_count == options.shard - 1 && !options.orphans_only) {
      list.selected.push_back({scene.first, options.scenes / scene.second});
    }
  }
  return list;
}

}  // namespace gouraud::golden
