#include "server/social/friends.h"

#include "server/social/approaches/approaches.h"
#include "server/social/approaches/contact.h"
#include "server/social/parties/parties.h"
#include "server/social/spectators.h"
#include "server/social/versus/challenges.h"

// Waits for the list of the player's friends. The player is held meanwhile.
typedef struct presence {
    struct core *core;
    struct player *player;
    bool online;
    bool is_for_good;
} presence;

static void send_to_target(const struct request *request) {
    struct core *core = request->core;
    players_send_to_id(core, contact_target(request), outbox_end(core));
}

static approach own_request(const struct request *request) {
    return (approach){APPROACH_FRIEND, request->player->id, contact_target(request)};
}

static approach targets_request(const struct request *request) {
    return (approach){APPROACH_FRIEND, contact_target(request), request->player->id};
}

static void added(struct request *request, const void *result) {
    const storage_relation *relation = result;
    if (!contact_check(request, relation)) {
        return;
    }

    json_boolean(reply_begin(request), "friends", relation->friends);
    reply_send(request);
    if (!relation->changed) {
        return;
    }

    if (relation->friends) {
        approaches_note_yes(request->core, targets_request(request));
        approaches_end(request->core, targets_request(request));
    } else {
        approaches_count(request->core, own_request(request));
    }
    buffer *out = contact_begin(request->core, "friend_add_recv", request->player);
    json_boolean(out, "friends", relation->friends);
    send_to_target(request);
}

void friends_handle_add(struct request *request) {
    bool may_ask = approaches_wait_ms(request->core, own_request(request)) == 0;
    storage_friend_add(core_batch(request->core), request->player->id, contact_target(request),
                       may_ask, contact_await_change(request, added));
}

static void removed(struct request *request, const void *result) {
    const storage_relation *relation = result;
    if (!contact_check(request, relation)) {
        return;
    }

    reply_ok(request);
    if (relation->withdrawn || relation->refused) {
        approaches_end(request->core,
                       relation->withdrawn ? own_request(request) : targets_request(request));
    }
    if (relation->refused || relation->friends) {
        approaches_note_no(request->core, targets_request(request));
    }
    if (relation->friends) {
        contact_begin(request->core, "friend_remove_recv", request->player);
        send_to_target(request);
    }
}

void friends_handle_remove(struct request *request) {
    storage_friend_remove(core_batch(request->core), request->player->id, contact_target(request),
                          contact_await_change(request, removed));
}

void friends_withdraw_approaches(struct core *core, const char *sender, const char *target) {
    party_withdraw(parties_registry(core), sender, target);
    parties_publish(core);
    challenges_withdraw(core, sender, target);
    if (party_is_recruiting(parties_registry(core), sender)) {
        approaches_end(core, (approach){APPROACH_RECRUIT, sender, target});
    }
}

// Whatever was let through before the block has been sent by now, since reads and writes are
// answered in order.
static void blocked(struct request *request, const void *result) {
    const storage_relation *relation = result;
    removed(request, result);
    if (relation->verdict != STORAGE_SOCIAL_OK) {
        return;
    }

    struct core *core = request->core;
    const char *target = contact_target(request);
    friends_withdraw_approaches(core, request->player->id, target);
    friends_withdraw_approaches(core, target, request->player->id);
    spectators_expel(core, request->player, target);
    PARTS_TELL(player_blocked, core, request->player->id, target);
}

void friends_handle_block(struct request *request) {
    bool on = json_boolean_or(request->body, "on", true);
    storage_block_set(core_batch(request->core), request->player->id, contact_target(request), on,
                      contact_await_change(request, on ? blocked : removed));
}

static void tell_friends(void *context, const void *result) {
    const presence *change = context;
    const storage_ids *friends = result;
    struct core *core = change->core;

    if (friends->count > 0) {
        if (change->is_for_good) {
            contact_begin(core, "friend_remove_recv", change->player);
        } else {
            buffer *out = outbox_begin(core, "friend_presence");
            players_write(core, out, "player", change->player);
            json_boolean(out, "online", change->online);
        }
        outbox_message message = outbox_end(core);
        for (size_t i = 0; i < friends->count; i++) {
            players_send_to_id(core, friends->entries[i], message);
        }
    }
    players_release(core, change->player);
}

static void announce(presence news) {
    storage_batch *batch = core_batch(news.core);
    presence *change = storage_batch_scratch(batch, sizeof *change);
    *change = news;
    players_hold(news.core, news.player);
    storage_friends_load(batch, news.player->id, (storage_callback){tell_friends, change});
}

void friends_take_leave(struct core *core, struct player *player) {
    announce((presence){core, player, .is_for_good = true});
}

static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    if (!was_online) {
        announce((presence){core, player, .online = true});
    }
}

static void on_went_offline(struct core *core, struct player *player) {
    announce((presence){core, player, .online = false});
}

const core_part friends_part = {
    .hooks = HOOKS(ON(logged_in, on_logged_in), ON(went_offline, on_went_offline)),
};
