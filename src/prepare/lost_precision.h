// Says so when a scene's sizes are too far apart for floats.
#pragma once

#include "gouraud/error.h"
#include "prepare/prepared_scene.h"

namespace gouraud {

Warnings explain_lost_precision(const PreparedScene& prepared, const Progress& progress);

}  // namespace gouraud
