// gouraud explain: the calculation behind a pixel, a row or the vertices.
#include <fmt/core.h>

#include <memory>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "apps/cli/outputs.h"
#include "base/strings.h"
#include "gouraud/file.h"
#include "gouraud/teaching.h"

namespace gouraud::cli {
namespace {

struct ExplainOptions {
  std::string input;
  std::string pixel;
  std::string row;
  std::string output = "-";
  bool vertices = false;
  bool plot = false;
};

void check_choice(const ExplainOptions& own, const SharedOptions& shared) {
  if (own.plot && own.row.empty()) throw Error({"--plot draws a row; add --row Y"});
  if (own.plot && shared.json) throw Error({"--plot gives SVG, not JSON; leave out one of them"});
  if (int{!own.pixel.empty()} + int{!own.row.empty()} + int{own.vertices} != 1) {
    throw Error({"say what to explain; give one of --pixel X,Y, --row Y and --vertices"});
  }
  if (!own.pixel.empty() && own.pixel.find(',') == std::string::npos) {
    throw Error(
        {fmt::format("--pixel is '{}'; give X,Y from the top left, as in 80,60", own.pixel)});
  }
}

std::string explain_pixel(const Scene& scene, std::string_view place, bool json) {
  const std::size_t comma = place.find(',');
  const int x = parse_count(place.substr(0, comma), "X in --pixel X,Y", 0, scene.image.width - 1);
  const int y = parse_count(place.substr(comma + 1), "Y in --pixel X,Y", 0, scene.image.height - 1);
  const PixelWorking working = Explainer(scene).pixel(x, y);
  return json ? pixel_json(scene, working) : pixel_text(scene, working);
}

void explain(const Scene& scene, const ExplainOptions& own, bool json, const TextSink& sink) {
  const TableFormat format = json ? TableFormat::kJson : TableFormat::kCsv;
  if (own.vertices) return write_vertices(scene, format, sink);
  if (!own.pixel.empty()) return sink(explain_pixel(scene, own.pixel, json));
  const int y = parse_count(own.row, "--row", 0, scene.image.height - 1);
  if (own.plot) return sink(plot_row(scene, y));
  write_row(scene, y, format, sink);
}

void explain_to_file(const LoadedScene& loaded, const ExplainOptions& own, bool json) {
  const char* const kind = own.plot ? ".svg" : json ? ".json" : own.pixel.empty() ? ".csv" : ".txt";
  check_output(own.output, kind, loaded.files);
  std::string text;
  explain(loaded.scene, own, json, [&](std::string_view piece) { text += piece; });
  write_file(own.output, text);
}

ExitStatus run_explain(const ExplainOptions& own, const SharedOptions& shared) {
  check_choice(own, shared);
  const LoadedScene loaded = load_scene(own.input, shared.load_options(own.input));
  report_warnings(loaded.warnings, shared);
  try {
    if (own.output == "-") {
      explain(loaded.scene, own, shared.json, print_result);
    } else {
      explain_to_file(loaded, own, shared.json);
    }
  } catch (const Error& error) {
    if (error.diagnostic().key.empty()) throw;  // The scene is not at fault.
    throw Error(locate(loaded, error.diagnostic()));
  }
  return ExitStatus::kFine;
}

}  // namespace

Command explain_command() {
  auto own = std::make_shared<ExplainOptions>();
  return {
      .name = "explain",
      .summary = "Show the calculation behind a pixel, a row or the vertices",
      .options =
          {{"INPUT", "", "A scene file or a model", &own->input, kRequired},
           {"--pixel", "X,Y", "Work out this pixel, counted from 0,0 at the top left", &own->pixel},
           {"--row", "Y", "Print this row's pixels as CSV", &own->row},
           {"--plot", "", "With --row: print a graph of it as SVG", &own->plot},
           {"--vertices", "", "Print each vertex's inputs and lit colours as CSV", &own->vertices},
           {"-o,--output", "PATH", "Write to this file, not to standard output", &own->output}},
      .examples = {"gouraud explain scene.toml --pixel 80,60",
                   "gouraud explain scene.toml --row 60 --plot -o row.svg",
                   "gouraud explain model.obj --vertices -o vertices.csv"},
      .run = [own](const SharedOptions& shared) { return run_explain(*own, shared); }};
}

}  // namespace gouraud::cli
