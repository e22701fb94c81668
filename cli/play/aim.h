// Aiming a skill: at a unit, a position or a direction, or with an option.
//
// `skill` is an entry of a prompt, or a row of the catalog, which lists no legal values.
#pragma once

#include "cli/play/game.h"

// Asks the player for the aim, and returns true; or returns false if there is no choice to make.
bool play_aim_ask(play_game *game, int64_t caster, const cJSON *skill);

// Adds the aim that `text` gives to an open command. Empty text takes the first choice. Tells the
// player if it cannot be read.
MUST_USE bool play_aim_write(play_game *game, int64_t caster, const cJSON *skill, const char *text,
                             buffer *out);

// The player's own unit of this number or name; or NULL, having told them.
const cJSON *play_aim_pick_own_unit(play_game *game, const char *word);
