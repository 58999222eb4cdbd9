target_sources(gouraud_io PRIVATE
  src/platform/posix/encoding.cpp
  src/platform/posix/file_stamp.cpp
  src/platform/posix/input_file.cpp
  src/platform/posix/process.cpp
  src/platform/posix/resources.cpp
  src/platform/posix/shell.cpp
  src/platform/posix/true_path.cpp
  src/platform/posix/write_file.cpp)

# Linux has iconv in its C library.
if(APPLE)
  target_link_libraries(gouraud_io PRIVATE iconv)
endif()

# What the command links for this system, and a library must not.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  set(GOURAUD_COMMAND_PLATFORM_SOURCES src/platform/posix/huge_pages.cpp)
endif()
