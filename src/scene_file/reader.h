// From a scene's TOML to its description.
#pragma once

#include <string>

#include "scene_file/description.h"
#include "scene_file/document.h"

namespace gouraud {

/// Reads and checks all that can be checked without opening another file.
/// Throws Error, with a key and no file.
SceneDescription read_description(const Document& document);

/// Changes a material by the keys of [material."*"] and then of its own table, where the document
/// has them. The document has passed `read_description`.
MaterialEntry edit_material(const Document& document, Material material);

}  // namespace gouraud
