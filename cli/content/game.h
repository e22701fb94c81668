// A game's tables as designers' commands load them.
#pragma once

#include "battle/compiler/compiler.h"

typedef struct game_source {
    const char *path; // NULL for the sample game.
    const char *encoding;
    bool test_rows;
    const compiler_override *changes;
    size_t change_count;
} game_source;

// Returns NULL if there is any error. `extra` is JSON of further `{table: rows}`, or NULL.
battle_pack *game_build(game_source source, const char *extra, table_problems *problems);

// The same, but tells standard error why it returns NULL.
battle_pack *game_build_or_explain(game_source source, const char *extra);

// Writes the text to standard output and frees it. Returns the exit status.
int game_print(buffer *text);
