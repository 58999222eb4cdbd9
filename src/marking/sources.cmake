set(marking_sources
  src/marking/marking.cpp
  src/marking/page.cpp
  src/marking/results.cpp)
target_sources(gouraud PRIVATE ${marking_sources})

# These see no pixels. Optimising them fully would only slow the build.
set_source_files_properties(${marking_sources} PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Og>)
