turnstone_test(content test_support turnstone_scenarios)
turnstone_add_test(examples $<TARGET_FILE:turnstone> test ${PROJECT_SOURCE_DIR}/content/examples)

file(GLOB game_scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/content/games/*/scenarios)
turnstone_add_test(games $<TARGET_FILE:turnstone> test ${game_scenarios})
