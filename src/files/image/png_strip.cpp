#include "files/image/png_strip.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstdlib>
#include <span>

#include "files/image/isal.h"
#include "files/image/png_format.h"

namespace gouraud {
namespace {

/// How some of a strip's bytes differ from those of the pixels above and to the left.
struct Differences {
  int samples = 0;
  int changed = 0;  ///< How many differ from the one above.
  int down = 0;     ///< The sums of the differences' sizes.
  int across = 0;
};

Differences sample_differences(const StripRows& rows) {
  constexpr std::size_t kSampleStep = 127;
  const Image& image = *rows.image;
  const std::size_t row_size = image.offset(0, 1);
  const std::size_t end = image.offset(0, rows.end);
  Differences found;
  for (std::size_t i = image.offset(0, rows.begin + 1); i < end; i += kSampleStep) {
    const int down = std::abs(image.pixels[i] - image.pixels[i - row_size]);
    ++found.samples;
    found.changed += down != 0;
    found.down += down;
    found.across += std::abs(image.pixels[i] - image.pixels[i - image.channels]);
  }
  return found;
}

/// With the Sub filter or none. stb cannot do this, since all threads share its choice of filter.
void filter_again(const StripRows& rows, PngFilter filter, std::uint8_t* out) {
  const std::size_t row_size = rows.image->offset(0, 1);
  const std::size_t copied = filter == kSubFilter ? rows.image->channels : row_size;
  for (int y = rows.begin; y < rows.end; ++y, out += row_size) {
    const std::uint8_t* const row = &rows.image->pixels[y * row_size];
    *out++ = filter;
    std::copy_n(row, copied, out);
    for (std::size_t i = copied; i < row_size; ++i) out[i] = row[i] - row[i - copied];
  }
}

}  // namespace

CompressedStrip compress_strip(const StripRows& rows, std::uint8_t* filtered, std::uint8_t* out) {
  const std::span bytes(filtered, rows.filtered_size());
  const auto checksum = [&] { return call_isal(isal_adler32, 1, bytes.data(), bytes.size()); };
  const Differences differences = sample_differences(rows);

  // Textures: many changes, of a moderate size. On a floor the left neighbour predicts better.
  constexpr int kTextureStep = 32;
  if (3 * differences.changed > differences.samples &&
      std::min(differences.down, differences.across) <= kTextureStep * differences.changed) {
    if (5 * differences.across < 4 * differences.down) filter_again(rows, kSubFilter, filtered);
    return {deflate_busy_rows(bytes, out), checksum()};
  }

  // Smooth shading: few changes, and small ones.
  constexpr int kEdgeStep = 5;
  const CompressedStrip as_runs = {deflate_with_repeats(bytes, Reach::kRuns, out), checksum()};
  if (differences.down <= kEdgeStep * differences.changed) return as_runs;

  // Edges between plain colours, which a filter can only make more various.
  filter_again(rows, kNoFilter, filtered);
  const std::size_t size = deflate_with_repeats(bytes, Reach::kFar, out + as_runs.size);
  if (size == 0 || size >= as_runs.size) return as_runs;
  std::copy_n(out + as_runs.size, size, out);
  return {size, checksum()};
}

}  // namespace gouraud
