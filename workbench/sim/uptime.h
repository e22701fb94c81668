// How much of their time in a battle units spend under each status. A round counts if the unit was
// alive, or held the status, at any moment of it. Passives are left out.
#pragma once

#include "workbench/sim/census.h"

// Of all units of one row on one side.
typedef struct uptime_line {
    int side;
    const row_head *unit;
    const row_head *status; // NULL on the line that counts all their rounds.
    int64_t rounds;
} uptime_line;

// A zeroed one is empty.
typedef struct uptime {
    uptime_line *lines; // By side, unit and status, with each unit's own line first.
    size_t count;
} uptime;

// Who holds what in the current round. A zeroed one is ready.
typedef struct uptime_watch {
    struct uptime_holding *holdings; // Release with free().
    size_t count;
    size_t capacity;
} uptime_watch;

void uptime_begin(uptime_watch *self, const census *units);

// The census must have followed the event already.
void uptime_follow(uptime_watch *self, uptime *totals, const census *units, const battle_pack *pack,
                   const battle_member *event);

void uptime_merge(uptime *self, const uptime *more);
