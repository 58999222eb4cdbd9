find_package(nlohmann_json REQUIRED)
target_link_libraries(gouraud PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

set(teaching_prose
  src/teaching/json.cpp
  src/teaching/lighting_text.cpp
  src/teaching/pixel_text.cpp
  src/teaching/plot.cpp
  src/teaching/wording.cpp)
target_sources(gouraud PRIVATE ${teaching_prose}
  src/teaching/row.cpp
  src/teaching/table.cpp
  src/teaching/vertices.cpp)

# These write a page or so. Optimising them would only slow the build.
set_source_files_properties(${teaching_prose} PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Og>)
