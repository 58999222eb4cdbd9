// Says why a picture came out empty or wholly unlit.
#pragma once

#include "gouraud/error.h"
#include "prepare/prepared_scene.h"

namespace gouraud {

/// No warnings if something can be seen.
Warnings explain_empty_picture(const PreparedScene& prepared, const Progress& progress);

}  // namespace gouraud
