#include "golden/scene_list.h"

#include <fmt/core.h>
#include <fnmatch.h>
#include <strings.h>

#include <algorithm>

namespace gouraud::golden {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSceneSuffix = ".toml";

/// `ancestors` holds the real folders that lead here, so that a link back to one is not followed.
void walk(const fs::path& folder, const std::string& prefix, const std::string& suffix,
          std::vector<fs::path> ancestors, std::vector<std::string>& found) {
  fs::path real = fs::canonical(folder);
  if (std::count(ancestors.begin(), ancestors.end(), real) > 0) return;
  ancestors.push_back(std::move(real));

  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.')) continue;
    std::error_code broken_link;
    if (entry.is_directory(broken_link)) {
      walk(entry.path(), prefix + name + '/', suffix, ancestors, found);
    } else if (name.size() > suffix.size() &&
               strcasecmp(&name[name.size() - suffix.size()], suffix.c_str()) == 0) {
      found.push_back(prefix + name);
    }
  }
}

std::string name_of(const std::string& file) { return file.substr(0, file.rfind('.')); }

/// The scene files in order of name. Two with one name would share a reference.
std::vector<std::string> scene_files(const SuiteOptions& options) {
  std::vector<std::string> files;
  std::error_code unknown;
  if (fs::status(options.scenes, unknown).type() == fs::file_type::not_found) {
    throw Error(
        {"there is no such folder or file; give the path of your scenes, or start a suite with "
         "`gouraud init model.obj -o scenes/`",
         options.scenes.string()});
  }
  if (options.only.empty()) files = find_files(options.scenes, kSceneSuffix);
  for (const std::string& name : options.only) {
    const fs::path path = fs::path(name).lexically_normal();
    const bool is_file_name = name.ends_with(kSceneSuffix) &&
                              !fs::exists(options.scenes / (name + kSceneSuffix), unknown);
    if (path.empty() || path.is_absolute() || *path.begin() == ".." || is_file_name) {
      throw Error({fmt::format("'{}' is no scene's name; give its path from '{}', without {}", name,
                               options.scenes.string(), kSceneSuffix)});
    }
    files.push_back(path.generic_string() + kSceneSuffix);
  }
  std::sort(files.begin(), files.end(),
            [](const std::string& a, const std::string& b) { return name_of(a) < name_of(b); });
  files.erase(std::unique(files.begin(), files.end()), files.end());

  for (std::size_t i = 1; i < files.size(); ++i) {
    if (name_of(files[i - 1]) != name_of(files[i])) continue;
    throw Error({fmt::format("it would share its reference with '{}'; rename one", files[i - 1]),
                 (options.scenes / files[i]).string()});
  }
  if (files.empty()) {
    throw Error({"there are no scenes (*.toml) in this folder; name the folder that has them",
                 options.scenes.string()});
  }
  return files;
}

bool passes(const std::vector<std::string>& filters, const std::string& file) {
  return filters.empty() || std::any_of(filters.begin(), filters.end(), [&](const auto& glob) {
           return fnmatch(glob.c_str(), name_of(file).c_str(), 0) == 0 ||
                  fnmatch(glob.c_str(), file.c_str(), 0) == 0;
         });
}

}  // namespace

std::vector<std::string> find_files(const fs::path& folder, const std::string& suffix) {
  std::vector<std::string> found;
  try {
    walk(folder, "", suffix, {}, found);
  } catch (const fs::filesystem_error& error) {
    throw Error({fmt::format("cannot read this folder: {}", error.code().message()),
                 (error.path1().empty() ? folder : error.path1()).string()});
  }
  std::sort(found.begin(), found.end());
  return found;
}

SceneList list_scenes(const SuiteOptions& options) {
  if (options.shard < 1 || options.shard > options.shard_count) {
    throw Error({fmt::format("there is no shard {}/{}; count them from 1", options.shard,
                             options.shard_count)});
  }
  const std::vector<std::string> files = scene_files(options);

  // Dealing the scenes out in turn spreads a folder of slow ones over all the shards.
  SceneList list;
  int matching = 0;
  for (const std::string& file : files) {
    const std::string name = name_of(file);
    if (options.only.empty()) list.all.push_back(name);
    if (passes(options.filters, file) && matching++ % options.shard_count == options.shard - 1) {
      list.selected.push_back({name, options.scenes / file, options.references / (name + ".png")});
    }
  }
  if (matching == 0) {
    throw Error({fmt::format("no scene matches the filter; match a whole name, such as '{}'",
                             name_of(files.front())),
                 options.scenes.string()});
  }
  return list;
}

}  // namespace gouraud::golden
