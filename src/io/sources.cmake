# stb and tinyobjloader are compiled in from their headers, under names that no host can share.
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h REQUIRED)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
target_include_directories(gouraud SYSTEM PRIVATE
  ${STB_INCLUDE_DIR} ${TINYOBJLOADER_INCLUDE_DIR} ${ISAL_INCLUDE_DIR})
target_link_libraries(gouraud PRIVATE ${ISAL_LIBRARY})

# Where GNU libiconv is installed, as under conda, its header hides the C library's.
find_library(ICONV_LIBRARY iconv)
if(ICONV_LIBRARY)
  target_link_libraries(gouraud PRIVATE ${ICONV_LIBRARY})
endif()

target_sources(gouraud PRIVATE
  src/io/find_file.cpp
  src/io/image_screening.cpp
  src/io/input_file.cpp
  src/io/load_image.cpp
  src/io/load_obj.cpp
  src/io/mtl_habits.cpp
  src/io/mtl_screening.cpp
  src/io/obj_file.cpp
  src/io/obj_geometry.cpp
  src/io/obj_indices.cpp
  src/io/obj_materials.cpp
  src/io/obj_screening.cpp
  src/io/png_deflater.cpp
  src/io/png_filters.cpp
  src/io/png_strip.cpp
  src/io/png_writer.cpp
  src/io/statements.cpp
  src/io/stb_decoder.cpp
  src/io/text_file.cpp
  src/io/tinyobj_parser.cpp
  src/io/warning_log.cpp
  src/io/write_file.cpp)

# stb's JPEG arithmetic overflows on damaged files.
set_source_files_properties(src/io/stb_decoder.cpp PROPERTIES COMPILE_OPTIONS -fwrapv)

# Lets tinyobjloader's functions be inlined, and keeps them out of a shared library's interface.
# Its own line reader is left unused.
set_source_files_properties(src/io/tinyobj_parser.cpp PROPERTIES
  COMPILE_OPTIONS "-fvisibility=hidden;-Wno-unused-function")
