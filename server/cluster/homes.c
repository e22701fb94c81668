#include "server/cluster/homes.h"

#include <stdlib.h>
#include <utlist.h>

#include "server/social/parties.h"
#include "server/social/zones.h"

enum {
    RETRY_FIRST_MS = 20,
    RETRY_LONGEST_MS = 320,
    PATIENCE_LEASES = 2,
    PUSH_HOPS_MAX = 3, // A push follows a player who moves meanwhile, this far.
};

typedef struct quest {
    struct quest *prev;
    struct quest *next;
    struct core *core;
    homes_search search;
    cluster_waiter waiter;
    int64_t stamp;
    int64_t give_up_ms;
    int64_t pause_ms;
    timer retry;
    char id[];
} quest;

struct homes {
    quest *quests;
    int64_t stamps;
};

int64_t homes_new_stamp(struct core *core) {
    return ++core->homes->stamps;
}

static void finish(struct core *core, quest *done, const homes_found *found) {
    cluster_waiter waiter = done->waiter;
    DL_DELETE(core->homes->quests, done);
    free(done);
    waiter.done(core, &waiter, found);
}

static void try_later(struct core *core, quest *open) {
    if (timers_now(core) >= open->give_up_ms) {
        finish(core, open, NULL);
        return;
    }

    timers_set(core, &open->retry, timers_now(core) + open->pause_ms);
    open->pause_ms = open->pause_ms < RETRY_LONGEST_MS ? 2 * open->pause_ms : open->pause_ms;
}

static void on_summoned(struct core *core, const cluster_waiter *waiter, const void *answer) {
    quest *open = waiter->context;
    if (json_boolean_or(answer, "fighting", false)) {
        open->search = HOMES_CLAIM;
    }
    try_later(core, open);
}

static void on_found_here(struct core *core, quest *open) {
    if (open->search < HOMES_CLAIM) {
        finish(core, open, &(homes_found){0});
        return;
    }

    // NULL if they have been sent away since the claim was queued.
    struct player *claimed = players_claim(core, open->id, open->stamp);
    if (claimed != NULL) {
        finish(core, open, &(homes_found){.claimed = claimed});
    } else {
        try_later(core, open);
    }
}

static void on_home_read(void *context, const void *result) {
    quest *open = context;
    struct core *core = open->core;
    const storage_home *home = result;
    bool nowhere = home->node == 0;

    if ((nowhere && open->search < HOMES_CLAIM) ||
        (home->node == core->settings.node && !home->travelling)) {
        on_found_here(core, open);
        return;
    }

    const storage_peer *peer =
        nowhere || home->travelling ? NULL : cluster_find_peer(core, home->node);
    if (peer == NULL) {
        try_later(core, open);
    } else if (open->search == HOMES_FETCH) {
        json_string(post_begin(core, LETTER_SUMMONS), "player", open->id);
        post_ask(core, peer->node, (cluster_waiter){.done = on_summoned, .context = open});
    } else {
        finish(core, open, &(homes_found){.elsewhere = peer});
    }
}

static void look(struct core *core, timer *fired) {
    quest *open = CONTAINER_OF(fired, quest, retry);
    storage_callback callback = {on_home_read, open};

    if (open->search == HOMES_FIND_BATTLE) {
        storage_home_of_battle(core_batch(core), open->id, callback);
    } else if (open->search == HOMES_FIND_PLAYER) {
        storage_home_of_player(core_batch(core), open->id, callback);
    } else {
        open->stamp = homes_new_stamp(core);
        storage_home_claim(core_batch(core), open->id, open->stamp, callback);
    }
}

void homes_seek(struct core *core, homes_search search, const char *id, cluster_waiter waiter) {
    size_t size = strlen(id) + 1;
    quest *open = memory_new(1, sizeof *open + size);
    memcpy(open->id, id, size);
    open->core = core;
    open->search = search;
    open->waiter = waiter;
    open->give_up_ms = timers_now(core) + PATIENCE_LEASES * core->settings.lease_ms;
    open->pause_ms = RETRY_FIRST_MS;
    open->retry.fire = look;

    DL_APPEND(core->homes->quests, open);
    look(core, &open->retry);
}

bool homes_is_here(const struct core *core, const char *player) {
    return core->cluster == NULL || players_lives_here(core, player);
}

void homes_add(struct core *core, const char *player) {
    if (core->cluster != NULL) {
        int64_t stamp = homes_new_stamp(core);
        storage_home_add(core_batch(core), player, stamp);
        players_claim(core, player, stamp);
    }
}

// A node that is stopping has resigned, and leaves everyone to its heir.
void homes_release(struct core *core, const struct player *player) {
    if (core->cluster != NULL && !player->away && !core->stopping) {
        storage_home_release(core_batch(core), player->id, player->stamp);
    }
}

void homes_publish(struct core *core, const struct player *player) {
    if (core->cluster == NULL || player->away) {
        return;
    }

    const struct battle_host *host = player->battle;
    storage_presence_set(core_batch(core), &(storage_presence){
                                               .player = player->id,
                                               .online = player->session != 0,
                                               .zone = zones_of(core, player),
                                               .battle = host != NULL ? host->id : NULL,
                                               .watchable = host != NULL && host->watchable,
                                               .in_party = parties_has_company(core, player),
                                           });
}

static void push(struct core *core, const char *player, outbox_message message, int64_t hops) {
    if (homes_is_here(core, player)) {
        outbox_send(core, players_find(core, player), message);
    } else if (hops < PUSH_HOPS_MAX) {
        buffer *out = post_begin(core, LETTER_PUSH);
        json_string(out, "player", player);
        json_integer(out, "hops", hops + 1);
        json_slice(out, "message", outbox_text(core, message));
        post_send_to_player(core, player);
    }
}

void homes_push(struct core *core, const char *player, outbox_message message) {
    push(core, player, message, 0);
}

void homes_handle_push(struct core *core, const letter *received) {
    const cJSON *body = received->body;
    push(core, json_string_or(body, "player", ""),
         outbox_add(core, slice_of(json_string_or(body, "message", "{}"))),
         json_integer_or(body, "hops", PUSH_HOPS_MAX));
}

static void open_homes(struct core *core) {
    core->homes = memory_new(1, sizeof *core->homes);
}

static void close_homes(struct core *core) {
    while (core->homes->quests != NULL) {
        quest *open = core->homes->quests;
        core->homes->quests = open->next;
        free(open);
    }
    free(core->homes);
}

static void on_changed(struct core *core, struct player *player) {
    homes_publish(core, player);
}

static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    (void)was_online;
    homes_publish(core, player);
}

static void on_battle_started(struct core *core, struct battle_host *host) {
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        if (host->seats[seat].player != NULL) {
            homes_publish(core, host->seats[seat].player);
        }
    }
}

const core_part homes_part = {
    .open = open_homes,
    .close = close_homes,
    .logged_in = on_logged_in,
    .went_offline = on_changed,
    .party_changed = on_changed,
    .battle_started = on_battle_started,
};
