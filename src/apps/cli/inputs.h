// The files that `render` is given, with each folder replaced by the models under it.
#pragma once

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
  bool is_from_folder = false;
};

/// Throws Error if a folder cannot be read or holds no model.
std::vector<Input> list_inputs(const std::vector<std::string>& given);

}  // namespace gouraud::cli
