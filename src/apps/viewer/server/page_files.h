// The files of src/apps/viewer/page, compiled into the program. sources.cmake writes the list.
#pragma once

#include <string_view>
#include <vector>

namespace gouraud::viewer {

struct PageFile {
  std::string_view path;  ///< "main.js", or "" for the page itself.
  std::string_view type;
  std::string_view bytes;
};

std::vector<PageFile> page_files();

}  // namespace gouraud::viewer
