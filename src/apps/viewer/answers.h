// What the page is told, whether by the server or by the web site's worker.
// src/apps/viewer/page/api.js is the other end.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "apps/viewer/live_scene.h"
#include "gouraud/image.h"

namespace gouraud::viewer {

struct Answer {
  bool is_refusal = false;
  /// One line of JSON, and then any pixels. A refusal has the whole error as "text", and the same
  /// without its file as "message".
  std::string body{};
};

/// Answers a request whose `body` is as `read_request` takes it.
///
///   status   the input's name, the revision of its files, the limits and each choice's words
///   values   every value in effect, in the scene file's layout
///   frame    the values, camera, warnings and command, and then the image. A PNG also comes with
///            the scene file.
///   explain  `explain --pixel --json`, with its text as "text"
Answer answer(LiveScene& live, std::string_view question, std::string_view body);

/// What `work` gives, or a refusal with the exception that it throws.
Answer answer_or_refusal(const std::function<std::string()>& work);

/// Four bytes for each pixel, as a canvas takes them.
void append_rgba(const Image& image, std::string& bytes);

}  // namespace gouraud::viewer
