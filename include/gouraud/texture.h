// A picture made ready for sampling.
#pragma once

#include <memory>

#include "gouraud/image.h"

namespace gouraud {

struct Mipmaps;

/// An immutable handle: copies are cheap, share their texels and may be used on any thread.
class Texture {
 public:
  /// No texture, which samples as 1.
  Texture() = default;

  /// Builds the mipmaps. v = 0 is the picture's bottom row. Throws Error if it is not valid.
  explicit Texture(const Image& image);

  explicit operator bool() const { return mipmaps_ != nullptr; }

  /// For the renderer. Null if there is no texture.
  const Mipmaps* mipmaps() const { return mipmaps_.get(); }

 private:
  std::shared_ptr<const Mipmaps> mipmaps_;
};

}  // namespace gouraud
