// What the player keeps, as the files that show and change it share it.
#pragma once

#include "cli/play/game.h"

// collection.c

// Reads the profile, with every page of its `units` and `pieces`. It lasts until the next such
// call. Returns NULL, having told the player, if it cannot.
const cJSON *play_fetch_profile(play_game *game);

const cJSON *play_owned_unit(const cJSON *profile, const char *id);

// The one of `instances` that `word` means, by id, nickname or kind; or NULL, having told the
// player.
const cJSON *play_pick_instance(play_game *game, const cJSON *instances, const char *word,
                                const char *what);

// The same, among the units of a profile, which may be NULL.
const cJSON *play_pick_unit(play_game *game, const cJSON *profile, const char *word);

// exchanges.c

// Lists the exchanges that are about this owned unit.
void play_show_unit_offers(play_game *game, const char *unit);

// keeping_words.c

// An instance's nickname, or else its kind's name.
const char *play_title_of(const play_game *game, const cJSON *instance);

// Of gold, experience, an item or a unit.
const char *play_asset_name(const play_game *game, const char *asset);

// These write phrases, with two spaces after each, and do not end the line.
void play_write_title(play_game *game, const cJSON *instance);
void play_write_level(play_game *game, const cJSON *instance);
void play_write_stats(play_game *game, const cJSON *stats);
void play_write_variables(play_game *game, const cJSON *variables);

// Writes the `cost` and `spends` of a stage or an exchange. Returns false if it is free.
bool play_write_price(play_game *game, const cJSON *entry);

// Writes a line with the server's `error`: in the game's names, if it says what this player lacks.
void play_show_refusal(play_game *game, const cJSON *error);

// Writes a line with why a stage or an exchange is `locked`, if it is.
void play_show_lock(play_game *game, const cJSON *entry);

// Writes lines for the instances and variables that a battle's rewards or a reply have changed.
void play_show_changes(play_game *game, const cJSON *changes);
