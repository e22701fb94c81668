turnstone_subfolders()
