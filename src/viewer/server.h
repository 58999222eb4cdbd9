// The viewer's HTTP server. It listens on 127.0.0.1 and answers only its own page.
#pragma once

#include <functional>
#include <string>

#include "viewer/live_scene.h"

namespace gouraud::viewer {

/// Calls `on_listening` with the page's address, then serves until the process ends.
/// Throws Error if it cannot listen.
void serve(LiveScene& live, const std::function<void(const std::string&)>& on_listening);

}  // namespace gouraud::viewer
