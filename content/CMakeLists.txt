turnstone_library(content turnstone_import)

set(sample ${CMAKE_CURRENT_SOURCE_DIR}/sample)
file(GLOB tables CONFIGURE_DEPENDS RELATIVE ${sample} ${sample}/*.json)
turnstone_embed(turnstone_content content_sample ${sample} ${tables})

# Each folder of games/ is a game that `content init` offers.
file(GLOB games CONFIGURE_DEPENDS games/*/game.json)
foreach(path IN LISTS games)
    cmake_path(GET path PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    file(GLOB tables CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.json)
    turnstone_embed(turnstone_content content_game_${name} ${folder} ${tables})
    string(APPEND game_declarations "extern const file_set content_game_${name};\n")
    string(APPEND game_names "\"${name}\", ")
    string(APPEND game_sets ", &content_game_${name}")
endforeach()
file(CONFIGURE OUTPUT games.c CONTENT [[
#include "content/content.h"
@game_declarations@
const char *const content_game_names[] = {"sample", @game_names@NULL};
const file_set *const content_games[] = {&content_sample@game_sets@};
]] @ONLY)
target_sources(turnstone_content PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/games.c)
