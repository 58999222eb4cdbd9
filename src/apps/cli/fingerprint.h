// Each image that `render` writes holds a fingerprint: one checksum of all that it was drawn from.
// --skip-existing keeps a file only if its fingerprint is the one that it would now be given.
//
// Loading a scene usually costs more than drawing it, and is the only sure way to learn which files
// it reads. So a survey first skims the files for the names of others. If the loader then reads
// nothing more and misses nothing, a later survey alone can confirm the fingerprint. Otherwise its
// lowest bit is set, and the scene is loaded to confirm it. A poor survey costs time, and no more.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "apps/cli/command.h"
#include "apps/cli/plan.h"
#include "files/model/folder_index.h"
#include "files/platform/folder.h"

namespace gouraud::cli {

/// Safe to use from several threads.
class Fingerprints {
 public:
  Fingerprints(const Plan& plan, const SharedOptions& shared) : plan_(plan), shared_(shared) {}

  struct Survey {
    std::filesystem::path folder{};  ///< The input's, with its links followed.
    std::string scene{};             ///< As TOML, with the settings applied.
    /// The digest of each file, by its path from `folder`.
    std::map<std::string, std::uint64_t> files{};
  };

  /// Unset if the scene has an error, or a part of it comes from a pipe. Survey before loading, so
  /// that a file which changes meanwhile makes the image look outdated, and never the reverse.
  std::optional<Survey> survey(const Frame& frame);

  /// With `loaded`, it also covers what the survey missed.
  Fingerprint of_scene(std::optional<Survey> survey, const LoadedScene* loaded = nullptr);

  /// Of `output.paths[file]`. `scene_of` gives the fingerprint of each frame's scene.
  Fingerprint of_file(const Output& output, std::size_t file,
                      const std::function<Fingerprint(std::size_t frame)>& scene_of) const;

 private:
  struct Skimmed {
    std::filesystem::path path{};  ///< With its folder's links followed.
    std::uint64_t digest = 0;
    std::set<std::string> names{};  ///< What may be names of other files.
  };

  const Skimmed& skim(const std::filesystem::path& file);
  const Skimmed& add(const std::filesystem::path& file, Survey& survey);
  void add_model(const std::filesystem::path& model,
                 const std::vector<std::filesystem::path>& roots, Survey& survey);

  const Plan& plan_;
  const SharedOptions& shared_;
  FolderIndex folders_;
  std::mutex mutex_;  ///< Guards the two below.
  RealFolders real_;
  std::map<std::filesystem::path, Skimmed> skimmed_;
};

/// What a file holds in its place if drawing it gave a warning. --strict keeps no such file.
inline Fingerprint with_warning(Fingerprint plain) { return plain ? *plain ^ 2 : plain; }

/// For each of the plan's outputs, whether all its files are whole and as they would now be drawn.
std::vector<bool> find_current_outputs(const Plan& plan, const SharedOptions& shared);

}  // namespace gouraud::cli
