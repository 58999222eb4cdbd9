// What the user asked of `gouraud view`.
#pragma once

#include <string>
#include <vector>

namespace gouraud::viewer {

struct Options {
  std::string input{};                  ///< A scene file or a mesh. Empty: the built-in lesson.
  std::vector<std::string> settings{};  ///< From the command line. The page's come after them.
  std::string program = "gouraud";      ///< As it was typed, for the commands that the page shows.
  std::string simd{};
  int threads = 0;  ///< 0: every core.
  int port = 0;     ///< 0: any that is free.
  bool strict = false;
  bool no_open = false;
  bool json = false;
  bool quiet = false;
  /// For the web site, whose folders are not the user's: exports name files from the input's
  /// folder.
  bool relative_paths = false;
};

}  // namespace gouraud::viewer
