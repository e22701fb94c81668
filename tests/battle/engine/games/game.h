// Random games, and players who try everything in them, for the engine's tests and fuzzers. A
// game's number decides all: its tables, its mode, its players and their choices.
#pragma once

#include "battle/import.h"
#include "battle/record.h"
#include "battle/state/dice.h"

enum {
    GAME_SEATS_MAX = 3,
    GAME_COMMANDS_MAX = 2 * BATTLE_UNITS_MAX,
};

// It points into itself, so it must stay where it was made.
typedef struct game {
    buffer tables;
    battle_pack *pack;
    battle_seat seats[GAME_SEATS_MAX];
    battle_setup setup;
    size_t mode;
    size_t size; // Of its battle.
    dice luck;
} game;

// Aborts, with the problems, if the tables are refused.
void game_make(game *made, uint32_t number);

// Has the game's formulas read lasting variables, its stages set them, and its units start wounded.
void game_add_variables(game *made);

// Sets up another battle on the same tables, with the next mode and other players and dice.
void game_vary(game *made);
void game_free(game *made);

// Compiles `{table: rows}`. Returns NULL with the problems in `report`.
battle_pack *game_compile(slice tables, buffer *report);

// Writes legal commands for the open decision, and returns how many.
size_t game_choose(const battle *state, size_t seat_count, dice *luck, battle_workspace *work,
                   battle_command commands[GAME_COMMANDS_MAX]);

// Adds bytes, or all that a record tells and to whom, to a digest.
uint64_t game_digest_bytes(uint64_t digest, slice bytes);
uint64_t game_digest(uint64_t digest, battle_record record);
