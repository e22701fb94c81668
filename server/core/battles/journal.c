#include "server/core/battles/journal.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"

battle_status journal_advance(battle *state, const storage_step *step, battle_workspace *work,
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

battle_status journal_apply(battle *state, const storage_step *step, battle_workspace *work,
                            failure *why) {
    battle_status status = journal_advance(state, step, work, why);
    if (status == BATTLE_FAULT || !journal_matches(state, step, why)) {
        failure_set(why, "step %" PRId64 ": %s", step->step, why->message);
        return BATTLE_FAULT;
    }
    return status;
}

battle *journal_begin(void *memory, const battle_pack *pack, const battle_setup *setup,
                      const storage_step *first, battle_workspace *work, failure *why) {
    if (first->snapshot.data != NULL) {
        return battle_load(memory, pack, setup, first->snapshot, work, why);
    }
    if (first->step != 0) {
        failure_set(why, "some of its steps are missing");
        return NULL;
    }

    battle *state = battle_start(memory, pack, setup, work);
    return journal_apply(state, first, work, why) != BATTLE_FAULT ? state : NULL;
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
    battle *state = journal_begin(memory, pack, setup, &record->steps[0], work, why);
    for (size_t i = 1; i < record->step_count && state != NULL; i++) {
        battle_status status = journal_apply(state, &record->steps[i], work, why);
        if (status == BATTLE_ENDED) {
            failure_set(why, "it ends at step %" PRId64 ", though it is stored as live",
                        record->steps[i].step);
        }
        state = status == BATTLE_DECIDING ? state : NULL;
    }

    if (state == NULL) {
        free(memory);
    }
    return state;
}
