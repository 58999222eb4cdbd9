target_sources(gouraud PRIVATE
  src/export/export.cpp
  src/export/obj_writer.cpp)

# This sees no vertices. Optimising it fully would only slow the build.
set_source_files_properties(src/export/export.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Og>)
