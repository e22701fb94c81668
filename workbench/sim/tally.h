// Sums over battles. They are exact integers, so the order of adding cannot show in a report.
#pragma once

#include "workbench/sim/rewards.h"
#include "workbench/sim/uptime.h"

typedef enum tally_outcome {
    TALLY_WIN,
    TALLY_LOSS,
    TALLY_DRAW,
    TALLY_OUTCOMES,
} tally_outcome;

typedef enum tally_cause {
    TALLY_UNIT, // All that it did, and all that befell it.
    TALLY_SKILL,
    TALLY_STATUS,
} tally_cause;

typedef enum tally_measure {
    TALLY_COUNT,  // How often a unit took part, or a skill was used.
    TALLY_FALLEN, // By the end.
    TALLY_HITS,
    TALLY_CRITS,
    TALLY_DAMAGE, // These three are of HP, in ten-thousandths.
    TALLY_HEALING,
    TALLY_TAKEN,
    TALLY_MEASURES,
} tally_measure;

// What all units of one row on one side did, by one cause.
typedef struct tally_line {
    int side;
    const row_head *unit;
    tally_cause cause;
    const row_head *row; // The skill or status; or the unit again.
    fixed_wide sums[TALLY_MEASURES];
} tally_line;

// A zeroed tally is empty.
typedef struct tally {
    int64_t outcomes[TALLY_OUTCOMES];
    int64_t capped;              // Battles that reached the round cap.
    int64_t limited;             // Battles that had a `limit` event.
    int64_t limits[LIMIT_KINDS]; // Those events, by reason.
    int64_t actions;
    int64_t *rounds; // How many battles took each number of rounds.
    int rounds_max;
    tally_line *lines; // By side, unit, cause and row.
    size_t line_count;
    reward_tally rewards;
    uptime statuses;
} tally;

// Adds battles to `totals`, one after another. Set the first four members, and zero the rest.
typedef struct tally_watch {
    tally *totals;
    const battle_pack *pack;
    bool digests;
    bool uptime;

    uint64_t digest; // Of the battle's events so far.
    census units;
    uptime_watch held;
    const row_head **skills; // By the number of the action.
    size_t skill_capacity;
    tally_outcome outcome;
    bool limited;
} tally_watch;

void tally_begin(tally_watch *self, battle_record state);
void tally_events(tally_watch *self, battle_record events);
tally_outcome tally_end(tally_watch *self, int rounds);
void tally_watch_free(tally_watch *self);

// Orders lines by their ids, so those of different packs compare.
int tally_compare(const tally_line *left, const tally_line *right);
void tally_merge(tally *self, const tally *more);
void tally_free(tally *self);
