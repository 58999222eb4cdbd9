cmake_minimum_required(VERSION 3.22)
project(gouraud VERSION 0.3.0 LANGUAGES CXX
  DESCRIPTION "An offline CPU rasterizer with Direct3D 9's per-vertex lighting")

option(GOURAUD_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GOURAUD_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(GOURAUD_WARNINGS_AS_ERRORS "Fail the build on any warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)

# The compiler may not fuse a multiply with an add on its own: the pixels would vary by machine.
add_compile_options(-fno-fast-math -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
  $<$<BOOL:${GOURAUD_WARNINGS_AS_ERRORS}>:-Werror>)

# Newer versions of GCC raise these falsely: on any function that takes a temporary string and
# returns a reference, and inside stb_image.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  add_compile_options(-Wno-dangling-reference -Wno-maybe-uninitialized)
endif()

# A parent project that names no build type would otherwise get an unoptimised renderer.
add_compile_options($<$<CONFIG:>:-O2>)

include(cmake/embed.cmake)
include(cmake/units.cmake)

find_package(fmt REQUIRED)

# Newer versions of <fmt/core.h> declare fmt::format only on request.
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  add_compile_definitions(FMT_DEPRECATED_HEAVY_CORE)
endif()

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)

# Eigen's vector paths fuse and reorder sums, each instruction set in its own way.
add_compile_definitions(EIGEN_DONT_VECTORIZE)
include_directories(SYSTEM $<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>)

# Three libraries, each of which may use only those before it: the renderer, which opens no file;
# the readers and writers; and the tools. Programs link gouraud::gouraud, which brings all three.
foreach(library gouraud_core gouraud_io gouraud)
  add_library(${library} STATIC)
  set_target_properties(${library} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_features(${library} PUBLIC cxx_std_20)
  target_include_directories(${library}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE src)
  target_link_libraries(${library} PRIVATE fmt::fmt)
endforeach()
target_link_libraries(gouraud_io PUBLIC gouraud_core)
target_link_libraries(gouraud PUBLIC gouraud_io)
add_library(gouraud::gouraud ALIAS gouraud)

# Each folder names its sources and the libraries that it alone uses.
foreach(folder renderer files tools apps/assimp apps/cli apps/viewer)
  include(src/${folder}/sources.cmake)
endforeach()

if(GOURAUD_INSTALL)
  include(cmake/install.cmake)
endif()

if(GOURAUD_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
