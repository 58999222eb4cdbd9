// Which files a command may write, and which it must leave as they are.
#pragma once

#include <filesystem>
#include <mutex>
#include <set>
#include <string_view>
#include <vector>

#include "apps/cli/image_files.h"
#include "files/platform/folder.h"
#include "gouraud/error.h"

namespace gouraud::cli {

/// Checks a name that the user gave for output of the kind that `extension` stands for, such as
/// ".csv". Throws Error if it is one of `inputs`, or if it promises a model, a scene or an image
/// that the output is not. A ".png" takes no other extension at all.
void check_output(const std::filesystem::path& path, std::string_view extension,
                  const std::vector<std::filesystem::path>& inputs = {});

/// Writes it, unless `check_report_path` refuses: the file may have been edited during the run.
void write_report(const std::filesystem::path& path, std::string_view report);

/// Writes a batch's images, but never over one of its inputs. Safe to use from several threads.
class OutputFiles {
 public:
  explicit OutputFiles(bool replaces_only_its_own)
      : replaces_only_its_own_(replaces_only_its_own) {}

  void protect(const std::filesystem::path& input);

  /// Throws Error.
  void write(const std::filesystem::path& path, std::string_view bytes);

 private:
  /// For names that the user did not choose: model.png is often the texture of model.obj, even
  /// where no MTL file says so. Also for --skip-existing, whose user expects files to stay.
  const bool replaces_only_its_own_;
  std::mutex mutex_;
  std::set<std::filesystem::path> inputs_;
};

}  // namespace gouraud::cli
