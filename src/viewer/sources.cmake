# cpp-httplib loads OpenSSL, zlib and Brotli, which would slow the start of every subcommand. So the
# viewer is a second program, gouraud-view, that `gouraud view` turns into.
option(GOURAUD_BUILD_VIEWER "Build the program behind 'gouraud view'" ${PROJECT_IS_TOP_LEVEL})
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

add_executable(gouraud_viewer
  src/cli/console.cpp
  src/cli/view_main.cpp
  src/viewer/answers.cpp
  src/viewer/file_watch.cpp
  src/viewer/live_scene.cpp
  src/viewer/request.cpp
  src/viewer/server.cpp
  ${PROJECT_BINARY_DIR}/embedded/page_files.cpp)
set_target_properties(gouraud_viewer PROPERTIES
  OUTPUT_NAME gouraud-view INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(gouraud_viewer PRIVATE src)
target_link_libraries(gouraud_viewer PRIVATE
  gouraud fmt::fmt nlohmann_json::nlohmann_json httplib::httplib TBB::tbb)
target_compile_options(gouraud_viewer PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Og>)
add_dependencies(gouraud_command gouraud_viewer)
if(GOURAUD_INSTALL)
  include(GNUInstallDirs)
  install(TARGETS gouraud_viewer)
endif()

gouraud_embed(gouraud_viewer lesson_scene src/viewer/lesson.toml)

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
    string(REPLACE index.html "" path "/${file}")
    gouraud_embed(gouraud_viewer ${name} src/viewer/page/${file})
    string(APPEND declarations "extern const std::string_view ${name};\n")
    string(APPEND entries "      {\"${path}\", \"${type${extension}}\", embedded::${name}},\n")
  endforeach()
  configure_file(src/viewer/page_files.cpp.in embedded/page_files.cpp @ONLY)
endfunction()

embed_viewer_page(
  api.js camera.js compare.js controls.css controls.js dom.js edits.js equation.js exports.js
  fields.js icon.svg index.html lamps.js layout.css lesson.js main.js stage.js state.js
  working.css working.js)
