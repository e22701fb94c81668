// Settling a battle: rewards, refunds, history and the result, all in the commit of its last step.
#include "base/log.h"
#include "protocol/json/battle_json.h"
#include "server/battles/host.h"
#include "server/battles/presence.h"
#include "server/players/changes.h"
#include "server/players/requests/profiles.h"
#include "server/players/variables.h"
#include "server/players/wallet.h"

#define OUTCOME_ABORTED "aborted"

// What a seat takes out of the battle. It is drawn up before the result is written, which lists it.
typedef struct takings {
    battle_spoils spoils;
    keeping_changes gains; // Empty unless its player is yet to be settled.
} takings;

static battle_amounts used_of(const battle_spoils *spoils) {
    return (battle_amounts){spoils->used, spoils->used_count};
}

static int rounds_of(const struct battle_host *host) {
    return host->state != NULL ? battle_round(host->state) : 0;
}

static battle_amounts combine(arena *pool, battle_amounts first, battle_amounts second) {
    battle_amount *entries = arena_new(pool, first.count + second.count, sizeof *entries);
    size_t count = 0;
    for (size_t i = 0; i < first.count; i++) {
        const char *asset = first.entries[i].asset;
        int64_t total = first.entries[i].count + wallet_amount(second, asset);
        if (first.entries[i].count != 0) {
            entries[count++] = (battle_amount){asset, total};
        }
    }
    for (size_t i = 0; i < second.count; i++) {
        const char *asset = second.entries[i].asset;
        if (wallet_amount(first, asset) == 0 && second.entries[i].count != 0) {
            entries[count++] = (battle_amount){asset, second.entries[i].count};
        }
    }
    return (battle_amounts){entries, count};
}

static void write_spent(buffer *out, const battle_pack *pack, battle_amounts assets,
                        battle_amounts variables) {
    json_object(out, NULL);
    wallet_write_members(out, assets);
    variables_write_amounts(out, "variables", pack, variables);
    json_object_end(out);
}

static void write_gains(buffer *out, const char *key, const keeping_changes *gains) {
    json_object(out, key);
    wallet_write_members(out, gains->assets);
    changes_write_instances(out, gains);
    variables_write_amounts(out, "variables", gains->pack, gains->variable_gains);
    json_object_end(out);
}

static void record_and_tell(struct core *core, const struct battle_host *host,
                            struct player *player, const char *outcome,
                            const keeping_changes *gains, battle_amounts spent,
                            battle_amounts spent_variables, const char *const *rating) {
    buffer *rewards_json = host_scratch(core, 0);
    buffer *spent_json = host_scratch(core, 1);
    write_gains(rewards_json, NULL, gains);
    write_spent(spent_json, gains->pack, spent, spent_variables);

    storage_history_entry entry = {
        .battle = host->id,
        .stage = host->setup.stage,
        .outcome = outcome,
        .rewards = buffer_text(rewards_json),
        .spent = buffer_text(spent_json),
        .rounds = rounds_of(host),
        .ended_unix_ms = core_unix_ms(core),
    };
    storage_history_add(core_batch(core), player->id, &entry);
    players_set_receipt(player, &entry);
    players_send_receipt(core, player, rating);
}

// Frees the seat's player. Returns whether they have reached another level.
static bool settle_seat(struct core *core, const struct battle_host *host, size_t seat,
                        const char *outcome, takings *taken, bool refund,
                        const char *const *rating) {
    struct player *player = host_account(host, seat);
    int level = players_level(core, player);
    battle_amounts none = {0};
    battle_amounts bag = host_own_bag(host, seat);
    battle_amounts used = bag.count > 0 ? used_of(&taken->spoils) : none;

    arena pool = {0};
    wallet_release(player, bag);
    wallet_charge(core, player, host->id, "used", used);
    if (refund) {
        keeping_refund(&taken->gains, host->seats[seat].spent, host->started_unix_ms);
        taken->gains.variable_gains = none; // A refund is no reward.
    }
    changes_apply(core, player, host->id, "reward", &taken->gains);
    wallet_pay(core, player, host->id, "refund", refund ? host->cost : none);
    if (host->headless) {
        profiles_push(core, player, "resolve");
    } else {
        record_and_tell(core, host, player, outcome, &taken->gains,
                        combine(&pool, refund ? none : host->cost, used),
                        refund ? none : host->seats[seat].spent, rating);
        player->battle = NULL;
        PARTS_TELL(whereabouts_changed, core, player);
    }
    arena_free(&pool);
    return players_level(core, player) != level;
}

// A win that pays nothing is no win to the stage's `sets`, so that it uses up no first clear.
static void set_variables(struct core *core, const struct battle_host *host, size_t seat,
                          seat_stakes stakes, keeping_changes *gains) {
    battle_outcome outcome =
        host->seats[seat].left ? BATTLE_FLED : battle_seat_outcome(host->state, (int)seat);
    if (stakes.pays_entry && !host->friendly) {
        keeping_end_battle(gains, host->state, (int)seat,
                           outcome == BATTLE_VICTORY && !stakes.is_rewarded ? BATTLE_DRAW : outcome,
                           battles_state(core)->work);
    }
}

// An aborted battle gives back the items that were used, except to one who had already left. One
// who took no part pays no entry, and so does not get what the AI caught for them.
static void draw_up(struct core *core, const struct battle_host *host, size_t seat,
                    const battle_ending *ending, bool settles, arena *pool, takings *taken) {
    bool stands = host->state != NULL && (!ending->aborted || host->seats[seat].left);
    if (stands) {
        battle_seat_spoils(host->state, (int)seat, &taken->spoils);
    }
    if (!settles) {
        return;
    }

    taken->gains = changes_begin(core, host_account(host, seat), pool);
    if (stands && presence_took_part(host, seat)) {
        keeping_take_catches(&taken->gains, host->state, (int)seat);
    }
    if (stands && ending->stakes[seat].is_rewarded) {
        keeping_take_rewards(&taken->gains, host->state, (int)seat, battles_state(core)->work);
    }
    if (stands) {
        set_variables(core, host, seat, ending->stakes[seat], &taken->gains);
    }
}

static void write_part(buffer *out, const struct battle_host *host, size_t index,
                       const battle_ending *ending, const takings *taken) {
    const host_seat *seat = &host->seats[index];

    json_object(out, NULL);
    json_string(out, "id", host->setup.seats[index].player);
    json_integer(out, "side", host->setup.seats[index].side);
    json_boolean(out, "bot", host_account(host, index) == NULL);
    json_string(out, "outcome", ending->outcomes[index]);
    json_boolean(out, "fled", ending->outcomes[index] == battle_outcome_names[BATTLE_FLED]);
    json_boolean(out, "took_part", presence_took_part(host, index));
    battle_json_write_number(out, "participation", presence_participation(host, index));
    json_integer(out, "idle_steps", seat->idle_steps);
    json_integer(out, "offline_steps", seat->offline_steps);
    if (seat->left_with != NULL) {
        json_raw(out, "rewards", slice_of(seat->left_with));
    } else {
        write_gains(out, "rewards", &taken->gains);
    }
    wallet_write_items(out, "items_used", used_of(&taken->spoils));
    json_object_end(out);
}

static const char *abort_reason(const struct core *core, const struct battle_host *host,
                                const char *fault) {
    if (fault != NULL) {
        return "fault";
    }
    return host->unattended && host->deadline_ms <= timers_now(core) ? "no_show" : "requested";
}

static void write_result(const struct core *core, buffer *out, const struct battle_host *host,
                         const battle_ending *ending, const takings *taken,
                         const storage_ending *stored) {
    json_object(out, NULL);
    json_string(out, "battle", host->id);
    json_string(out, "stage", host->setup.stage);
    json_string(out, "content", host->content);
    json_string(out, "outcome", stored->outcome);
    if (ending->aborted) {
        json_string(out, "abort_reason", abort_reason(core, host, stored->fault));
    }
    json_integer(out, "rounds", stored->rounds);
    json_integer(out, "steps", host->step);
    json_integer(out, "started_at", host->started_unix_ms);
    json_integer(out, "ended_at", stored->unix_ms);
    json_optional(out, "queue", host->queue);
    if (host->metadata.length > 0) {
        json_raw(out, "metadata", host->metadata);
    }

    json_array(out, "players");
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        write_part(out, host, i, ending, &taken[i]);
    }
    json_array_end(out);

    if (host->state != NULL && stored->fault == NULL) {
        battle_json_write_record(out, battle_record_totals(host->state, battles_state(core)->work),
                                 BATTLE_VIEW_FULL);
    } else {
        json_raw(out, "units", slice_of("[]"));
    }
    json_object_end(out);
}

// Side 0's: the best that any of its seats got, unless every player has left.
static const char *overall_outcome(const struct battle_host *host, const battle_ending *ending) {
    if (ending->aborted) {
        return OUTCOME_ABORTED;
    }

    battle_outcome best = BATTLE_FLED;
    for (size_t i = 0; !ending->deserted && i < host->setup.seat_count; i++) {
        battle_outcome outcome = battle_seat_outcome(host->state, (int)i);
        best = host->setup.seats[i].side == 0 && outcome < best ? outcome : best;
    }
    return battle_outcome_names[best];
}

static battle_ending judge(const struct battle_host *host, bool aborted) {
    battle_ending ending = {.aborted = aborted, .deserted = presence_is_deserted(host)};
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        const char *outcome = aborted
                                  ? OUTCOME_ABORTED
                                  : battle_outcome_names[battle_seat_outcome(host->state, (int)i)];
        ending.outcomes[i] = host->seats[i].left ? battle_outcome_names[BATTLE_FLED] : outcome;
        ending.stakes[i] = aborted ? (seat_stakes){0} : presence_stakes(host, i);
    }
    return ending;
}

void battles_watch_ends(struct core *core, void (*watcher)(void *context), void *context) {
    battles_state(core)->end_watcher = watcher;
    battles_state(core)->end_watcher_context = context;
}

static void tell_waiters(struct core *core, struct battle_host *host) {
    while (host->waiters != NULL) {
        battle_waiter *waiter = host->waiters;
        host->waiters = waiter->next;
        waiter->ended(waiter);
    }
    if (battles_state(core)->end_watcher != NULL) {
        battles_state(core)->end_watcher(battles_state(core)->end_watcher_context);
    }
}

static void end(struct core *core, struct battle_host *host, bool aborted, const char *fault) {
    battle_ending ending = judge(host, aborted);
    if (host->ranked) {
        ending.ratings = storage_batch_scratch(core_batch(core), BATTLE_SEATS_MAX * sizeof(char *));
    }
    PARTS_TELL(battle_ended, core, host, &ending);

    arena pool = {0};
    takings *taken = arena_new(&pool, host->setup.seat_count, sizeof *taken);
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        draw_up(core, host, i, &ending, host_is_unsettled(host, i), &pool, &taken[i]);
    }

    storage_ending stored = {
        .battle = host->id,
        .outcome = overall_outcome(host, &ending),
        .rounds = rounds_of(host),
        .fault = fault,
        .unix_ms = core_unix_ms(core),
    };
    buffer *result = host_scratch(core, 0);
    write_result(core, result, host, &ending, taken, &stored);
    stored.result = buffer_slice(result);
    storage_battle_end(core_batch(core), &stored);
    log_about(LOG_LEVEL_INFO, (log_subject){.battle = host->id}, "ended: %s", stored.outcome);

    struct player *promoted[BATTLE_SEATS_MAX];
    size_t promoted_count = 0;
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if (host_is_unsettled(host, i)) {
            if (settle_seat(core, host, i, ending.outcomes[i], &taken[i],
                            !ending.stakes[i].pays_entry,
                            ending.ratings != NULL ? &ending.ratings[i] : NULL)) {
                promoted[promoted_count++] = host_account(host, i);
            }
        }
    }
    PARTS_TELL(battle_recorded, core, host, &ending);
    arena_free(&pool);
    if (promoted_count > 0) {
        PARTS_TELL(profiles_changed, core, promoted, promoted_count);
    }

    tell_waiters(core, host);
    battles_state(core)->totals.ended++;
    host_free(core, host);
}

void ending_finish(struct core *core, struct battle_host *host) {
    end(core, host, false, NULL);
}

void battles_abort(struct core *core, struct battle_host *host, const char *fault) {
    if (fault != NULL) {
        log_about(LOG_LEVEL_ERROR, (log_subject){.battle = host->id},
                  "aborted with refunds, and kept for `turnstone replay`: %s", fault);
        battles_state(core)->totals.faults++;
    }
    battles_state(core)->totals.aborted++;
    end(core, host, true, fault);
}

// Their commands go too, since one may spend an item that they are now given back.
static void drop_commands(struct battle_host *host, size_t seat, battle_workspace *work) {
    size_t kept = 0;
    for (size_t i = 0; i < host->command_count; i++) {
        failure why;
        if (battle_check(host->state, (int)seat, &host->commands[i], work, &why) ==
            BATTLE_NOT_YOUR_UNIT) {
            host->commands[kept++] = host->commands[i];
        }
    }
    host->command_count = kept;
}

// The battle's result is written later, perhaps after a restart, and is to list these too.
static void note_left_with(struct core *core, struct battle_host *host, size_t seat,
                           const keeping_changes *gains) {
    if (gains->instances != NULL || gains->variable_gains.count > 0) {
        buffer *out = host_scratch(core, 0);
        write_gains(out, NULL, gains);
        host->seats[seat].left_with = arena_string(&host->pool, buffer_text(out));
        host->seats_changed = true;
        terms_store_seats(core, host);
    }
}

void ending_leave(struct core *core, struct battle_host *host, uint32_t seats) {
    presence_note_leaving(core, host, seats);
    for (size_t i = 0; i < host->setup.seat_count; i++) {
        if ((seats & 1U << i) == 0) {
            continue;
        }
        drop_commands(host, i, battles_state(core)->work);
        PARTS_TELL(battle_left, core, host, i);

        arena pool = {0};
        takings taken = {0};
        battle_ending leaving = {0};
        leaving.stakes[i].pays_entry = presence_took_part(host, i);
        draw_up(core, host, i, &leaving, true, &pool, &taken);
        note_left_with(core, host, i, &taken.gains);
        settle_seat(core, host, i, battle_outcome_names[BATTLE_FLED], &taken,
                    !leaving.stakes[i].pays_entry, NULL);
        arena_free(&pool);
    }
}
