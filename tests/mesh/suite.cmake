add_test_folder(mesh gouraud_core)
