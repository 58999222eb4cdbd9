#include "apps/viewer/live_scene.h"

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "apps/viewer/request.h"
#include "files/platform/text.h"

namespace gouraud::embedded {
extern const std::string_view lesson_scene;
}

namespace gouraud::viewer {

namespace fs = std::filesystem;

namespace {

/// The folders in which a file that the model lacks could arrive: its own, a `textures` beside
/// that, and those below them, the nearest first.
std::vector<fs::path> folders_around(const fs::path& model) {
  constexpr std::size_t kMostFolders = 256;
  const fs::path own = fs::absolute(model).parent_path();
  std::vector<fs::path> folders = {own};
  for (const char* name : {"textures", "Textures", "TEXTURES"})
    folders.push_back(own / ".." / name);
  for (std::size_t i = 0; i < folders.size(); ++i) {
    std::error_code error;
    for (fs::directory_iterator entry(folders[i], error), end;
         !error && entry != end && folders.size() < kMostFolders; entry.increment(error)) {
      std::error_code ignored;
      const bool is_hidden = entry->path().filename().string().starts_with('.');
      if (!is_hidden && entry->is_directory(ignored)) folders.push_back(entry->path());
    }
  }
  return folders;
}

std::string identity_of(const fs::path& input) {
  if (input.empty()) return "lesson";
  std::error_code absent;
  const fs::path real = fs::canonical(input, absent);
  return (absent ? fs::absolute(input) : real).string();
}

}  // namespace

void FileWatch::add(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  last_seen_.try_emplace(path);
}

int FileWatch::revision() {
  const std::lock_guard lock(mutex_);
  for (auto& [path, last_seen] : last_seen_) {
    const FileStamp now = stamp_of(path);
    if (std::exchange(last_seen, now) != now) ++revision_;
  }
  return revision_;
}

LiveScene::LiveScene(Options options)
    : options_(std::move(options)), identity_(identity_of(options_.input)) {}

fs::path LiveScene::path() const { return is_lesson() ? "lesson.toml" : options_.input; }

LoadOptions LiveScene::load_options(const Settings& settings) const {
  LoadOptions load{.settings = options_.settings};
  load.settings.insert(load.settings.end(), settings.begin(), settings.end());
  if (is_lesson()) load.text = std::string(embedded::lesson_scene);
  return load;
}

LoadedScene LiveScene::load_and_watch(const Settings& settings) {
  // The cache does not look again for a file that a model lacked, so it is given up after a change.
  const int revision = watch_.revision();
  if (std::exchange(last_revision_, revision) != revision && !in_doubt_.empty()) {
    assets_ = make_asset_cache();
    in_doubt_.clear();
  }

  LoadOptions load = load_options(settings);
  load.assets = assets_;
  load.on_file = [&](const fs::path& file) { watch_.add(file); };
  try {
    last_ = load_scene(path(), load);
  } catch (const Error& error) {
    watch_.add(error.diagnostic().file);  // A model that fails to load does not list its MTL files.
    throw;
  }

  // Such a file has no path to watch, but its arrival changes its folder.
  for (const Diagnostic& warning : last_.warnings) {
    const bool is_about_a_model = warning.key.empty() && !warning.file.empty();
    if (!is_about_a_model || !in_doubt_.insert(warning.file).second) continue;
    for (const fs::path& folder : folders_around(warning.file)) watch_.add(folder);
  }
  return last_;
}

LoadedScene LiveScene::load(const Settings& settings) {
  const std::lock_guard lock(mutex_);
  LoadedScene loaded = load_and_watch(settings);
  const std::size_t lights = loaded.scene.lights.size();
  if (lights > kMaxLights && lights > load_and_watch({}).scene.lights.size()) {
    throw Error({fmt::format("the viewer adds lights up to {} in all; add more in the scene file",
                             kMaxLights)});
  }
  if (options_.strict && !loaded.warnings.empty()) throw Error(loaded.warnings.front());
  return loaded;
}

std::string LiveScene::text(const Settings& settings) const {
  const fs::path folder = options_.relative_paths ? fs::absolute(path()).parent_path() : "";
  return scene_text(path(), load_options(settings), folder);
}

std::string LiveScene::command(const Settings& settings) const {
  const bool is_on_path = !fs::path(options_.program).has_parent_path();
  const auto anchored = [&](const fs::path& file) {
    return (options_.relative_paths ? file : fs::absolute(file)).string();
  };
  std::string line = shell_program(is_on_path ? options_.program : anchored(options_.program));
  line += " render " + (is_lesson() ? "/dev/stdin" : shell_word(anchored(path())));
  for (const std::string& setting : load_options(settings).settings) {
    line += " -D " + shell_word(setting);
  }

  // The default name may be that of a texture. One that starts with a dash would be an option.
  const std::string image = path().stem().string() + "-view.png";
  line += " -o " + shell_word(image.starts_with('-') ? "./" + image : image);
  if (!is_lesson()) return line;

  // The lesson has no file, so the command carries it.
  return fmt::format("{} <<'SCENE'\n{}SCENE\n", line, embedded::lesson_scene);
}

}  // namespace gouraud::viewer
