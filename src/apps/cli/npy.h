// NumPy's .npy format, version 1.0: a header that reads as a Python dict, then the bare numbers.
#pragma once

#include <filesystem>
#include <string>

#include "apps/cli/outputs.h"
#include "gouraud/render.h"

namespace gouraud::cli {

/// The file for a target that has been drawn: its numbers as float32, its objects as int32, or its
/// image as uint8. The shape is [height, width], and then the channels if there are several.
std::string encode_npy(const RenderTarget& target, int width, int height, Fingerprint fingerprint);

/// Unset unless `encode_npy` gave the file one, and the file is whole.
Fingerprint npy_fingerprint(const std::filesystem::path& path);

}  // namespace gouraud::cli
