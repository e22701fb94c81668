turnstone_test(tools test_support turnstone_cli m)
