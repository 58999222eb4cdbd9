// The lighting equation at one point, with its numbers filled in.
#pragma once

#include <string>

#include "gouraud/explain.h"

namespace gouraud::teaching {

/// "Me = ...  Ma = ...", on one indented line.
std::string material_text(const LightingWorking& point);

/// Indented lines: the vectors, the brightest lights' terms, the rest in sum, and then D and S.
std::string lighting_text(const Scene& scene, const LightingWorking& point);

}  // namespace gouraud::teaching
