#include "viewer/live_scene.h"

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "base/shell_word.h"
#include "viewer/request.h"

namespace gouraud::embedded {
extern const std::string_view lesson_scene;
}

namespace gouraud::viewer {

namespace fs = std::filesystem;

fs::path LiveScene::path() const { return is_lesson() ? "lesson.toml" : options_.input; }

LoadOptions LiveScene::load_options(const Settings& settings) const {
  LoadOptions load{.settings = options_.settings};
  load.settings.insert(load.settings.end(), settings.begin(), settings.end());
  if (is_lesson()) load.text = embedded::lesson_scene;
  return load;
}

LoadedScene LiveScene::load_and_watch(const Settings& settings) {
  // The cache does not look again for a file that a model lacked, so it is given up after a change.
  const int revision = watch_.revision();
  if (std::exchange(last_revision_, revision) != revision && is_in_doubt_) {
    assets_ = make_asset_cache();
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
  is_in_doubt_ = false;
  for (const Diagnostic& warning : last_.warnings) {
    const bool is_about_a_model = warning.key.empty() && !warning.file.empty();
    if (is_about_a_model) watch_.add(fs::absolute(warning.file).parent_path());
    is_in_doubt_ = is_in_doubt_ || is_about_a_model;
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
  return scene_text(path(), load_options(settings));
}

std::string LiveScene::command(const Settings& settings) const {
  const bool is_on_path = options_.program.find('/') == std::string::npos;
  const auto anchored = [](const fs::path& file) { return fs::absolute(file).string(); };
  std::string line = shell_word(is_on_path ? options_.program : anchored(options_.program), "");
  line += " render " + (is_lesson() ? "/dev/stdin" : shell_word(anchored(path())));
  for (const std::string& setting : load_options(settings).settings) {
    line += " -D " + shell_word(setting);
  }
  if (!is_lesson()) return line;

  // The lesson has no file, so the command carries it.
  return fmt::format("{} -o lesson.png <<'SCENE'\n{}SCENE\n", line, embedded::lesson_scene);
}

}  // namespace gouraud::viewer
