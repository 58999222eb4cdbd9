#include "cli/batch.h"

#include <fmt/core.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "cli/console.h"
#include "cli/outputs.h"
#include "cli/sheet.h"
#include "cli/stage.h"

namespace gouraud::cli {
namespace {

// Bare meshes share little but textures, so a batch of them need keep little that it has used.
constexpr std::size_t kSpareBytesForMeshes = std::size_t{16} << 20;
constexpr std::size_t kBytesInFlight = std::size_t{2} << 30;

// A scene, or why there is none. The frames of a turntable share one.
struct Slot {
  std::size_t scene = 0;
  std::optional<Stage> stage{};
  std::optional<Diagnostic> error{};
};

struct Job {
  std::size_t picture = 0;
  std::size_t frame = 0;
  std::shared_ptr<Slot> slot{};
  DrawnFrame drawn{};
  std::vector<std::uint8_t> png{};  ///< Only on its way to standard output.
  std::optional<Diagnostic> error{};
};

std::string_view as_text(const std::vector<std::uint8_t>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Runs `work` and returns what went wrong. While it waits on parallel work of its own, its thread
// starts no other frame, so no more are loaded at once than there are threads.
template <class Work>
std::optional<Diagnostic> attempt(const std::string& input, Work work) {
  try {
    tbb::this_task_arena::isolate(work);
    return std::nullopt;
  } catch (const std::exception& exception) {
    Diagnostic error = describe(exception);
    if (error.file.empty()) error.file = input;
    return error;
  }
}

std::shared_ptr<AssetCache> make_cache(const RenderRequest& request) {
  const auto is_scene = [](const std::string& input) { return input.ends_with(".toml"); };
  const bool shares_meshes = !request.sweeps.empty() ||
                             std::any_of(request.inputs.begin(), request.inputs.end(), is_scene);
  return shares_meshes ? make_asset_cache() : make_asset_cache(kSpareBytesForMeshes);
}

// Two frames a thread keep every thread busy. Huge frames are parallel enough in themselves.
std::size_t frames_in_flight(const Slot& typical) {
  const std::size_t most = 2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
  if (!typical.stage) return most;
  const Scene& scene = typical.stage->loaded().scene;
  std::size_t bytes = std::size_t{12} * scene.image.width * scene.image.height;
  for (const Object& object : scene.objects) bytes += 64 * object.mesh.triangle_count();
  return std::clamp<std::size_t>(kBytesInFlight / bytes, 1, most);
}

class Batch {
 public:
  Batch(const Plan& plan, const SharedOptions& shared)
      : plan_(plan),
        shared_(shared),
        frame_count_(plan.outputs().size() * plan.outputs().front().frame_count),
        assets_(make_cache(plan.request())),
        files_({.has_several_scenes = scene_of(0) != scene_of(frame_count_ - 1),
                .spares_foreign_pngs = plan.chooses_names()}),
        progress_(frame_count_, shared) {
    for (const Output& output : plan.outputs()) result_.pictures.push_back({.output = output});
  }

  BatchResult run() && {
    using tbb::filter_mode;
    using JobPointer = std::shared_ptr<Job>;
    current_ = std::make_shared<Slot>();
    current_->scene = scene_of(0);
    load(*current_, frame_of(0));

    const auto next = [this](tbb::flow_control& control) { return next_job(control); };
    const auto work = [this](JobPointer job) {
      work_on(*job);
      return job;
    };
    const auto report = [this](const JobPointer& job) { finish(*job); };
    tbb::parallel_pipeline(
        frames_in_flight(*current_),
        tbb::make_filter<void, JobPointer>(filter_mode::serial_in_order, next) &
            tbb::make_filter<JobPointer, JobPointer>(filter_mode::parallel, work) &
            tbb::make_filter<JobPointer, void>(filter_mode::serial_in_order, report));

    replace_earlier_files();
    return std::move(result_);
  }

 private:
  std::size_t frame_of(std::size_t job) const {
    const std::size_t each = plan_.outputs().front().frame_count;
    return plan_.outputs()[job / each].first_frame + job % each;
  }

  std::size_t scene_of(std::size_t job) const { return plan_.frame(frame_of(job)).scene; }

  const std::string& input_of(std::size_t frame) const {
    return plan_.request().inputs[plan_.frame(frame).input];
  }

  void load(Slot& slot, std::size_t frame) {
    if (slot.stage || slot.error) return;
    LoadOptions options = shared_.load_options();
    for (const std::string& setting : plan_.frame(frame).settings)
      options.settings.push_back(setting);
    options.assets = assets_;
    options.on_file = [this](const std::filesystem::path& file) { files_.protect(file); };
    slot.error = attempt(input_of(frame), [&] {
      slot.stage.emplace(input_of(frame), options, shared_.render_options(),
                         plan_.request().turntable);
    });
  }

  std::shared_ptr<Job> next_job(tbb::flow_control& control) {
    if (started_ == frame_count_) {
      control.stop();
      return nullptr;
    }
    auto job = std::make_shared<Job>();
    job->picture = started_ / plan_.outputs().front().frame_count;
    job->frame = frame_of(started_++);
    if (const std::size_t scene = plan_.frame(job->frame).scene; scene != current_->scene) {
      current_ = std::make_shared<Slot>();
      current_->scene = scene;
    }
    job->slot = current_;
    // A scene that frames share is loaded here, before any of them starts.
    if (plan_.request().turntable > 1) load(*current_, job->frame);
    return job;
  }

  void work_on(Job& job) {
    load(*job.slot, job.frame);
    job.error = job.slot->error;
    if (job.error) return;

    job.error = attempt(input_of(job.frame), [&] {
      const Output& output = plan_.outputs()[job.picture];
      const ImageSettings& size = job.slot->stage->loaded().scene.image;
      if (plan_.request().sheet) {
        check_sheet_size(size.width, size.height, output.frame_count, plan_.columns(output));
      }
      job.drawn = job.slot->stage->draw(plan_.frame(job.frame).turn);
      if (shared_.strict && !job.drawn.warnings.empty()) throw Error(job.drawn.warnings.front());
      if (plan_.request().sheet) return;

      job.png = encode_png(job.drawn.image);
      job.drawn.image.pixels = std::vector<std::uint8_t>();
      if (!plan_.to_stdout()) files_.write(output.path, as_text(std::exchange(job.png, {})));
    });
  }

  void finish(Job& job) {
    Picture& picture = result_.pictures[job.picture];
    if (job.slot->stage) warn(job.slot->stage->loaded().warnings);
    if (job.error) {
      fail(*job.error);
    } else {
      warn(job.drawn.warnings);
      if (job.drawn.depth) note_depth(picture, *job.drawn.depth, job.frame);
    }

    if (plan_.request().sheet) {
      add_to_sheet(job, picture);
    } else if (!job.error) {
      if (plan_.to_stdout()) print_result(as_text(job.png));
      mark_written(picture, job.drawn.image);
    }
    progress_.advance();
  }

  // A sheet with a frame missing is not written: it would pass for finished under --skip-existing.
  void add_to_sheet(Job& job, Picture& picture) {
    const Output& output = picture.output;
    if (!job.error) cells_.push_back({std::move(job.drawn.image), plan_.label(job.frame, output)});
    if (job.frame + 1 < output.first_frame + output.frame_count) return;

    const std::vector<Cell> cells = std::exchange(cells_, {});
    if (cells.size() < output.frame_count) return;
    const std::optional<Diagnostic> error = attempt(output.path.string(), [&] {
      const Image sheet = make_sheet(cells, plan_.columns(output));
      const std::vector<std::uint8_t> png = encode_png(sheet);
      plan_.to_stdout() ? print_result(as_text(png)) : files_.write(output.path, as_text(png));
      mark_written(picture, sheet);
    });
    if (error) fail(*error);
  }

  static void mark_written(Picture& picture, const Image& image) {
    picture.written = true;
    picture.width = image.width;
    picture.height = image.height;
  }

  void replace_earlier_files() {
    std::set<std::string> refused;
    for (const Diagnostic& error : files_.finish()) {
      fail(error);
      refused.insert(error.file);
    }
    for (Picture& picture : result_.pictures) {
      if (refused.contains(picture.output.path.string())) picture.written = false;
    }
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

  void note_depth(Picture& picture, const DepthScale& scale, std::size_t frame) {
    picture.depth_scales.push_back(scale);
    const std::string note =
        fmt::format("{}: note: depth is linear, from white at {:.6g} to black at {:.6g}",
                    plan_.to_stdout() ? input_of(frame) : picture.output.path.string(), scale.white,
                    scale.black);
    if (!shared_.quiet && is_news(note)) print_note(note);
  }

  const Plan& plan_;
  const SharedOptions& shared_;
  const std::size_t frame_count_;
  const std::shared_ptr<AssetCache> assets_;
  OutputFiles files_;

  // For the first step of the pipeline alone.
  std::size_t started_ = 0;
  std::shared_ptr<Slot> current_;

  // For the last step alone.
  Progress progress_;
  std::vector<Cell> cells_;
  std::set<std::string> said_;
  BatchResult result_;
};

}  // namespace

BatchResult run_batch(const Plan& plan, const SharedOptions& shared) {
  return plan.outputs().empty() ? BatchResult() : Batch(plan, shared).run();
}

}  // namespace gouraud::cli
