# Each NAME.test.js is the test clients_NAME, run by Node.js.
foreach(name agreement backend compact conformance csharp lua operator package page_account
             page_battle page_board
             page_cards page_chat page_controls page_field page_ladder
             page_lobby page_orders page_pets page_welcome
             shared types webgl wire workbench)
    turnstone_add_external_test(clients_${name} node ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.js)
endforeach()

if(TURNSTONE_POSTGRES)
    turnstone_add_external_test(clients_cluster ${PROJECT_SOURCE_DIR}/tests/cluster/with_postgres.sh
        node ${CMAKE_CURRENT_SOURCE_DIR}/cluster.test.js)
endif()
