#include "apps/cli/scene_loader.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/strings.h"
#include "files/platform/folder.h"
#include "files/platform/input_file.h"
#include "files/scene_file/asset_cache.h"
#include "gouraud/model.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

/// The files that a batch is to replace, and which inputs could name one of them.
class Replaced {
 public:
  Replaced(const Plan& plan, const LoadOptions& options) {
    for (const Output& output : plan.outputs()) {
      for (const fs::path& path : output.paths) add(path);
    }
    const auto moves_limits = [](const std::string& setting) {
      return setting.find("asset_root") != std::string::npos ||
             setting.find("mesh") != std::string::npos ||
             setting.find("texture") != std::string::npos;
    };
    for (const auto* settings : {&options.settings, &plan.request().sweeps}) {
      is_in_any_reach_ |= std::any_of(settings->begin(), settings->end(), moves_limits);
    }
    is_in_any_reach_ |= !plan.request().scene.empty();
  }

  /// A scene file may name any file. A bare model may name those under its own folder or the one
  /// that it was found in, and those in a folder called "textures".
  bool could_be_named_by(const Input& input) const {
    std::error_code absent;
    const bool can_be_read_twice =
        is_standard_input(input.path) || fs::is_regular_file(input.path, absent);
    if (folders_.empty() || !can_be_read_twice) return false;
    return is_in_any_reach_ || !is_model_file(input.path) ||
           folders_.contains(real_path(folder_of(input.path))) ||
           (input.is_from_folder() && folders_.contains(real_path(input.root)));
  }

  /// Whether one of the files is an image that gouraud could not draw again.
  bool has_foreign_image() const { return has_foreign_image_; }

 private:
  void add(const fs::path& path) {
    std::error_code absent;
    if (!fs::is_regular_file(path, absent)) return;
    has_foreign_image_ |= extension_of(path) != ".npy" && !is_own_image(path);
    for (fs::path folder = real_path(path).parent_path(); folders_.insert(folder).second;
         folder = folder.parent_path()) {
      is_in_any_reach_ |= lower_case(folder.filename().string()) == "textures";
    }
  }

  std::set<fs::path> folders_;  ///< Every folder that has one of the files under it.
  bool is_in_any_reach_ = false;
  bool has_foreign_image_ = false;
};

}  // namespace

SceneLoader::SceneLoader(const Plan& plan, const SharedOptions& shared,
                         std::function<void(const fs::path&)> on_file)
    : plan_(plan), options_(shared.load_options()) {
  options_.scene = plan.request().scene;
  // Most batches share nothing, and memory that is used again is quicker than memory that is new.
  options_.assets = std::make_shared<AssetCache>(kSpareAssetBytes, kSpareAssetBytes / 8);
  options_.on_file = std::move(on_file);
}

LoadedScene SceneLoader::load(const Frame& frame) const {
  LoadOptions options = options_;
  options.settings.insert(options.settings.end(), frame.settings.begin(), frame.settings.end());
  options.asset_root = frame.input->root;
  return load_scene(frame.input->path, narrow_poses(frame.input->path, options));
}

void SceneLoader::protect_later_inputs() const {
  if (plan_.to_stdout()) return;
  const Replaced replaced(plan_, options_);

  // Loading the scenes of all the other shards is slow, and only a foreign image is worth that.
  const std::vector<Output> whole_batch = {{.frame_count = plan_.frame_count()}};
  const std::vector<Output>& outputs = replaced.has_foreign_image() ? whole_batch : plan_.outputs();

  // The first output is written only when all its own scenes have been loaded.
  const Output& first = plan_.outputs().front();
  std::set<std::size_t> scenes;
  for (std::size_t i = 0; i < first.frame_count; ++i) {
    scenes.insert(plan_.frame(first.first_frame + i).scene);
  }
  std::vector<Frame> later;
  for (const Output& output : outputs) {
    for (std::size_t i = 0; i < output.frame_count; ++i) {
      const Frame frame = plan_.frame(output.first_frame + i);
      if (!scenes.insert(frame.scene).second) continue;
      if (replaced.could_be_named_by(*frame.input)) later.push_back(frame);
    }
  }
  std::reverse(later.begin(), later.end());  // The cache then holds those that are needed first.

  SceneScales scales;
  const auto work = [&](std::size_t i) -> std::size_t {
    try {
      return scales.asset_bytes(load(later[i]).scene);
    } catch (const std::exception&) {
      return 0;  // It is reported in its turn.
    }
  };
  run_within_memory<std::size_t>({.count = later.size(),
                                  .file = [&](std::size_t i) { return later[i].input->path; },
                                  .start = [](std::size_t i) { return i; },
                                  .work = work,
                                  .finish = [](std::size_t) {}});
}

}  // namespace gouraud::cli
