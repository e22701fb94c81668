add_executable(golden_battles main.c)
target_link_libraries(golden_battles PRIVATE turnstone_games)

turnstone_add_test(golden_battles $<TARGET_FILE:golden_battles> ${CMAKE_CURRENT_SOURCE_DIR}/hashes.txt)
turnstone_add_external_test(golden_compilers ${CMAKE_CURRENT_SOURCE_DIR}/compilers.sh)
