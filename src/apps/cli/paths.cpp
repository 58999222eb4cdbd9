#include "apps/cli/paths.h"

#include <fmt/format.h>

#include <iterator>
#include <map>

#include "base/strings.h"
#include "files/model/model_format.h"
#include "files/platform/folder.h"
#include "files/platform/input_file.h"
#include "gouraud/error.h"
#include "gouraud/model.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestPath = 4096;

bool is_folder(const std::string& path) {
  std::error_code absent;
  return fs::is_directory(path, absent);
}

void add_folder(const fs::path& folder, std::vector<Input>& inputs) {
  const std::vector<std::string> files = find_files(folder, is_model_file);
  if (files.empty()) {
    throw Error(
        {fmt::format("this is a folder with no model ({}) under it; name scene files one by one",
                     kModelExtensions),
         folder.string()});
  }
  // Some file systems ignore letter case.
  const auto stem = [](fs::path file) { return lower_case(file.replace_extension().string()); };
  std::map<std::string, int> uses;
  for (const std::string& file : files) ++uses[stem(file)];
  for (const fs::path file : files) {  // NOLINT(performance-implicit-conversion-in-loop)
    const fs::path name = uses[stem(file)] > 1 ? file.filename() : file.stem();
    inputs.push_back({(folder / file).generic_string(), name.string(),
                      file.parent_path().generic_string(), folder.string()});
  }
}

void fill_in_dirs(std::vector<Input>& inputs) {
  const fs::path here = fs::current_path();
  const auto folder = [&](const Input& input) {
    return (here / input.path).lexically_normal().parent_path();
  };
  std::optional<fs::path> common;
  for (const Input& input : inputs) {
    if (input.is_from_folder()) continue;
    if (!common) common = folder(input);
    while (!is_within(folder(input), *common) && common->has_relative_path()) {
      common = common->parent_path();
    }
  }
  if (common && is_within(*common, here)) common = here;
  for (Input& input : inputs) {
    if (input.is_from_folder() || folder(input) == *common) continue;
    input.dir = folder(input).lexically_relative(*common).generic_string();
  }
}

}  // namespace

std::vector<Input> list_inputs(const std::vector<std::string>& given) {
  std::vector<Input> inputs;
  for (const std::string& path : given) {
    if (is_folder(path)) {
      add_folder(path, inputs);
    } else {
      inputs.push_back({path, is_standard_input(path) ? "stdin" : fs::path(path).stem().string()});
    }
  }
  fill_in_dirs(inputs);
  return inputs;
}

NameTemplate::NameTemplate(const std::string& given, const std::string& folder_pattern)
    : given_(given),
      chooses_names_(!fs::path(given).has_filename() || (given != "-" && is_folder(given))),
      pattern_(
          (chooses_names_ ? given / fs::path(folder_pattern) : fs::path(given)).generic_string()) {
  const std::size_t given_size = given.size();
  for (std::size_t end = pattern_.find('/'); end <= given_size; end = pattern_.find('/', end + 1)) {
    if (is_folder(pattern_.substr(0, end + 1))) folder_ = pattern_.substr(0, end + 1);
  }
  pattern_.erase(0, folder_.size());
  extension();  // Throws if the pattern is malformed.
}

fs::path NameTemplate::fill(const Input& input, std::size_t frame, const std::string& show) const {
  std::string path;
  try {
    fmt::format_to_n(std::back_inserter(path), kLongestPath, fmt::runtime(pattern_),
                     fmt::arg("name", input.name), fmt::arg("dir", input.dir),
                     fmt::arg("frame", frame), fmt::arg("show", show));
  } catch (const fmt::format_error&) {
    throw Error(
        {fmt::format("-o is '{}'; it may hold {{name}}, {{dir}}, {{show}}, {{frame}} and "
                     "{{frame:03}}, and {{{{ or }}}} for a brace",
                     given_)});
  }
  if (path.size() == kLongestPath) throw Error({"-o gives a path that is too long"});

  // An empty {dir} leaves a slash too many, which at the start would mean the root.
  fs::path filled = folder_;
  for (const fs::path& part : fs::path(path).relative_path()) filled /= part;
  return filled;
}

bool NameTemplate::has(const std::string& field) const {
  const auto mark = [&](const char* name) { return field == name ? "b" : "a"; };
  return fill({.name = "a", .dir = "a"}, 0, "a") !=
         fill({.name = mark("name"), .dir = mark("dir")}, field == "frame" ? 1 : 0, mark("show"));
}

std::string NameTemplate::extension() const {
  return extension_of(fill({.name = "name", .dir = "dir"}, 0, "show"));
}

}  // namespace gouraud::cli
