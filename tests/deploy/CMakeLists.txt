turnstone_test(deploy turnstone_cli_manual turnstone_cli_serve)

foreach(name nginx package prometheus)
    turnstone_add_external_test(deploy_${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh)
endforeach()
