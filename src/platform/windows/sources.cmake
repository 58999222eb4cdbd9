target_sources(gouraud_io PRIVATE
  src/platform/windows/arguments.cpp
  src/platform/windows/encoding.cpp
  src/platform/windows/file_stamp.cpp
  src/platform/windows/input_file.cpp
  src/platform/windows/process.cpp
  src/platform/windows/resources.cpp
  src/platform/windows/shell.cpp
  src/platform/windows/true_path.cpp
  src/platform/windows/utf8_paths.cpp
  src/platform/windows/write_file.cpp)
target_link_options(gouraud_io INTERFACE LINKER:--wrap=mbrtowc LINKER:--undefined=__wrap_mbrtowc)

# The manifest asks for long paths and for UTF-8, which is a program's choice and not a library's.
enable_language(RC)
set(GOURAUD_COMMAND_PLATFORM_SOURCES src/platform/windows/gouraud.rc)

# A static oneTBB needs this, and its package does not look for it.
find_package(Threads REQUIRED)
