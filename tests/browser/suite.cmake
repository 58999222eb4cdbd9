# Needs Chromium and `npm ci`, which ./dev test sees to. Without them it counts as skipped.
add_test(NAME browser WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND sh -c
  [[test -d node_modules && command -v "${CHROMIUM:-chromium}" || exit 77; exec npm test]])
set_tests_properties(browser PROPERTIES
  ENVIRONMENT "GOURAUD=$<TARGET_FILE:gouraud_command>" SKIP_RETURN_CODE 77)
