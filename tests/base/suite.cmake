add_test_folder(base gouraud_core)
