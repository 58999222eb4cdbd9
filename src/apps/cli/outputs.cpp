#include "apps/cli/outputs.h"

#include <fmt/core.h>

#include <cstdlib>
#include <system_error>

#include "apps/cli/npy.h"
#include "files/platform/file_start.h"
#include "gouraud/file.h"
#include "gouraud/report.h"

namespace gouraud::cli {
namespace {

namespace fs = std::filesystem;

/// A PNG says who made it within this many bytes. One that is shorter holds nothing to lose.
constexpr std::size_t kMarkEnd = 60;
constexpr std::size_t kStartSize = 4096;
constexpr const char* kFingerprintKeyword = "gouraud:fingerprint";

Error overwrite_error(const fs::path& output) {
  return Error(
      {"this file is an input, so nothing is written over it; give the output another name",
       output.string()});
}

}  // namespace

bool is_own_image(const fs::path& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return false;
  const std::string start = file_start(path, kStartSize);
  const std::optional<PngInfo> png = inspect_png(start);
  if (png && png->by_gouraud) return true;
  const bool is_stub = start.size() < kMarkEnd && (png || start.empty());
  return is_stub && !fs::is_symlink(path, absent) && fs::file_size(path, absent) == start.size();
}

void check_output(const fs::path& path, std::string_view extension,
                  const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    if (is_same_file(path, input)) throw overwrite_error(path);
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

void write_report(const fs::path& path, std::string_view report) {
  check_report_path(path);
  write_file(path, report);
}

std::string encode_image(const Image& image, Fingerprint fingerprint) {
  PngText text;
  if (fingerprint) text[kFingerprintKeyword] = fmt::format("{:012x}", *fingerprint);
  const std::vector<std::uint8_t> png = encode_png(image, text);
  return {png.begin(), png.end()};
}

Fingerprint stored_fingerprint(const fs::path& path) {
  if (extension_of(path) == ".npy") return npy_fingerprint(path);
  const std::optional<PngInfo> png = inspect_png(file_start(path));
  if (!png || !png->whole || !png->text.contains(kFingerprintKeyword)) return std::nullopt;
  return std::strtoull(png->text.at(kFingerprintKeyword).c_str(), nullptr, 16);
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
    if (rules_.replaces_only_its_own && !is_own_image(path)) {
      throw Error(
          {"another program made this file, which may be a texture, so it is not replaced; to "
           "replace it, name it with -o and leave out --skip-existing",
           path.string()});
    }
  }
  write_file(path, bytes);
}

}  // namespace gouraud::cli
