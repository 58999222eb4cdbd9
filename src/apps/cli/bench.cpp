// gouraud bench: how long a scene takes to load, to draw and to encode.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <utility>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "base/json_text.h"
#include "base/parallel.h"
#include "gouraud/camera.h"

namespace gouraud::cli {
namespace {

constexpr double kDegreesPerFrame = 0.5;
constexpr int kMaxTimedFrames = 1'000'000;

struct BenchOptions {
  std::string input;
  int frames = 30;
};

class Stopwatch {
 public:
  /// Since it was made or last read.
  double lap_ms() {
    const Clock::time_point now = Clock::now();
    return std::chrono::duration<double, std::milli>(now - std::exchange(last_, now)).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

std::string measure(const LoadedScene& loaded, Stopwatch watch, int frames,
                    const SharedOptions& shared) {
  Renderer renderer(loaded.scene, shared.render_options());
  const double load_ms = watch.lap_ms();

  const Camera start = renderer.camera();
  std::vector<double> times;
  Image image;
  Progress progress(frames, shared);
  for (int frame = 0; frame < frames; ++frame) {
    watch.lap_ms();
    if (frame > 0) renderer.set_camera(orbit(start, frame * kDegreesPerFrame));
    Warnings warnings = renderer.render(image);
    times.push_back(watch.lap_ms());
    for (Diagnostic& warning : warnings) warning = locate(loaded, warning);
    if (frame == 0) report_warnings(warnings, shared);
    progress.advance();
  }

  watch.lap_ms();
  encode_png(image);
  const double encode_ms = watch.lap_ms();

  std::sort(times.begin(), times.end());
  const double median = (times[(frames - 1) / 2] + times[frames / 2]) / 2;
  std::size_t triangles = 0;
  for (const Object& object : loaded.scene.objects) triangles += object.mesh.triangle_count();
  const std::string simd = instruction_set(shared.render_options());
  if (shared.json) {
    return json_text({{"width", image.width},
                      {"height", image.height},
                      {"triangles", triangles},
                      {"frames", frames},
                      {"threads", thread_count()},
                      {"instruction_set", simd},
                      {"load_ms", load_ms},
                      {"frame_ms", median},
                      {"fastest_ms", times.front()},
                      {"slowest_ms", times.back()},
                      {"encode_ms", encode_ms}},
                     kIndented) +
           '\n';
  }
  return fmt::format(
      "{}x{}, {} triangles, {} threads, {}\n"
      "load   {:9.2f} ms\n"
      "frame  {:9.2f} ms  (median of {}, from {:.2f} to {:.2f})\n"
      "encode {:9.2f} ms\n",
      image.width, image.height, triangles, thread_count(), simd, load_ms, median, frames,
      times.front(), times.back(), encode_ms);
}

ExitStatus run_bench(const BenchOptions& own, const SharedOptions& shared) {
  const Stopwatch watch;
  const LoadedScene loaded = load_scene(own.input, shared.load_options(own.input));
  report_warnings(loaded.warnings, shared);
  print_result(locating_errors(loaded, [&] { return measure(loaded, watch, own.frames, shared); }));
  return ExitStatus::kFine;
}

}  // namespace

Command bench_command() {
  auto own = std::make_shared<BenchOptions>();
  return {.name = "bench",
          .summary = "Time loading, drawing and encoding",
          .options = {{"INPUT", "", "A scene file or a model", &own->input, kRequired},
                      {"--frames", "N", "How many frames to draw (default: 30)",
                       Count{&own->frames, 1, kMaxTimedFrames}}},
          .examples = {"gouraud bench scene.toml --frames 100",
                       "gouraud bench model.obj --size 1920x1080 --threads 1 --simd avx2 --json"},
          .run = [own](const SharedOptions& shared) { return run_bench(*own, shared); }};
}

}  // namespace gouraud::cli
