add_test_folder(mesh)
