add_test_folder(explain)
add_dependencies(explain_tests gouraud_command)
target_compile_definitions(explain_tests PRIVATE
  GOURAUD_COMMAND_DIR="$<TARGET_FILE_DIR:gouraud_command>")
target_link_libraries(explain_tests PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)

add_test(NAME lessons COMMAND /usr/bin/python3 ${CMAKE_CURRENT_LIST_DIR}/lessons_test.py)
set_tests_properties(lessons PROPERTIES ENVIRONMENT GOURAUD=$<TARGET_FILE:gouraud_command>)
