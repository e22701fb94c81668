// Forming a group's party, in each of the ways that players do, and checking what is said of it.

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "cli/bots/bot.h"
#include "cli/bots/digest.h"

static bots_bot *groupmate(const bots_bot *bot, const char *id) {
    bots_bot *found = bots_bot_find(bot->swarm, id);
    return found != NULL && found->group == bot->group ? found : NULL;
}

static bots_bot *captain_of(const bots_group *group) {
    for (size_t i = 0; i < group->size; i++) {
        if (group->members[i].party.leader != NULL) {
            return group->members[i].party.leader;
        }
    }
    return group->members;
}

// Spaces a bot's requests, so that each has time to take effect.
static bool may_ask(bots_bot *bot) {
    uint64_t now_ms = bots_now_ms(bot->swarm);
    if (bot->asked_at_ms != 0 && now_ms - bot->asked_at_ms < BOTS_RETRY_MS) {
        return false;
    }
    bot->asked_at_ms = now_ms;
    bot->group->attempts++;
    return true;
}

static void on_listed(void *owner, const cJSON *reply, const char *wanted) {
    if (json_find(json_member(reply, "players"), "id", wanted) != NULL) {
        bots_ask(owner, "party_invite_send", "player", wanted, NULL);
    }
}

static void look_for(bots_bot *captain, const char *scope, const char *wanted) {
    json_string(client_request(captain->session, "player_list"), "scope", scope);
    client_ask(captain->session, on_listed, wanted);
}

static void on_member_in_zone(void *owner, const cJSON *reply, const char *note) {
    (void)reply;
    (void)note;
    const bots_bot *member = owner;
    bots_bot *captain = captain_of(member->group);

    bots_ask(captain, "zone_enter", "zone", captain->id, NULL);
    look_for(captain, "zone", member->id);
}

static void on_befriended(void *owner, const cJSON *reply, const char *member) {
    if (json_boolean_or(reply, "friends", false)) {
        look_for(owner, "friends", member);
    }
}

static void on_friend_asked(void *owner, const cJSON *reply, const char *note) {
    (void)reply;
    (void)note;
    const bots_bot *member = owner;
    bots_bot *captain = captain_of(member->group);
    if (captain != member) {
        bots_ask(captain, "friend_add", "player", member->id, on_befriended);
    }
}

// Returns whether the member waits for a recruit notice.
static bool summon(bots_bot *captain, bots_bot *member) {
    const bots_group *group = member->group;
    const bots_numbers *ways = &group->role->gatherings;

    switch (ways->values[(group->ordinal + (size_t)(member - group->members)) % ways->count]) {
    case BOTS_BY_ZONE:
        bots_ask(member, "zone_enter", "zone", captain->id, on_member_in_zone);
        return false;
    case BOTS_BY_FRIENDSHIP:
        bots_ask(member, "friend_add", "player", captain->id, on_friend_asked);
        return false;
    case BOTS_BY_RECRUITING:
        member->awaits_notice = true;
        return true;
    default:
        bots_ask(captain, "party_invite_send", "player", member->id, NULL);
        return false;
    }
}

// Returns whether every member is already with the captain.
static bool gather_members(bots_group *group, bots_bot *captain) {
    bool together = true;
    bool recruiting = false;

    for (size_t i = 0; i < group->size; i++) {
        bots_bot *member = &group->members[i];
        bool astray = member->party.id != 0 && member->party.leader != captain;
        bool missing = member->party.id == 0 && member != captain;

        together = together && !astray && !missing;
        if (astray && may_ask(member)) {
            bots_party_leave(member, NULL);
        } else if (missing && (captain->party.id == 0 || captain->party.leader == captain) &&
                   captain->party.stranger == NULL && may_ask(member)) {
            recruiting = summon(captain, member) || recruiting;
        }
    }

    if (recruiting) {
        buffer *out = client_request(captain->session, "chat_send");
        json_string(out, "channel", "recruit");
        json_string(out, "text", "Bots wanted.");
        client_ask(captain->session, NULL, NULL);
    }
    return together;
}

bots_bot *bots_party_gather(bots_group *group) {
    bots_bot *captain = captain_of(group);
    const bots_party *party = &captain->party;

    if (party->leader == captain && party->stranger != NULL) {
        if (may_ask(captain)) {
            bots_ask(captain, "party_kick", "player", party->stranger, NULL);
        }
        return NULL;
    }
    if (!gather_members(group, captain) || (group->size > 1 && party->players != group->size)) {
        return NULL;
    }
    if (party->companions < (size_t)group->role->companions && group->activity != BOTS_WATCH) {
        if (may_ask(captain)) {
            bots_ask(captain, "party_add_bot", NULL, NULL, NULL);
        }
        return NULL;
    }
    return captain;
}

void bots_party_forget(bots_bot *bot) {
    free(bot->party.stranger);
    bot->party = (bots_party){0};
    bot->asked_at_ms = 0;
}

void bots_party_leave(bots_bot *bot, client_reply_handler *handler) {
    bot->party_owed = 0;
    bot->leaves_party = true;
    bots_ask(bot, "party_leave", NULL, NULL, handler);
}

// Reads the members into the bot's view, and returns a digest of what all must agree on.
static uint64_t read_members(bots_bot *bot, const cJSON *party, bool *listed) {
    uint64_t digest = bots_digest_json(json_member(party, "leader"));

    JSON_EACH (member, json_member(party, "members")) {
        const char *id = json_string_or(member, "id", "");
        digest = bots_digest_join(digest, bots_digest_text(id));
        digest = bots_digest_join(digest, json_boolean_or(member, "online", false));
        *listed = *listed || text_equal(id, bot->id);

        if (json_boolean_or(member, "bot", false)) {
            bot->party.companions++;
        } else if (groupmate(bot, id) != NULL) {
            bot->party.players++;
        } else if (bot->party.stranger == NULL) {
            bot->party.stranger = memory_string(id);
        }
    }
    return digest;
}

static void check_agreement(const bots_bot *bot, uint64_t digest) {
    const bots_party *party = &bot->party;
    bots_roster *roster = &bot->group->rosters[(uint64_t)party->revision % BOTS_ROSTERS_KEPT];

    if (roster->party != party->id || roster->revision != party->revision) {
        *roster = (bots_roster){party->id, party->revision, digest};
        return;
    }
    bots_count(bot, BOTS_PARTIES_CHECKED);
    if (roster->digest != digest) {
        bots_error(bot, "party_differs", "a teammate was told otherwise of revision %" PRId64,
                   party->revision);
    }
}

void bots_party_take_sync(bots_bot *bot, const cJSON *message) {
    const cJSON *party = json_member(message, "party");
    bots_party before = bot->party;
    bool listed = false;

    bots_party_forget(bot);
    bot->party.id = bots_digest_json(json_member(party, "id"));
    bot->party.revision = json_integer_or(party, "revision", 0);
    bot->party.leader = groupmate(bot, json_string_or(party, "leader", ""));
    uint64_t digest = read_members(bot, party, &listed);
    if (bot->ready && !bot->leaves_party) {
        bot->party_owed = bot->party.id;
    }

    if (!listed) {
        bots_error(bot, "party_differs", "it is not among its own party's members");
    } else if (before.id == bot->party.id && before.revision > bot->party.revision) {
        bots_error(bot, "party_differs", "the revision went from %" PRId64 " to %" PRId64,
                   before.revision, bot->party.revision);
    } else if (bot->swarm->checks) {
        check_agreement(bot, digest);
    }

    int64_t seats = json_integer_or(party, "max_size", BOTS_PARTY_SIZE_MAX);
    int64_t wanted = (int64_t)bot->group->size + bot->group->role->companions;
    if (wanted > seats) {
        bots_give_up(bot->swarm,
                     "The server's parties hold %" PRId64 ", and the script wants %" PRId64
                     ". Lower --party-size, or raise the server's.",
                     seats, wanted);
    }

    if (bot->group->activity == BOTS_COMPANY) {
        bots_social_keep_company(bot, party, bot->ready && before.id != bot->party.id);
    }
    bots_group_nudge(bot->group);
}

void bots_party_take_disband(bots_bot *bot, const cJSON *message) {
    if (!bot->leaves_party && bot->group->activity != BOTS_COMPANY) {
        bots_error(bot, "party_lost", "it was put out of its party (%s), and nobody asked for that",
                   json_string_or(message, "reason", ""));
    }
    bots_party_forget(bot);
    bot->party_owed = 0;
    bot->leaves_party = false;
    bots_group_nudge(bot->group);
}

void bots_party_check_return(bots_bot *bot) {
    // The server may have counted the absence from before the bot noticed it, so allow for that.
    // And a person may do as they like with their party.
    uint64_t away_ms = bots_now_ms(bot->swarm) - bot->left_at_ms;
    bool owed = bot->party_owed != 0 && bot->group->activity != BOTS_COMPANY &&
                away_ms < (uint64_t)bot->swarm->plan->reconnect_window_ms / 2;

    if (owed) {
        bots_count(bot, BOTS_PARTIES_CHECKED);
    }
    if (owed && bot->party.id != bot->party_owed) {
        bots_error(bot, "party_lost", "after %" PRIu64 " ms away it has %s party", away_ms,
                   bot->party.id == 0 ? "no" : "another");
    }
    bot->party_owed = bot->party.id;
    bot->leaves_party = false;
}
