find_package(CLI11 REQUIRED)

add_executable(gouraud_command ${GOURAUD_COMMAND_PLATFORM_SOURCES})
add_executable(gouraud::command ALIAS gouraud_command)
set_target_properties(gouraud_command PROPERTIES OUTPUT_NAME gouraud EXPORT_NAME command)
target_include_directories(gouraud_command PRIVATE src)
target_include_directories(gouraud_command SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_definitions(gouraud_command PRIVATE
  GOURAUD_VERSION="${PROJECT_VERSION}"
  $<$<COMPILE_LANGUAGE:CXX>:GOURAUD_DESCRIPTION="${PROJECT_DESCRIPTION}">)
target_link_libraries(gouraud_command PRIVATE
  gouraud CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

# The typeface of sheets' labels. Debian has it in fonts-dejavu-core.
find_file(GOURAUD_LABEL_FONT DejaVuSans.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH
  PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts $ENV{HOME}/Library/Fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF share/fonts/TTF
  DOC "The path of DejaVuSans.ttf, which is compiled into the command")
gouraud_embed(gouraud_command label_font ${GOURAUD_LABEL_FONT})

# The assignment's scenes and meshes, for `grade`.
set(kit ${PROJECT_SOURCE_DIR}/docs/assignment/scenes)
file(GLOB_RECURSE kit_files CONFIGURE_DEPENDS RELATIVE ${kit} ${kit}/*.toml ${kit}/assets/*)
set(pairs "")
set(table "")
foreach(file IN LISTS kit_files)
  string(MAKE_C_IDENTIFIER "kit_${file}" name)
  list(APPEND pairs ${name} ${kit}/${file})
  string(APPEND table "GOURAUD_KIT_FILE(\"${file}\", ${name})\n")
endforeach()
gouraud_embed(gouraud_command ${pairs})
file(CONFIGURE OUTPUT embedded/kit_files.inc CONTENT "@table@" @ONLY)
target_include_directories(gouraud_command PRIVATE ${PROJECT_BINARY_DIR}/embedded)

# The work is done in the library.
target_compile_options(gouraud_command PRIVATE ${GOURAUD_COLD})
gouraud_compile(gouraud_command apps/cli/*.cpp)
