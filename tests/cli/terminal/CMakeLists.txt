turnstone_test(terminal test_support turnstone_client Threads::Threads util)
add_dependencies(test_terminal turnstone)
