# gouraud_io: the readers and writers.

# stb and tinyobjloader are compiled in from their headers, under names that no host program can share.
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(B64_INCLUDE_DIR b64/cdecode.h REQUIRED)
find_library(B64_LIBRARY b64 REQUIRED)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
find_library(ISAL_LIBRARY isal REQUIRED)
find_path(WEBP_INCLUDE_DIR webp/decode.h REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)
find_path(MESHOPT_INCLUDE_DIR meshoptimizer.h REQUIRED)
find_library(MESHOPT_LIBRARY meshoptimizer REQUIRED)
find_path(DRACO_INCLUDE_DIR draco/compression/decode.h REQUIRED)
# Loading the shared Draco would add 0.4 ms to every command.
find_library(DRACO_LIBRARY NAMES libdraco.a draco REQUIRED)
find_package(JPEG REQUIRED)
# Another libjpeg would decode other pixels. The web build makes libjpeg-turbo itself, later.
if(NOT EMSCRIPTEN)
  include(CheckCXXSymbolExists)
  set(CMAKE_REQUIRED_INCLUDES ${JPEG_INCLUDE_DIRS})
  check_cxx_symbol_exists(LIBJPEG_TURBO_VERSION "stdio.h;jpeglib.h" GOURAUD_JPEG_IS_TURBO)
  unset(CMAKE_REQUIRED_INCLUDES)
  if(NOT GOURAUD_JPEG_IS_TURBO)
    unset(GOURAUD_JPEG_IS_TURBO CACHE)
    message(FATAL_ERROR "The libjpeg in ${JPEG_INCLUDE_DIRS} is not libjpeg-turbo, and would "
      "decode other pixels. Install libjpeg-turbo, and name its folder with -DJPEG_ROOT.")
  endif()
endif()
find_package(tomlplusplus REQUIRED)
target_include_directories(gouraud_io SYSTEM PRIVATE
  ${STB_INCLUDE_DIR} ${TINYOBJLOADER_INCLUDE_DIR} ${B64_INCLUDE_DIR} ${FAST_FLOAT_INCLUDE_DIR}
  ${ISAL_INCLUDE_DIR} ${WEBP_INCLUDE_DIR} ${MESHOPT_INCLUDE_DIR} ${DRACO_INCLUDE_DIR})
target_link_libraries(gouraud_io PRIVATE ${B64_LIBRARY} ${ISAL_LIBRARY} JPEG::JPEG
  ${WEBP_LIBRARY} ${MESHOPT_LIBRARY} ${DRACO_LIBRARY}
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> tomlplusplus::tomlplusplus)

# The headers of platform/ are the same on every system. posix/ and windows/ define what they leave
# open. Their program/ folders hold what is a program's choice, which a library must not make.
if(WIN32)
  gouraud_compile(gouraud_io files/platform/*.cpp)
  gouraud_compile(gouraud_io files/platform/windows/*.cpp)
  target_link_options(gouraud_io INTERFACE LINKER:--wrap=mbrtowc LINKER:--undefined=__wrap_mbrtowc)
  # The manifest asks for long paths and for UTF-8.
  enable_language(RC)
  set(GOURAUD_COMMAND_PLATFORM_SOURCES src/files/platform/windows/program/gouraud.rc)
  # A static oneTBB needs this, and its package does not look for it.
  find_package(Threads REQUIRED)
else()
  gouraud_compile(gouraud_io files/platform/*.cpp files/platform/posix/*.cpp)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  set(GOURAUD_COMMAND_PLATFORM_SOURCES src/files/platform/posix/program/allocator.cpp)
endif()
# Linux has iconv in its C library.
if(APPLE)
  target_link_libraries(gouraud_io PRIVATE iconv)
endif()

gouraud_compile(gouraud_io files/image/*.cpp)

# This keeps the parser out of a shared library's interface, and lets its calls be inlined.
gouraud_compile(gouraud_io files/model/obj/tinyobj_parser.cpp OPTIONS -fvisibility=hidden)
gouraud_compile(gouraud_io files/model/obj/*.cpp OPTIONS ${GOURAUD_INLINE})
gouraud_compile(gouraud_io files/model/gltf/*.cpp)
gouraud_compile(gouraud_io files/model/*.cpp files/model/ply/*.cpp files/model/stl/*.cpp
  files/model/assimp/*.cpp)

gouraud_compile(gouraud_io files/export/obj_writer.cpp)
gouraud_compile(gouraud_io files/scene_file/*.cpp files/export/*.cpp OPTIONS ${GOURAUD_COLD})
