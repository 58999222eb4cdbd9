// A student's image, held against an assignment's reference.
#pragma once

#include <filesystem>
#include <string>

#include "gouraud/scene.h"

namespace gouraud::web {

/// One line of JSON: what `compare --scene --json` prints, with its text, the diagnosis first, as
/// "text" and the three sizes as "images". Then the RGBA bytes of the reference, the image and
/// their difference. Throws Error.
std::string mark(const Scene& scene, const std::filesystem::path& reference,
                 const std::filesystem::path& image);

}  // namespace gouraud::web
