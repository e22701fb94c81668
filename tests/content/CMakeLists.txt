turnstone_test(content test_support turnstone_scenarios)
turnstone_add_test(examples $<TARGET_FILE:turnstone> test ${PROJECT_SOURCE_DIR}/content/examples)
