// What a Texture's copies share.
#pragma once

#include "gouraud/texture.h"
#include "texture/mipmaps.h"

namespace gouraud {

class TextureLevels {
 public:
  Mipmaps mipmaps;
  TextureSource source;
};

}  // namespace gouraud
