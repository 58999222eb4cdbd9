add_test_folder(diagnose)

foreach(script course planted)
  add_test(NAME ${script} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_LIST_DIR}/${script}_test.py)
  set_tests_properties(${script} PROPERTIES ENVIRONMENT GOURAUD=$<TARGET_FILE:gouraud_command>)
endforeach()
