// The files that `render` writes, and what they tell a later run.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "gouraud/render.h"

namespace gouraud::cli {

/// A checksum of all that an image was drawn from, if that is known; see fingerprint.h.
using Fingerprint = std::optional<std::uint64_t>;

/// As many as fit in the header of a NumPy file.
inline constexpr int kFingerprintBits = 46;

enum class ImageFormat { kPng, kJpeg, kWebp, kNpy };

/// For an extension in lower case, with its dot. A name with none is a PNG's.
std::optional<ImageFormat> format_for(const std::string& extension);

/// The bytes of a PNG, JPEG or WebP file. Throws Error if that would lose the image's alpha.
std::string encode_image(const Image& image, ImageFormat format, Fingerprint fingerprint);

/// The NumPy file for a target that has been drawn: its numbers as float32, its indices as int32,
/// or its image as uint8. The shape is [height, width], and then the channels if there are several.
std::string encode_npy(const RenderTarget& target, int width, int height, Fingerprint fingerprint);

/// Unset unless `path` is a whole file that has one.
Fingerprint stored_fingerprint(const std::filesystem::path& path);

/// Whether `path` is an image that gouraud made, or too little of a PNG to hold anything.
bool is_own_image(const std::filesystem::path& path);

}  // namespace gouraud::cli
