#include "gouraud/texture.h"

#include <cstring>

#include "texture/texture_levels.h"

namespace gouraud {

Texture::Texture(const Image& image, TextureSource source) {
  validate(image);
  levels_ = std::make_shared<const TextureLevels>(TextureLevels{Mipmaps(image), std::move(source)});
}

int Texture::width() const { return levels_->mipmaps.width; }
int Texture::height() const { return levels_->mipmaps.height; }
bool Texture::translucent() const { return levels_->mipmaps.translucent; }
const std::string& Texture::file() const { return levels_->source.file; }
std::size_t Texture::bytes() const { return 4 * levels_->mipmaps.words.size(); }

Image Texture::image() const {
  Image image = {width(), height(), translucent() ? 4 : 3};
  image.pixels.resize(image.offset(0, image.height));
  const MipLevel level = levels_->mipmaps.level(0);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      std::memcpy(&image.pixels[image.offset(x, image.height - 1 - y)],
                  &levels_->mipmaps.words[level.origin + y * level.stride + kEntryWords * x],
                  image.channels);
    }
  }
  return image;
}

}  // namespace gouraud
