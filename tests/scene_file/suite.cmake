add_test_folder(scene_file gouraud_io)
target_link_libraries(scene_file_tests PRIVATE TBB::tbb nlohmann_json::nlohmann_json)
