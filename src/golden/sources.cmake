include(${PROJECT_SOURCE_DIR}/cmake/gouraud-golden-tests.cmake)

find_package(pugixml REQUIRED)
find_path(B64_INCLUDE_DIR b64/cencode.h REQUIRED)
find_library(B64_LIBRARY b64 REQUIRED)
target_include_directories(gouraud SYSTEM PRIVATE ${B64_INCLUDE_DIR})
target_link_libraries(gouraud PRIVATE
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> pugixml::pugixml ${B64_LIBRARY})

target_sources(gouraud PRIVATE
  src/golden/accept_command.cpp
  src/golden/compare.cpp
  src/golden/diff_image.cpp
  src/golden/failure_folder.cpp
  src/golden/framing.cpp
  src/golden/grouping.cpp
  src/golden/html.cpp
  src/golden/json.cpp
  src/golden/junit.cpp
  src/golden/locate.cpp
  src/golden/markdown.cpp
  src/golden/printable.cpp
  src/golden/reference.cpp
  src/golden/scene_list.cpp
  src/golden/scene_tester.cpp
  src/golden/suite.cpp
  src/golden/suite_folder.cpp
  src/golden/suite_text.cpp
  src/golden/wording.cpp)

gouraud_embed(gouraud report_html src/golden/report/report.html)
gouraud_embed(gouraud report_css src/golden/report/report.css)
foreach(part dom viewer card report)
  gouraud_embed(gouraud report_${part}_js src/golden/report/${part}.js)
endforeach()

# These run once and see no pixels. Optimising them fully would only slow the build.
set_source_files_properties(
  src/golden/accept_command.cpp src/golden/json.cpp src/golden/junit.cpp
  src/golden/failure_folder.cpp src/golden/framing.cpp src/golden/grouping.cpp
  src/golden/markdown.cpp src/golden/printable.cpp src/golden/reference.cpp
  src/golden/scene_list.cpp src/golden/suite.cpp src/golden/suite_folder.cpp
  src/golden/suite_text.cpp src/golden/wording.cpp
  PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Og>)
