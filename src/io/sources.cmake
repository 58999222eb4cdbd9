# stb and tinyobjloader are compiled in from their headers, under names that no host can share.
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h REQUIRED)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
target_include_directories(gouraud_io SYSTEM PRIVATE
  ${STB_INCLUDE_DIR} ${TINYOBJLOADER_INCLUDE_DIR} ${ISAL_INCLUDE_DIR})
target_link_libraries(gouraud_io PRIVATE ${ISAL_LIBRARY})

# Where GNU libiconv is installed, as under conda, its header hides the C library's.
find_library(ICONV_LIBRARY iconv)
if(ICONV_LIBRARY)
  target_link_libraries(gouraud_io PRIVATE ${ICONV_LIBRARY})
endif()

target_sources(gouraud_io PRIVATE
  src/io/find_file.cpp
  src/io/load_model.cpp
  src/io/model_format.cpp
  src/io/image/png_chunks.cpp
  src/io/image/image_validation.cpp
  src/io/image/load_image.cpp
  src/io/obj/load_obj.cpp
  src/io/obj/exporter_quirks.cpp
  src/io/obj/mtl_validation.cpp
  src/io/obj/obj_file.cpp
  src/io/obj/obj_geometry.cpp
  src/io/obj/obj_indices.cpp
  src/io/obj/obj_materials.cpp
  src/io/obj/obj_validation.cpp
  src/io/image/png_deflater.cpp
  src/io/image/png_filters.cpp
  src/io/image/png_strip.cpp
  src/io/image/png_writer.cpp
  src/io/obj/statements.cpp
  src/io/image/stb_decoder.cpp
  src/io/text_file.cpp
  src/io/obj/tinyobj_parser.cpp
  src/io/warning_log.cpp)

# stb's JPEG arithmetic overflows on damaged files.
set_source_files_properties(src/io/image/stb_decoder.cpp PROPERTIES COMPILE_OPTIONS -fwrapv)

# Lets tinyobjloader's functions be inlined, and keeps them out of a shared library's interface.
# Its own line reader is left unused.
set_source_files_properties(src/io/obj/tinyobj_parser.cpp PROPERTIES
  COMPILE_OPTIONS "-fvisibility=hidden;-Wno-unused-function")
