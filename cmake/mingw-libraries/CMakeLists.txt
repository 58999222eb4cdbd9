# Packages for the libraries that Debian ships without a CMake build that suits Windows.
# scripts/windows gives SOURCES, and has already copied the headers of Highway and toml++.
cmake_minimum_required(VERSION 3.22)
project(mingw_libraries LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)
set(headers ${CMAKE_INSTALL_PREFIX}/include)

# After this, find_package(NAME) gives the target NAME::NAME.
function(install_package name)
  install(TARGETS ${name} EXPORT ${name} INCLUDES DESTINATION include)
  install(EXPORT ${name} NAMESPACE ${name}:: FILE ${name}Config.cmake DESTINATION lib/cmake/${name})
endfunction()

add_library(hwy INTERFACE)
install_package(hwy)

file(CONFIGURE OUTPUT toml.cpp CONTENT "#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>\n")
add_library(tomlplusplus STATIC ${PROJECT_BINARY_DIR}/toml.cpp)
target_include_directories(tomlplusplus PRIVATE ${headers})
target_compile_definitions(tomlplusplus PUBLIC TOML_HEADER_ONLY=0 TOML_ENABLE_WINDOWS_COMPAT=0)
install_package(tomlplusplus)

file(GLOB httplib_header ${SOURCES}/cpp-httplib-*/httplib.h)
install(FILES ${httplib_header} TYPE INCLUDE)
add_library(httplib INTERFACE)
target_link_libraries(httplib INTERFACE ws2_32)
install_package(httplib)

file(GLOB b64_folder ${SOURCES}/libb64-*)
add_library(b64 STATIC ${b64_folder}/src/cdecode.c ${b64_folder}/src/cencode.c)
target_include_directories(b64 PRIVATE ${b64_folder}/include)
install(DIRECTORY ${b64_folder}/include/b64 TYPE INCLUDE)
install(TARGETS b64)

include(../codecs.cmake)
file(GLOB draco_folder ${SOURCES}/draco-*)
file(GLOB meshopt_folder ${SOURCES}/meshoptimizer-*)
file(GLOB webp_folder ${SOURCES}/libwebp-*)
add_codecs(${draco_folder} ${meshopt_folder} ${webp_folder})
install(TARGETS draco meshoptimizer webp)
install(DIRECTORY ${draco_folder}/src/draco ${PROJECT_BINARY_DIR}/codecs/draco ${webp_folder}/src/webp
  TYPE INCLUDE FILES_MATCHING PATTERN *.h)
install(FILES ${meshopt_folder}/src/meshoptimizer.h TYPE INCLUDE)
