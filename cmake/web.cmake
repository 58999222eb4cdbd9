# The libraries of the WebAssembly build, made from what scripts/web has gathered. CMake reads this
# just after `project`, so each folder's `find_package` finds them as it finds Debian's.
enable_language(C)

set(libraries ${CMAKE_BINARY_DIR}/libraries)
list(APPEND CMAKE_FIND_ROOT_PATH ${libraries})
include_directories(SYSTEM ${libraries}/include)
add_compile_options(-msimd128 -fwasm-exceptions -Wno-unused-command-line-argument)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# provide(<package> <target> [<source>...]). With no sources, it is only headers.
function(provide package target)
  file(CONFIGURE OUTPUT packages/${package}Config.cmake CONTENT "")
  set(${package}_DIR ${CMAKE_BINARY_DIR}/packages CACHE PATH "" FORCE)
  if(ARGN)
    add_library(web_${package} STATIC ${ARGN})
    target_compile_options(web_${package} PRIVATE -w)
    target_compile_features(web_${package} PRIVATE cxx_std_20)
  else()
    add_library(web_${package} INTERFACE)
  endif()
  target_include_directories(web_${package} SYSTEM INTERFACE ${libraries}/include)
  add_library(${target} ALIAS web_${package})
endfunction()
set(CMAKE_FIND_PACKAGE_PREFER_CONFIG ON)

provide(Eigen3 Eigen3::Eigen)
target_include_directories(web_Eigen3 SYSTEM INTERFACE ${libraries}/include/eigen3)
provide(hwy hwy::hwy)
provide(nlohmann_json nlohmann_json::nlohmann_json)
provide(fmt fmt::fmt ${libraries}/fmtlib/src/format.cc)
provide(b64 b64::b64 ${libraries}/libb64/src/cdecode.c)
set(B64_LIBRARY b64::b64 CACHE STRING "")

file(CONFIGURE OUTPUT toml.cpp CONTENT "#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>\n")
provide(tomlplusplus tomlplusplus::tomlplusplus ${CMAKE_BINARY_DIR}/toml.cpp)
target_compile_definitions(web_tomlplusplus PUBLIC TOML_HEADER_ONLY=0)
target_compile_options(web_tomlplusplus PRIVATE -O1)

# ISA-L's portable C, which its makefiles call lsrc and lsrc_base_aliases.
set(isal_sources
  crc/crc_base.c crc/crc64_base.c crc/crc_base_aliases.c
  igzip/encode_df.c igzip/flatten_ll.c igzip/hufftables_c.c igzip/igzip.c
  igzip/igzip_base.c igzip/igzip_base_aliases.c igzip/igzip_icf_base.c igzip/igzip_icf_body.c
  igzip/igzip_inflate.c igzip/huff_codes.c igzip/proc_heap_base.c)
list(TRANSFORM isal_sources PREPEND ${libraries}/libisal/)

# It declares three functions with other types than it defines them with, which WebAssembly does not
# allow. Its checksum is called through a function of the right type. The other two are set aside:
# they belong to compression level 3, which gouraud never asks for.
set_source_files_properties(${libraries}/libisal/igzip/igzip_base_aliases.c PROPERTIES
  COMPILE_DEFINITIONS "set_long_icf_fg=unused_1;set_long_icf_fg_base=unused_2;\
gen_icf_map_lh1=unused_3;gen_icf_map_h1_base=unused_4;adler32_base=adler32_of_any_length")
file(CONFIGURE OUTPUT isal_repairs.c CONTENT [[
#include <stdint.h>
#include <stdlib.h>
#include "@libraries@/libisal/igzip/adler32_base.c"
uint32_t adler32_of_any_length(uint32_t a, uint8_t* b, uint64_t c) { return adler32_base(a, b, c); }
void set_long_icf_fg(void* a, uint64_t b, uint64_t c, void* d) { abort(); }
uint64_t gen_icf_map_lh1(void* a, void* b, uint32_t c) { abort(); }
]])
provide(isal isal::isal ${isal_sources} ${CMAKE_BINARY_DIR}/isal_repairs.c)
target_include_directories(web_isal PRIVATE ${libraries}/libisal/include)
set(ISAL_LIBRARY isal::isal CACHE STRING "")

# libjpeg-turbo refuses to be a subdirectory. Errors are thrown through it as C++ exceptions.
include(ExternalProject)
set(jpeg_build ${CMAKE_BINARY_DIR}/libjpeg-turbo)
ExternalProject_Add(libjpeg-turbo
  SOURCE_DIR ${libraries}/libjpeg-turbo BINARY_DIR ${jpeg_build}
  CMAKE_ARGS --toolchain ${CMAKE_TOOLCHAIN_FILE} -Wno-dev -DCMAKE_BUILD_TYPE=MinSizeRel
    "-DCMAKE_C_FLAGS=-w -msimd128 -fwasm-exceptions" -DCMAKE_POLICY_VERSION_MINIMUM=3.5
    -DWITH_SIMD=OFF -DWITH_TURBOJPEG=OFF -DENABLE_SHARED=OFF
  BUILD_COMMAND ${CMAKE_COMMAND} --build . --target jpeg-static --parallel 2
  BUILD_BYPRODUCTS ${jpeg_build}/libjpeg.a INSTALL_COMMAND ""
  LOG_CONFIGURE ON LOG_BUILD ON LOG_OUTPUT_ON_FAILURE ON)
provide(JPEG JPEG::JPEG)
add_dependencies(web_JPEG libjpeg-turbo)
target_include_directories(web_JPEG SYSTEM INTERFACE ${libraries}/libjpeg-turbo ${jpeg_build})
target_link_libraries(web_JPEG INTERFACE ${jpeg_build}/libjpeg.a)

# Every visitor downloads these, and few need them, so they are made small.
include(${CMAKE_CURRENT_LIST_DIR}/codecs.cmake)
add_codecs(${libraries}/draco ${libraries}/meshoptimizer ${libraries}/libwebp)
foreach(library draco meshoptimizer webp)
  target_compile_options(${library} PRIVATE -Os)
endforeach()
set(DRACO_INCLUDE_DIR ${libraries}/draco/src CACHE PATH "")
set(DRACO_LIBRARY draco CACHE STRING "")
set(MESHOPT_INCLUDE_DIR ${libraries}/meshoptimizer/src CACHE PATH "")
set(MESHOPT_LIBRARY meshoptimizer CACHE STRING "")
set(WEBP_INCLUDE_DIR ${libraries}/libwebp/src CACHE PATH "")
set(WEBP_LIBRARY webp CACHE STRING "")

# The site calls none of these: it has one thread, no command line and no reports.
provide(TBB TBB::tbb)
provide(CLI11 CLI11::CLI11)
provide(pugixml pugixml::pugixml)
