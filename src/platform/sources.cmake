target_sources(gouraud_io PRIVATE
  src/platform/input_file.cpp
  src/platform/write_file.cpp)
