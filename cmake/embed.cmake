# gouraud_embed(<target> <name> <file> [<name> <file>]...)
#
# Compiles each <file> into <target>, and again whenever it changes. Its bytes are
#
#   namespace gouraud::embedded { extern const std::string_view <name>; }
#
# which the code that uses them declares for itself.

if(CMAKE_SCRIPT_MODE_FILE)
  set(code "#include <string_view>\nnamespace gouraud::embedded {\n")
  while(pairs)
    list(POP_FRONT pairs name file)
    file(READ "${file}" bytes HEX)
    file(SIZE "${file}" size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
    string(APPEND code "extern constexpr std::string_view ${name}{\"${escaped}\", ${size}};\n")
  endwhile()
  file(WRITE "${output}" "${code}}\n")
  return()
endif()

function(gouraud_embed target first_name)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${first_name}.cpp")
  set(rest ${first_name} ${ARGN})
  set(pairs "")
  set(files "")
  while(rest)
    list(POP_FRONT rest name file)
    cmake_path(ABSOLUTE_PATH file)
    list(APPEND pairs ${name} ${file})
    list(APPEND files ${file})
  endwhile()
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-Dpairs=${pairs}" "-Doutput=${output}"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${files} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
