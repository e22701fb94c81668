#include "server/assembly/router.h"

#include "base/text.h"
#include "server/assembly/routes.h"
#include "server/battles/quota.h"
#include "server/cluster/forwarding.h"
#include "server/players/catalog.h"
#include "server/players/requests/exchanges.h"
#include "server/social/parties/parties.h"

static const char *const turned_off_messages[FEATURE_COUNT] = {
    [FEATURE_BATTLES] = "On this server the game's backend starts battles.",
    [FEATURE_MATCHMAKING] = "Matchmaking is turned off on this server.",
    [FEATURE_CHAT] = "Chat is turned off on this server.",
    [FEATURE_RENAMING] = "Names and portraits cannot be changed on this server.",
    [FEATURE_PURCHASES] = "Purchases are turned off on this server.",
    [FEATURE_DELETION] = "On this server the game's backend deletes accounts.",
};

static const route *find_route(const char *type) {
    const route *found = routes;
    while (found->type != NULL && !text_equal(found->type, type)) {
        found++;
    }
    return found->type != NULL ? found : NULL;
}

// A battle may be waiting for one who returns with a token, as thousands do after a restart. So a
// connection's first try at that counts as a turn.
static share_kind kind_of(struct core *core, const struct request *request, bool is_first) {
    (void)core;
    const char *type = json_string_or(request->body, "type", "");
    if (request->player == NULL) {
        bool returns = text_equal(type, "login") && json_member(request->body, "token") != NULL;
        return is_first && returns ? SHARE_TURN : SHARE_REQUEST;
    }

    const route *found = find_route(type);
    unsigned traits = found != NULL ? found->traits : 0;
    if ((traits & ROUTE_TURN) != 0 && request->player->battle != NULL) {
        return SHARE_TURN;
    }
    return (traits & ROUTE_START) != 0 ? SHARE_START : SHARE_REQUEST;
}

static void refuse_type(const struct request *request, const char *type) {
    text_suggestion suggestion = {.word = type};
    for (const route *known = routes; known->type != NULL; known++) {
        text_suggest(&suggestion, known->type);
    }

    failure why;
    if (suggestion.best != NULL) {
        failure_set_field(&why, "type", "There is no request \"%s\" (did you mean \"%s\"?).", type,
                          suggestion.best);
    } else {
        failure_set_field(&why, "type", "There is no request \"%s\".", type);
    }
    reply_failure(request, CODE_UNKNOWN_TYPE, &why);
}

static bool check_party_role(party_role role, route_sender needed, refusal *refused) {
    if (role == PARTY_ROLE_NONE && needed != ROUTE_LEADER_OR_ALONE) {
        return refusal_set(refused, CODE_NOT_IN_PARTY, "You are not in a party.");
    }
    if (role == PARTY_ROLE_MEMBER && needed != ROUTE_MEMBER) {
        return refusal_set(refused, CODE_NOT_LEADER, "Only the party's leader may do that.");
    }
    return true;
}

static bool check_role(const struct request *request, route_sender needed, refusal *refused) {
    switch (needed) {
    case ROUTE_ANYONE:
    case ROUTE_PLAYER:
        return true;
    case ROUTE_PLAYER_AT_PEACE:
        return request->player->battle == NULL ||
               refusal_set(refused, CODE_IN_BATTLE, "That must wait until your battle is over.");
    case ROUTE_FIGHTER:
        return request->player->battle != NULL ||
               refusal_set(refused, CODE_NOT_IN_BATTLE, "You are not in a battle.");
    default:
        return check_party_role(parties_role(request->core, request->player), needed, refused);
    }
}

static bool is_priced(const route *found) {
    for (const member_rule *next = found->members; next != NULL && next->name != NULL; next++) {
        if (text_equal(next->name, "content")) {
            return true;
        }
    }
    return false;
}

static void check_and_handle(const route *found, struct request *request) {
    const struct core *core = request->core;
    route_sender needed = found->traits & ROUTE_SENDER_BITS;
    client_feature feature = found->traits >> ROUTE_FEATURE_SHIFT;
    if (core->settings.turned_off[feature]) {
        reply_forbidden(request, "turned_off", "%s", turned_off_messages[feature]);
        return;
    }

    refusal refused;
    refused.code = CODE_BAD_REQUEST;
    const char *sender = request->player != NULL ? request->player->id : NULL;
    if (!members_check(found->members, request->body, sender, &refused.why) ||
        !check_role(request, needed, &refused)) {
        reply_failure(request, refused.code, &refused.why);
        return;
    }
    if (is_priced(found) && !catalog_check_content(request)) {
        return;
    }
    if ((found->traits & ROUTE_ENTERS_BATTLE) != 0 && !quota_check(request)) {
        return;
    }
    if (!forwarding_take(request)) {
        found->handle(request);
    }
}

static void on_key_read(struct request *request, const void *earlier) {
    if (earlier != NULL) {
        exchanges_answer_again(request, earlier);
    } else {
        check_and_handle(find_route(json_string_or(request->body, "type", "")), request);
    }
}

static void dispatch(struct core *core, struct request *request) {
    (void)core;
    const char *type = json_string_or(request->body, "type", "");
    const route *found = find_route(type);
    if (found == NULL) {
        refuse_type(request, type);
        return;
    }
    if (request->player == NULL && (found->traits & ROUTE_SENDER_BITS) != ROUTE_ANYONE) {
        reply_error(request, CODE_NOT_LOGGED_IN, "Send \"login\" first.");
        return;
    }

    // A repeat gets its first answer, even if it would now be refused.
    failure why;
    if ((found->traits & ROUTE_KEYED) != 0 &&
        members_check(found->members, request->body, NULL, &why)) {
        exchanges_look_up(request, on_key_read);
    } else {
        check_and_handle(found, request);
    }
}

const core_part router_part = {
    .hooks = HOOKS(ON(request_ready, dispatch), ON(request_share_kind, kind_of)),
};
