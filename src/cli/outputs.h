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

#include "cli/interrupt.h"
#include "gouraud/error.h"

namespace gouraud::cli {

/// The absolute path with no links or dots. It need not exist.
std::filesystem::path real_path(const std::filesystem::path& path);

Diagnostic overwrite_error(const std::filesystem::path& output);

/// Throws Error if the name promises some format other than PNG.
void refuse_other_formats(const std::filesystem::path& path);

/// Safe to use from several threads.
class OutputFiles {
 public:
  explicit OutputFiles(bool has_several_scenes) : defers_(has_several_scenes) {}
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
  const bool defers_;
  std::mutex mutex_;
  std::set<std::filesystem::path> inputs_;
  std::set<std::filesystem::path> waiting_;
  std::optional<InterruptGuard> guard_;  ///< Held while any picture is waiting.
};

}  // namespace gouraud::cli
