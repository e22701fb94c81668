#include "server/battles/battles.h"

#include <stdlib.h>

#include "base/text.h"
#include "server/battles/host.h"
#include "server/battles/presence.h"
#include "server/core/packs.h"
#include "server/players/changes.h"
#include "storage/operations/battles/dictionaries.h"

static void on_alarm(struct core *core, timer *fired) {
    turns_review(core, CONTAINER_OF(fired, struct battle_host, alarm));
}

struct battle_host *host_new(const char *id) {
    struct battle_host *host = memory_new(1, sizeof *host);
    text_copy(host->id, sizeof host->id, id);
    host->alarm.fire = on_alarm;
    host->announce_ms = CORE_NEVER;
    return host;
}

void host_list(struct core *core, struct battle_host *host) {
    HASH_ADD_KEYPTR(by_id, battles_state(core)->by_id, host->id, strlen(host->id), host);
}

static void release_memory(struct battle_host *host) {
    free(host->state);
    free(host->commands);
    free(host->fault);
    arena_free(&host->pool);
    free(host);
}

void host_free(struct core *core, struct battle_host *host) {
    if (host->by_id.tbl != NULL) {
        HASH_DELETE(by_id, battles_state(core)->by_id, host);
        for (size_t i = 0; i < host->setup.seat_count; i++) {
            if (host_account(host, i) != NULL) {
                host_account(host, i)->pins -= host->headless ? 1 : 0;
                players_release(core, host_account(host, i));
            }
        }
        if (host->pack != NULL) {
            packs_release(core, host->pack);
        }
    }
    timers_cancel(core, &host->alarm);
    release_memory(host);
}

void battles_await_end(struct battle_host *host, battle_waiter *waiter) {
    waiter->next = host->waiters;
    host->waiters = waiter;
}

struct battle_host *battles_find(const struct core *core, const char *id) {
    struct battle_host *host = NULL;
    HASH_FIND(by_id, battles_state(core)->by_id, id, strlen(id), host);
    return host;
}

struct battle_host *battles_next(const struct core *core, const struct battle_host *host) {
    return host != NULL ? host->by_id.next : battles_state(core)->by_id;
}

size_t battles_count(const struct core *core) {
    return HASH_CNT(by_id, battles_state(core)->by_id);
}

const battles_counters *battles_counted(const struct core *core) {
    return &battles_state(core)->totals;
}

const char *battles_running(const struct core *core) {
    const struct battles *battles = battles_state(core);
    return battles->running_depth > 0 ? battles->running_id : NULL;
}

void battles_lead_hp(struct core *core, const struct player *player, int64_t *hp, int64_t *max_hp) {
    const battle *state = player->battle != NULL ? player->battle->state : NULL;
    if (state != NULL) {
        battle_unit_hp(state, battle_seat_lead(state, player->seat), hp, max_hp);
        return;
    }

    arena pool = {0};
    keeping_changes view = changes_look(core, player, &pool);
    const keeping_instance *lead =
        view.lineup.count > 0 ? keeping_find(&view, view.lineup.entries[0]) : NULL;
    *max_hp = lead != NULL ? keeping_max_hp(&view, lead) : 0;
    *hp = *max_hp;
    arena_free(&pool);
}

static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    (void)was_online;
    struct battle_host *host = player->battle;
    if (host == NULL) {
        if (player->receipt != NULL) {
            players_send_receipt(core, player, NULL);
        }
        return;
    }

    bool stood_still = presence_stands_still(host);
    presence_note_login(core, host, (size_t)player->seat);
    if (stood_still) {
        turns_start_clock(core, host, 0);
    }
    turns_schedule(core, host);
    messages_send_resumption(core, host, (size_t)player->seat);
}

static void on_arrived(struct core *core, struct player *player, const char *zone) {
    (void)zone;
    if (player->battle != NULL) {
        presence_update(core, player->battle);
        turns_schedule(core, player->battle);
    }
}

static void on_went_offline(struct core *core, struct player *player) {
    if (player->battle != NULL) {
        battles_state(core)->totals.takeovers++;
        presence_update(core, player->battle);
        turns_schedule(core, player->battle);
    }
}

void battles_vote(struct core *core, struct battle_host *host, size_t seat, bool on) {
    presence_note_vote(core, host, seat, on);
}

void battles_count_votes(struct core *core, struct battle_host *host) {
    turns_review(core, host);
}

static void open_battles(struct core *core) {
    battles_state(core)->work = memory_new(1, battle_workspace_size());
    battles_state(core)->replays.encoder = outbox_encoder(core);
    recovery_begin(core);
}

// With a snapshot of its last step, a battle goes on even under a later release's rules.
static void stop_battles(struct core *core) {
    for (struct battle_host *host = battles_state(core)->by_id; host != NULL;
         host = host->by_id.next) {
        terms_store_seats(core, host);
        buffer *snapshot = host_scratch(core, 0);
        battle_save(host->state, snapshot);
        storage_battle_set_snapshot(core_batch(core), host->id, buffer_slice(snapshot));
    }

    if (battles_state(core)->dictionary != 0) {
        storage_dictionary_end(core_batch(core));
    }
    battles_state(core)->dictionary = 0;
    replay_end_dictionary(&battles_state(core)->replays);
}

static void close_battles(struct core *core) {
    struct battles *battles = battles_state(core);
    struct battle_host *host = battles->by_id;
    HASH_CLEAR(by_id, battles->by_id);
    while (host != NULL) {
        struct battle_host *next = host->by_id.next;
        release_memory(host);
        host = next;
    }

    for (size_t i = 0; i < COUNT_OF(battles->scratch); i++) {
        buffer_free(&battles->scratch[i]);
    }
    buffer_free(&battles->advancing);
    replay_writer_free(&battles->replays);
    free(battles->work);
}

const core_part battles_part = {
    .state_size = sizeof(struct battles),
    .open = open_battles,
    .close = close_battles,
    .hooks = HOOKS(ON(started, recovery_finish), ON(stopping, stop_battles),
                   ON(interrupted, recovery_await_everyone), ON(logged_in, on_logged_in),
                   ON(went_offline, on_went_offline), ON(arrived, on_arrived)),
};
