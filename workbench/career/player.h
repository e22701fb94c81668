// The account in the midst of its career. Private to this folder.
#pragma once

#include "workbench/career/career.h"

typedef struct career_player {
    const battle_pack *pack;
    const career_plan *plan;
    keeping_player kept;
    battle_workspace *work;
    arena pool;     // Holds `kept`, and all that has been tried since player_tidy.
    uint64_t lists; // How many lists of changes have been begun, so that each has its own dice.
    uint64_t battles;
    bool *has_won;    // By a stage's place in the list.
    bool has_lost;    // In this session.
    size_t last_lost; // The place of that stage.
    career_day today;
} career_player;

// player.c

keeping_changes player_begin(career_player *self);

// Moves what is kept to a new pool, and frees the old.
void player_tidy(career_player *self);

// The place in the list of the stage that it would enter next; or SIZE_MAX.
size_t player_choose_stage(career_player *self);
MUST_USE bool player_fight(career_player *self, size_t place, failure *why);

// shopping.c

MUST_USE bool shopping_check_list(const battle_pack *pack, const char *buys, failure *why);
void shopping_buy(career_player *self);

// Chooses the line-up, and fills its empty slots of gear.
void shopping_prepare(career_player *self);
