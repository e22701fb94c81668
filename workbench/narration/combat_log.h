// A battle in words, from its state and events as JSON (docs/events.md), with no engine or tables.
// Any JSON is safe to give it: what it cannot make sense of is left out.
//
//     combat_log log = {0};
//     styled_text out = {.colour = true};
//     combat_log_start(&log, state);
//     combat_log_write_events(&log, events, &out); // For each step.
//     combat_log_write_units(&log, &out);
//     combat_log_free(&log);
#pragma once

#include "base/json_read.h"
#include "workbench/narration/styled.h"

// Start from a zeroed log. The first three members are the caller's to set.
typedef struct combat_log {
    bool verbose;         // Also tell of costs, stats, cues, time and the like.
    bool positions;       // Show where units stand.
    const cJSON *catalog; // The `tables` of catalog_get, for more names and for resources; or NULL.

    cJSON *state; // As of the last event.
    int64_t round_told;
    int64_t open_action; // The action that an indented line would be read as part of, or 0.
} combat_log;

// Begins, or begins again, from a copy of `state`. If that is a battle_start_sync, its `side` is
// shown as friendly (else side 0), and its `players` give the owners' names.
void combat_log_start(combat_log *log, const cJSON *state);
void combat_log_free(combat_log *log);

// Tells an array of events as whole lines, and applies them to the state.
void combat_log_write_events(combat_log *log, const cJSON *events, styled_text *out);

// Lists the units, a line each with HP bar, resources and statuses; then the order of turns.
void combat_log_write_units(const combat_log *log, styled_text *out);

// Draws the grid, if the stage has one. `marked` lists the squares to point out, or is NULL.
void combat_log_write_board(const combat_log *log, const cJSON *marked, styled_text *out);

// The state's unit with this id, or NULL.
const cJSON *combat_log_unit(const combat_log *log, int64_t id);

// Writes what the unit is called, such as "Ann's Knight" or "Wolf #7", in its side's colour.
void combat_log_write_name(const combat_log *log, int64_t unit, styled_text *out);

// What to call a tag. Only an element has a name of its own.
const char *combat_log_tag_name(const combat_log *log, const char *tag);

// Writes "Meteor ready in 2" for each skill of the unit that is cooling down. False if none is.
bool combat_log_write_cooldowns(const cJSON *unit, styled_text *out);
