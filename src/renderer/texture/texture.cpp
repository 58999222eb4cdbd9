#include "gouraud/texture.h"

#include <fmt/core.h>

#include <cstring>
#include <span>
#include <utility>

#include "gouraud/error.h"
#include "renderer/texture/mipmaps.h"
#include "renderer/texture/texture_levels.h"

namespace gouraud {
namespace {

int first_level_within(const Image& image, int largest_side) {
  int level = 0;
  while (std::max(image.width, image.height) >> level > std::max(largest_side, 1)) ++level;
  return level;
}

Image with_color_key(const Image& image, Texel key) {
  Image keyed = {image.width, image.height, 4};
  keyed.pixels.resize(keyed.offset(0, keyed.height));
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      Rgba pixel = image.at(x, y);
      if (static_cast<Texel>(pixel[0] | pixel[1] << 8 | pixel[2] << 16) == key) pixel[3] = 0;
      std::memcpy(&keyed.pixels[keyed.offset(x, y)], pixel.data(), sizeof pixel);
    }
  }
  return keyed;
}

}  // namespace

TextureLevels::TextureLevels(const Image& image, TextureSource source)
    : source_(std::move(source)),
      lean_level_(first_level_within(image, source_.largest_side)),
      first_(std::make_shared<const Mipmaps>(image, AlphaFilter::kWeighted,
                                             source_.reload ? lean_level_ : 0)) {
  // The mipmaps have lost the colours under alpha 0, which an opaque material shows.
  if (first_->has_holes && !source_.reload) source_.reload = [image] { return image; };
}

std::shared_ptr<const Mipmaps> TextureLevels::mipmaps(MipmapRequest request) const {
  if (!first_->has_holes && !request.color_key) request.alpha_filter = AlphaFilter::kWeighted;
  const int usual_level = request.covers_from ? lean_level_
                          : request.color_key ? 0
                                              : first_->first_level;
  const int finest = std::min(request.finest_level, usual_level);
  const bool usual =
      request.alpha_filter == AlphaFilter::kWeighted && !request.color_key && !request.covers_from;

  std::shared_ptr<Variant> variant;
  {
    const std::lock_guard lock(mutex_);
    if (usual && finest == first_->first_level) return first_;
    std::shared_ptr<Variant>& best =
        variants_[{request.alpha_filter, request.color_key, request.covers_from}];
    if (!best || best->finest_level > finest) best = std::make_shared<Variant>(finest);
    variant = best;
  }
  variant->once.run([&] {
    request.finest_level = variant->finest_level;
    auto built = std::make_shared<const Mipmaps>(build(request));
    const std::lock_guard lock(mutex_);
    variant->mipmaps = std::move(built);
  });
  return variant->mipmaps;
}

Mipmaps TextureLevels::build(MipmapRequest request) const {
  if (request.covers_from) {
    const auto mask = mipmaps({request.alpha_filter, request.color_key, 0, 0});
    return make_coverage(*mask, request.covers_from, request.finest_level);
  }
  return {request.color_key ? with_color_key(image(), *request.color_key) : image(),
          request.alpha_filter, request.finest_level};
}

std::size_t TextureLevels::bytes() const {
  const std::lock_guard lock(mutex_);
  std::size_t texels = first_->texels.size();
  for (const auto& [form, variant] : variants_) {
    if (variant->mipmaps) texels += variant->mipmaps->texels.size();
  }
  return sizeof(Texel) * texels + source_.held_bytes;
}

Image TextureLevels::image() const {
  if (first_->first_level > 0 || first_->has_holes) {
    Image again = source_.reload();
    validate(again);
    if (again.width == first_->width && again.height == first_->height) return again;
    throw Error({"the texture changed while it was in use; load the scene again", source_.file});
  }
  Image image = {first_->width, first_->height, first_->translucent ? 4 : 3};
  // Each texel is written whole. Without alpha, the next one then covers its last byte.
  image.pixels.resize(image.offset(0, image.height) + 1);
  std::uint8_t* out = image.pixels.data();
  for (int y = image.height - 1, channels = image.channels; y >= 0; --y) {
    for (int x = 0; x < image.width; x += kBandWidth) {
      const std::size_t count = std::min(kBandWidth, image.width - x);
      for (const Texel texel : std::span(first_->at(0, x, y), count))
        std::memcpy(std::exchange(out, out + channels), &texel, sizeof texel);
    }
  }
  image.pixels.pop_back();
  return image;
}

Texture::Texture(const Image& image, TextureSource source)
    : file_(std::make_shared<const std::string>(source.file)) {
  validate(image);
  levels_ = std::make_shared<const TextureLevels>(image, std::move(source));
}

Texture::Texture(std::shared_ptr<const TextureLevels> levels, std::string file)
    : levels_(std::move(levels)), file_(std::make_shared<const std::string>(std::move(file))) {}

int Texture::width() const { return levels_->first().width; }
int Texture::height() const { return levels_->first().height; }
bool Texture::translucent() const { return levels_->first().translucent; }
const std::string& Texture::file() const { return *file_; }
std::size_t Texture::bytes() const { return levels_->bytes(); }
Image Texture::image() const { return levels_->image(); }

void validate(const Image& image) {
  if (image.width < 1 || image.height < 1 || image.width > kMaxImageSide ||
      image.height > kMaxImageSide) {
    throw Error({fmt::format("the image is {}x{} pixels; make each side 1 to {}", image.width,
                             image.height, kMaxImageSide)});
  }
  if (image.channels != 3 && image.channels != 4) {
    throw Error({fmt::format("the image has {} channels; give it 3 or 4", image.channels)});
  }
  if (const std::size_t size = image.offset(0, image.height); image.pixels.size() != size) {
    throw Error({fmt::format("the image holds {} bytes; give it width x height x channels, {}",
                             image.pixels.size(), size)});
  }
}

}  // namespace gouraud
