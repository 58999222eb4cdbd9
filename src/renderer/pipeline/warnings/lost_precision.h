// Says so when a scene's sizes are too far apart for floats.
#pragma once

#include "gouraud/error.h"
#include "renderer/pipeline/statistics.h"
#include "renderer/prepare/preparation.h"

namespace gouraud {

Warnings explain_lost_precision(const Preparation& preparation, const Statistics& statistics);

}  // namespace gouraud
