#include "server/cluster/directory.h"

#include <stdlib.h>
#include <utlist.h>

#include "server/social/audiences/zones.h"
#include "server/social/parties/parties.h"

enum {
    RETRY_FIRST_MS = 20,
    RETRY_LONGEST_MS = 320,
    PATIENCE_LEASES = 2,
    PUSH_HOPS_MAX = 3, // A push follows a player who moves meanwhile, this far.
};

typedef struct lookup {
    struct lookup *prev;
    struct lookup *next;
    struct core *core;
    directory_search search;
    cluster_waiter waiter;
    int64_t stamp;
    int64_t give_up_ms;
    int64_t pause_ms;
    timer retry;
    char id[];
} lookup;

struct directory {
    lookup *lookups;
    int64_t stamps;
};

PART_STATE(directory)

int64_t directory_new_stamp(struct core *core) {
    return ++directory_state(core)->stamps;
}

static void finish(struct core *core, lookup *done, const directory_found *found) {
    cluster_waiter waiter = done->waiter;
    DL_DELETE(directory_state(core)->lookups, done);
    free(done);
    waiter.done(core, &waiter, found);
}

static void try_later(struct core *core, lookup *open) {
    if (timers_now(core) >= open->give_up_ms) {
        finish(core, open, NULL);
        return;
    }

    timers_set(core, &open->retry, timers_now(core) + open->pause_ms);
    open->pause_ms = open->pause_ms < RETRY_LONGEST_MS ? 2 * open->pause_ms : open->pause_ms;
}

static void on_fetch_answered(struct core *core, const cluster_waiter *waiter, const void *answer) {
    lookup *open = waiter->context;
    if (json_boolean_or(answer, "fighting", false)) {
        open->search = DIRECTORY_CLAIM;
    }
    try_later(core, open);
}

static void on_found_here(struct core *core, lookup *open) {
    if (open->search < DIRECTORY_CLAIM) {
        finish(core, open, &(directory_found){0});
        return;
    }

    // NULL if they have been sent away since the claim was queued.
    struct player *claimed = players_claim(core, open->id, open->stamp);
    if (claimed != NULL) {
        finish(core, open, &(directory_found){.claimed = claimed});
    } else {
        try_later(core, open);
    }
}

static void on_home_read(void *context, const void *result) {
    lookup *open = context;
    struct core *core = open->core;
    const storage_home *home = result;
    bool nowhere = home->node == 0;

    if ((nowhere && open->search < DIRECTORY_CLAIM) ||
        (home->node == core->settings.node && !home->in_transit)) {
        on_found_here(core, open);
        return;
    }

    const storage_peer *peer =
        nowhere || home->in_transit ? NULL : cluster_find_peer(core, home->node);
    if (peer == NULL) {
        try_later(core, open);
    } else if (open->search == DIRECTORY_FETCH) {
        json_string(mail_begin(core, LETTER_FETCH), "player", open->id);
        mail_ask(core, peer->node, (cluster_waiter){.done = on_fetch_answered, .context = open});
    } else {
        finish(core, open, &(directory_found){.elsewhere = peer});
    }
}

static void look(struct core *core, timer *fired) {
    lookup *open = CONTAINER_OF(fired, lookup, retry);
    storage_callback callback = {on_home_read, open};

    if (open->search == DIRECTORY_FIND_BATTLE) {
        storage_home_of_battle(core_batch(core), open->id, callback);
    } else if (open->search == DIRECTORY_FIND_PLAYER) {
        storage_home_of_player(core_batch(core), open->id, callback);
    } else {
        open->stamp = directory_new_stamp(core);
        storage_home_claim(core_batch(core), open->id, open->stamp, callback);
    }
}

void directory_seek(struct core *core, directory_search search, const char *id,
                    cluster_waiter waiter) {
    size_t size = strlen(id) + 1;
    lookup *open = memory_new(1, sizeof *open + size);
    memcpy(open->id, id, size);
    open->core = core;
    open->search = search;
    open->waiter = waiter;
    open->give_up_ms = timers_now(core) + PATIENCE_LEASES * core->settings.lease_ms;
    open->pause_ms = RETRY_FIRST_MS;
    open->retry.fire = look;

    DL_APPEND(directory_state(core)->lookups, open);
    look(core, &open->retry);
}

// No other node can know a new guest's id.
static void claim_guest(struct core *core, const char *id) {
    int64_t stamp = directory_new_stamp(core);
    storage_home_add(core_batch(core), id, stamp);
    players_claim(core, id, stamp);
}

// A node that is stopping has resigned, and leaves everyone to its successor.
static void release(struct core *core, const struct player *player) {
    if (!player->away && !core->stopping) {
        storage_home_release(core_batch(core), player->id, player->stamp);
    }
}

// Stores what other nodes see of the player.
static void publish(struct core *core, struct player *player) {
    if (player->away) {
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
    if (players_is_here(core, player)) {
        players_send(core, players_find(core, player), message);
    } else if (hops < PUSH_HOPS_MAX) {
        buffer *out = mail_begin(core, LETTER_PUSH);
        json_string(out, "player", player);
        json_integer(out, "hops", hops + 1);
        json_slice(out, "message", outbox_text(core, message));
        mail_send_to_player(core, player);
    }
}

static void send_elsewhere(struct core *core, const char *player, outbox_message message) {
    push(core, player, message, 0);
}

void directory_handle_push(struct core *core, const letter *received) {
    const cJSON *body = received->body;
    push(core, json_string_or(body, "player", ""),
         outbox_add(core, slice_of(json_string_or(body, "message", "{}"))),
         json_integer_or(body, "hops", PUSH_HOPS_MAX));
}

static void close_directory(struct core *core) {
    while (directory_state(core)->lookups != NULL) {
        lookup *open = directory_state(core)->lookups;
        directory_state(core)->lookups = open->next;
        free(open);
    }
}

static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    (void)was_online;
    publish(core, player);
}

static void on_battle_started(struct core *core, struct battle_host *host) {
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        if (host->seats[seat].player != NULL) {
            publish(core, host->seats[seat].player);
        }
    }
}

static void on_claim_settled(struct core *core, const cluster_waiter *waiter, const void *result) {
    (void)core;
    player_claim *claim = waiter->context;
    const directory_found *found = result;
    claim->done(claim, found != NULL ? found->claimed : NULL);
}

static bool claim_player(struct core *core, const char *id, player_claim *claim) {
    directory_seek(core, DIRECTORY_CLAIM, id,
                   (cluster_waiter){.done = on_claim_settled, .context = claim});
    return true;
}

const core_part directory_part = {
    .state_size = sizeof(struct directory),
    .close = close_directory,
    .hooks =
        HOOKS(ON(logged_in, on_logged_in), ON(went_offline, publish), ON(party_changed, publish),
              ON(battle_started, on_battle_started), ON(whereabouts_changed, publish),
              ON(making_guest, claim_guest), ON(claims_player, claim_player),
              ON(forgetting, release), ON(send_elsewhere, send_elsewhere)),
};
