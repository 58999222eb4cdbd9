add_test_folder(render)
