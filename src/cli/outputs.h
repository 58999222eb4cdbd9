// Writes a batch's pictures without ever overwriting one of its inputs.
//
// Which textures a model uses is known only once it is loaded, and a picture may be ready before
// then. So in a batch of several scenes, a picture that would replace a file waits beside it under
// a hidden name until every scene has been loaded. New files appear at once.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "gouraud/error.h"

namespace gouraud::cli {

/// The absolute path with no links or dots. It need not exist.
std::filesystem::path real_path(const std::filesystem::path& path);

/// Checks a name that the user gave for output of the kind that `extension` stands for, such as
/// ".csv". Throws Error if it is one of `inputs`, or if it promises a model, a scene or an image
/// that the output is not. A ".png" takes no other extension at all.
void check_output(const std::filesystem::path& path, std::string_view extension,
                  const std::vector<std::filesystem::path>& inputs = {});

/// Throws Error if the name promises some format other than PNG.
void refuse_other_formats(const std::filesystem::path& path);

/// Throws Error if the name promises a PNG, for output that is `kind`.
void refuse_png_name(const std::filesystem::path& path, std::string_view kind);

/// Safe to use from several threads.
class OutputFiles {
 public:
  struct Rules {
    bool has_several_scenes = false;
    /// For names that the user did not choose: model.png is often the texture of model.obj, even
    /// where no MTL file says so.
    bool spares_foreign_pngs = false;
  };

  explicit OutputFiles(Rules rules) : rules_(rules) {}
  OutputFiles(const OutputFiles&) = delete;
  OutputFiles& operator=(const OutputFiles&) = delete;
  ~OutputFiles();  ///< Removes the pictures that are still waiting.

  void protect(const std::filesystem::path& input);

  /// Throws Error.
  void write(const std::filesystem::path& path, std::string_view bytes);

  /// Moves the waiting pictures into place. Returns an error, naming the path as it was given to
  /// `write`, for each that could not be.
  std::vector<Diagnostic> finish();

 private:
  const Rules rules_;
  std::mutex mutex_;
  std::set<std::filesystem::path> inputs_;
  std::set<std::filesystem::path> waiting_;
};

}  // namespace gouraud::cli
