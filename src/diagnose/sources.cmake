target_sources(gouraud PRIVATE
  src/diagnose/case.cpp
  src/diagnose/color_evidence.cpp
  src/diagnose/coverage.cpp
  src/diagnose/diagnose.cpp
  src/diagnose/drawing.cpp
  src/diagnose/evidence.cpp
  src/diagnose/fitted_mistakes.cpp
  src/diagnose/fitting.cpp
  src/diagnose/geometry_mistakes.cpp
  src/diagnose/lighting.cpp
  src/diagnose/mistakes.cpp
  src/diagnose/pixel_mistakes.cpp
  src/diagnose/recipe.cpp
  src/diagnose/search.cpp
  src/diagnose/shape_evidence.cpp
  src/diagnose/tell_apart.cpp
  src/diagnose/term_mistakes.cpp
  src/diagnose/texels.cpp
  src/diagnose/trials.cpp
  src/diagnose/vector_mistakes.cpp
  src/diagnose/verdict.cpp
  src/diagnose/visibility_mistakes.cpp
  src/diagnose/wording.cpp)

# These run once for each mistake, and see no pixels. Optimising them would only slow the build.
set_source_files_properties(
  src/diagnose/geometry_mistakes.cpp src/diagnose/mistakes.cpp src/diagnose/pixel_mistakes.cpp
  src/diagnose/tell_apart.cpp src/diagnose/term_mistakes.cpp src/diagnose/vector_mistakes.cpp
  src/diagnose/visibility_mistakes.cpp src/diagnose/wording.cpp src/diagnose/fitted_mistakes.cpp
  PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)
