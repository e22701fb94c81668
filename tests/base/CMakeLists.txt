turnstone_test(base turnstone_base)
