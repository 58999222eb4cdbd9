#include "tools/golden/failure_folder.h"

#include <algorithm>
#include <cstring>

#include "files/platform/input_file.h"
#include "gouraud/error.h"
#include "tools/golden/scene_list.h"

namespace gouraud::golden {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLabelKeyword = "Comment";

std::string label(const std::string& file) { return "Left by gouraud test as " + file; }

}  // namespace

FailureFolder::FailureFolder(fs::path folder) : folder_(std::move(folder)) {
  for (const std::string& stem : list_references(folder_)) {
    const std::string file = stem + ".png";
    for (const char* suffix : {kActualSuffix, kDiffSuffix, kRefittedSuffix}) {
      if (!file.ends_with(suffix)) continue;
      const std::string view = file.substr(0, file.size() - std::strlen(suffix));
      earlier_[without_view(view)].push_back(file);
    }
  }
}

bool FailureFolder::is_labelled(const std::string& file) const {
  constexpr std::size_t kTextEnd = 8192;
  std::optional<PngInfo> png = inspect_png(file_start(folder_ / file, kTextEnd));
  std::error_code unknown;
  return png && png->text[kLabelKeyword] == label(file) && !fs::is_symlink(folder_ / file, unknown);
}

fs::path FailureFolder::save(const std::string& file, const Image& image) const {
  fs::path path = folder_ / file;
  std::error_code absent;
  if (fs::exists(fs::symlink_status(path, absent)) && !is_labelled(file)) {
    throw Error(
        {"this file is not from this test and stays as it is; move it away to get the test's image",
         path.string()});
  }
  save_png(image, path, {{kLabelKeyword, label(file)}});
  return path;
}

void FailureFolder::clear(const std::string& scene) const {
  const auto files = earlier_.find(without_view(scene));
  if (files == earlier_.end()) return;
  for (const std::string& file : files->second) {
    std::error_code error;
    if (file.starts_with(scene) && is_labelled(file)) fs::remove(folder_ / file, error);
    if (error) {
      throw Error({"this image is from an earlier run and cannot be removed: " + error.message(),
                   (folder_ / file).string()});
    }
  }
}

void FailureFolder::clear_all_but(const std::vector<std::string>& scenes) const {
  for (const auto& [scene, files] : earlier_) {
    if (!std::binary_search(scenes.begin(), scenes.end(), scene)) clear(scene);
  }
}

bool FailureFolder::holds(const fs::path& path) const {
  std::error_code unknown;
  return is_labelled(fs::relative(path, folder_, unknown).generic_string());
}

}  // namespace gouraud::golden
