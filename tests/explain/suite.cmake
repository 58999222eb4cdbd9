add_test_folder(explain)
add_dependencies(explain_tests gouraud_command)
target_compile_definitions(explain_tests PRIVATE
  GOURAUD_COMMAND_DIR="$<TARGET_FILE_DIR:gouraud_command>")
target_link_libraries(explain_tests PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
