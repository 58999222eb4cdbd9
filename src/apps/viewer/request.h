// What a request may ask for. It sends each setting as data, [["light", 0, "range"], 5], and the
// `-D` text is written here from the scene file's keys and from plain values. So no request can
// smuggle in a table, a path or a second key.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gouraud::viewer {

inline constexpr std::size_t kMaxRequestBytes = std::size_t{256} << 10;
inline constexpr std::size_t kMaxSettings = 2000;
inline constexpr int kMaxSide = 4096;
inline constexpr int kMaxSegments = 256;
inline constexpr std::size_t kMaxLights = 64;  ///< Or as many as the scene has, if that is more.

struct Request {
  std::vector<std::string> settings{};  ///< Each "KEY=VALUE".
  int x = 0;                            ///< Of the pixel to explain.
  int y = 0;
  bool raw = false;  ///< Whether a frame is wanted as RGBA bytes, rather than as a PNG.
};

/// Reads {"settings": [...], "x": 0, "y": 0, "raw": false}, each optional. Throws Error for
/// anything else.
Request read_request(std::string_view body);

}  // namespace gouraud::viewer
