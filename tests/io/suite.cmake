add_test_folder(io gouraud_io)

# These tests are also a host program with its own stb and tinyobjloader.
target_include_directories(io_tests SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${TINYOBJLOADER_INCLUDE_DIR})
target_link_libraries(io_tests PRIVATE TBB::tbb)
