// A prompt's `pick`, which asks for some of a group.
#pragma once

#include "cli/play/game.h"

void play_picks_show(play_game *game, const cJSON *pick);

// Adds `picks` to a command, from places counted from 1. An empty line is the fewest that will do.
// Returns false, having said why, if the line is no such list.
MUST_USE bool play_picks_write(play_game *game, const cJSON *pick, const char *line, buffer *out);
