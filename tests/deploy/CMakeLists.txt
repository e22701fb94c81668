turnstone_test(manual turnstone_cli_manual)

turnstone_add_external_test(deploy_package ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh)
