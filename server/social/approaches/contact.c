#include "server/social/approaches/contact.h"

#include "base/text.h"
#include "protocol/members.h"
#include "server/core/intake.h"
#include "server/core/packs.h"
#include "server/core/sessions.h"
#include "server/social/approaches/approaches.h"

// Enough of a request to finish it without its connection.
typedef struct pending_change {
    struct request request; // Its player is held, and it has no body.
    request_continuation *next;
    char target[PLAYER_ID_LENGTH_MAX + 1];
} pending_change;

const char *contact_target(const struct request *request) {
    return json_string_or(request->body, "player", "");
}

void contact_await(struct request *request, request_continuation *next) {
    storage_relation_check(core_batch(request->core), request->player->id, contact_target(request),
                           request_await(request, next));
}

static void on_changed(void *context, const void *result) {
    pending_change *change = context;
    struct request *request = &change->request;

    if (sessions_is_open(request->core, request->session)) {
        intake_resume(request->core, request->session, result);
    } else if (!request->core->stopping) {
        request->session = 0;
        cJSON *body = cJSON_CreateObject();
        cJSON_AddStringToObject(body, "player", change->target);
        request->body = body;
        change->next(request, result);
        cJSON_Delete(body);
    }
    players_release(request->core, request->player);
}

storage_callback contact_await_change(struct request *request, request_continuation *next) {
    if (request->proxy != NULL) {
        return request_await(request, next);
    }

    pending_change *change = storage_batch_scratch(core_batch(request->core), sizeof *change);
    *change = (pending_change){
        .request = {.core = request->core, .session = request->session, .player = request->player},
        .next = next,
    };
    text_copy(change->target, sizeof change->target, contact_target(request));

    players_hold(request->core, request->player);
    request_suspend(request, next);
    return (storage_callback){on_changed, change};
}

bool contact_check(const struct request *request, const storage_relation *relation) {
    switch (relation->verdict) {
    case STORAGE_SOCIAL_OK:
        return true;
    case STORAGE_SOCIAL_UNKNOWN_PLAYER:
        reply_error(request, CODE_NOT_FOUND, "There is no such player.");
        break;
    case STORAGE_SOCIAL_BLOCKED:
        reply_forbidden(request, "blocked", "One of you has blocked the other.");
        break;
    case STORAGE_SOCIAL_FRIENDS_FULL:
        reply_forbidden(request, "friends_full",
                        "You already have %d friends and unanswered requests. Remove one first.",
                        STORAGE_FRIENDS_MAX);
        break;
    case STORAGE_SOCIAL_REQUESTS_FULL:
        reply_forbidden(request, "requests_full", "That player already holds %d friend requests.",
                        STORAGE_FRIEND_REQUESTS_MAX);
        break;
    case STORAGE_SOCIAL_BLOCKS_FULL:
        reply_forbidden(request, "blocks_full", "You already block %d players. Unblock one first.",
                        STORAGE_BLOCKS_MAX);
        break;
    case STORAGE_SOCIAL_TOO_SOON:
        approaches_refuse(
            request, (approach){APPROACH_FRIEND, request->player->id, contact_target(request)});
        break;
    case STORAGE_SOCIAL_STRANGERS:
        reply_error(request, CODE_NOT_FOUND, "You have no friendship or request with that player.");
        break;
    }
    return false;
}

int contact_level(const struct core *core, const storage_card *card) {
    return card->level > 0 ? card->level : battle_level_for_exp(packs_current(core), card->exp);
}

struct player *contact_reach(const struct request *request, const storage_relation *relation) {
    if (!contact_check(request, relation)) {
        return NULL;
    }

    struct player *target = players_find_online(request->core, contact_target(request));
    const storage_card *card = relation->online_card;
    if (target == NULL && card != NULL && !players_is_here(request->core, card->id)) {
        target = players_stand_in(request->core, &(storage_account){
                                                     .id = card->id,
                                                     .name = card->name,
                                                     .portrait = card->portrait,
                                                     .level = contact_level(request->core, card),
                                                 });
    }
    if (target == NULL) {
        reply_error(request, CODE_PLAYER_OFFLINE, "That player is offline.");
    }
    return target;
}

buffer *contact_begin(struct core *core, const char *type, const struct player *from) {
    buffer *out = outbox_begin(core, type);
    players_write(core, out, "from", from);
    return out;
}
