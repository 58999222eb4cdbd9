add_test_folder(golden)
add_dependencies(golden_tests gouraud_command)
target_compile_definitions(golden_tests PRIVATE
  GOURAUD_COMMAND_DIR="$<TARGET_FILE_DIR:gouraud_command>" GOURAUD_CMAKE="${CMAKE_COMMAND}"
  GOURAUD_CTEST="${CMAKE_CTEST_COMMAND}")
target_link_libraries(golden_tests PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)

# The project's own scenes: exact on every instruction set that the machine runs. Tiles are cut to
# suit the number of threads, so that varies too.
foreach(set IN LISTS GOURAUD_INSTRUCTION_SETS)
  foreach(threads 1 3 16)
    set(name scenes_${set}_${threads}_threads)
    add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      COMMAND sh -c "v=$(\"$0\" --version) || exit 2; echo $v | grep -qw ${set} || exit 77; exec \"$0\" \"$@\""
        $<TARGET_FILE:gouraud_command> test --simd ${set} --threads ${threads}
        --failures ${CMAKE_CURRENT_BINARY_DIR}/failures/${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION ORPHAN)
  endforeach()
endforeach()

foreach(name inventory imported)
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_LIST_DIR}/${name}_test.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT GOURAUD=$<TARGET_FILE:gouraud_command>)
endforeach()
