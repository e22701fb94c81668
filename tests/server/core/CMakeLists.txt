turnstone_test(core test_support)
