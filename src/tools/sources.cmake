# gouraud: the tests, explanations and diagnosis.
include(${PROJECT_SOURCE_DIR}/cmake/gouraud-golden-tests.cmake)

find_package(pugixml REQUIRED)
target_include_directories(gouraud SYSTEM PRIVATE ${B64_INCLUDE_DIR})
target_link_libraries(gouraud PRIVATE
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> pugixml::pugixml ${B64_LIBRARY})

# The explainer runs the renderer's own stages, built for one lane.
add_library(gouraud_explainer OBJECT)
gouraud_compile(gouraud_explainer tools/explain/explainer.cpp OPTIONS ${GOURAUD_WARM})
set_target_properties(gouraud_explainer PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(gouraud_explainer PRIVATE include src)
target_link_libraries(gouraud_explainer PRIVATE fmt::fmt)
gouraud_use_instruction_set(gouraud_explainer scalar)
target_sources(gouraud PRIVATE $<TARGET_OBJECTS:gouraud_explainer>)

gouraud_compile(gouraud tools/explain/row.cpp tools/explain/table.cpp tools/explain/vertices.cpp)
gouraud_compile(gouraud tools/explain/*.cpp OPTIONS ${GOURAUD_COLD})

gouraud_compile(gouraud tools/diagnose/*mistakes.cpp tools/diagnose/tell_apart.cpp
  tools/diagnose/wording.cpp OPTIONS ${GOURAUD_COLD})
gouraud_compile(gouraud tools/diagnose/*.cpp)

gouraud_compile(gouraud tools/golden/compare.cpp tools/golden/diff_image.cpp tools/golden/locate.cpp
  tools/inventory/*_sketch.cpp)
gouraud_compile(gouraud tools/golden/*.cpp tools/course/*.cpp tools/inventory/*.cpp
  OPTIONS ${GOURAUD_COLD})
set(report src/tools/golden/report)
gouraud_embed(gouraud report_html ${report}/report.html report_css ${report}/report.css
  report_dom_js ${report}/dom.js report_viewer_js ${report}/viewer.js
  report_card_js ${report}/card.js report_report_js ${report}/report.js)
gouraud_embed(gouraud marks_css src/tools/course/marks.css marks_js src/tools/course/marks.js)
