#include "server/core/social/surrender.h"

#include <stdlib.h>

#include "server/core/battles/battles.h"

typedef struct ballot {
    UT_hash_handle hh;
    const struct battle_host *host;
    bool voted[BATTLE_SEATS_MAX];
} ballot;

struct surrenders {
    ballot *ballots;
};

static ballot *find_ballot(const struct core *core, const struct battle_host *host) {
    ballot *found = NULL;
    HASH_FIND_PTR(core->surrenders->ballots, &host, found);
    return found;
}

static ballot *obtain_ballot(struct core *core, const struct battle_host *host) {
    ballot *votes = find_ballot(core, host);
    if (votes == NULL) {
        votes = memory_new(1, sizeof *votes);
        votes->host = host;
        HASH_ADD_PTR(core->surrenders->ballots, host, votes);
    }
    return votes;
}

static void remove_ballot(struct core *core, ballot *votes) {
    HASH_DEL(core->surrenders->ballots, votes);
    free(votes);
}

// Returns the seat's player if they still fight on this side, or NULL.
static const struct player *voter(const struct battle_host *host, size_t seat, int side) {
    bool present = host->setup.seats[seat].side == side && !host->seats[seat].left;
    return present ? host->seats[seat].player : NULL;
}

static bool is_unanimous(const ballot *votes, int side) {
    for (size_t seat = 0; seat < votes->host->setup.seat_count; seat++) {
        const struct player *player = voter(votes->host, seat, side);
        if (player != NULL && player->session != 0 && !votes->voted[seat]) {
            return false;
        }
    }
    return true;
}

static void tell_side(struct core *core, const ballot *votes, int side) {
    const struct battle_host *host = votes->host;
    buffer *out = outbox_begin(core, "battle_surrender_recv");
    json_string(out, "battle", host->id);
    json_array(out, "players");
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        const struct player *player = voter(host, seat, side);
        if (player != NULL && votes->voted[seat]) {
            json_string(out, NULL, player->id);
        }
    }
    json_array_end(out);

    outbox_message message = outbox_end(core);
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        outbox_send(core, voter(host, seat, side), message);
    }
}

// Votes are counted only here, so that a teammate's moment offline does not by itself lose a
// battle.
void surrender_handle(struct request *request) {
    struct core *core = request->core;
    struct battle_host *host = request->player->battle;
    int seat = request->player->seat;
    int side = host->setup.seats[seat].side;

    ballot *votes = obtain_ballot(core, host);
    votes->voted[seat] = json_boolean_or(request->body, "on", true);
    reply_ok(request);
    tell_side(core, votes, side);

    if (is_unanimous(votes, side)) {
        battles_surrender(core, host, seat);
    }
}

static void open_surrenders(struct core *core) {
    core->surrenders = memory_new(1, sizeof *core->surrenders);
}

static void close_surrenders(struct core *core) {
    while (core->surrenders->ballots != NULL) {
        remove_ballot(core, core->surrenders->ballots);
    }
    free(core->surrenders);
}

static void on_battle_ended(struct core *core, struct battle_host *host,
                            struct battle_ending *ending) {
    (void)ending;
    ballot *votes = find_ballot(core, host);
    if (votes != NULL) {
        remove_ballot(core, votes);
    }
}

const core_part surrender_part = {
    .open = open_surrenders,
    .close = close_surrenders,
    .battle_ended = on_battle_ended,
};
