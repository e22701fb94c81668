// Answering other players: teammates who gather, rivals who challenge, and people who want company.

#include "base/text.h"
#include "cli/bots/bot.h"

static const char *const remarks[] = {
    "Nice hit!",
    "Watch the one at the back.",
    "I could use a heal.",
    "Together, now.",
    "Good game.",
    "Shall we go again?",
    "加油！",
};

static const char *const channels[] = {"party", "zone", "world", "private"};

static bool is_company(const bots_bot *bot) {
    return bot->group->activity == BOTS_COMPANY && bot->swarm->phase < BOTS_SETTLING;
}

static bool is_free(const bots_bot *bot) {
    return bot->ready && bot->party.id == 0 && bot->seat.record == NULL;
}

static const char *sender_of(const cJSON *message) {
    return json_string_or(json_member(message, "from"), "id", "");
}

static bool is_from(const bots_group *group, const cJSON *message) {
    const bots_bot *sender = group != NULL ? bots_bot_find(group->swarm, sender_of(message)) : NULL;
    return sender != NULL && sender->group == group && group->swarm->phase < BOTS_SETTLING;
}

void bots_social_arrive(bots_bot *bot) {
    if (is_company(bot) || bot->group->role->chat_chance > 0) {
        bots_ask(bot, "zone_enter", "zone", bot->group->role->zone, NULL);
    }
}

void bots_social_chat(bots_bot *bot) {
    bots_swarm *swarm = bot->swarm;
    const char *text = remarks[bots_pick(swarm, COUNT_OF(remarks))];
    const char *channel =
        is_company(bot) ? "party" : channels[bots_pick(swarm, COUNT_OF(channels))];
    const bots_bot *listener = &swarm->bots[bots_pick(swarm, swarm->bot_count)];
    bool whispered = text_equal(channel, "private");

    if (text_equal(channel, "party")) {
        if (bot->party.id != 0) {
            bots_ask(bot, "party_chat", "text", text, NULL);
        }
    } else if (bot->ready && (!whispered || (listener != bot && listener->ready))) {
        buffer *out = client_request(bot->session, "chat_send");
        json_string(out, "channel", channel);
        json_string(out, "text", text);
        if (whispered) {
            json_string(out, "player", listener->id);
        }
        client_ask(bot->session, NULL, NULL);
    }
}

// A bot that comes to lead hands the party to a person, or leaves it if there is none.
void bots_social_keep_company(bots_bot *bot, const cJSON *party, bool joined) {
    if (!is_company(bot) || bot->leaves_party) {
        return;
    }
    if (joined) {
        bots_ask(bot, "party_chat", "text", "Ready when you are.", NULL);
    }
    if (bot->party.leader != bot) {
        return;
    }

    JSON_EACH (member, json_member(party, "members")) {
        const char *id = json_string_or(member, "id", "");
        if (bots_bot_find(bot->swarm, id) == NULL && !json_boolean_or(member, "bot", false) &&
            json_boolean_or(member, "online", false)) {
            bots_ask(bot, "party_promote", "player", id, NULL);
            return;
        }
    }
    bots_party_leave(bot, NULL);
}

void bots_social_take_invitation(bots_bot *bot, const cJSON *message) {
    bool welcome = is_from(bot->group, message) || is_company(bot);
    bots_ask(bot, welcome ? "party_accept_send" : "party_decline_send", "player",
             sender_of(message), NULL);
}

void bots_social_take_challenge(bots_bot *bot, const cJSON *message) {
    bool welcome = is_from(bot->group->rival, message) || is_company(bot);
    bots_ask(bot, welcome ? "challenge_accept_send" : "challenge_decline_send", "player",
             sender_of(message), NULL);
}

void bots_social_take_friend(bots_bot *bot, const cJSON *message) {
    if (is_company(bot) && !json_boolean_or(message, "friends", false)) {
        bots_ask(bot, "friend_add", "player", sender_of(message), NULL);
    }
}

// Every bot hears a notice. As many answer as there are seats, in the order of the swarm.
static bool is_wanted(const bots_bot *bot, const cJSON *notice) {
    int64_t seats = json_integer_or(notice, "max_size", 0) - json_integer_or(notice, "size", 0);
    for (const bots_bot *other = bot->swarm->bots; other != bot && seats > 0; other++) {
        seats -= is_company(other) && is_free(other);
    }
    return seats > 0;
}

void bots_social_take_chat(bots_bot *bot, const cJSON *message) {
    bots_count(bot, BOTS_CHATS_HEARD);
    if (!text_equal(json_string_or(message, "channel", ""), "recruit") || !is_free(bot)) {
        return;
    }

    bool from_person = bots_bot_find(bot->swarm, sender_of(message)) == NULL;
    if (from_person ? is_company(bot) && is_wanted(bot, message)
                    : bot->awaits_notice && is_from(bot->group, message) &&
                          !text_equal(sender_of(message), bot->id)) {
        bot->awaits_notice = false;
        bots_ask(bot, "party_join_send", "player", sender_of(message), NULL);
    }
}
