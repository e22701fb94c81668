#include "server/core/social/chat.h"

#include <stdlib.h>

#include "base/text.h"
#include "protocol/fields.h"
#include "server/core/rate.h"
#include "server/core/sanctions.h"
#include "server/core/social/broadcast.h"
#include "server/core/social/contact.h"
#include "server/core/social/parties.h"
#include "server/core/social/zones.h"

enum {
    US_PER_MS = 1000,
};

// A player who has spoken lately. The limit is the player's, so logging in again does not reset it.
typedef struct speaker {
    UT_hash_handle hh;
    rate used;
    char id[PLAYER_ID_LENGTH_MAX + 1];
} speaker;

struct chat {
    broadcaster *broadcasts;
    speaker *speakers; // In order of their last attempt.
};

const char *const chat_channels[] = {"world", "zone", "private", "recruit", NULL};

static const field *const private_fields = FIELDS({.name = "player", .kind = FIELD_OTHER_PLAYER});

static void forget_speaker(struct chat *chat, speaker *gone) {
    HASH_DEL(chat->speakers, gone);
    free(gone);
}

// Returns false, having refused the request, if the sender has said too much.
static bool take_turn_to_speak(const struct request *request) {
    struct chat *chat = request->core->chat;
    while (chat->speakers != NULL && rate_is_rested(request->core, &chat->speakers->used)) {
        forget_speaker(chat, chat->speakers);
    }

    speaker *sender = NULL;
    HASH_FIND_STR(chat->speakers, request->player->id, sender);
    if (sender != NULL) {
        HASH_DEL(chat->speakers, sender);
    } else {
        sender = memory_new(1, sizeof *sender);
        text_copy(sender->id, sizeof sender->id, request->player->id);
    }
    HASH_ADD_STR(chat->speakers, id, sender);

    rate_limit limit = {CHAT_INTERVAL_MS * US_PER_MS, CHAT_BURST};
    if (!rate_take(request->core, &sender->used, limit)) {
        reply_retry_later(request, "chat", rate_wait_ms(request->core, &sender->used, limit),
                          "You are chatting too fast. Wait a second.");
        return false;
    }
    return true;
}

static bool take_turn_to_broadcast(const struct request *request) {
    if (broadcaster_is_full(request->core->chat->broadcasts)) {
        reply_error(request, CODE_UNAVAILABLE, "Chat is too busy. Try again shortly.");
        return false;
    }
    return take_turn_to_speak(request);
}

// Answers the request, and opens its push.
static buffer *accept_message(const struct request *request) {
    reply_ok(request);
    buffer *out = contact_begin(request->core, "chat_recv", request->player);
    json_string(out, "channel", json_string_or(request->body, "channel", ""));
    json_string(out, "text", json_string_or(request->body, "text", ""));
    return out;
}

static void broadcast_message(struct core *core, const char *zone, const storage_ids *blockers) {
    slice text = outbox_text(core, outbox_end(core));
    broadcaster_send(core, core->chat->broadcasts, zone, text, blockers);
    if (core->cluster == NULL) {
        return;
    }

    buffer *out = post_begin(core, LETTER_CHAT);
    json_slice(out, "message", text);
    if (zone != NULL) {
        json_string(out, "zone", zone);
    }
    json_array(out, "deaf");
    for (size_t i = 0; i < blockers->count; i++) {
        json_string(out, NULL, blockers->entries[i]);
    }
    json_array_end(out);
    post_send_to_all(core);
}

// The sender has had its reply, so a node that is too busy can only drop the message.
void chat_handle_letter(struct core *core, const letter *received) {
    if (broadcaster_is_full(core->chat->broadcasts)) {
        return;
    }

    const cJSON *listed = json_member(received->body, "deaf");
    const char **ids = memory_new((size_t)cJSON_GetArraySize(listed) + 1, sizeof *ids);
    storage_ids deaf = {ids, 0};
    const cJSON *id = NULL;
    cJSON_ArrayForEach (id, listed) {
        ids[deaf.count++] = cJSON_GetStringValue(id);
    }

    broadcaster_send(core, core->chat->broadcasts, json_string_or(received->body, "zone", NULL),
                     slice_of(json_string_or(received->body, "message", "{}")), &deaf);
    free(ids);
}

static void say_to_world(struct request *request, const void *blockers) {
    if (take_turn_to_broadcast(request)) {
        accept_message(request);
        broadcast_message(request->core, NULL, blockers);
    }
}

static void say_to_zone(struct request *request, const void *blockers) {
    const char *zone = zones_of(request->core, request->player);
    if (zone == NULL) {
        reply_forbidden(request, "no_zone", "You are in no zone. Send zone_enter first.");
    } else if (take_turn_to_broadcast(request)) {
        json_string(accept_message(request), "zone", zone);
        broadcast_message(request->core, zone, blockers);
    }
}

static void recruit(struct request *request, const void *blockers) {
    struct core *core = request->core;
    party_registry *registry = parties_registry(core);
    const char *host = request->player->id;
    if (!parties_check(request, party_check_host(registry, host))) {
        return;
    }
    if (request->player->battle != NULL) {
        reply_error(request, CODE_IN_BATTLE, "You cannot recruit during a battle.");
        return;
    }
    if (!take_turn_to_broadcast(request) ||
        !parties_check(request, party_open_notice(registry, host))) {
        return;
    }

    const party *group = party_of(registry, host);
    buffer *out = accept_message(request);
    json_integer(out, "size", group != NULL ? (int64_t)group->size : 1);
    json_integer(out, "max_size", core->settings.party_size);
    broadcast_message(core, NULL, blockers);
}

static void whisper(struct request *request, const void *relation) {
    const struct player *target = contact_reach(request, relation);
    if (target == NULL || !take_turn_to_speak(request)) {
        return;
    }

    json_string(accept_message(request), "to", target->id);
    outbox_message message = outbox_end(request->core);
    outbox_send(request->core, target, message);
    outbox_send(request->core, request->player, message);
}

static void await_blockers(struct request *request, request_continuation *next) {
    storage_blockers_load(core_batch(request->core), request->player->id,
                          request_await(request, next));
}

void chat_handle_send(struct request *request) {
    const char *channel = json_string_or(request->body, "channel", "");
    failure why = {0};
    if (!sanctions_check(request, request->player, SANCTION_MUTE)) {
        return;
    }

    if (text_equal(channel, "world")) {
        await_blockers(request, say_to_world);
    } else if (text_equal(channel, "zone")) {
        await_blockers(request, say_to_zone);
    } else if (text_equal(channel, "recruit")) {
        await_blockers(request, recruit);
    } else if (fields_check(private_fields, request->body, request->player->id, &why)) {
        contact_await(request, whisper);
    } else {
        reply_failure(request, CODE_BAD_REQUEST, &why);
    }
}

static void open_chat(struct core *core) {
    core->chat = memory_new(1, sizeof *core->chat);
    core->chat->broadcasts = broadcaster_new();
}

static void close_chat(struct core *core) {
    while (core->chat->speakers != NULL) {
        forget_speaker(core->chat, core->chat->speakers);
    }
    broadcaster_free(core->chat->broadcasts);
    free(core->chat);
}

const core_part chat_part = {
    .open = open_chat,
    .close = close_chat,
};
