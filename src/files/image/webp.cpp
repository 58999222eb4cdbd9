// WebP files, through libwebp. It decodes in whole numbers alone, so every processor gives the same
// pixels.
#include <webp/decode.h>
#include <webp/encode.h>

#include <memory>
#include <new>

#include "files/image/image_readers.h"

namespace gouraud {
namespace {

void check_webp(VP8StatusCode status) {
  if (status == VP8_STATUS_OK) return;
  if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status == VP8_STATUS_NOT_ENOUGH_DATA) throw image_ends_early();
  throw image_is_damaged("its compressed data is corrupt");
}

}  // namespace

Image read_webp(std::string_view bytes, const AdmitImage& admit) {
  slice(bytes, 8, little_endian(bytes, 4, 4));
  const auto* const data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  WebPDecoderConfig config;
  if (WebPInitDecoderConfig(&config) == 0) throw Error({"libwebp is of the wrong version"});
  check_webp(WebPGetFeatures(data, bytes.size(), &config.input));
  if (config.input.has_animation != 0) throw unsupported_image("an animated WebP");
  admit(config.input.width, config.input.height);

  // The library's own buffer is not cleared first, so a false size costs no memory.
  const bool has_alpha = config.input.has_alpha != 0;
  config.output.colorspace = has_alpha ? MODE_RGBA : MODE_RGB;
  const std::unique_ptr<WebPDecBuffer, void (*)(WebPDecBuffer*)> output(&config.output,
                                                                        WebPFreeDecBuffer);
  check_webp(WebPDecode(data, bytes.size(), &config));
  const WebPRGBABuffer& rows = output->u.RGBA;
  return {output->width, output->height, has_alpha ? 4 : 3, {rows.rgba, rows.rgba + rows.size}};
}

std::vector<std::uint8_t> encode_webp(const Image& image) {
  validate(image);
  if (std::max(image.width, image.height) > WEBP_MAX_DIMENSION)
    throw Error({"a WebP's sides are at most 16383 pixels; write a PNG"});
  constexpr int kEffort = 1;  // Of 0 to 9.
  WebPConfig config;
  WebPPicture picture;
  if (WebPConfigInit(&config) == 0 || WebPConfigLosslessPreset(&config, kEffort) == 0 ||
      WebPPictureInit(&picture) == 0) {
    throw Error({"libwebp is of the wrong version"});
  }
  config.exact = 1;  // A transparent pixel keeps its colour.

  WebPMemoryWriter file;
  WebPMemoryWriterInit(&file);
  const std::unique_ptr<WebPMemoryWriter, void (*)(WebPMemoryWriter*)> frees_file(
      &file, WebPMemoryWriterClear);
  picture.use_argb = 1;
  picture.width = image.width;
  picture.height = image.height;
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &file;
  const auto fill = image.channels == 4 ? WebPPictureImportRGBA : WebPPictureImportRGB;
  const bool is_done = fill(&picture, image.pixels.data(), image.width * image.channels) != 0 &&
                       WebPEncode(&config, &picture) != 0;
  WebPPictureFree(&picture);
  if (!is_done) throw std::bad_alloc();
  return {file.mem, file.mem + file.size};
}

}  // namespace gouraud
