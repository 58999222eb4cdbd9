// A diagnosis as JSON. docs/diagnosis.md lists the fields.
#pragma once

#include "base/json_text.h"
#include "gouraud/diagnose.h"

namespace gouraud::diagnosis {

Json json_of(const Diagnosis& diagnosis);

}  // namespace gouraud::diagnosis
