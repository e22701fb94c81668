turnstone_test(cli turnstone_cli)
turnstone_subfolders()
