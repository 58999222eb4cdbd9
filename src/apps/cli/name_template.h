// The value of -o, from which each image's path is made.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "apps/cli/inputs.h"

namespace gouraud::cli {

class NameTemplate {
 public:
  /// `folder_pattern` is added if `given` is empty or a folder. Throws Error if it is malformed.
  NameTemplate(const std::string& given, const std::string& folder_pattern);

  std::filesystem::path fill(const Input& input, std::size_t frame, const std::string& show) const;

  /// Whether the user has named a folder at most, and not the files.
  bool chooses_names() const { return chooses_names_; }

  /// Whether it holds this field, such as "name".
  bool has(const std::string& field) const;

  std::string extension() const;

 private:
  std::string given_;
  bool chooses_names_;
  std::string folder_;  ///< The start of the path that exists already. Its braces are plain.
  std::string pattern_;
};

}  // namespace gouraud::cli
