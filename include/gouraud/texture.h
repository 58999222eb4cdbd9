// An image made ready for sampling.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "gouraud/image.h"
#include "gouraud/limits.h"

namespace gouraud {

class TextureLevels;

/// Where a texture came from.
struct TextureSource {
  std::string file{};  ///< Only a name for reports.
  /// Gives the same image again, on any thread. With it, the texture keeps no mipmap level that has
  /// a side over `largest_side` until a frame needs one. The pixels are the same either way.
  std::function<Image()> reload{};
  int largest_side = kMaxImageSide;
  std::size_t held_bytes = 0;  ///< The memory that is kept for `reload`.
};

/// An immutable handle: copies are cheap, share their texels and may be used on any thread.
class Texture {
 public:
  /// No texture, which samples as 1.
  Texture() = default;

  /// Builds the mipmaps. v = 0 is the image's bottom row. Throws Error if it is not valid.
  explicit Texture(const Image& image, TextureSource source = {});

  /// For the readers, which share one image's texels among the files that hold it.
  Texture(std::shared_ptr<const TextureLevels> levels, std::string file);

  explicit operator bool() const { return levels_ != nullptr; }
  bool operator==(const Texture&) const = default;

  // There must be a texture for each of these.
  int width() const;
  int height() const;
  bool translucent() const;  ///< Whether some texel's alpha is under 1.
  const std::string& file() const;
  std::size_t bytes() const;  ///< The memory that its texels and its source take now.
  Image image() const;        ///< Its texels, with alpha only if it is translucent.

  /// For the renderer. Null if there is no texture.
  const TextureLevels* levels() const { return levels_.get(); }

 private:
  std::shared_ptr<const TextureLevels> levels_;
  std::shared_ptr<const std::string> file_;
};

}  // namespace gouraud
