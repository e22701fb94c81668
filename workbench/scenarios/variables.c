// A step's `variables`: what the first player would keep if they left the battle now, or what they
// keep once it has ended.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "battle/keeping.h"
#include "workbench/scenarios/parts.h"

static const char *name_of(const battle_build *build) {
    return build->name != NULL ? build->name : build->unit;
}

// The player is given each unit, under the name that the scenario calls it by.
static void own_units(scenario_run *run, keeping_changes *changes) {
    battle_builds lineup = run->setup.seats[0].lineup;
    for (size_t i = 0; i < lineup.count; i++) {
        battle_build *build = (battle_build *)&lineup.entries[i];
        int namesakes = 1;
        for (size_t j = 0; j < i; j++) {
            namesakes += text_equal(name_of(&lineup.entries[j]), name_of(build));
        }

        char *id = memory_format(namesakes > 1 ? "%s#%d" : "%s", name_of(build), namesakes);
        build->id = arena_string(&run->pool, id);
        free(id);
        keeping_add(changes, (keeping_instance){.id = build->id, .build = *build});
    }
}

static void give_values(keeping_changes *changes, battle_amounts values, const char *unit) {
    for (size_t i = 0; i < values.count; i++) {
        char *key = memory_format(unit != NULL ? "%s:%s" : "%s", values.entries[i].asset, unit);
        const char *holder = NULL;
        const struct variable_row *row = keeping_find_variable(changes, key, &holder);
        if (row != NULL) {
            keeping_write(changes, row, holder, values.entries[i].count);
        }
        free(key);
    }
}

static keeping_changes play_out(scenario_run *run) {
    const battle_seat *first = &run->setup.seats[0];
    keeping_changes changes = keeping_begin(run->pack, (keeping_player){.level = first->level},
                                            run->setup.seed, &run->pool);
    own_units(run, &changes);
    give_values(&changes, first->variables, NULL);
    for (size_t i = 0; i < first->lineup.count; i++) {
        give_values(&changes, first->lineup.entries[i].variables, first->lineup.entries[i].id);
    }

    changes = keeping_begin(run->pack, keeping_apply(&changes), run->setup.seed, &run->pool);
    bool has_ended = !text_equal(scenario_outcome(run), "undecided");
    keeping_take_catches(&changes, run->state, 0);
    keeping_take_rewards(&changes, run->state, 0, run->work);
    keeping_end_battle(&changes, run->state, 0,
                       has_ended ? battle_seat_outcome(run->state, 0) : BATTLE_FLED, run->work);
    return changes;
}

void scenario_check_variable(scenario_run *run, const cJSON *expected) {
    keeping_changes changes = play_out(run);
    const char *holder = NULL;
    const struct variable_row *row = keeping_find_variable(&changes, expected->string, &holder);
    int64_t wanted = 0;
    if (row == NULL || !json_as_integer(expected, &wanted)) {
        scenario_fail(run,
                      row == NULL ? "variables: the first player has no \"%s\""
                                  : "variables: \"%s\" must be a whole number",
                      expected->string);
        return;
    }

    int64_t value = keeping_read(&changes, row, holder).value;
    if (value != wanted) {
        char *shown = memory_format("%" PRId64, value);
        scenario_differs(run, scenario_show(run, expected), shown, "variables, %s",
                         expected->string);
        free(shown);
    }
}
