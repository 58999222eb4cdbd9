add_test_folder(render gouraud_core)
