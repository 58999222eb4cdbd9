#include "apps/cli/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>
#include <utility>

#include "apps/cli/console.h"
#include "apps/cli/fingerprint.h"
#include "apps/cli/image_files.h"
#include "apps/cli/outputs.h"
#include "apps/cli/posed_scene.h"
#include "apps/cli/scene_loader.h"
#include "files/platform/write_file.h"
#include "gouraud/report.h"

namespace gouraud::cli {
namespace {

// A scene, or why there is none. The frames of all its views and times share one.
struct SharedScene {
  std::size_t number = 0;
  std::optional<PosedScene> posed{};
  std::optional<Diagnostic> error{};
  std::size_t asset_bytes = 0;
  Fingerprint fingerprint{};
};

// One frame.
struct Job {
  const Output* output = nullptr;
  std::size_t frame = 0;
  std::shared_ptr<SharedScene> scene{};
  DrawnFrame drawn{};
  std::optional<Diagnostic> error{};
  std::vector<std::optional<Diagnostic>> write_errors{};  ///< One for each of its images.
  std::vector<std::string> for_stdout{};                  ///< Likewise.
};

// The order in which to draw the frames of the plan's outputs, which are numbered from 0. The views
// of one time come together, since they can share a Renderer.
std::vector<std::size_t> drawing_order(const Plan& plan) {
  std::vector<std::array<std::size_t, 3>> keys;
  const bool is_stream = plan.to_stdout() && !plan.request().sheet;
  for (const Output& output : plan.outputs()) {
    for (std::size_t i = 0; i < output.frame_count; ++i) {
      const Frame frame = plan.frame(output.first_frame + i);
      keys.push_back({frame.scene, is_stream ? 0 : frame.moment, keys.size()});
    }
  }
  std::ranges::sort(keys);
  std::vector<std::size_t> order(keys.size());
  std::ranges::transform(keys, order.begin(), [](const auto& key) { return key.back(); });
  return order;
}

// Runs `work` and returns what went wrong.
template <class Work>
std::optional<Diagnostic> attempt(const std::string& file, Work work) {
  try {
    work();
    return std::nullopt;
  } catch (const std::exception& exception) {
    Diagnostic error = describe(exception);
    if (error.file.empty()) error.file = file;
    return error;
  }
}

class Batch {
 public:
  Batch(const Plan& plan, const SharedOptions& shared)
      : plan_(plan),
        shared_(shared),
        frames_per_output_(plan.outputs().front().frame_count),
        order_(drawing_order(plan)),
        files_(plan.chooses_names() || (plan.request().skip_existing && !plan.to_npy())),
        loader_(plan, shared, [this](const std::filesystem::path& file) { files_.protect(file); }),
        fingerprints_(plan, shared),
        progress_(order_.size(), shared) {}

  BatchResult run() && {
    remove_what_killed_runs_left();
    loader_.protect_later_inputs();
    for (const Output& output : plan_.outputs()) {
      for (const auto& path : output.paths) result_.pictures.push_back({&output, path});
    }
    run_within_memory<Job>({.count = order_.size(),
                            .file = [this](std::size_t job) { return input_of(frame_of(job)); },
                            .start = [this](std::size_t job) { return start(job); },
                            .work = [this](Job& job) { return work_on(job); },
                            .finish = [this](Job& job) { finish(job); }});
    return std::move(result_);
  }

 private:
  const Output& output_of(std::size_t job) const {
    return plan_.outputs()[order_[job] / frames_per_output_];
  }

  std::size_t frame_of(std::size_t job) const {
    return output_of(job).first_frame + order_[job] % frames_per_output_;
  }

  const std::string& input_of(std::size_t frame) const { return plan_.frame(frame).input->path; }

  SheetLayout layout_of(const Output& sheet) const {
    return {plan_.columns(sheet), plan_.request().atlas};
  }

  void remove_what_killed_runs_left() const {
    if (plan_.to_stdout()) return;
    std::set<std::filesystem::path> folders;
    for (const Output& output : plan_.outputs()) {
      for (const std::filesystem::path& path : output.paths) folders.insert(path.parent_path());
    }
    std::for_each(folders.begin(), folders.end(), remove_abandoned_files);
  }

  // The first step, in order.

  Job start(std::size_t index) {
    Job job{&output_of(index), frame_of(index)};
    const std::size_t scene = plan_.frame(job.frame).scene;
    job.scene = current_;
    if (!current_ || current_->number != scene) {
      current_.reset();
      job.scene = std::make_shared<SharedScene>();
      job.scene->number = scene;
    }
    // A scene that frames share is loaded here, before any of them starts.
    if (plan_.frames_per_scene() > 1) {
      current_ = job.scene;
      load(job);
    }
    return job;
  }

  void load(const Job& job) {
    SharedScene& scene = *job.scene;
    if (scene.posed || scene.error) return;
    scene.error = attempt(input_of(job.frame), [&] {
      const Frame frame = plan_.frame(job.frame);
      const std::optional<Fingerprints::Survey> survey = fingerprints_.survey(frame);
      scene.posed.emplace(loader_.load(frame), plan_, shared_.render_options());
      scene.fingerprint = fingerprints_.of_scene(survey, &scene.posed->loaded());
      scene.asset_bytes = scales_.asset_bytes(scene.posed->loaded().scene);
    });
  }

  // The second step, in parallel.

  std::size_t work_on(Job& job) {
    load(job);
    job.error = job.scene->error;
    if (job.error) return 0;

    const Scene& scene = job.scene->posed->loaded().scene;
    job.error = attempt(input_of(job.frame), [&] { draw(job, scene.image); });
    if (!job.error && !plan_.request().sheet) write_images(job, scene.image);
    return job.scene->asset_bytes / plan_.frames_per_scene() +
           SceneScales::frame_bytes(scene) * plan_.images_per_frame();
  }

  void draw(Job& job, const ImageSettings& size) const {
    if (plan_.request().sheet) {
      check_sheet_size(size.width, size.height, plan_.cell_count(*job.output),
                       layout_of(*job.output));
    }
    job.drawn = job.scene->posed->draw(plan_.frame(job.frame));
    if (!plan_.request().scene.empty()) {  // The scene is the same for all, so name the model.
      for (Diagnostic& warning : job.drawn.warnings) {
        warning.message = fmt::format("with {}, {}", input_of(job.frame), warning.message);
      }
    }
    if (shared_.strict && !job.drawn.warnings.empty()) throw Error(job.drawn.warnings.front());
  }

  void write_images(Job& job, const ImageSettings& size) {
    job.write_errors.resize(job.drawn.targets.size());
    job.for_stdout.resize(job.drawn.targets.size());
    for_each_index(job.drawn.targets.size(), [&](std::size_t i) {
      RenderTarget& target = job.drawn.targets[i];
      job.write_errors[i] = attempt(input_of(job.frame), [&] {
        Fingerprint fingerprint = fingerprints_.of_file(
            *job.output, i, [&](std::size_t) { return job.scene->fingerprint; });
        if (!job.drawn.warnings.empty()) fingerprint = with_warning(fingerprint);
        std::string bytes = plan_.to_npy()
                                ? encode_npy(target, size.width, size.height, fingerprint)
                                : encode_image(target.image, plan_.format(), fingerprint);
        target = {target.show, target.exact, target.depth_scale};
        if (plan_.to_stdout()) {
          job.for_stdout[i] = std::move(bytes);
        } else {
          files_.write(job.output->paths[i], bytes);
        }
      });
    });
  }

  // The last step, in order.

  void finish(Job& job) {
    if (job.scene->posed) warn(job.scene->posed->loaded().warnings);
    job.error ? fail(*job.error) : warn(job.drawn.warnings);

    const Output& output = *job.output;
    const std::size_t files = output.paths.size();
    const std::span pictures =
        std::span(result_.pictures).subspan((&output - plan_.outputs().data()) * files, files);

    // An output's first frame is drawn first, and its last one last.
    const std::size_t number = job.frame - output.first_frame;
    if (number == 0) {
      cells_.assign(files, std::vector<Cell>(plan_.cell_count(output)));
      scenes_.assign(output.frame_count, {});
      has_warning_ = false;
    }
    has_warning_ |= !job.drawn.warnings.empty();
    scenes_[number] = job.error ? std::nullopt : job.scene->fingerprint;
    for (std::size_t i = 0; i < plan_.images_per_frame(); ++i) {
      Picture& picture = pictures[i % files];
      const std::size_t cell = (number * plan_.images_per_frame() + i) / files;
      const Shot shot = shot_of(job, i);
      if (shared_.json) {
        picture.shots.resize(plan_.cell_count(output));
        picture.shots[cell] = shot;
      }
      if (shot.depth_scale) note_depth(*shot.depth_scale, job.frame);
      if (plan_.request().sheet) {
        cells_[i % files][cell] = cell_of(job, i);
      } else if (!job.error) {
        finish_image(job, i, shot.place, picture);
      }
    }
    if (plan_.request().sheet && number + 1 == output.frame_count) {
      for (std::size_t i = 0; i < files; ++i) write_sheet(i, pictures[i]);
    }
    progress_.advance();
  }

  Shot shot_of(const Job& job, std::size_t image) const {
    if (job.error) return {job.frame};
    const ImageSettings& size = job.scene->posed->loaded().scene.image;
    const RenderTarget& target = job.drawn.targets[image];
    return {.frame = job.frame,
            .drawn = true,
            .show = target.show,
            .place = {0, 0, size.width, size.height},
            .camera = job.drawn.camera,
            .image = size,
            .time = job.drawn.time,
            .origin = job.drawn.origin,
            .names = job.drawn.names[image],
            .depth_scale = target.depth_scale};
  }

  Cell cell_of(Job& job, std::size_t image) const {
    Cell cell{.label = plan_.label(job.frame, image, *job.output)};
    if (job.error) {
      Diagnostic error = *job.error;
      error.file = std::filesystem::path(error.file).filename().string();
      cell.error = printable(error.text("error"));
    } else {
      cell.image = std::move(job.drawn.targets[image].image);
      if (plan_.request().frames > 0) cell.label.push_back(fmt::format("{:.4g} s", job.drawn.time));
    }
    return cell;
  }

  void finish_image(const Job& job, std::size_t image, const Rectangle& size, Picture& picture) {
    if (job.write_errors[image]) return fail(*job.write_errors[image]);
    if (plan_.to_stdout()) print_result(job.for_stdout[image]);
    picture.written = true;
    picture.width = size.width;
    picture.height = size.height;
  }

  void write_sheet(std::size_t file, Picture& picture) {
    const std::vector<Cell>& cells = cells_[file];
    if (std::ranges::none_of(cells, [](const Cell& cell) { return cell.error.empty(); })) return;
    const std::optional<Diagnostic> error = attempt(picture.path.string(), [&] {
      const Sheet sheet = make_sheet(cells, layout_of(*picture.output));
      const auto scene_of = [&](std::size_t frame) {
        return scenes_[frame - picture.output->first_frame];
      };
      const Fingerprint plain = fingerprints_.of_file(*picture.output, file, scene_of);
      const std::string bytes =
          encode_image(sheet.image, plan_.format(), has_warning_ ? with_warning(plain) : plain);
      plan_.to_stdout() ? print_result(bytes) : files_.write(picture.path, bytes);
      for (std::size_t i = 0; i < picture.shots.size(); ++i) {
        picture.shots[i].place = sheet.places[i];
      }
      picture.written = true;
      picture.width = sheet.image.width;
      picture.height = sheet.image.height;
    });
    if (error) fail(*error);
  }

  // Frames of one scene tend to have the same thing to say, which is said once.
  bool is_news(const std::string& text) {
    const bool is_new = said_.insert(text).second;
    if (is_new) progress_.clear();
    return is_new;
  }

  void fail(const Diagnostic& error) {
    if (!is_news(error.text("error"))) return;
    print_error(error);
    result_.errors.push_back(error);
  }

  void warn(const Warnings& warnings) {
    for (const Diagnostic& warning : warnings) {
      if (!is_news(warning.text("warning"))) continue;
      report_warnings({warning}, shared_);
      result_.warnings.push_back(warning);
    }
  }

  void note_depth(const DepthScale& scale, std::size_t frame) {
    const std::string range =
        plan_.cameras().size() > 1
            ? "with a scale for each camera, which --json gives"
            : fmt::format("from white at {:.6g} to black at {:.6g}", scale.white, scale.black);
    const std::string note = fmt::format("{}: note: depth is linear, {}", input_of(frame), range);
    if (!shared_.quiet && is_news(note)) print_note(note);
  }

  const Plan& plan_;
  const SharedOptions& shared_;
  const std::size_t frames_per_output_;
  const std::vector<std::size_t> order_;
  OutputFiles files_;
  SceneLoader loader_;
  Fingerprints fingerprints_;
  SceneScales scales_;

  std::shared_ptr<SharedScene> current_;  ///< For the first step alone.

  // For the last step alone.
  Progress progress_;
  std::vector<std::vector<Cell>> cells_;  ///< For each file of the output in hand.
  std::vector<Fingerprint> scenes_;       ///< For each of its frames.
  bool has_warning_ = false;              ///< From drawing any of them.
  std::set<std::string> said_;
  BatchResult result_;
};

}  // namespace

BatchResult run_batch(const Plan& plan, const SharedOptions& shared) {
  return plan.outputs().empty() ? BatchResult() : Batch(plan, shared).run();
}

}  // namespace gouraud::cli
