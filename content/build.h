// A game's tables as the designers' tools load them: read, changed and compiled.
#pragma once

#include "battle/import.h"

typedef struct content_source {
    const char *path;      // NULL for the sample game.
    const file_set *files; // If they have been read already.
    const char *encoding;
    bool test_rows;
    const compiler_override *changes;
    size_t change_count;
    const compiler_row_listener *listener;
} content_source;

// Returns NULL if there is any error. `extra` is JSON of further `{table: rows}`, or NULL.
battle_pack *content_build(content_source source, const char *extra, table_problems *problems);

// The same, but only says what the problems were if it returns NULL, as text in `report`.
battle_pack *content_build_or_report(content_source source, const char *extra, buffer *report);
