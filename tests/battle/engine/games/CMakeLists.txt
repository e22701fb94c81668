turnstone_library(games turnstone_import)
target_compile_definitions(turnstone_games PRIVATE TURNSTONE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
