find_package(tomlplusplus REQUIRED)

set(scene_file_sources
  src/scene_file/asset_cache.cpp
  src/scene_file/asset_requests.cpp
  src/scene_file/bare_mesh.cpp
  src/scene_file/document.cpp
  src/scene_file/formats.cpp
  src/scene_file/load.cpp
  src/scene_file/parse_toml.cpp
  src/scene_file/printer.cpp
  src/scene_file/reader.cpp
  src/scene_file/settings.cpp
  src/scene_file/spelling.cpp
  src/scene_file/studio.cpp
  src/scene_file/values.cpp)
target_sources(gouraud_io PRIVATE ${scene_file_sources})
target_link_libraries(gouraud_io PRIVATE tomlplusplus::tomlplusplus)

# Reading a scene's values is a small part of loading it, and these files are slow to optimise.
set_source_files_properties(${scene_file_sources} PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)
