add_test_folder(golden)
add_dependencies(golden_tests gouraud_command)
target_compile_definitions(golden_tests PRIVATE
  GOURAUD_COMMAND_DIR="$<TARGET_FILE_DIR:gouraud_command>" GOURAUD_CMAKE="${CMAKE_COMMAND}"
  GOURAUD_CTEST="${CMAKE_CTEST_COMMAND}")
target_link_libraries(golden_tests PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
