// A fresh account that plays a game for some days, under the server's own rules. docs/balancing.md
// states its habits.
#pragma once

#include "battle/exchanges.h"
#include "workbench/sim/trial.h"

enum {
    CAREER_DAYS_MAX = 365,
    CAREER_SESSIONS_DEFAULT = 3,
    CAREER_SESSIONS_MAX = 24,
    CAREER_BATTLES_DEFAULT = 5,
    CAREER_BATTLES_MAX = 100,
};

typedef struct career_plan {
    int64_t days;
    int64_t sessions; // In a day.
    int64_t battles;  // In a session, at most.
    int64_t seed;
    const char *buys; // Exchanges and groups of them, `unlocks` and `upgrades`; NULL for all.
    bool basic_only;
    trial_control *control; // Or NULL. What it counts as played are days.
} career_plan;

// What was done in a day, and how things stood at its end.
typedef struct career_day {
    int64_t battles;
    int64_t wins;
    int64_t purchases;

    int64_t level;
    int64_t units;
    int64_t stages;           // How many have been won.
    const stage_row *reached; // The last of those in the list, or NULL.
    battle_amounts assets;
    battle_amounts variables; // The player's own.
} career_day;

// Set the first two members and zero the rest. Free it however far it got.
typedef struct career {
    const battle_pack *pack;
    career_plan plan;

    career_day *days; // Day 0 is the new account.
    arena pool;

    // The first stage that it has not won by the end, or NULL; and why it could not enter that on
    // the next morning, or NULL if it could.
    const stage_row *unwon;
    const char *locked;
} career;

// Fails if `buys` names what the tables lack, if the engine fails, or if it is stopped.
MUST_USE bool career_run(career *self, failure *why);
void career_free(career *self);

void career_write_json(buffer *out, const career *self);
void career_write_text(buffer *out, const career *self);
void career_write_html(buffer *out, const career *self);
