// JPEG files, through libjpeg-turbo, whose accurate integer transform gives the same pixels on
// every processor. Unlike stb_image, it reports data that ends early.

// Each of these needs the one before it.
// clang-format off
#include <cstdio>
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <new>

#include "files/image/image_readers.h"
#include "files/image/pixels.h"

namespace gouraud {
namespace {

/// libjpeg requires that this never return.
[[noreturn]] void fail(j_common_ptr jpeg) {
  switch (jpeg->err->msg_code) {
    case JWRN_HIT_MARKER:
    case JWRN_JPEG_EOF:
    case JERR_NO_IMAGE:
    case JERR_SOF_NO_SOS: throw image_ends_early();
    case JERR_OUT_OF_MEMORY: throw std::bad_alloc();
    case JERR_BAD_PRECISION:
    case JERR_IMAGE_TOO_BIG:
    case JERR_CONVERSION_NOTIMPL:
    case JERR_SOF_UNSUPPORTED: throw unsupported_image("this kind of JPEG");
    default:
      std::array<char, JMSG_LENGTH_MAX> message{};
      jpeg->err->format_message(jpeg, message.data());
      throw image_is_damaged(message.data());
  }
}

/// After most of its warnings, libjpeg would make up pixels.
void heed_warning(j_common_ptr jpeg, int level) {
  constexpr std::array kHarmless = {JWRN_ADOBE_XFORM, JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR,
                                    JWRN_NOT_SEQUENTIAL};
  if (level < 0 && std::ranges::count(kHarmless, jpeg->err->msg_code) == 0) fail(jpeg);
}

/// Each scan of a progressive file costs a pass over the image, however few bytes it has.
void limit_scans(j_common_ptr jpeg) {
  constexpr int kMostScans = 500;
  if (reinterpret_cast<j_decompress_ptr>(jpeg)->input_scan_number > kMostScans) {
    throw image_is_damaged("it has too many scans");
  }
}

struct Decompressor {
  Decompressor() {
    jpeg.err = jpeg_std_error(&errors);
    errors.error_exit = fail;
    errors.emit_message = heed_warning;
    jpeg_create_decompress(&jpeg);
    progress.progress_monitor = limit_scans;
    jpeg.progress = &progress;
  }
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  ~Decompressor() { jpeg_destroy_decompress(&jpeg); }

  jpeg_decompress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg_progress_mgr progress{};
};

/// Adobe's programs store each ink as the light that it lets through, and others follow them.
void inks_to_rgb(Image& image) {
  for (std::size_t i = 0; i < image.pixels.size(); i += 4) {
    for (std::size_t c = i; c < i + 3; ++c)
      image.pixels[c] = rescale(image.pixels[c], 255, image.pixels[i + 3]);
  }
  drop_alpha(image);
}

}  // namespace

Image read_jpeg(std::string_view bytes, const AdmitImage& admit) {
  Decompressor decompressor;
  jpeg_decompress_struct& jpeg = decompressor.jpeg;
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_read_header(&jpeg, TRUE);
  constexpr std::string_view kEndMarker = "\xFF\xD9";
  if (bytes.substr(bytes.size() - jpeg.src->bytes_in_buffer).rfind(kEndMarker) == bytes.npos)
    throw image_ends_early();
  admit(jpeg.image_width, jpeg.image_height);
  // Arithmetic coding cannot show where its data was cut.
  if (jpeg.arith_code != FALSE) throw unsupported_image("a JPEG with arithmetic coding");
  // A block of 8x8 pixels takes a bit at least.
  if (std::size_t{jpeg.image_width} * jpeg.image_height / 64 / 8 > bytes.size())
    throw image_ends_early();

  const bool has_inks = jpeg.num_components == 4;
  jpeg.out_color_space = has_inks ? JCS_CMYK : JCS_RGB;
  jpeg.dct_method = JDCT_ISLOW;
  // Its guess at the detail that a progressive file leaves out changes from version to version.
  jpeg.do_block_smoothing = FALSE;
  jpeg_start_decompress(&jpeg);
  Image image = blank_image(jpeg.output_width, jpeg.output_height, jpeg.output_components);
  for (int y = 0; y < image.height; ++y) {
    JSAMPROW row = &image.pixels[image.offset(0, y)];
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_decompress(&jpeg);
  if (has_inks) inks_to_rgb(image);
  return image;
}

}  // namespace gouraud
