# stb, tinyobjloader and tinygltf are compiled in from their headers, under names that no host
# program can share.
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h REQUIRED)
find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_package(JPEG REQUIRED)
target_include_directories(gouraud_io SYSTEM PRIVATE
  ${STB_INCLUDE_DIR} ${TINYOBJLOADER_INCLUDE_DIR} ${TINYGLTF_INCLUDE_DIR} ${FAST_FLOAT_INCLUDE_DIR}
  ${ISAL_INCLUDE_DIR})
target_link_libraries(gouraud_io PRIVATE ${ISAL_LIBRARY} JPEG::JPEG)

target_sources(gouraud_io PRIVATE
  src/io/find_file.cpp
  src/io/image/bmp_reader.cpp
  src/io/image/dds_reader.cpp
  src/io/image/image_readers.cpp
  src/io/image/jpeg_reader.cpp
  src/io/image/load_image.cpp
  src/io/image/pixels.cpp
  src/io/image/png_chunks.cpp
  src/io/image/png_deflater.cpp
  src/io/image/png_filters.cpp
  src/io/image/png_reader.cpp
  src/io/image/png_strip.cpp
  src/io/image/png_writer.cpp
  src/io/image/pnm_reader.cpp
  src/io/image/stb_decoder.cpp
  src/io/image/tga_reader.cpp
  src/io/load_model.cpp
  src/io/model_format.cpp
  src/io/obj/exporter_quirks.cpp
  src/io/obj/load_obj.cpp
  src/io/obj/mtl_validation.cpp
  src/io/obj/obj_file.cpp
  src/io/obj/obj_geometry.cpp
  src/io/obj/obj_indices.cpp
  src/io/obj/obj_materials.cpp
  src/io/obj/obj_validation.cpp
  src/io/obj/statements.cpp
  src/io/obj/tinyobj_parser.cpp
  src/io/text_file.cpp
  src/io/warning_log.cpp)

# These keep the two parsers out of a shared library's interface, and let their calls be inlined.
set_source_files_properties(src/io/obj/tinyobj_parser.cpp src/io/gltf/tinygltf_parser.cpp
  PROPERTIES COMPILE_OPTIONS -fvisibility=hidden)
