target_link_libraries(gouraud PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

set(explain_prose
  src/explain/expression.cpp
  src/explain/fragment_layout.cpp
  src/explain/json.cpp
  src/explain/layout.cpp
  src/explain/lighting_layout.cpp
  src/explain/plot.cpp
  src/explain/samples_layout.cpp
  src/explain/text.cpp
  src/explain/texture_layout.cpp
  src/explain/wording.cpp)
target_sources(gouraud PRIVATE ${explain_prose}
  src/explain/row.cpp
  src/explain/table.cpp
  src/explain/vertices.cpp)

# These write a page or so. Optimising them would only slow the build.
set_source_files_properties(${explain_prose} PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Og>)

# The explainer runs the renderer's own stages, built for one lane.
add_library(gouraud_explainer OBJECT src/explain/explainer.cpp)
set_target_properties(gouraud_explainer PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(gouraud_explainer PRIVATE include src)
target_link_libraries(gouraud_explainer PRIVATE fmt::fmt)
gouraud_use_instruction_set(gouraud_explainer scalar)
target_sources(gouraud PRIVATE $<TARGET_OBJECTS:gouraud_explainer>)
