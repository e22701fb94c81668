turnstone_test(import turnstone_import)
turnstone_subfolders()
