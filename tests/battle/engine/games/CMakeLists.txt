turnstone_library(games turnstone_compiler)
target_compile_definitions(turnstone_games PRIVATE TURNSTONE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
