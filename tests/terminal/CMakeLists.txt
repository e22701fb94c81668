turnstone_test(terminal test_support Threads::Threads util)
add_dependencies(test_terminal turnstone)
