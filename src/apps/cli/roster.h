// A shell leaves `class/*/out.png` out for a student who handed in no such file, and the command
// sees only the paths that are left. This works back from those to the students' folders.
#pragma once

#include <filesystem>
#include <vector>

namespace gouraud::cli {

/// `listed`, and after them the path that each absent student's image would have. Nobody is added
/// where an image like the listed ones was left out, since the user has then chosen a few.
/// A folder that holds one of `others`, such as the reference, is no student's. One student, or
/// images with different names, count as a class only if `is_surely_a_class`.
std::vector<std::filesystem::path> whole_class(const std::vector<std::filesystem::path>& listed,
                                               const std::vector<std::filesystem::path>& others,
                                               bool is_surely_a_class);

}  // namespace gouraud::cli
