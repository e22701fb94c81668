turnstone_test(tools test_support m)
