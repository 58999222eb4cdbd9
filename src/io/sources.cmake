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
  src/io/file_finder.cpp
  src/io/folder_index.cpp
  src/io/gltf/accessor.cpp
  src/io/gltf/gltf_file.cpp
  src/io/gltf/gltf_materials.cpp
  src/io/gltf/nodes.cpp
  src/io/gltf/primitive.cpp
  src/io/gltf/read_gltf.cpp
  src/io/gltf/tinygltf_parser.cpp
  src/io/image/bmp_reader.cpp
  src/io/image/dds_reader.cpp
  src/io/image/image_readers.cpp
  src/io/image/isal.cpp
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
  src/io/model_assets.cpp
  src/io/model_format.cpp
  src/io/model_readers.cpp
  src/io/nearest.cpp
  src/io/numbers.cpp
  src/io/obj/exporter_quirks.cpp
  src/io/obj/mtl_validation.cpp
  src/io/obj/obj_file.cpp
  src/io/obj/obj_geometry.cpp
  src/io/obj/obj_indices.cpp
  src/io/obj/obj_materials.cpp
  src/io/obj/obj_validation.cpp
  src/io/obj/plain_numbers.cpp
  src/io/obj/read_obj.cpp
  src/io/obj/statements.cpp
  src/io/obj/tinyobj_parser.cpp
  src/io/ply/ply_file.cpp
  src/io/ply/read_ply.cpp
  src/io/stl/read_stl.cpp
  src/io/text_file.cpp
  src/io/texture_decoder.cpp
  src/io/warning_log.cpp)

# These keep the two parsers out of a shared library's interface, and let their calls be inlined.
set_source_files_properties(src/io/obj/tinyobj_parser.cpp src/io/gltf/tinygltf_parser.cpp
  PROPERTIES COMPILE_OPTIONS -fvisibility=hidden)

# Most of tinygltf's code writes files or runs once, so it is built to be small and quick to compile.
set_property(SOURCE src/io/gltf/tinygltf_parser.cpp APPEND PROPERTY COMPILE_OPTIONS -O1)
