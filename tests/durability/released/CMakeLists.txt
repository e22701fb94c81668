turnstone_test(released test_support)

if(TURNSTONE_POSTGRES)
    turnstone_add_external_test(released_on_postgres
        ${PROJECT_SOURCE_DIR}/tests/cluster/with_postgres.sh $<TARGET_FILE:test_released> -j1)
endif()
