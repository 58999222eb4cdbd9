# gouraud-assimp, which the library runs to read FBX, Collada, .x, 3DS and 3MF. Without it, those
# files get a message that says so.
if(WIN32 OR CMAKE_CROSSCOMPILING)
  return()
endif()
# Debian's CMake package for assimp asks for the development files of all that assimp itself uses.
find_path(ASSIMP_INCLUDE_DIR assimp/scene.h)
find_library(ASSIMP_LIBRARY assimp)
if(NOT ASSIMP_INCLUDE_DIR OR NOT ASSIMP_LIBRARY)
  message(STATUS "assimp is not found, so FBX, Collada, .x, 3DS and 3MF will not be read")
  return()
endif()

add_executable(gouraud_assimp src/apps/assimp/main.cpp ${GOURAUD_COMMAND_PLATFORM_SOURCES})
set_target_properties(gouraud_assimp PROPERTIES OUTPUT_NAME gouraud-assimp
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(gouraud_assimp PRIVATE src)
target_include_directories(gouraud_assimp SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR})
target_link_libraries(gouraud_assimp PRIVATE ${ASSIMP_LIBRARY})
# A sanitizer cannot run under the program's limit on memory.
target_compile_options(gouraud_assimp PRIVATE ${GOURAUD_WARM} -fno-sanitize=all)
target_link_options(gouraud_assimp PRIVATE -fno-sanitize=all)
add_dependencies(gouraud_io gouraud_assimp)
if(GOURAUD_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS gouraud_assimp)
endif()
