set(viewer_answers
  src/viewer/answers.cpp
  src/viewer/file_watch.cpp
  src/viewer/live_scene.cpp
  src/viewer/request.cpp)

# In a browser, a worker gives the same answers in place of the server.
if(EMSCRIPTEN)
  include(src/web/sources.cmake)
  return()
endif()

# On Linux, cpp-httplib loads OpenSSL, zlib and Brotli, which would slow the start of every
# subcommand. So the viewer is a second program, gouraud-view, that `gouraud view` turns into. On
# Windows it loads nothing, and gouraud.exe is to be one file.
option(GOURAUD_BUILD_VIEWER "Build the program behind 'gouraud view'" ${PROJECT_IS_TOP_LEVEL})
if(NOT GOURAUD_BUILD_VIEWER OR NOT WIN32)
  target_sources(gouraud_command PRIVATE src/cli/view_handover.cpp)
endif()
if(NOT GOURAUD_BUILD_VIEWER)
  return()
endif()

# Its makers install a CMake package; Debian installs a pkg-config file instead.
find_package(httplib CONFIG QUIET)
if(NOT httplib_FOUND)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(debian_httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::debian_httplib)
endif()

# port_option lets a viewer listen again at once after Ctrl-C, but never on another viewer's port.
if(WIN32)
  set(viewer_program gouraud_command)
  set(port_option SO_EXCLUSIVEADDRUSE)
else()
  set(viewer_program gouraud_viewer)
  set(port_option SO_REUSEADDR)
  add_executable(gouraud_viewer src/cli/console.cpp src/cli/view_main.cpp)
  set_target_properties(gouraud_viewer PROPERTIES
    OUTPUT_NAME gouraud-view INSTALL_RPATH_USE_LINK_PATH ON)
  target_include_directories(gouraud_viewer PRIVATE src)
  target_link_libraries(gouraud_viewer PRIVATE gouraud fmt::fmt nlohmann_json::nlohmann_json)
  target_compile_options(gouraud_viewer PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og>)
  add_dependencies(gouraud_command gouraud_viewer)
  if(GOURAUD_INSTALL)
    include(GNUInstallDirs)
    install(TARGETS gouraud_viewer)
  endif()
endif()

target_sources(${viewer_program} PRIVATE ${viewer_answers}
  src/cli/view_server.cpp
  src/viewer/server.cpp
  ${PROJECT_BINARY_DIR}/embedded/page_files.cpp)
target_link_libraries(${viewer_program} PRIVATE httplib::httplib)
set_source_files_properties(src/viewer/server.cpp PROPERTIES
  COMPILE_DEFINITIONS GOURAUD_PORT_OPTION=${port_option})

gouraud_embed(${viewer_program} lesson_scene src/viewer/lesson.toml)

function(embed_viewer_page)
  set(type.html "text/html; charset=utf-8")
  set(type.css "text/css; charset=utf-8")
  set(type.js "text/javascript; charset=utf-8")
  set(type.svg "image/svg+xml")
  set(declarations "")
  set(entries "")
  foreach(file IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER "page_${file}" name)
    cmake_path(GET file EXTENSION extension)
    string(REPLACE index.html "" path "${file}")
    gouraud_embed(${viewer_program} ${name} src/viewer/page/${file})
    string(APPEND declarations "extern const std::string_view ${name};\n")
    string(APPEND entries "      {\"${path}\", \"${type${extension}}\", embedded::${name}},\n")
  endforeach()
  configure_file(src/viewer/page_files.cpp.in embedded/page_files.cpp @ONLY)
endfunction()

file(GLOB page_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/viewer/page src/viewer/page/*)
embed_viewer_page(${page_files})
