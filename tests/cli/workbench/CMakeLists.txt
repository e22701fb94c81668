turnstone_test(workbench test_support turnstone_cli m)
