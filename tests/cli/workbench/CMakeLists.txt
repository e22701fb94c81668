turnstone_test(workbench test_support m)
