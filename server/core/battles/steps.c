// Running the engine for one step, and putting that step in the journal and on the wire.
#include "server/core/battles/host.h"

enum {
    // Recovery replays the steps since the last snapshot.
    SNAPSHOT_EVERY_STEPS = 8,
};

typedef struct advance {
    int round; // In which it began.
    battle_status status;
    failure why;
} advance;

static void run_engine(struct core *core, struct battle_host *host, advance *result) {
    result->round = battle_round(host->state);
    result->status = battle_advance(host->state, host->commands, host->command_count,
                                    core->battles->work, &result->why);
}

static void append_to_journal(struct core *core, const struct battle_host *host,
                              const advance *result, slice events) {
    buffer *commands = host_scratch(core, 0);
    battle_commands_save(host->commands, host->command_count, commands);

    storage_step entry = {
        .step = host->step,
        .round = result->round,
        .hash = result->status != BATTLE_FAULT ? battle_hash(host->state) : 0,
        .commands = buffer_slice(commands),
        .events = events,
    };
    if (result->status == BATTLE_DECIDING && host->step > 0 &&
        host->step % SNAPSHOT_EVERY_STEPS == 0) {
        buffer *snapshot = host_scratch(core, 1);
        battle_save(host->state, snapshot);
        entry.snapshot = buffer_slice(snapshot);
    }
    storage_battle_append(core_batch(core), host->id, &entry);
}

static void publish(struct core *core, struct battle_host *host, const advance *result) {
    host->step++;
    if (result->status == BATTLE_FAULT) {
        // With the commands that led to the fault, the replay reproduces it.
        append_to_journal(core, host, result, slice_of("[]"));
        battles_abort(core, host, result->why.message);
        return;
    }

    int64_t actions = (int64_t)battle_action_count(core->battles->work);
    core->counters.turns++;
    append_to_journal(core, host, result, messages_send_step(core, host, result->round));
    PARTS_TELL(battle_stepped, core, host);

    if (result->status == BATTLE_ENDED) {
        ending_finish(core, host);
    } else {
        turns_open_prompt(core, host, actions * core->settings.playback_per_action_ms);
    }
}

// An opening with no events is folded into step 0, so that players get no empty result.
void steps_open_battle(struct core *core, struct battle_host *host) {
    messages_send_start(core, host);

    buffer *state = host_scratch(core, 1);
    json_object(state, NULL);
    battles_write_state(core, state, host, BATTLE_VIEW_FULL, false);
    json_object_end(state);
    uint64_t hash = battle_hash(host->state);

    advance result;
    run_engine(core, host, &result);
    if (result.status == BATTLE_DECIDING && battle_event_count(core->battles->work) == 0) {
        append_to_journal(core, host, &result, buffer_slice(state));
        turns_open_prompt(core, host, 0);
        return;
    }

    storage_battle_append(
        core_batch(core), host->id,
        &(storage_step){.round = result.round, .hash = hash, .events = buffer_slice(state)});
    publish(core, host, &result);
}

// Returns a bit for each seat whose player let the time run out.
static uint32_t choose_for_the_silent(struct core *core, struct battle_host *host,
                                      bool time_ran_out) {
    battle_decision decision;
    battle_get_decision(host->state, &decision);
    uint32_t timed_out = 0;

    for (size_t i = 0; i < decision.count; i++) {
        int unit = decision.deciders[i].unit;
        size_t seat = (size_t)decision.deciders[i].seat;
        if (turns_has_choice(host, unit)) {
            continue;
        }

        bool idle = time_ran_out && host_is_connected(host, seat) && !host->seats[seat].automatic;
        timed_out |= idle ? 1U << seat : 0;
        core->counters.timeouts += idle ? 1 : 0;
        turns_add_command(host,
                          battle_choose(host->state, unit, idle ? BATTLE_BY_TIMEOUT : BATTLE_BY_AI,
                                        core->battles->work));
    }
    return timed_out;
}

static void note_absences(struct core *core, struct battle_host *host, uint32_t timed_out) {
    bool changed = timed_out != 0;
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        host->seats[i].timeouts += timed_out >> i & 1U;
        if (host_player(host, i) != NULL && !host_is_connected(host, i)) {
            host->seats[i].offline_steps++;
            changed = true;
        }
    }
    if (changed) {
        terms_store_seats(core, host);
    }
}

// A player who has left was given back their unused items, so the battle must not keep them too.
// Saying so at every step costs little, and needs nothing to be remembered across a restart.
static void withdraw_leavers(struct battle_host *host) {
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if (host->seats[i].left) {
            turns_add_command(host,
                              (battle_command){.kind = BATTLE_COMMAND_WITHDRAW,
                                               .unit = battle_seat_lead(host->state, (int)i)});
        }
    }
}

void steps_resolve(struct core *core, struct battle_host *host, bool time_ran_out) {
    host_enter(core, host);
    battle_prefetch(host->state);
    withdraw_leavers(host);
    note_absences(core, host, choose_for_the_silent(core, host, time_ran_out));

    advance result;
    run_engine(core, host, &result);
    publish(core, host, &result);
    host_exit(core);
}

void battles_surrender(struct core *core, struct battle_host *host, int seat) {
    turns_add_command(host, (battle_command){.kind = BATTLE_COMMAND_SURRENDER,
                                             .unit = battle_seat_lead(host->state, seat)});
    steps_resolve(core, host, false);
}
