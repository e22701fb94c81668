// One unit, skill, status or stage as a tree across the tables, with who is who at each node.
#pragma once

#include "base/buffer.h"
#include "battle/battle.h"

typedef struct tree_request {
    const char *table;
    const char *id;
    const char *unit; // Whose numbers a skill or status has. NULL for the first that leads to it.
    int level;
    int skill_level;

    // Adds the caller's own members to the open object of each row's line.
    void (*annotate)(const void *user, buffer *out, const char *table_name, const char *id);
    const void *user;
} tree_request;

// Writes {unit, users, lines: [{depth, table, id, text, owner, source, target}]}, where `users` are
// the units that lead to a skill or status. A heading has only `depth` and `text`. The pack must be
// compiled with DESCRIBE_ROWS.
MUST_USE bool tree_write(buffer *out, const battle_pack *pack, const tree_request *request,
                         failure *why);

// The level of a wave that one player of this level meets.
struct wave_row;
int tree_wave_level(const struct wave_row *wave, int level);
