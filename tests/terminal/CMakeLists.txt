turnstone_test(terminal test_support turnstone_cli_client Threads::Threads util)
add_dependencies(test_terminal turnstone)
