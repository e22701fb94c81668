// The handlers of the party_* requests.
#include <inttypes.h>

#include "base/text.h"
#include "server/core/packs.h"
#include "server/social/approaches/approaches.h"
#include "server/social/approaches/contact.h"
#include "server/social/parties/parties.h"
#include "server/social/parties/party_sync.h"

#define BOT_ID_PREFIX "bot:"

static const struct {
    error_code code;
    const char *message;
} refusals[] = {
    [PARTY_ONESELF] = {CODE_BAD_REQUEST, "You cannot name yourself."},
    [PARTY_NOT_IN_PARTY] = {CODE_NOT_IN_PARTY, "You are not in a party."},
    [PARTY_NOT_LEADER] = {CODE_NOT_LEADER, "Only the party's leader can do that."},
    [PARTY_INVITER_NOT_LEADER] = {CODE_NOT_LEADER, "The inviter is now in someone else's party."},
    [PARTY_ALREADY_IN_PARTY] = {CODE_ALREADY_IN_PARTY, "You are already in a party."},
    [PARTY_TARGET_IN_PARTY] = {CODE_ALREADY_IN_PARTY, "That player is already in a party."},
    [PARTY_TARGET_OFFLINE] = {CODE_PLAYER_OFFLINE, "That player is offline."},
    [PARTY_NO_INVITATION] = {CODE_NO_INVITE, "You hold no invitation from that player."},
    [PARTY_NO_NOTICE] = {CODE_NO_INVITE, "That player has no open recruit notice."},
    [PARTY_NO_SUCH_MEMBER] = {CODE_NOT_FOUND, "That player is not in your party."},
    [PARTY_BOT_CANNOT_LEAD] = {CODE_FORBIDDEN, "A bot cannot lead."},
    [PARTY_TOO_MANY_SENT] = {CODE_RATE_LIMITED, "Too many of your invitations are unanswered."},
    [PARTY_TOO_MANY_HELD] = {CODE_RATE_LIMITED, "That player holds too many invitations."},
};

bool parties_check(const struct request *request, party_verdict verdict) {
    if (verdict == PARTY_FULL) {
        reply_error(request, CODE_PARTY_FULL, "The party already has %" PRId64 " members.",
                    request->core->settings.party_size);
    } else if (verdict == PARTY_BARRED) {
        reply_forbidden(request, "kicked",
                        "You were removed from that party, and need an invitation.");
    } else if (verdict == PARTY_TOO_MANY_SENT || verdict == PARTY_TOO_MANY_HELD) {
        reply_retry_later(request, "approach", request->core->settings.invite_timeout_ms, "%s",
                          refusals[verdict].message);
    } else if (verdict != PARTY_OK) {
        reply_error(request, refusals[verdict].code, "%s", refusals[verdict].message);
    }
    return verdict == PARTY_OK;
}

static party_registry *registry_of(const struct request *request) {
    return parties_registry(request->core);
}

// Answers a request that has no push but the party's own.
static void conclude(const struct request *request, party_verdict verdict) {
    if (parties_check(request, verdict)) {
        reply_ok(request);
        parties_publish(request->core);
    }
}

static void invite(struct request *request, const void *result) {
    const storage_relation *relation = result;
    struct core *core = request->core;
    if (!parties_check(request, party_check_inviter(registry_of(request), request->player->id))) {
        return;
    }
    const struct player *target = contact_reach(request, relation);
    if (target == NULL) {
        return;
    }
    if (target->away ? relation->online_card->in_party : parties_has_company(core, target)) {
        conclude(request, PARTY_TARGET_IN_PARTY);
        return;
    }

    approach made = {APPROACH_INVITE, request->player->id, target->id};
    bool renewal = approaches_is_showing(core, made, target);
    if (!renewal && !approaches_check(request, made)) {
        return;
    }

    // The target may be long gone when the inviter hears that this has expired.
    buffer label = {0};
    players_write(core, &label, NULL, target);
    party_verdict verdict = party_invite(registry_of(request), request->player->id, target->id,
                                         buffer_text(&label), parties_now(core));
    buffer_free(&label);

    conclude(request, verdict);
    if (verdict == PARTY_OK && !renewal) {
        approaches_show(core, made, target);
        buffer *out = contact_begin(core, "party_invite_recv", request->player);
        json_integer(out, "expires_in_ms", core->settings.invite_timeout_ms);
        players_send(core, target, outbox_end(core));
    }
}

void parties_handle_invite(struct request *request) {
    contact_await(request, invite);
}

void parties_handle_accept(struct request *request) {
    struct core *core = request->core;
    party_registry *registry = registry_of(request);
    const char *sender = request->player->id;
    const char *inviter_id = contact_target(request);
    const struct player *inviter = players_find_online(core, inviter_id);
    int64_t now_ms = parties_now(core);

    party_verdict verdict =
        request->player->away
            ? party_check_accept(registry, sender, inviter_id, inviter != NULL, now_ms)
            : party_accept(registry, sender, inviter_id, inviter != NULL, now_ms);
    if (!parties_check(request, verdict) || players_send_for(request)) {
        return;
    }

    reply_ok(request);
    approaches_note_yes(core, (approach){APPROACH_INVITE, inviter_id, sender});
    contact_begin(core, "party_accept_recv", request->player);
    players_send(core, inviter, outbox_end(core));
    parties_publish(core);
}

void parties_handle_decline(struct request *request) {
    struct core *core = request->core;
    const char *inviter = contact_target(request);
    party_verdict verdict =
        party_decline(registry_of(request), request->player->id, inviter, parties_now(core));

    conclude(request, verdict);
    if (verdict == PARTY_OK) {
        approaches_note_no(core, (approach){APPROACH_INVITE, inviter, request->player->id});
        json_string(contact_begin(core, "party_decline_recv", request->player), "reason",
                    "declined");
        players_send(core, players_find(core, inviter), outbox_end(core));
    }
}

// An unknown player has no notice, which is the answer that they get.
static void join(struct request *request, const void *result) {
    const storage_relation *relation = result;
    const char *sender = request->player->id;
    const char *inviter_id = contact_target(request);
    approach made = {APPROACH_JOIN, sender, inviter_id};
    if ((relation->verdict == STORAGE_SOCIAL_UNKNOWN_PLAYER || contact_check(request, relation)) &&
        parties_check(request, party_check_join(registry_of(request), sender, inviter_id)) &&
        approaches_check(request, made) && !players_send_for(request)) {
        approaches_count(request->core, made);
        conclude(request, party_join(registry_of(request), sender, inviter_id));
    }
}

void parties_handle_join(struct request *request) {
    contact_await(request, join);
}

static size_t times_seated(const party *group, const battle_companion *companion) {
    size_t count = 0;
    for (size_t i = 0; group != NULL && i < group->size; i++) {
        const char *seated = group->members[i].companion;
        count += seated != NULL && text_equal(seated, companion->id) ? 1 : 0;
    }
    return count;
}

// The one asked for, or else the first of those that the party has fewest of.
static const battle_companion *choose_companion(const struct request *request) {
    const char *wanted = json_string_or(request->body, "companion", NULL);
    if (wanted != NULL) {
        return party_sync_companion(request->core, wanted);
    }

    const battle_pack *pack = packs_current(request->core);
    const party *group = party_of(registry_of(request), request->player->id);
    const battle_companion *best = NULL;
    for (size_t i = 0; i < battle_companion_count(pack); i++) {
        const battle_companion *next = battle_companion_at(pack, i);
        if (best == NULL || times_seated(group, next) < times_seated(group, best)) {
            best = next;
        }
    }
    return best;
}

void parties_handle_add_bot(struct request *request) {
    const battle_companion *companion = choose_companion(request);
    if (companion == NULL) {
        reply_error(request, CODE_NOT_FOUND, "This game has no such companion.");
        return;
    }

    char id[sizeof BOT_ID_PREFIX + CORE_ID_SIZE] = BOT_ID_PREFIX;
    core_new_id(request->core, id + strlen(id));
    conclude(request, party_add_bot(registry_of(request), request->player->id, id, companion->id));
}

void parties_handle_leave(struct request *request) {
    conclude(request, party_leave(registry_of(request), request->player->id));
}

void parties_handle_kick(struct request *request) {
    approach notice = {APPROACH_RECRUIT, request->player->id, contact_target(request)};
    party_verdict verdict = party_kick(registry_of(request), notice.sender, notice.target);
    conclude(request, verdict);
    if (verdict == PARTY_OK && party_is_recruiting(registry_of(request), notice.sender)) {
        approaches_end(request->core, notice);
    }
}

void parties_handle_promote(struct request *request) {
    conclude(request,
             party_promote(registry_of(request), request->player->id, contact_target(request)));
}

void parties_handle_disband(struct request *request) {
    conclude(request, party_disband(registry_of(request), request->player->id));
}

void parties_handle_battle_start(struct request *request) {
    battle_entrant entrants[BATTLE_SEATS_MAX] = {0};
    size_t count = parties_entrants(request->core, request->player, entrants);
    battles_start_requested(request, entrants, count);
}
