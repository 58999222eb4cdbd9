// What a pose that is asked of every object means in a scene with several.
#pragma once

#include <filesystem>
#include <string>

#include "gouraud/scene_file.h"

namespace gouraud {

/// Whether `narrow_poses` replaces this setting.
bool poses_every_object(const std::string& setting);

/// `options`, with each setting of `object.*.clip` or `object.*.hide` narrowed to the models that
/// have that clip or such parts. If there is such a setting, this loads the scene into the result's
/// cache. Throws Error if no model has the clip, or none has a part that a pattern matches.
LoadOptions narrow_poses(const std::filesystem::path& scene, LoadOptions options);

}  // namespace gouraud
