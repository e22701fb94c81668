turnstone_test(shell test_support)
