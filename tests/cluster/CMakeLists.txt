if(NOT TURNSTONE_POSTGRES)
    return()
endif()

set(with_postgres ${CMAKE_CURRENT_SOURCE_DIR}/with_postgres.sh)

turnstone_test_program(cluster test_support turnstone_storage Threads::Threads)
turnstone_add_external_test(cluster ${with_postgres} $<TARGET_FILE:test_cluster> -j1)

# The tests of the core, which otherwise run on SQLite.
turnstone_add_external_test(core_on_postgres ${with_postgres} $<TARGET_FILE:test_core> -j1)
turnstone_add_external_test(social_on_postgres ${with_postgres} $<TARGET_FILE:test_social> -j1)
turnstone_add_external_test(fair_play_on_postgres ${with_postgres} $<TARGET_FILE:test_fair_play> -j1
                            --filter "@(ratings|stakes)/*")
turnstone_add_external_test(ladders_on_postgres ${with_postgres} $<TARGET_FILE:test_ladders> -j1
                            --filter "@(leaderboard|seasons)/*")
turnstone_add_external_test(variables_on_postgres ${with_postgres} $<TARGET_FILE:test_variables> -j1
                            --filter "time/*")
