turnstone_test(ladders test_support)
