# The server and its page are tested in tests/browser.
add_test_folder(viewer)
target_sources(viewer_tests PRIVATE ${PROJECT_SOURCE_DIR}/src/apps/viewer/request.cpp)
target_link_libraries(viewer_tests PRIVATE nlohmann_json::nlohmann_json)
