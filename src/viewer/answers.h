// What the page is told. src/viewer/page/api.js is the other end. Each function throws Error.
#pragma once

#include <string>

#include "viewer/live_scene.h"
#include "viewer/request.h"

namespace gouraud::viewer {

/// JSON: the input's name, the revision of its files and the limits.
std::string answer_status(LiveScene& live);

/// JSON: every value in effect, in the scene file's layout.
std::string answer_values(LiveScene& live, const Request& request);

/// One line of JSON (the values, the placed camera, warnings and the command), then the PNG.
std::string answer_frame(LiveScene& live, const Request& request);

/// JSON: `explain --pixel --json`, with `explain`'s text under "text".
std::string answer_explain(LiveScene& live, const Request& request);

/// The scene file to download.
std::string answer_scene(LiveScene& live, const Request& request);

}  // namespace gouraud::viewer
