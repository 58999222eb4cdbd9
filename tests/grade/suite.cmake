# Two programs for `gouraud grade` to judge: a whole rasterizer, and the assignment's starter code.
add_executable(grade_student grade/student.cpp)
add_executable(grade_starter ${PROJECT_SOURCE_DIR}/docs/assignment/starter/render.cpp)
foreach(program grade_student grade_starter)
  target_include_directories(${program} SYSTEM PRIVATE ${STB_INCLUDE_DIR})
  target_link_libraries(${program} PRIVATE tomlplusplus::tomlplusplus)
  target_compile_options(${program} PRIVATE -O1)
endforeach()

add_test(NAME grade COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_LIST_DIR}/grade_test.py)
set_tests_properties(grade PROPERTIES ENVIRONMENT GOURAUD=$<TARGET_FILE:gouraud_command>)
