// What the report's script reads.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "gouraud/suite.h"

namespace gouraud::golden {

/// The image as a PNG in a data: URL. Throws Error if it is too large for a page.
std::string data_url(const Image& image);

struct EmbeddedPicture {
  ImageSize size{};
  std::string url{};  ///< A data: URL.
  /// The same without alpha, if it has any: a browser rounds the colours of translucent pixels.
  std::string opaque_url{};
  std::optional<PixelBounds> crop{};  ///< The part that it shows, if that is not all.
};

/// By role: "expected", "actual", "diff", "refitted" or "thumbnail".
using ScenePictures = std::map<std::string, EmbeddedPicture>;

/// The suite's JSON, with each scene's `pictures` and the parts of the commands that accept some.
std::string page_data(const SuiteResult& suite, const std::string& program,
                      std::vector<ScenePictures> pictures);

}  // namespace gouraud::golden
