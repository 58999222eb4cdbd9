// The viewer's HTTP server. It listens on 127.0.0.1 and answers only its own page.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "apps/viewer/live_scene.h"

namespace gouraud::viewer {

struct PageFile {
  std::string_view path;  ///< "main.js", or "" for the page itself.
  std::string_view type;
  std::string_view bytes;
};

/// Those of src/apps/viewer/page, compiled into the program. sources.cmake writes the list.
std::vector<PageFile> page_files();

struct Addresses {
  std::string page;  ///< Holds a random token. A request without that is refused.
  /// Leads to the page once. It is for a browser's command line, which other users can read.
  std::string one_use;
};

/// Calls `on_listening`, then serves until the process ends.
/// Throws Error if it cannot listen.
void serve(LiveScene& live, const std::function<void(const Addresses&)>& on_listening);

}  // namespace gouraud::viewer
