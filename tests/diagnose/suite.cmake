add_test_folder(diagnose)
