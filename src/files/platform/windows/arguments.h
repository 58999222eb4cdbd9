// The command line, as a shell on another system would have handed it over.
#pragma once

#include <string>
#include <vector>

namespace gouraud {

/// As UTF-8, with the program's name first. A word with * or ? becomes the paths that it matches,
/// in sorted order, or stays as it is if there are none. Throws Error for a network path.
std::vector<std::string> expanded_arguments();

}  // namespace gouraud
