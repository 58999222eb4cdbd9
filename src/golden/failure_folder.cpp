#include "golden/failure_folder.h"

#include <algorithm>
#include <cstring>

#include "golden/scene_list.h"
#include "gouraud/error.h"
#include "gouraud/file.h"
#include "io/image/png_format.h"
#include "platform/file_start.h"

namespace gouraud::golden {
namespace {

namespace fs = std::filesystem;

/// A PNG text chunk holds a keyword, a zero byte and the text.
std::string label(const std::string& file) {
  return png_chunk("tEXt", std::string("Comment") + '\0' + "Left by gouraud test as " + file);
}

}  // namespace

bool FailureFolder::is_labelled(const std::string& file) const {
  const std::string wanted = label(file);
  const std::size_t size = kPngHeaderSize + wanted.size();
  const std::string start = file_start(folder_ / file, size);
  std::error_code unknown;
  return start.size() == size && start.ends_with(wanted) &&
         !fs::is_symlink(folder_ / file, unknown);
}

fs::path FailureFolder::save(const std::string& file, const Image& picture) const {
  fs::path path = folder_ / file;
  std::error_code absent;
  if (fs::exists(fs::symlink_status(path, absent)) && !is_labelled(file)) {
    throw Error(
        {"this file is not from this test and stays as it is; move it away to get the "
         "test's picture",
         path.string()});
  }
  const std::vector<std::uint8_t> png = encode_png(picture);
  write_file(path, std::string(png.begin(), png.end()).insert(kPngHeaderSize, label(file)));
  return path;
}

void FailureFolder::clear(const std::string& scene) const {
  for (const std::string& file : {scene + kActualSuffix, scene + kDiffSuffix}) {
    std::error_code error;
    if (is_labelled(file)) fs::remove(folder_ / file, error);
    if (error) {
      throw Error({"this picture is from an earlier run and cannot be removed: " + error.message(),
                   (folder_ / file).string()});
    }
  }
}

void FailureFolder::clear_all_but(const std::vector<std::string>& scenes) const {
  std::error_code absent;
  if (!fs::is_directory(folder_, absent)) return;
  for (const std::string& file : find_files(folder_, ".png")) {
    for (const char* suffix : {kActualSuffix, kDiffSuffix}) {
      if (!file.ends_with(suffix)) continue;
      const std::string scene = file.substr(0, file.size() - std::strlen(suffix));
      if (!std::binary_search(scenes.begin(), scenes.end(), scene)) clear(scene);
    }
  }
}

bool FailureFolder::holds(const fs::path& path) const {
  std::error_code unknown;
  return is_labelled(fs::relative(path, folder_, unknown).generic_string());
}

}  // namespace gouraud::golden
