// gouraud export: a scene with plain OBJ files in place of its shapes and models.
#include "gouraud/export.h"

#include <memory>

#include "apps/cli/command.h"
#include "apps/cli/console.h"
#include "base/json_text.h"
#include "gouraud/report.h"

namespace gouraud::cli {
namespace {

struct ExportOptions {
  std::string input;
  std::string folder;
};

ExitStatus run_export(const ExportOptions& own, const SharedOptions& shared) {
  if (own.folder.empty() || own.folder.starts_with('-')) {
    throw Error({"the export is several files; give -o a folder, as in -o exported/"});
  }
  const Export result = export_scene(own.input, own.folder, shared.load_options(own.input));
  report_warnings(result.warnings, shared);

  Json files = Json::array();
  std::string lines;
  for (const std::filesystem::path& file : result.files) {
    files.push_back(file.string());
    lines += printable(file.string()) + '\n';
  }
  print_result(shared.json
                   ? json_text({{"scene", files.back()}, {"files", files}}, kIndented) + '\n'
                   : lines);
  return ExitStatus::kFine;
}

}  // namespace

Command export_command() {
  auto own = std::make_shared<ExportOptions>();
  return {.name = "export",
          .summary = "Write a scene again, with its shapes and models as plain OBJ files",
          .options = {{"INPUT", "", "A scene file or a model", &own->input, kRequired},
                      {"-o,--output", "FOLDER", "Where the files go; none in it is replaced",
                       &own->folder, kRequired}},
          .examples = {"gouraud export scene.toml -o exported/"},
          .run = [own](const SharedOptions& shared) { return run_export(*own, shared); }};
}

}  // namespace gouraud::cli
