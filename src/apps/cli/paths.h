// From the paths on a command line to the files that they stand for.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace gouraud::cli {

struct Input {
  std::string path{};
  /// `{name}`: the file's name. It keeps its extension only if it was found in a folder, beside a
  /// model that differs in nothing else.
  std::string name{};
  /// `{dir}`: its folder within the one that was given. For a file that was given itself, within
  /// the current folder, or else within the deepest one that holds all such files. May be empty.
  std::string dir{};
  std::string root{};  ///< The folder that was given, if it was found in one.

  bool is_from_folder() const { return !root.empty(); }
};

/// Replaces each folder by the models under it. Throws Error if one cannot be read or holds none.
std::vector<Input> list_inputs(const std::vector<std::string>& given);

/// The value of -o, from which each image's path is made.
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

/// `listed` without what macOS adds to a zip file, and sorted among them the path that each absent
/// student's image would have. Nobody is added where an image like the listed ones was left out,
/// since the user has then chosen a few. A folder that holds one of `others`, such as the
/// reference, is no student's. One student, or images with different names, count as a class only
/// if `is_surely_a_class`.
std::vector<std::filesystem::path> whole_class(std::vector<std::filesystem::path> listed,
                                               const std::vector<std::filesystem::path>& others,
                                               bool is_surely_a_class);

}  // namespace gouraud::cli
