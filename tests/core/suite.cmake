add_test_folder(core)
