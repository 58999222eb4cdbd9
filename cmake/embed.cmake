# gouraud_embed(<target> <name> <file>)
#
# Compiles <file> into <target>, and again whenever it changes. Its bytes are
#
#   namespace gouraud::embedded { extern const std::string_view <name>; }
#
# which the code that uses them declares for itself.

if(CMAKE_SCRIPT_MODE_FILE)
  file(READ "${input}" bytes HEX)
  string(LENGTH "${bytes}" digits)
  math(EXPR size "${digits} / 2")
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
  file(WRITE "${output}" "#include <string_view>
namespace gouraud::embedded {
extern constexpr std::string_view ${name}{\"${escaped}\", ${size}};
}
")
  return()
endif()

function(gouraud_embed target name file)
  cmake_path(ABSOLUTE_PATH file)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.cpp")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-Dname=${name}" "-Dinput=${file}" "-Doutput=${output}"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${file}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
