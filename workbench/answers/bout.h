// A bout is the battle that an inquiry describes, played through on a tape.
#pragma once

#include "workbench/answers/answers.h"
#include "workbench/stepping/tape.h"

typedef struct bout {
    tape *tape;     // Step N of the page is result N.
    cJSON *misfits; // [{step, message}] of the moves that these tables no longer allow.

    scenario source;
    scenario_file file;
    cJSON *json;  // Of a scenario that was made from a setup...
    cJSON *steps; // ...and the steps that were added to it.
} bout;

// Start from a zeroed bout, and free it whether or not this succeeds.
MUST_USE bool bout_play(bout *self, const inquiry *asked, failure *why);
void bout_free(bout *self);

// The result that the inquiry's `step` names, or the last.
size_t bout_step(const bout *self, const inquiry *asked);

// The game that scenarios are to run on.
scenario_content bout_content(const edition *tables);
