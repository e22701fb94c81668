#include "server/social/spectators.h"

#include "base/text.h"
#include "server/battles/battles.h"
#include "server/social/approaches/contact.h"
#include "server/social/audiences/rooms.h"
#include "storage/operations/social/social.h"

enum {
    NO_WINNER = -1,
};

struct spectators {
    room_directory watchers; // Named by battle.
};

PART_STATE(spectators)

static room_directory *rooms_of(const struct core *core) {
    return &spectators_state(core)->watchers;
}

static outbox_message farewell(struct core *core, const char *battle_id, const char *reason,
                               int winner) {
    buffer *out = outbox_begin(core, "battle_watch_end");
    json_string(out, "battle", battle_id);
    json_string(out, "reason", reason);
    if (winner != NO_WINNER) {
        json_integer(out, "winner", winner);
    }
    return outbox_end(core);
}

static void dismiss(struct core *core, const struct player *watcher, outbox_message message) {
    players_send(core, watcher, message);
    rooms_leave(rooms_of(core), watcher);
}

static void dismiss_all(struct core *core, const struct battle_host *host, const char *reason,
                        int winner) {
    const room *audience = rooms_find(rooms_of(core), host->id);
    if (audience->count == 0) {
        return;
    }

    // The room goes with its last member.
    outbox_message message = farewell(core, host->id, reason, winner);
    for (size_t left = audience->count; left > 0; left--) {
        dismiss(core, audience->players[left - 1], message);
    }
}

bool spectators_contain(const struct core *core, const struct player *player) {
    return rooms_name_of(rooms_of(core), player) != NULL;
}

void spectators_expel(struct core *core, const struct player *fighter, const char *watcher) {
    const struct player *player = players_find(core, watcher);
    const char *watched = player != NULL ? rooms_name_of(rooms_of(core), player) : NULL;
    if (watched != NULL && fighter->battle != NULL && text_equal(watched, fighter->battle->id)) {
        dismiss(core, player, farewell(core, watched, "forbidden", NO_WINNER));
    }
}

// Returns the battle that the request names; or NULL, having refused it.
static const struct battle_host *find_battle(const struct request *request) {
    if (request->player->battle != NULL) {
        reply_error(request, CODE_IN_BATTLE, "You cannot watch a battle while you are in one.");
        return NULL;
    }

    const struct battle_host *host =
        battles_find(request->core, json_string_or(request->body, "battle", ""));
    if (host == NULL) {
        reply_error(request, CODE_NOT_FOUND, "No such battle is being fought.");
    }
    return host;
}

static void watch(struct request *request, const void *result) {
    struct core *core = request->core;
    const bool *allowed = result;
    const struct battle_host *host = find_battle(request);
    if (host == NULL) {
        return;
    }
    if (!host->watchable || !*allowed) {
        reply_error(request, CODE_FORBIDDEN, "This battle's players do not let you watch it.");
        return;
    }
    if (rooms_find(rooms_of(core), host->id)->count >= SPECTATORS_PER_BATTLE_MAX) {
        reply_error(request, CODE_UNAVAILABLE, "This battle already has %d spectators.",
                    SPECTATORS_PER_BATTLE_MAX);
        return;
    }
    if (players_send_for(request)) {
        return;
    }

    rooms_enter(rooms_of(core), host->id, request->player);
    reply_ok(request);

    buffer *out = outbox_begin(core, "battle_start_sync");
    battles_write_state_head(out, host, BATTLE_VIEW_SPECTATOR, false);
    json_boolean(out, "spectator", true);
    players_send(core, request->player,
                 outbox_end_with_record(core, NULL, battles_record_state(core, host),
                                        BATTLE_VIEW_SPECTATOR));
}

void spectators_handle_watch(struct request *request) {
    const struct battle_host *host = find_battle(request);
    if (host == NULL) {
        return;
    }

    const char *players[BATTLE_SEATS_MAX];
    size_t count = 0;
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        if (!host->seats[seat].left) {
            players[count++] = host->setup.seats[seat].player;
        }
    }
    storage_watch_check(core_batch(request->core), request->player->id, players, count,
                        request_await(request, watch));
}

void spectators_handle_unwatch(struct request *request) {
    rooms_leave(rooms_of(request->core), request->player);
    reply_ok(request);
}

// Runs after the write, so that it also finds whoever was admitted just before it.
static void allowed(struct request *request, const void *result) {
    const bool *on = result;
    json_boolean(reply_begin(request), "on", *on);
    reply_send(request);
    if (request->player->battle != NULL && !*on) {
        dismiss_all(request->core, request->player->battle, "forbidden", NO_WINNER);
    }
}

void spectators_handle_allow(struct request *request) {
    storage_batch *batch = core_batch(request->core);
    const char *id = request->player->id;
    if (json_member(request->body, "on") != NULL) {
        storage_spectators_allow(batch, id, json_boolean_or(request->body, "on", true));
    }

    // Nobody blocks themselves, so this reads only their choice.
    storage_watch_check(batch, id, &id, 1, contact_await_change(request, allowed));
}

static void close_spectators(struct core *core) {
    rooms_free(rooms_of(core));
}

static void on_went_offline(struct core *core, struct player *player) {
    rooms_leave(rooms_of(core), player);
}

static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    (void)was_online;
    if (!player->arriving) {
        rooms_leave(rooms_of(core), player);
    }
}

static void on_battle_started(struct core *core, struct battle_host *host) {
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        const struct player *player = host->seats[seat].player;
        const char *watched = player != NULL ? rooms_name_of(rooms_of(core), player) : NULL;
        if (watched != NULL) {
            dismiss(core, player, farewell(core, watched, "in_battle", NO_WINNER));
        }
    }
}

static void on_battle_stepped(struct core *core, struct battle_host *host) {
    const room *audience = rooms_find(rooms_of(core), host->id);
    if (audience->count == 0) {
        return;
    }

    outbox_message result = battles_step_message(core, host, BATTLE_VIEW_SPECTATOR);
    for (size_t i = 0; i < audience->count; i++) {
        players_send(core, audience->players[i], result);
    }
}

static void on_battle_announced(struct core *core, const struct battle_host *host,
                                outbox_message message) {
    const room *audience = rooms_find(rooms_of(core), host->id);
    for (size_t i = 0; i < audience->count; i++) {
        players_send(core, audience->players[i], message);
    }
}

static int winning_side(const struct battle_host *host) {
    bool is_left_to_monsters = true;
    for (size_t seat = 0; seat < host->setup.seat_count; seat++) {
        battle_outcome outcome = battle_seat_outcome(host->state, (int)seat);
        int side = host->setup.seats[seat].side;
        if (outcome == BATTLE_VICTORY || outcome == BATTLE_DEFEAT) {
            return outcome == BATTLE_VICTORY ? side : 1 - side;
        }
        is_left_to_monsters = is_left_to_monsters && outcome == BATTLE_FLED && side == 0;
    }
    return is_left_to_monsters ? 1 : NO_WINNER;
}

static void on_battle_ended(struct core *core, struct battle_host *host,
                            struct battle_ending *ending) {
    if (ending->aborted) {
        dismiss_all(core, host, "aborted", NO_WINNER);
    } else {
        dismiss_all(core, host, "ended", winning_side(host));
    }
}

static void save_transient(struct core *core, struct player *player, buffer *transient) {
    const char *watched = rooms_name_of(rooms_of(core), player);
    json_optional(transient, "watching", watched);
}

// The battle has come along only if their node has stopped.
static void restore_transient(struct core *core, struct player *player, const cJSON *transient) {
    const char *watched = json_string_or(transient, "watching", NULL);
    if (watched != NULL && battles_find(core, watched) != NULL && player->session != 0) {
        rooms_enter(rooms_of(core), watched, player);
    } else if (watched != NULL) {
        players_send(core, player, farewell(core, watched, "unavailable", NO_WINNER));
    }
}

const core_part spectators_part = {
    .state_size = sizeof(struct spectators),
    .close = close_spectators,
    .hooks = HOOKS(ON(logged_in, on_logged_in), ON(went_offline, on_went_offline),
                   ON(battle_started, on_battle_started), ON(battle_stepped, on_battle_stepped),
                   ON(battle_announced, on_battle_announced), ON(battle_ended, on_battle_ended),
                   ON(save_transient, save_transient), ON(restore_transient, restore_transient),
                   ON(departed, on_went_offline)),
};
