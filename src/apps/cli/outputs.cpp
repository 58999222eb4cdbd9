#include "apps/cli/outputs.h"

#include <fmt/core.h>

#include <system_error>

#include "gouraud/file.h"
#include "gouraud/model.h"
#include "gouraud/report.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

Error overwrite_error(const fs::path& output) {
  return Error(
      {"this file is an input, so nothing is written over it; give the output another name",
       output.string()});
}

}  // namespace

void check_output(const fs::path& path, std::string_view extension,
                  const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    if (is_same_file(path, input)) throw overwrite_error(path);
  }
  const std::set<std::string> other_work = {".bin", ".blend", ".bmp",  ".dds", ".jpeg",
                                            ".jpg", ".mtl",   ".npy",  ".pgm", ".png",
                                            ".ppm", ".tga",   ".toml", ".webp"};
  const std::string given = extension_of(path);
  if (given.empty() || given == extension) return;
  if (extension != ".png" && !is_model_file(path) && !other_work.contains(given)) return;
  throw Error(
      {fmt::format("the output is not a {} file; give a name that ends in {}", given, extension),
       path.string()});
}

void write_report(const fs::path& path, std::string_view report) {
  check_report_path(path);
  write_file(path, report);
}

void OutputFiles::protect(const fs::path& input) {
  const fs::path real = real_path(input);
  const std::lock_guard lock(mutex_);
  inputs_.insert(real);
}

void OutputFiles::write(const fs::path& path, std::string_view bytes) {
  std::error_code absent;
  if (fs::exists(fs::symlink_status(path, absent))) {
    const fs::path target = real_path(path);
    if (const std::lock_guard lock(mutex_); inputs_.contains(target)) throw overwrite_error(path);
    if (replaces_only_its_own_ && !is_own_image(path)) {
      throw Error(
          {"another program made this file, which may be a texture, so it is not replaced; to "
           "replace it, name it with -o and leave out --skip-existing",
           path.string()});
    }
  }
  write_file(path, bytes);
}

}  // namespace gouraud::cli
