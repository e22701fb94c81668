#include "server/core/social/surrender.h"

#include "server/core/battles/battles.h"

static bool fights_for(const struct battle_host *host, size_t seat, int side) {
    return host->setup.seats[seat].side == side && host->seats[seat].presence != PRESENCE_GONE;
}

static void tell_side(struct core *core, const struct battle_host *host, int side) {
    buffer *out = outbox_begin(core, "battle_surrender_recv");
    json_string(out, "battle", host->id);
    json_array(out, "players");
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        if (fights_for(host, seat, side) && host->seats[seat].surrenders) {
            json_string(out, NULL, host->setup.seats[seat].player);
        }
    }
    json_array_end(out);

    outbox_message message = outbox_end(core);
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        if (fights_for(host, seat, side)) {
            outbox_send(core, host->seats[seat].player, message);
        }
    }
}

void surrender_handle(struct request *request) {
    struct core *core = request->core;
    struct battle_host *host = request->player->battle;
    size_t seat = (size_t)request->player->seat;

    reply_ok(request);
    battles_vote(core, host, seat, json_boolean_or(request->body, "on", true));
    tell_side(core, host, host->setup.seats[seat].side);
    battles_count_votes(core, host);
}
