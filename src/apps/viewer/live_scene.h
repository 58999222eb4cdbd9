// The scene as its files have it now, under the settings that a request adds. Nothing of a request
// is kept, so any number of pages can share one viewer.
#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "apps/viewer/file_watch.h"
#include "apps/viewer/options.h"
#include "gouraud/scene_file.h"

namespace gouraud::viewer {

using Settings = std::vector<std::string>;

/// Safe to use from several threads.
class LiveScene {
 public:
  explicit LiveScene(Options options);

  const Options& options() const { return options_; }
  bool is_lesson() const { return options_.input.empty(); }

  /// The input's path, or a name for the lesson.
  std::filesystem::path path() const;

  /// The same for every way to name the input, from any folder and through any symbolic link.
  const std::string& identity() const { return identity_; }

  /// Grows whenever a file that the scene has used is saved.
  int revision() { return watch_.revision(); }

  /// Throws Error if the scene is not valid, or the settings add too many lights.
  LoadedScene load(const Settings& settings);

  /// A scene file that gives the same pixels wherever it is saved. Throws Error.
  std::string text(const Settings& settings) const;

  /// A shell command that gives the same pixels in any folder.
  std::string command(const Settings& settings) const;

 private:
  LoadOptions load_options(const Settings& settings) const;
  LoadedScene load_and_watch(const Settings& settings);

  const Options options_;
  const std::string identity_;
  FileWatch watch_;
  std::mutex mutex_;  ///< Over the members below.
  std::shared_ptr<AssetCache> assets_ = make_asset_cache();
  LoadedScene last_;  ///< Held so that the cache keeps its assets, however large.
  int last_revision_ = 0;
  std::set<std::string> in_doubt_;  ///< Models that were warned about, and so may lack a file.
};

}  // namespace gouraud::viewer
