#include "apps/cli/fingerprint.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "apps/cli/scene_loader.h"
#include "base/parallel.h"
#include "base/strings.h"
#include "files/model/file_finder.h"
#include "files/platform/checksum.h"
#include "files/platform/input_file.h"
#include "tools/golden/digest.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;
using golden::digest_of;

constexpr std::uint64_t kNeedsLoading = 1;

std::uint64_t make_fingerprint(std::uint64_t digest, bool needs_loading) {
  return (digest >> (65 - kFingerprintBits) << 1) | (needs_loading ? kNeedsLoading : 0);
}

std::string_view first_string_in(std::string_view text) {
  text.remove_prefix(std::min(text.find('"'), text.size() - 1) + 1);
  return text.substr(0, text.find('"'));
}

/// The words after which a file of this kind names another.
std::vector<std::string_view> naming_words(const std::string& extension) {
  if (extension == ".obj") return {"mtllib"};
  if (extension == ".mtl") return {"map_", "bump", "norm", "disp", "decal", "refl"};
  if (extension == ".gltf" || extension == ".glb") return {"uri\""};
  if (extension == ".ply") return {"TextureFile"};
  return {};
}

void find_names(std::string_view text, std::string_view word, std::set<std::string>& names) {
  constexpr std::size_t kLongestName = 512;
  constexpr std::size_t kMostNames = 4096;
  for (std::size_t at = text.find(word); at != std::string_view::npos && names.size() < kMostNames;
       at = text.find(word, at + 1)) {
    std::string_view rest = text.substr(at, kLongestName);
    if (word.ends_with('"')) {
      rest = first_string_in(rest.substr(word.size()));
    } else {
      rest = trim(rest.substr(0, rest.find_first_of("\r\n")));
      take_word(rest);
    }
    if (!rest.starts_with("data:")) names.emplace(rest);
  }
}

}  // namespace

const Fingerprints::Skimmed& Fingerprints::skim(const fs::path& file) {
  std::unique_lock lock(mutex_);
  Skimmed skimmed{real_.of(file)};
  if (const auto known = skimmed_.find(skimmed.path); known != skimmed_.end()) return known->second;
  lock.unlock();

  // A pipe can be read only once, and that is for the loader.
  if (!fs::is_regular_file(file)) throw Error({"this is not a plain file", file.string()});
  constexpr std::size_t kPiece = 256 << 10;  // It stays in the processor's cache.
  const std::string extension = extension_of(file);
  InputFile input(file);
  std::string piece;
  for (bool goes_on = true; goes_on; piece.clear()) {
    goes_on = input.append_to(piece, std::min(input.size() + 1, kPiece));
    skimmed.digest = checksum_of(piece, skimmed.digest);
    for (const auto word : naming_words(extension)) find_names(piece, word, skimmed.names);
    // An OBJ with materials may also take them from the MTL file of its own name.
    if (extension == ".obj" && (goes_on || piece.find("mtl") != std::string::npos)) {
      skimmed.names.insert(file.stem().string() + ".mtl");
    }
  }
  lock.lock();
  return skimmed_.emplace(skimmed.path, skimmed).first->second;
}

const Fingerprints::Skimmed& Fingerprints::add(const fs::path& file, Survey& survey) {
  const Skimmed& skimmed = skim(file);
  survey.files[skimmed.path.lexically_proximate(survey.folder).generic_string()] = skimmed.digest;
  return skimmed;
}

void Fingerprints::add_model(const fs::path& model, const std::vector<fs::path>& roots,
                             Survey& survey) {
  const std::set<std::string>& names = add(model, survey).names;
  if (names.empty()) return;

  // A name may hold blanks, and may follow a statement's options.
  const FileFinder finder(model, roots, folders_);
  const auto find = [&](std::string_view name, const fs::path& named_in) {
    fs::path found;
    for (; found.empty() && !name.empty(); take_word(name)) {
      found = finder.find(name, named_in.parent_path()).path;
    }
    return found;
  };
  for (const std::string& name : names) {
    const fs::path file = find(name, model);
    if (file.empty()) continue;
    for (const std::string& inner : add(file, survey).names) {
      if (const fs::path texture = find(inner, file); !texture.empty()) add(texture, survey);
    }
  }
}

std::optional<Fingerprints::Survey> Fingerprints::survey(const Frame& frame) try {
  const fs::path input = frame.input->path;
  LoadOptions options = shared_.load_options();
  options.scene = plan_.request().scene;
  options.settings.insert(options.settings.end(), frame.settings.begin(), frame.settings.end());

  Survey survey{skim(input).path.parent_path()};
  add(input, survey);
  if (!options.scene.empty()) add(options.scene, survey);
  // Which objects --clip and --hide reach follows from the files, which are all covered.
  const std::vector<std::string> from_pose_on(
      std::ranges::find_if(options.settings, poses_every_object), options.settings.end());
  std::erase_if(options.settings, poses_every_object);
  survey.scene = scene_text(input, options, survey.folder);
  for (const std::string& setting : from_pose_on) survey.scene += "# " + json_text(setting) + '\n';

  std::set<fs::path> models;
  std::vector<fs::path> roots = {survey.folder};
  if (frame.input->is_from_folder()) roots.emplace_back(frame.input->root);
  std::istringstream lines(survey.scene);
  for (std::string line; std::getline(lines, line);) {
    const std::string key = line.substr(0, line.find(" = \""));
    const auto path = [&] { return input.parent_path() / first_string_in(line); };
    if (key == "mesh") models.insert(path());
    if (key == "asset_root") roots.push_back(path());
    if (key.ends_with("texture") && fs::is_regular_file(path())) add(path(), survey);
  }
  for (const fs::path& model : models) {
    if (fs::is_regular_file(model)) add_model(model, roots, survey);
  }
  return survey;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

Fingerprint Fingerprints::of_scene(std::optional<Survey> survey, const LoadedScene* loaded) try {
  if (!survey) return std::nullopt;
  bool needs_loading = false;
  if (loaded != nullptr) {
    // A file that is named and absent gives a warning.
    const std::size_t surveyed = survey->files.size();
    for (const fs::path& file : loaded->files) add(file, *survey);
    needs_loading = survey->files.size() > surveyed || !loaded->warnings.empty();
  }
  std::uint64_t digest = digest_of(survey->scene);
  for (const auto& [name, bytes] : survey->files) digest = digest_of(name, digest ^ bytes);
  return make_fingerprint(digest, needs_loading);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

Fingerprint Fingerprints::of_file(const Output& output, std::size_t file,
                                  const std::function<Fingerprint(std::size_t)>& scene_of) const {
  const RenderRequest& request = plan_.request();
  std::uint64_t digest =
      digest_of(fmt::format("{} {} {} {} {}", kPixelRevision, request.turntable, request.frames,
                            request.atlas, request.sheet ? plan_.columns(output) : 0));
  bool needs_loading = false;
  for (std::size_t i = 0; i < output.frame_count; ++i) {
    const std::size_t frame = output.first_frame + i;
    const Fingerprint scene = scene_of(frame);
    if (!scene) return std::nullopt;
    needs_loading |= (*scene & kNeedsLoading) != 0;
    const Frame shown = plan_.frame(frame);
    if (plan_.cameras().size() > 0) digest = digest_of(plan_.cameras().text(shown.view), digest);
    for (std::size_t image = file; image < plan_.images_per_frame(); image += output.paths.size()) {
      std::vector<std::string> cell;
      if (request.sheet && !request.atlas) cell = plan_.label(frame, image, output);
      cell.push_back(plan_.shows().empty() ? "" : spelling(plan_.shows()[image]));
      digest = digest_of(
          fmt::format("{} {} {} {}", *scene, shown.view, shown.moment, fmt::join(cell, "\n")),
          digest);
    }
  }
  return make_fingerprint(digest, needs_loading);
}

std::vector<bool> find_current_outputs(const Plan& plan, const SharedOptions& shared) {
  const std::vector<Output>& outputs = plan.outputs();
  std::vector<std::vector<Fingerprint>> stored(outputs.size());
  for_each_index(outputs.size(), [&](std::size_t i) {
    for (const fs::path& path : outputs[i].paths) stored[i].push_back(stored_fingerprint(path));
  });

  // The frames of a turntable or a clip share one scene.
  struct Check {
    std::size_t frame = 0;
    bool needs_loading = false;
    Fingerprint now{};
  };
  std::map<std::size_t, Check> scenes;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (std::ranges::count(stored[i], Fingerprint()) > 0) continue;
    for (std::size_t k = 0; k < outputs[i].frame_count; ++k) {
      Check& check = scenes[plan.frame(outputs[i].first_frame + k).scene];
      check.frame = outputs[i].first_frame + k;
      check.needs_loading |= (stored[i].front().value_or(0) & kNeedsLoading) != 0;
    }
  }
  std::vector<Check*> surveys;
  std::vector<Check*> loads;
  for (auto& [scene, check] : scenes) (check.needs_loading ? loads : surveys).push_back(&check);

  Fingerprints fingerprints(plan, shared);
  for_each_index(surveys.size(), [&](std::size_t i) {
    surveys[i]->now = fingerprints.of_scene(fingerprints.survey(plan.frame(surveys[i]->frame)));
  });

  const SceneLoader loader(plan, shared);
  SceneScales scales;
  const auto load = [&](Check* check) -> std::size_t {
    const std::optional<Fingerprints::Survey> survey =
        fingerprints.survey(plan.frame(check->frame));
    if (!survey) return 0;
    try {
      const LoadedScene loaded = loader.load(plan.frame(check->frame));
      check->now = fingerprints.of_scene(survey, &loaded);
      return scales.asset_bytes(loaded.scene);
    } catch (const std::exception&) {
      return 0;  // It is reported in its turn.
    }
  };
  run_within_memory<Check*>(
      {.count = loads.size(),
       .file = [&](std::size_t i) { return plan.frame(loads[i]->frame).input->path; },
       .start = [&](std::size_t i) { return loads[i]; },
       .work = load,
       .finish = [](Check*) {}});

  std::vector<bool> is_current(outputs.size(), true);
  const auto scene_of = [&](std::size_t frame) { return scenes[plan.frame(frame).scene].now; };
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    for (std::size_t k = 0; k < stored[i].size() && is_current[i]; ++k) {
      const Fingerprint& held = stored[i][k];
      const Fingerprint now = held ? fingerprints.of_file(outputs[i], k, scene_of) : std::nullopt;
      is_current[i] = now && (held == now || (held == with_warning(now) && !shared.strict));
    }
  }
  return is_current;
}

}  // namespace gouraud::cli
