#include "server/social/versus/surrender.h"

#include "server/battles/battles.h"

enum {
    VOTE_BURST = 3,
    VOTE_INTERVAL_US = 60 * 1000 * 1000,
};

static const rate_limit vote_limit = {VOTE_INTERVAL_US, VOTE_BURST};

static bool fights_for(const struct battle_host *host, size_t seat, int side) {
    return host->setup.seats[seat].side == side && host->seats[seat].presence != PRESENCE_GONE;
}

static bool has_voted(const struct battle_host *host, size_t seat, int side) {
    return fights_for(host, seat, side) && host->seats[seat].surrenders;
}

static outbox_message write_votes(struct core *core, const struct battle_host *host, int side) {
    buffer *out = outbox_begin(core, "battle_surrender_recv");
    json_string(out, "battle", host->id);
    json_array(out, "players");
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        if (has_voted(host, seat, side)) {
            json_string(out, NULL, host->setup.seats[seat].player);
        }
    }
    json_array_end(out);
    return outbox_end(core);
}

// Taking a vote back is never held up. One that changes nothing is told to its sender alone.
void surrender_handle(struct request *request) {
    struct core *core = request->core;
    struct battle_host *host = request->player->battle;
    size_t seat = (size_t)request->player->seat;
    host_seat *own = &host->seats[seat];
    bool on = json_boolean_or(request->body, "on", true);
    bool changes = own->surrenders != on;
    if (on && changes && !rate_take(core, &own->votes, vote_limit)) {
        reply_retry_later(request, NULL, rate_wait_ms(core, &own->votes, vote_limit),
                          "You must wait a little before you vote again.");
        return;
    }

    reply_ok(request);
    battles_vote(core, host, seat, on);

    int side = host->setup.seats[seat].side;
    outbox_message message = write_votes(core, host, side);
    for (size_t other = 0; other < host->setup.seat_count; other++) {
        if (other == seat || (changes && fights_for(host, other, side))) {
            players_send(core, host->seats[other].player, message);
        }
    }
    battles_count_votes(core, host);
}

// A surrender may be waiting for this very player's vote.
static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    (void)was_online;
    const struct battle_host *host = player->battle;
    if (host == NULL) {
        return;
    }

    int side = host->setup.seats[player->seat].side;
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        if (has_voted(host, seat, side)) {
            players_send(core, player, write_votes(core, host, side));
            return;
        }
    }
}

const core_part surrender_part = {.hooks = HOOKS(ON(logged_in, on_logged_in))};
