#include "server/battles/journal.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/log.h"
#include "battle/record.h"

enum {
    CATCH_UP_STEPS_MAX = 8, // Where new rules take more steps than the old to reach a decision.
};

battle_progress journal_advance(battle *state, const storage_step *step, battle_workspace *work,
                                failure *why) {
    if (step->commands.data == NULL) {
        return BATTLE_DECIDING;
    }

    battle_command commands[BATTLE_COMMANDS_MAX];
    size_t count = 0;
    if (!battle_commands_load(step->commands, commands, BATTLE_COMMANDS_MAX, &count)) {
        failure_set(why, "its commands are damaged");
        return BATTLE_FAULT;
    }
    return battle_advance(state, commands, count, work, why);
}

bool journal_matches(const battle *state, const storage_step *step, failure *why) {
    return battle_hash(state) == step->hash ||
           failure_set(why, "the state after it is not the stored one");
}

static battle_progress apply_checked(battle *state, const storage_step *step,
                                     battle_workspace *work, failure *why) {
    battle_progress progress = journal_advance(state, step, work, why);
    if (progress == BATTLE_FAULT || !journal_matches(state, step, why)) {
        failure_set(why, "step %" PRId64 ": %s", step->step, why->message);
        return BATTLE_FAULT;
    }
    return progress;
}

// Brings a battle in `memory` to the state after `first`: from its snapshot, or if it has none and
// is step 0, from the setup. Returns NULL on failure.
static battle *restore_first(void *memory, const battle_pack *pack, const battle_setup *setup,
                             const storage_step *first, battle_workspace *work, failure *why) {
    if (first->snapshot.data != NULL) {
        return battle_load(memory, pack, setup, first->snapshot, work, why);
    }
    if (first->step != 0) {
        failure_set(why, "some of its steps are missing");
        return NULL;
    }

    battle *state = battle_start(memory, pack, setup, work);
    return apply_checked(state, first, work, why) != BATTLE_FAULT ? state : NULL;
}

static battle *recover_exactly(void *memory, const battle_pack *pack, const battle_setup *setup,
                               const storage_battle *record, battle_workspace *work, failure *why) {
    battle *state = restore_first(memory, pack, setup, &record->steps[0], work, why);
    for (size_t i = 1; i < record->step_count && state != NULL; i++) {
        battle_progress progress = apply_checked(state, &record->steps[i], work, why);
        if (progress == BATTLE_ENDED) {
            failure_set(why, "it ends at step %" PRId64 ", though it is stored as live",
                        record->steps[i].step);
        }
        state = progress == BATTLE_DECIDING ? state : NULL;
    }
    return state;
}

static bool is_legal(const battle *state, size_t seat_count, const battle_command *command,
                     battle_workspace *work) {
    failure why;
    for (size_t seat = 0; seat < seat_count; seat++) {
        if (battle_check(state, (int)seat, command, work, &why) == BATTLE_LEGAL) {
            return true;
        }
    }
    return false;
}

// Drops the commands that are no longer legal, and has the AI choose for whoever then has none.
static size_t fit_commands(const battle *state, size_t seat_count, battle_command *commands,
                           size_t count, battle_workspace *work) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_legal(state, seat_count, &commands[i], work)) {
            commands[kept++] = commands[i];
        }
    }

    battle_decision decision;
    battle_get_decision(state, &decision);
    for (const battle_decider *asked = decision.deciders;
         asked < decision.deciders + decision.count; asked++) {
        bool has_chosen = false;
        for (size_t i = 0; i < kept; i++) {
            has_chosen |=
                commands[i].kind == BATTLE_COMMAND_CHOICE && commands[i].unit == asked->unit;
        }
        if (!has_chosen) {
            commands[kept] = battle_choose(state, (battle_commands){commands, kept}, asked->unit,
                                           BATTLE_BY_AI, work);
            kept++;
        }
    }
    return kept;
}

// An advance that would end the battle is undone, since its players have yet to see an end.
static battle *advance_short_of_the_end(battle *state, const battle_setup *setup,
                                        battle_commands commands, battle_workspace *work,
                                        failure *why) {
    buffer before = {0};
    battle_save(state, &before);
    battle_progress progress = battle_advance(state, commands.entries, commands.count, work, why);
    if (progress == BATTLE_ENDED) {
        state = battle_load(state, battle_get_pack(state), setup, buffer_slice(&before), work, why);
    }
    buffer_free(&before);
    return progress != BATTLE_FAULT ? state : NULL;
}

// Whether the step answered a decision, and the battle has stopped short of any.
static bool is_behind(const battle *state, const battle_command *commands, size_t count) {
    battle_decision decision;
    battle_get_decision(state, &decision);
    for (size_t i = 0; i < count && decision.count == 0; i++) {
        if (commands[i].kind == BATTLE_COMMAND_CHOICE) {
            return true;
        }
    }
    return false;
}

// Plays a step as nearly as today's rules allow.
static battle *adapt_step(battle *state, const battle_setup *setup, const storage_step *step,
                          battle_workspace *work, failure *why) {
    battle_command commands[BATTLE_COMMANDS_MAX + BATTLE_UNITS_MAX];
    size_t count = 0;
    if (step->commands.data == NULL) {
        return state;
    }
    if (!battle_commands_load(step->commands, commands, BATTLE_COMMANDS_MAX, &count)) {
        failure_set(why, "step %" PRId64 ": its commands are damaged", step->step);
        return NULL;
    }

    for (int i = 0; i < CATCH_UP_STEPS_MAX && is_behind(state, commands, count); i++) {
        state = advance_short_of_the_end(state, setup, (battle_commands){0}, work, why);
        if (state == NULL) {
            return NULL;
        }
    }
    count = fit_commands(state, setup->seat_count, commands, count, work);
    return advance_short_of_the_end(state, setup, (battle_commands){commands, count}, work, why);
}

// The result follows from the journal alone, so steps that are added from here on recover too.
static battle *recover_under_new_rules(void *memory, const battle_pack *pack,
                                       const battle_setup *setup, const storage_battle *record,
                                       battle_workspace *work, failure *why) {
    const storage_step *first = &record->steps[0];
    bool is_from_setup = first->snapshot.data == NULL && first->step == 0;
    battle *state = is_from_setup ? battle_start(memory, pack, setup, work)
                                  : restore_first(memory, pack, setup, first, work, why);
    for (size_t i = is_from_setup ? 0 : 1; i < record->step_count && state != NULL; i++) {
        state = adapt_step(state, setup, &record->steps[i], work, why);
    }

    if (state != NULL) {
        log_about(LOG_LEVEL_WARN, (log_subject){.battle = record->id},
                  "its last steps have another result under this release's rules, from which it "
                  "goes on");
    }
    return state;
}

battle *journal_recover(const battle_pack *pack, const battle_setup *setup,
                        const storage_battle *record, battle_workspace *work, failure *why) {
    if (record->step_count == 0) {
        failure_set(why, "its steps are missing");
        return NULL;
    }
    size_t size = battle_size(pack, setup, why);
    if (size == 0) {
        return NULL;
    }

    void *memory = memory_resize(NULL, 1, size);
    battle *state = recover_exactly(memory, pack, setup, record, work, why);
    if (state == NULL && record->rules != BATTLE_RULES_VERSION) {
        state = recover_under_new_rules(memory, pack, setup, record, work, why);
    }

    if (state == NULL) {
        free(memory);
    }
    return state;
}
