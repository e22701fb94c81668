// Running the engine for one step, and putting that step in the journal and on the wire.
#include "server/battles/host.h"
#include "server/battles/presence.h"
#include "storage/operations/battles/dictionaries.h"

enum {
    // Recovery replays the steps since the last snapshot.
    SNAPSHOT_EVERY_STEPS = 8,
};

typedef struct advance {
    int round; // In which it began.
    battle_progress progress;
    failure why;
} advance;

// It goes back where it was, which the caches still hold.
void steps_rest(struct battle_host *host, const battle *state) {
    void *memory = memory_resize(host->state, 1, battle_copy_size(state, BATTLE_AT_REST));
    host->state = battle_copy(memory, state, BATTLE_AT_REST);
}

static void run_engine(struct core *core, struct battle_host *host, advance *result) {
    struct battles *battles = battles_state(core);
    char *memory =
        buffer_reserve(&battles->advancing, battle_copy_size(host->state, BATTLE_WITH_ROOM));
    battle *state = battle_copy(memory, host->state, BATTLE_WITH_ROOM);

    result->round = battle_round(state);
    result->progress =
        battle_advance(state, host->commands, host->command_count, battles->work, &result->why);
    steps_rest(host, state);
}

// A dictionary's id is random, so that nodes need not agree on it.
static void store_definitions(struct core *core, const replay_written *written) {
    struct battles *battles = battles_state(core);
    if (written->start == 0) {
        core_random(core, &battles->dictionary, sizeof battles->dictionary);
        battles->dictionary = (battles->dictionary & INT64_MAX) | 1;
        storage_dictionary_begin(core_batch(core), battles->dictionary);
    }
    storage_dictionary_extend(core_batch(core), battles->dictionary, (int64_t)written->start,
                              written->definitions);
}

// Returns what the journal keeps of the source, valid until the next call. A side with no seat has
// nobody to read its view.
static slice write_replay(struct core *core, struct battle_host *host, battle_json_message source,
                          replay_sent sent) {
    unsigned views = 1U << BATTLE_VIEW_FULL | 1U << BATTLE_VIEW_SPECTATOR;
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        views |= 1U << host->setup.seats[i].side;
    }

    struct battles *battles = battles_state(core);
    replay_written written = replay_write(&battles->replays, source, views, sent);
    if (written.definitions.length > 0) {
        store_definitions(core, &written);
    }
    if (host->dictionary != battles->dictionary && battles->dictionary != 0) {
        storage_dictionary_use(core_batch(core), battles->dictionary, host->id);
    }
    host->dictionary = battles->dictionary;
    return written.events;
}

static slice write_events(struct core *core, struct battle_host *host, battle_record events,
                          replay_sent sent) {
    return write_replay(core, host, (battle_json_message){.record = events, .list = "events"},
                        sent);
}

static replay_sent sent_results(struct core *core) {
    replay_sent sent = {.has_no_secrets = !battles_state(core)->step_has_secrets};
    for (int view = 0; view < BATTLE_VIEWS; view++) {
        outbox_message result = battles_state(core)->step_messages[view];
        sent.views[view] = result != NULL ? outbox_compact(result) : NULL;
    }
    return sent;
}

static slice write_state(struct core *core, struct battle_host *host, battle_record state) {
    buffer *head = host_scratch(core, 0);
    json_object(head, NULL);
    battles_write_state_head(head, host, BATTLE_VIEW_FULL, false);
    json_object_end(head);
    return write_replay(core, host,
                        (battle_json_message){.head = buffer_slice(head), .record = state},
                        (replay_sent){0});
}

static void append_to_journal(struct core *core, const struct battle_host *host,
                              const advance *result, slice events) {
    buffer *commands = host_scratch(core, 0);
    battle_commands_save(host->commands, host->command_count, commands);

    storage_step entry = {
        .step = host->step,
        .round = result->round,
        .hash = result->progress != BATTLE_FAULT ? battle_hash(host->state) : 0,
        .commands = buffer_slice(commands),
        .events = events,
        .dictionary = host->dictionary,
    };
    if (result->progress == BATTLE_DECIDING && host->step > 0 &&
        host->step % SNAPSHOT_EVERY_STEPS == 0) {
        buffer *snapshot = host_scratch(core, 1);
        battle_save(host->state, snapshot);
        entry.snapshot = buffer_slice(snapshot);
    }
    storage_battle_append(core_batch(core), host->id, &entry);
}

static void publish(struct core *core, struct battle_host *host, const advance *result) {
    host->step++;
    if (result->progress == BATTLE_FAULT) {
        // With the commands that led to the fault, the replay reproduces it.
        append_to_journal(core, host, result,
                          write_events(core, host, (battle_record){0}, (replay_sent){0}));
        battles_abort(core, host, result->why.message);
        return;
    }

    int64_t actions = (int64_t)battle_action_count(battles_state(core)->work);
    battles_state(core)->totals.turns++;
    messages_send_step(core, host, result->round);
    append_to_journal(core, host, result,
                      write_events(core, host, battle_record_events(battles_state(core)->work),
                                   sent_results(core)));
    PARTS_TELL(battle_stepped, core, host);

    if (result->progress == BATTLE_ENDED) {
        ending_finish(core, host);
    } else {
        turns_open_prompt(core, host, actions * core->settings.playback_per_action_ms);
    }
}

// An opening with no events is folded into step 0, so that players get no empty result.
void steps_open_battle(struct core *core, struct battle_host *host) {
    battle_record described = battles_record_state(core, host);
    messages_send_start(core, host, described);

    slice state = write_state(core, host, described);
    uint64_t hash = battle_hash(host->state);

    advance result;
    run_engine(core, host, &result);
    if (result.progress == BATTLE_DECIDING && battle_event_count(battles_state(core)->work) == 0) {
        append_to_journal(core, host, &result, state);
        turns_open_prompt(core, host, 0);
        return;
    }

    storage_battle_append(
        core_batch(core), host->id,
        &(storage_step){
            .round = result.round, .hash = hash, .events = state, .dictionary = host->dictionary});
    publish(core, host, &result);
}

// Returns a bit for each seat that had a unit without a command. The prompt has waited for the
// players who are playing, unless it is `cut_short`, so theirs have timed out.
static uint32_t choose_for_the_silent(struct core *core, struct battle_host *host, bool cut_short) {
    battle_decision decision;
    battle_get_decision(host->state, &decision);
    uint32_t silent = 0;

    for (size_t i = 0; i < decision.count; i++) {
        int unit = decision.deciders[i].unit;
        size_t seat = (size_t)decision.deciders[i].seat;
        if (turns_has_choice(host, unit)) {
            continue;
        }

        bool late = !cut_short && host->seats[seat].presence == PRESENCE_PLAYING;
        silent |= 1U << seat;
        battles_state(core)->totals.timeouts += late ? 1 : 0;
        turns_add_command(
            host,
            battle_choose(host->state, (battle_commands){host->commands, host->command_count}, unit,
                          late ? BATTLE_BY_TIMEOUT : BATTLE_BY_AI, battles_state(core)->work));
    }
    return silent;
}

static void add_seat_command(struct battle_host *host, size_t seat, battle_command command) {
    command.unit = battle_seat_lead(host->state, (int)seat);
    turns_add_command(host, command);
}

// A player who has left was given back their unused items, so the battle must not keep them too.
// And any step may be the last, whose rewards can depend on participation. Saying both at every
// step costs little, and needs the engine to remember nothing.
static void report_absences(struct battle_host *host) {
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if (host->seats[i].left) {
            add_seat_command(host, i, (battle_command){.kind = BATTLE_COMMAND_WITHDRAW});
        }

        int share = presence_participation(host, i);
        if (share < BATTLE_NUMBER_ONE) {
            add_seat_command(
                host, i, (battle_command){.kind = BATTLE_COMMAND_PARTICIPATION, .target = share});
        }
    }
}

void steps_resolve(struct core *core, struct battle_host *host) {
    host_enter(core, host);
    uint32_t silent = choose_for_the_silent(core, host, host->given_up);
    if (!host->given_up) {
        presence_note_step(core, host, silent);
    }
    report_absences(host);
    terms_store_seats(core, host);

    advance result;
    run_engine(core, host, &result);
    publish(core, host, &result);
    host_exit(core);
}

void steps_give_up(struct core *core, struct battle_host *host, unsigned sides) {
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        unsigned bit = 1U << host->setup.seats[i].side;
        if ((sides & bit) != 0) {
            add_seat_command(host, i, (battle_command){.kind = BATTLE_COMMAND_SURRENDER});
            sides &= ~bit;
        }
    }
    host->given_up = true;
    steps_resolve(core, host);
}
