turnstone_test(social test_support)
