#include "server/social/chat.h"

#include "base/text.h"
#include "protocol/members.h"
#include "server/players/sanctions.h"
#include "server/players/words.h"
#include "server/social/approaches/approaches.h"
#include "server/social/approaches/contact.h"
#include "server/social/audiences/zones.h"
#include "server/social/parties/parties.h"

// Indexes of chat_optional_channels.
enum {
    OPTIONAL_WORLD,
    OPTIONAL_RECRUIT,
    OPTIONAL_CHANNELS,
};

struct chat {
    broadcaster *broadcasts;
    rate_table rates;
    room absent[OPTIONAL_CHANNELS]; // Who has left each.
};

PART_STATE(chat)

const char *const chat_channels[] = {"world", "zone", "private", "recruit", NULL};
const char *const chat_optional_channels[] = {
    [OPTIONAL_WORLD] = "world", [OPTIONAL_RECRUIT] = "recruit", NULL};

static const char *const transient_keys[] = {
    [OPTIONAL_WORLD] = "left_world", [OPTIONAL_RECRUIT] = "left_recruit"};

static const member_rule *const private_fields =
    MEMBERS({.name = "player", .kind = MEMBER_OTHER_PLAYER});

// Those who have left the channel; NULL if it is not one that can be left.
static room *absent_from(const struct core *core, const char *channel) {
    for (size_t i = 0; i < OPTIONAL_CHANNELS; i++) {
        if (text_equal(chat_optional_channels[i], channel)) {
            return &chat_state(core)->absent[i];
        }
    }
    return NULL;
}

static const char *kind_of(const struct request *request) {
    return json_string_or(request->body, "channel", "");
}

// Returns false, having refused the request, if the sender is muted or must wait.
static bool may_speak(const struct request *request, chat_channel channel) {
    return sanctions_check(request, request->player, SANCTION_MUTE) &&
           chat_rates_check(&chat_state(request->core)->rates, request, channel);
}

// Answers the request, and opens its push.
static buffer *begin_message(const struct request *request, const char *type) {
    reply_ok(request);
    buffer *out = contact_begin(request->core, type, request->player);
    json_string(out, "text", json_string_or(request->body, "text", ""));
    return out;
}

static outbox_message end_message(const struct request *request, chat_channel channel) {
    outbox_message message = outbox_end(request->core);
    chat_rates_charge(&chat_state(request->core)->rates, request, channel,
                      outbox_text(request->core, message).length);
    return message;
}

// What may be shed is what a player has said. The rest is the server's own news.
static void broadcast_here(struct core *core, const char *channel, broadcast_audience audience,
                           slice text) {
    audience.absent = absent_from(core, channel);
    audience.line = audience.may_shed ? heard_add(core, text) : 0;
    broadcaster_send(core, chat_state(core)->broadcasts, audience, text);
}

// To the channel's listeners on every node.
static void broadcast_message(struct core *core, const char *channel, broadcast_audience audience,
                              outbox_message message) {
    slice text = outbox_text(core, message);
    broadcast_here(core, channel, audience, text);
    PARTS_TELL(chat_broadcast, core, channel, audience, text);
}

static void on_notice_ended(struct core *core, outbox_message message) {
    broadcast_message(core, "recruit", (broadcast_audience){0}, message);
}

// The sender has had its reply, so a node that is too busy can only drop the message.
void chat_deliver(struct core *core, const char *channel, broadcast_audience audience, slice text) {
    if (!audience.may_shed || !broadcaster_is_full(chat_state(core)->broadcasts)) {
        broadcast_here(core, channel, audience, text);
    }
}

static approach notice_of(const struct request *request) {
    return (approach){APPROACH_RECRUIT, request->player->id, APPROACH_EVERYONE};
}

static bool may_recruit(const struct request *request) {
    if (!parties_check(request,
                       party_check_inviter(parties_registry(request->core), request->player->id))) {
        return false;
    }
    if (request->player->battle != NULL) {
        reply_error(request, CODE_IN_BATTLE, "You cannot recruit during a battle.");
        return false;
    }
    return approaches_check(request, notice_of(request));
}

static void await_blockers(struct request *request, request_continuation *next) {
    storage_blockers_load(core_batch(request->core), request->player->id,
                          request_await(request, next));
}

// World, zone and recruit. It starts without `blockers`, so that a refusal costs storage nothing.
static void say_in_public(struct request *request, const void *blockers) {
    struct core *core = request->core;
    bool recruits = text_equal(kind_of(request), "recruit");
    bool in_zone = text_equal(kind_of(request), "zone");
    const char *zone = in_zone ? zones_of(core, request->player) : NULL;
    if (in_zone && zone == NULL) {
        reply_forbidden(request, "no_zone", "You are in no zone. Send zone_enter first.");
        return;
    }

    chat_channel channel = {kind_of(request), in_zone ? zone : "", .on_every_node = true};
    if (!may_speak(request, channel) || (recruits && !may_recruit(request))) {
        return;
    }
    if (broadcaster_is_full(chat_state(core)->broadcasts)) {
        reply_error(request, CODE_UNAVAILABLE, "Chat is too busy. Try again shortly.");
        return;
    }
    if (blockers == NULL) {
        await_blockers(request, say_in_public);
        return;
    }
    if (recruits &&
        !parties_check(request, party_open_notice(parties_registry(core), request->player->id))) {
        return;
    }

    buffer *out = begin_message(request, "chat_recv");
    json_string(out, "channel", channel.kind);
    if (in_zone) {
        json_string(out, "zone", zone);
    } else if (recruits) {
        const party *group = party_of(parties_registry(core), request->player->id);
        json_integer(out, "size", group != NULL ? (int64_t)group->size : 1);
        json_integer(out, "max_size", core->settings.party_size);
        approaches_count(core, notice_of(request));
    }
    broadcast_audience audience = {zone, *(const storage_ids *)blockers, .may_shed = true};
    broadcast_message(core, channel.kind, audience, end_message(request, channel));
}

// Starts without `relation`, likewise.
static void whisper(struct request *request, const void *relation) {
    struct core *core = request->core;
    chat_channel channel = {"private", contact_target(request), .on_every_node = true};
    if (!may_speak(request, channel)) {
        return;
    }
    if (relation == NULL) {
        contact_await(request, whisper);
        return;
    }
    const struct player *target = contact_reach(request, relation);
    if (target == NULL) {
        return;
    }

    buffer *out = begin_message(request, "chat_recv");
    json_string(out, "channel", channel.kind);
    json_string(out, "to", target->id);
    players_write(core, out, "recipient", target);
    outbox_message message = end_message(request, channel);
    heard_id line = heard_add(core, outbox_text(core, message));
    heard_by(core, target->id, &line, 1);
    players_send(core, target, message);
    players_send(core, request->player, message);
}

void chat_handle_send(struct request *request) {
    if (!words_screen(request, "text", WORD_IN_CHAT)) {
        return;
    }

    failure why = {0};
    if (!text_equal(kind_of(request), "private")) {
        say_in_public(request, NULL);
    } else if (members_check(private_fields, request->body, request->player->id, &why)) {
        whisper(request, NULL);
    } else {
        reply_failure(request, CODE_BAD_REQUEST, &why);
    }
}

// Starts without `blockers`, likewise.
static void say_to_party(struct request *request, const void *blockers) {
    struct core *core = request->core;
    const party *group = party_of(parties_registry(core), request->player->id);
    if (group == NULL) {
        reply_error(request, CODE_NOT_IN_PARTY, "You are not in a party.");
        return;
    }

    chat_channel channel = {.kind = "party", .name = group->id};
    if (!may_speak(request, channel)) {
        return;
    }
    if (blockers == NULL) {
        await_blockers(request, say_to_party);
        return;
    }

    begin_message(request, "party_chat");
    outbox_message message = end_message(request, channel);
    heard_id line = heard_add(core, outbox_text(core, message));
    for (size_t i = 0; i < group->size; i++) {
        const struct player *member = players_find_online(core, group->members[i].id);
        if (member != NULL && !storage_ids_contain(blockers, member->id)) {
            heard_by(core, member->id, &line, 1);
            players_send(core, member, message);
        }
    }
}

void chat_handle_party(struct request *request) {
    if (words_screen(request, "text", WORD_IN_CHAT)) {
        say_to_party(request, NULL);
    }
}

void chat_handle_listen(struct request *request) {
    room *absent = absent_from(request->core, kind_of(request));
    if (json_boolean_or(request->body, "on", true)) {
        room_remove(absent, request->player);
    } else {
        room_add(absent, request->player);
    }
    reply_ok(request);
}

static void open_chat(struct core *core) {
    chat_state(core)->broadcasts = broadcaster_new();
}

static void close_chat(struct core *core) {
    for (size_t i = 0; i < OPTIONAL_CHANNELS; i++) {
        room_free(&chat_state(core)->absent[i]);
    }
    rate_table_free(&chat_state(core)->rates);
    broadcaster_free(chat_state(core)->broadcasts);
}

static void forget_choices(struct core *core, struct player *player) {
    for (size_t i = 0; i < OPTIONAL_CHANNELS; i++) {
        room_remove(&chat_state(core)->absent[i], player);
    }
}

// As with zones, every login starts afresh but for one that follows `goodbye moved`.
static void on_logged_in(struct core *core, struct player *player, bool was_online) {
    if (was_online && !player->arriving) {
        forget_choices(core, player);
    }
}

static void save_transient(struct core *core, struct player *player, buffer *transient) {
    for (size_t i = 0; i < OPTIONAL_CHANNELS; i++) {
        if (room_contains(&chat_state(core)->absent[i], player)) {
            json_boolean(transient, transient_keys[i], true);
        }
    }
}

static void restore_transient(struct core *core, struct player *player, const cJSON *transient) {
    for (size_t i = 0; i < OPTIONAL_CHANNELS; i++) {
        if (player->session != 0 && json_boolean_or(transient, transient_keys[i], false)) {
            room_add(&chat_state(core)->absent[i], player);
        }
    }
}

const core_part chat_part = {
    .state_size = sizeof(struct chat),
    .open = open_chat,
    .close = close_chat,
    .hooks = HOOKS(ON(notice_ended, on_notice_ended), ON(logged_in, on_logged_in),
                   ON(went_offline, forget_choices), ON(save_transient, save_transient),
                   ON(restore_transient, restore_transient), ON(departed, forget_choices)),
};
