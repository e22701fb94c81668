// What the workbench's page asks about a game, and the answers, both as JSON. Each answer blocks,
// and any number may be worked out at once.
#pragma once

#include "protocol/members.h"
#include "workbench/answers/edition.h"
#include "workbench/sim/trial.h"

#define ANSWER_SCENARIO_FOLDER "scenarios"

enum {
    ANSWER_STEPS_MAX = 2000, // Of one battle.
    ANSWER_BATTLES_MAX = 1000000,
    ANSWER_LEVELS_MAX = 100,
};

typedef struct inquiry {
    const cJSON *body;
    const edition *good;   // The latest tables that compiled.
    const edition *before; // The latest before those that meant something else, or NULL.
    trial_control control; // Another thread may follow and stop a study by this...
    atomic_size_t battles; // ...and this is how many battles, or days, it will play.
} inquiry;

// Appends one JSON object. After a failure, what is in `out` means nothing.
typedef bool answerer(inquiry *asked, buffer *out, failure *why);

// {} gives the catalog, hidden statuses, starter units, and what has changed since the edition
// before.
answerer answer_game;

// {table, id, unit, level, skill_level} gives what tree.h writes, with each row's cells.
answerer answer_tree;

// {stage, level} gives {waves}: the builds of each wave, as one player of that level meets them.
answerer answer_waves;

// A battle is {setup, moves: [{step, do}]}, in which the AI makes every other choice; or
// {scenario: {file, name, mode}}. These give all of it in the view of `side`; the reasons behind
// one `step`, with stats as they are at its end, or after as many `actions` of it as tape_moment
// counts; and a new scenario file called `name`, which plays up to `step`.
answerer answer_battle;
answerer answer_reasons;
answerer answer_save;

// {} gives what `turnstone test --json` says of the game's scenario folder.
answerer answer_scenarios;

// {setup, battles} and one of `sweeps`, `levels` and `against`, or else {days}, gives {results}:
// what `turnstone sim --json` says, once for each level or else once.
answerer answer_study;
