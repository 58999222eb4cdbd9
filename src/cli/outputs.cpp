#include "cli/outputs.h"

#include <fmt/core.h>

#include <random>
#include <system_error>

#include "base/strings.h"
#include "gouraud/file.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

const unsigned kRun = std::random_device()();

fs::path waiting_place(const fs::path& target) {
  const std::size_t name = fs::hash_value(target.filename());
  return target.parent_path() / fmt::format(".gouraud-{}-{:x}", kRun, name);
}

Diagnostic overwrite_error(const fs::path& output) {
  return {"this file is an input, so nothing is written over it; give another name with -o",
          output.string()};
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

}  // namespace

fs::path real_path(const fs::path& path) {
  std::error_code failed;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, failed), failed);
  return failed ? path : real;
}

void check_output(const fs::path& path, std::string_view extension,
                  const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    std::error_code absent;
    if (fs::equivalent(path, input, absent)) throw Error(overwrite_error(path));
  }
  const std::set<std::string> other_work = {
      ".3ds", ".bin", ".blend", ".bmp", ".dae", ".dds", ".fbx", ".glb", ".gltf", ".jpeg", ".jpg",
      ".mtl", ".npy", ".obj",   ".pgm", ".ply", ".png", ".ppm", ".stl", ".tga",  ".toml", ".x"};
  const std::string given = extension_of(path);
  if (given.empty() || given == extension) return;
  if (extension != ".png" && !other_work.contains(given)) return;
  throw Error(
      {fmt::format("the output is not a {} file; give a name that ends in {}", given, extension),
       path.string()});
}

void refuse_other_formats(const fs::path& path) { check_output(path, ".png"); }

void refuse_png_name(const fs::path& path, std::string_view kind) {
  if (extension_of(path) != ".png") return;
  throw Error({fmt::format("the output is {}, not PNG; give a name with another ending", kind),
               path.string()});
}

OutputFiles::~OutputFiles() {
  std::error_code ignored;
  for (const fs::path& path : waiting_) fs::remove(waiting_place(real_path(path)), ignored);
}

void OutputFiles::protect(const fs::path& input) {
  const fs::path real = real_path(input);
  const std::lock_guard lock(mutex_);
  inputs_.insert(real);
}

void OutputFiles::write(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return write_file(path, bytes);

  const fs::path target = real_path(path);
  std::unique_lock lock(mutex_);
  if (inputs_.contains(target)) throw Error(overwrite_error(path));
  lock.unlock();
  if (rules_.spares_foreign_pngs && is_foreign_png(path)) {
    throw Error(
        {"another program made this picture, which may be a texture, so it is not "
         "replaced; name the output with -o",
         path.string()});
  }
  if (!rules_.has_several_scenes) return write_file(path, bytes);

  try {
    write_file(waiting_place(target), bytes);
  } catch (const Error& error) {
    throw Error({error.diagnostic().message, path.string()});
  }
  lock.lock();
  waiting_.insert(path);
}

std::vector<Diagnostic> OutputFiles::finish() {
  std::vector<Diagnostic> errors;
  std::erase_if(waiting_, [&](const fs::path& path) {
    const fs::path target = real_path(path);
    if (inputs_.contains(target)) {
      errors.push_back(overwrite_error(path));
      return false;
    }
    std::error_code failed;
    fs::permissions(waiting_place(target), fs::status(target, failed).permissions(), failed);
    fs::rename(waiting_place(target), target, failed);
    if (failed) errors.push_back({"cannot replace the file: " + failed.message(), path.string()});
    return !failed;
  });
  return errors;
}

}  // namespace gouraud::cli
