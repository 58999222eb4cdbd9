// Finds the files that a model names, which were often written on another computer, and keeps a
// model from a stranger away from the user's other files.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "files/model/folder_index.h"

namespace gouraud {

struct FoundFile {
  std::filesystem::path path{};  ///< Empty if there is none.
  bool is_guess = false;         ///< It is not in the folder that a relative name gives.
  bool leads_outside = false;    ///< The name may mean a file that the model may not use.
};

class FileFinder {
 public:
  /// Files may be in or below the model's folder, one of `roots`, or a folder called "textures".
  FileFinder(const std::filesystem::path& model, std::span<const std::filesystem::path> roots,
             FolderIndex& index);

  /// Looks from `folder` and from the model's for `name`, with either separator and in any letter
  /// case, then for ever shorter tails of it, then for its last part under "textures" and
  /// "../textures". Only regular files count.
  FoundFile find(std::string_view name, const std::filesystem::path& folder) const;

 private:
  using Parts = std::span<const std::string>;

  FoundFile search(std::string_view name, std::span<const std::filesystem::path> folders) const;
  std::optional<std::filesystem::path> follow(const std::filesystem::path& folder,
                                              Parts parts) const;
  bool is_allowed(const std::filesystem::path& file, bool by_relative_name) const;

  std::filesystem::path model_folder_;
  std::vector<std::filesystem::path> roots_;  ///< Canonical. The model's folder is the first.
  std::span<const std::filesystem::path> given_roots_;
  FolderIndex& index_;
};

/// `name` with %20 and its like decoded, as in a URL.
std::string without_escapes(std::string_view name);

}  // namespace gouraud
