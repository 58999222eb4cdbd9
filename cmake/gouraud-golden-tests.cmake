# gouraud_add_golden_tests([SCENES <folder>] [REFERENCES <folder>] [PREFIX <name>]
#                          [OPTIONS <option>...] [PROPERTIES <property> <value>...])
#
# Makes each scene under SCENES (default: scenes) a CTest test named <PREFIX>/<scene>, which checks
# it against its image under REFERENCES (default: reference_images). Both start from the current
# source folder. PREFIX (default: golden) also labels the tests, and names the target
# <PREFIX>_update, which writes the references that fail or are missing. OPTIONS go to
# `gouraud test`. Failures leave their images in <PREFIX>_failures in the current build folder.
# The test <PREFIX>_orphans fails if a reference has no scene.
function(gouraud_add_golden_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "SCENES;REFERENCES;PREFIX" "OPTIONS;PROPERTIES")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gouraud_add_golden_tests: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT DEFINED arg_SCENES)
    set(arg_SCENES scenes)
  endif()
  if(NOT DEFINED arg_REFERENCES)
    set(arg_REFERENCES reference_images)
  endif()
  if(NOT DEFINED arg_PREFIX)
    set(arg_PREFIX golden)
  endif()
  cmake_path(ABSOLUTE_PATH arg_SCENES NORMALIZE)
  cmake_path(ABSOLUTE_PATH arg_REFERENCES NORMALIZE)

  # The same files that `gouraud test` finds. The folder's own name is no pattern.
  string(REGEX REPLACE "([[*?])" "[\\1]" folder "${arg_SCENES}")
  file(GLOB_RECURSE files FOLLOW_SYMLINKS CONFIGURE_DEPENDS RELATIVE "${arg_SCENES}"
    "${folder}/*.toml")
  list(FILTER files EXCLUDE REGEX "(^|/)\\.")
  if(files STREQUAL "")
    message(FATAL_ERROR "gouraud_add_golden_tests: there are no scenes (*.toml) in ${arg_SCENES}")
  endif()

  set(command "$<TARGET_FILE:gouraud::command>" test "${arg_SCENES}"
    --references "${arg_REFERENCES}"
    --failures "${CMAKE_CURRENT_BINARY_DIR}/${arg_PREFIX}_failures" ${arg_OPTIONS})
  foreach(file IN LISTS files)
    string(REGEX REPLACE "\\.toml$" "" name "${file}")
    add_test(NAME "${arg_PREFIX}/${name}" COMMAND ${command} "--only=${name}")
    set_tests_properties("${arg_PREFIX}/${name}" PROPERTIES LABELS "${arg_PREFIX}" ${arg_PROPERTIES})
  endforeach()
  add_test(NAME "${arg_PREFIX}_orphans" COMMAND ${command} --orphans)
  set_tests_properties("${arg_PREFIX}_orphans" PROPERTIES LABELS "${arg_PREFIX}" ${arg_PROPERTIES})
  add_custom_target("${arg_PREFIX}_update" COMMAND ${command} --update USES_TERMINAL VERBATIM)
endfunction()
