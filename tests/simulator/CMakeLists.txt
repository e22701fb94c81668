add_library(test_game STATIC game.c)
target_link_libraries(test_game PUBLIC turnstone_core)
turnstone_embed(test_game game_files ${CMAKE_CURRENT_SOURCE_DIR} game.json)

add_library(test_simulation STATIC audit.c disk.c machine.c network.c people.c run.c witness.c
            ../support/sql_functions.c)
target_link_libraries(test_simulation PUBLIC test_game turnstone_cli_doctor turnstone_cli_replay)
target_compile_options(test_simulation PRIVATE -Wno-conversion)

add_executable(simulator main.c)
target_link_libraries(simulator PRIVATE test_simulation)
turnstone_add_test(simulator $<TARGET_FILE:simulator> --seeds 40)

# Adds a test that passes only if the command prints this complaint.
function(expect_complaint name complaint)
    turnstone_add_test(${name} ${ARGN} --seeds 40)
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION ${complaint})
endfunction()

expect_complaint(simulator_catches_weak_sync "what was told is lost|came back otherwise"
                 $<TARGET_FILE:simulator> --synchronous-normal)

# Builds the simulator with a changed copy of one of the core's files, which the linker takes in
# place of the library's.
function(plant_bug name complaint file before after)
    set(input ${PROJECT_SOURCE_DIR}/${file})
    add_custom_command(
        OUTPUT ${name}.c
        COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${name}.c -DBEFORE=${before}
                -DAFTER=${after} -P ${CMAKE_CURRENT_SOURCE_DIR}/mutate.cmake
        DEPENDS ${input} mutate.cmake
        VERBATIM)
    add_executable(simulator_${name} main.c ${name}.c)
    target_link_libraries(simulator_${name} PRIVATE test_simulation)
    expect_complaint(simulator_catches_${name} ${complaint} $<TARGET_FILE:simulator_${name}>)
endfunction()

plant_bug(telling_early "what was told is lost" server/core/outbox.c
          "outbox->batch_is_out = true" "outbox->batch_is_out = true, release(core, &outbox->open)")
plant_bug(paying_twice "is paid wrongly" server/core/battles/ending.c
          "wallet_pay(core, player, host->id, \"reward\", rewards_of(spoils))"
          "wallet_pay(core, player, host->id, \"reward\", rewards_of(spoils)), wallet_pay(core, player, NULL, \"bonus\", rewards_of(spoils))")
plant_bug(uncancelled_timer "seed [0-9]+ (crashed|at)" server/core/battles/battles.c
          "timers_cancel(core, &host->alarm)" "(void)core")
