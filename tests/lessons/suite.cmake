# The lessons' cpp blocks, in order, become one header.
file(GLOB lesson_pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/lessons/[0-9]*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lesson_pages})
execute_process(COMMAND awk [[/^```/ { inside = $0 == "```cpp"; next } inside]] ${lesson_pages}
  OUTPUT_VARIABLE lesson_code COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT lessons/lesson_code.h CONTENT "@lesson_code@" @ONLY)

add_test_folder(lessons)
target_include_directories(lessons_tests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/lessons)

add_test(NAME lesson_pages COMMAND /usr/bin/python3 ${CMAKE_CURRENT_LIST_DIR}/pages_test.py)
set_tests_properties(lesson_pages PROPERTIES ENVIRONMENT GOURAUD=$<TARGET_FILE:gouraud_command>)
