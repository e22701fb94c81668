add_library(test_game STATIC game.c)
target_link_libraries(test_game PUBLIC turnstone_import)
turnstone_embed(test_game game_files ${CMAKE_CURRENT_SOURCE_DIR} game.json)

add_executable(simulator audit.c backend.c disk.c machine.c main.c network.c people.c run.c seams.c
               trades.c witness.c ../support/sql_functions.c)
target_link_libraries(simulator PRIVATE test_game turnstone_assembly turnstone_api turnstone_inspect
                      turnstone_cli)
target_compile_options(simulator PRIVATE -Wno-conversion)

# Calls of these go to seams.c.
foreach(function core_end_poll net_respond net_respond_error spans_earliest storage_batch_writes
        storage_exchange_add storage_instance_put storage_key_add timers_cancel wallet_pay)
    target_link_options(simulator PRIVATE LINKER:--wrap=${function})
endforeach()

turnstone_add_test(simulator $<TARGET_FILE:simulator> --seeds 40)

# Adds a test that passes only if the simulator, with these flags, prints this complaint.
function(expect_complaint name complaint)
    turnstone_add_test(simulator_catches_${name} $<TARGET_FILE:simulator> --seeds 40 ${ARGN})
    set_tests_properties(simulator_catches_${name} PROPERTIES PASS_REGULAR_EXPRESSION ${complaint})
endfunction()

expect_complaint(weak_sync "what was told is lost|came back otherwise" --synchronous-normal)
expect_complaint(telling_early "what was told is lost" --bug telling_early)
expect_complaint(paying_twice "is paid wrongly" --bug paying_twice)
expect_complaint(uncancelled_timer "seed [0-9]+ (crashed|at)" --bug uncancelled_timer)
expect_complaint(forgetting_keys "carried out|is lost: the key|is paid wrongly" --bug forgetting_keys)
expect_complaint(forgetting_exchanges "is lost: exchange|was made|is paid wrongly"
                 --bug forgetting_exchanges)
expect_complaint(trusting_the_clock "carried out|is lost|is paid wrongly|skipped a result|has no result"
                 --bug trusting_the_clock)
expect_complaint(missing_pauses "ran on while the process was paused" --bug missing_pauses)
expect_complaint(losing_catches "a catch is lost|came back otherwise" --bug losing_catches)
