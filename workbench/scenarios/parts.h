// What the files of the scenario library share. A function that takes a run and returns false has
// added to its failures.
#pragma once

#include "protocol/members.h"
#include "workbench/scenarios/scenario.h"

// The members of a file. A case has the same but the first.
extern const member_rule scenario_file_rules[];

// These return false.
PRINTF_LIKE(2) bool scenario_fail(scenario_run *run, const char *format, ...);
PRINTF_LIKE(4)
bool scenario_differs(scenario_run *run, const char *expected, const char *actual,
                      const char *format, ...);

// JSON on one line, which lives as long as the run. NULL is "nothing".
const char *scenario_show(scenario_run *run, const cJSON *item);

// Fills in the run's setup, adding to `rows` the stage and the units that are written in place.
MUST_USE bool scenario_read_setup(scenario_run *run, cJSON *rows);

// Makes the run's pack. Also returns false, with no failure, for tables refused as was expected.
MUST_USE bool scenario_compile(scenario_run *run, const cJSON *rows);

// Names a unit, given as a state or an `enter` event has it, unless it is known.
void scenario_meet_unit(scenario_run *run, int id, const cJSON *unit);

// Reads a unit's name or number.
MUST_USE bool scenario_read_unit(const scenario_run *run, const cJSON *item, int *unit,
                                 failure *why);

MUST_USE bool scenario_read_command(scenario_run *run, const cJSON *item, battle_command *command);

// The engine's verdict on a command from its unit's own player: "accepted", or an error's code.
const char *scenario_judge(scenario_run *run, const battle_command *command, failure *why);

MUST_USE bool scenario_advance(scenario_run *run, const battle_command *commands, size_t count);

// Tells the observer of what the battle has just done, and adds its events to the step's.
void scenario_report(scenario_run *run, scenario_result result);

// Does what a step's `set` says.
MUST_USE bool scenario_set(scenario_run *run, const cJSON *settings);

// Reads a step's `rolls` and `force` into the run's script; and checks that they were all used.
MUST_USE bool scenario_read_script(scenario_run *run, const cJSON *step);
void scenario_check_script(scenario_run *run);

// Gives the result what the script has used since it was as `before`.
void scenario_note_rolls(scenario_run *run, const battle_script *before, scenario_result *result);

// Does what a step's `do`, `times`, `auto` and `until` say.
MUST_USE bool scenario_play(scenario_run *run, const cJSON *step);

// Makes every check that a step has.
void scenario_check(scenario_run *run, const cJSON *step);

// variables.c: checks one member of a step's `variables`.
void scenario_check_variable(scenario_run *run, const cJSON *expected);
