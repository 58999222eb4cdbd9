#include "apps/cli/inputs.h"

#include <map>

#include "base/strings.h"
#include "files/platform/folder.h"
#include "gouraud/model.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

void add_folder(const fs::path& folder, std::vector<Input>& inputs) {
  const std::vector<std::string> files = find_files(folder, is_model_file);
  if (files.empty()) {
    throw Error(
        {"this is a folder with no model (.obj, .gltf, .glb, .stl or .ply) under it; name "
         "scene files one by one",
         folder.string()});
  }
  // Some file systems ignore letter case.
  const auto stem = [](fs::path file) { return lower_case(file.replace_extension().string()); };
  std::map<std::string, int> uses;
  for (const std::string& file : files) ++uses[stem(file)];
  for (const fs::path file : files) {  // NOLINT(performance-implicit-conversion-in-loop)
    const fs::path name = uses[stem(file)] > 1 ? file.filename() : file.stem();
    inputs.push_back({(folder / file).generic_string(), name.string(),
                      file.parent_path().generic_string(), true});
  }
}

void fill_in_dirs(std::vector<Input>& inputs) {
  const fs::path here = fs::current_path();
  const auto folder = [&](const Input& input) {
    return (here / input.path).lexically_normal().parent_path();
  };
  std::optional<fs::path> common;
  for (const Input& input : inputs) {
    if (input.is_from_folder) continue;
    if (!common) common = folder(input);
    while (!is_within(folder(input), *common) && common->has_relative_path()) {
      common = common->parent_path();
    }
  }
  if (common && is_within(*common, here)) common = here;
  for (Input& input : inputs) {
    if (input.is_from_folder || folder(input) == *common) continue;
    input.dir = folder(input).lexically_relative(*common).generic_string();
  }
}

}  // namespace

std::vector<Input> list_inputs(const std::vector<std::string>& given) {
  std::vector<Input> inputs;
  for (const std::string& path : given) {
    if (std::error_code absent; fs::is_directory(path, absent)) {
      add_folder(path, inputs);
    } else {
      inputs.push_back({path, fs::path(path).stem().string()});
    }
  }
  fill_in_dirs(inputs);
  return inputs;
}

}  // namespace gouraud::cli
