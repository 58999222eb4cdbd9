// The scene as its files have it now, under the settings that a request adds. Nothing of a request
// is kept, so any number of pages can share one viewer.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "files/platform/input_file.h"
#include "gouraud/scene_file.h"

namespace gouraud::viewer {

/// What the user asked of `gouraud view`.
struct Options {
  std::string input{};                  ///< A scene file or a mesh. Empty: the built-in lesson.
  std::vector<std::string> settings{};  ///< From the command line. The page's come after them.
  std::string program = "gouraud";      ///< As it was typed, for the commands that the page shows.
  std::string simd{};
  int threads = 0;  ///< 0: every core.
  int port = 0;     ///< 0: any that is free.
  bool strict = false;
  bool no_open = false;
  bool json = false;
  bool quiet = false;
  /// For the web site, whose folders are not the user's: exports name files from the input's
  /// folder.
  bool relative_paths = false;
};

/// Notices saved files by asking after their names, so it does not matter whether an editor writes
/// in place, renames a new file over the old one, or removes the old one first. Safe to use from
/// several threads.
class FileWatch {
 public:
  /// A path that is new counts as a change, since it may have been saved after it was read.
  void add(const std::filesystem::path& path);

  /// A number that grows whenever any of the files has changed, come or gone.
  int revision();

 private:
  std::mutex mutex_;
  std::map<std::filesystem::path, FileStamp> last_seen_;
  int revision_ = 0;
};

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
