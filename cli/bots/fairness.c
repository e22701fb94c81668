// What an honest bot holds the server to: that other players' absence costs it no rating and little
// time, and that its own costs it nothing.

#include <inttypes.h>

#include "base/text.h"
#include "cli/bots/digest.h"
#include "cli/bots/record.h"

enum {
    DEADLINES_MAX = 2, // In a row, for one other player.
};

static bots_fighter *find_fighter(bots_fairness *seen, const char *id) {
    for (size_t i = 0; i < seen->count; i++) {
        if (seen->fighters[i].id == bots_digest_text(id)) {
            return &seen->fighters[i];
        }
    }
    return NULL;
}

static void set_presence(bots_fighter *fighter, const char *presence) {
    bool away = text_equal(presence, "idle") || text_equal(presence, "offline");
    fighter->absent = text_equal(presence, "gone") || (fighter->absent && away);
    fighter->away = away;
    fighter->deadlines = 0;
}

void bots_fairness_take_start(bots_bot *bot, const cJSON *message) {
    bots_fairness *seen = &bot->fairness;
    *seen = (bots_fairness){.battle = bots_digest_text(json_string_or(message, "battle", ""))};
    bot->missing_battle = false;

    JSON_EACH (player, json_member(message, "players")) {
        const char *id = json_string_or(player, "id", "");
        if (!json_boolean_or(player, "bot", false) && !text_equal(id, bot->id) &&
            seen->count < COUNT_OF(seen->fighters)) {
            const bots_bot *other = bots_bot_find(bot->swarm, id);
            bots_fighter *fighter = &seen->fighters[seen->count++];
            fighter->id = bots_digest_text(id);
            fighter->opposes = json_integer_or(player, "side", 0) != bot->seat.view;
            fighter->in_party = other != NULL && other->group == bot->group;
            set_presence(fighter, json_string_or(player, "presence", ""));
        }
    }
}

void bots_fairness_take_presence(bots_bot *bot, const cJSON *message) {
    bots_fighter *fighter = find_fighter(&bot->fairness, json_string_or(message, "player", ""));
    if (fighter != NULL) {
        set_presence(fighter, json_string_or(message, "presence", ""));
    }
}

static const char *owner_of(const bots_bot *bot, const cJSON *event) {
    const cJSON *unit = bots_record_unit(bot, json_integer_or(event, "unit", -1));
    return json_member(unit, "summoner") == NULL ? json_string_or(unit, "owner", "") : "";
}

void bots_fairness_take_result(bots_bot *bot, const cJSON *message, bool answered) {
    bots_fairness *seen = &bot->fairness;
    bool late[COUNT_OF(seen->fighters)] = {false};
    JSON_EACH (event, json_member(message, "events")) {
        const char *by = json_string_or(event, "by", "");
        bots_fighter *fighter = by[0] != '\0' ? find_fighter(seen, owner_of(bot, event)) : NULL;
        if (fighter != NULL) {
            late[fighter - seen->fighters] |= answered && text_equal(by, "timeout");
            fighter->absent |= fighter->away && text_equal(by, "ai");
        }
    }

    for (size_t i = 0; i < seen->count; i++) {
        bots_fighter *fighter = &seen->fighters[i];
        fighter->deadlines = late[i] ? fighter->deadlines + 1 : 0;
        if (late[i]) {
            bots_count(bot, BOTS_DEADLINES_WAITED);
        }
        if (fighter->deadlines > DEADLINES_MAX) {
            bots_error(bot, "kept_waiting", "it waited out %d deadlines in a row in battle %s",
                       fighter->deadlines, bots_record_id(bot->seat.record));
        }
    }
}

// Whether no opponent was there at the end, or a teammate from another party was not.
static bool was_deserted(const bots_fairness *seen) {
    bool opposed = false;
    for (size_t i = 0; i < seen->count; i++) {
        const bots_fighter *fighter = &seen->fighters[i];
        if (!fighter->opposes && !fighter->in_party && fighter->absent) {
            return true;
        }
        opposed = opposed || (fighter->opposes && !fighter->absent);
    }
    return !opposed;
}

void bots_fairness_take_rating(bots_bot *bot, const cJSON *message) {
    const char *battle = json_string_or(message, "battle", "");
    if (bot->fairness.battle != bots_digest_text(battle) || !bot->fairness.stayed ||
        !was_deserted(&bot->fairness)) {
        return;
    }

    bots_count(bot, BOTS_DESERTIONS_CHECKED);
    int64_t change = json_integer_or(message, "change", 0);
    if (change < 0) {
        bots_error(bot, "lost_to_leaver", "battle %s cost it %" PRId64 " rating", battle, -change);
    }
}

static bool is_nothing(const cJSON *amounts) {
    return json_integer_or(amounts, "gold", 0) == 0 && json_integer_or(amounts, "exp", 0) == 0 &&
           cJSON_GetArraySize(json_member(amounts, "items")) == 0;
}

void bots_fairness_take_end(bots_bot *bot, const cJSON *message) {
    bot->fairness.stayed = bot->seat.confirmed && !bot->seat.interrupted &&
                           !text_equal(json_string_or(message, "outcome", ""), "fled");
    if (!bot->missing_battle) {
        return;
    }

    bot->missing_battle = false;
    bots_count(bot, BOTS_MISSED_BATTLES_CHECKED);
    if (!is_nothing(json_member(message, "spent")) ||
        !is_nothing(json_member(message, "rewards"))) {
        bots_error(bot, "missed_battle", "it missed battle %s, and paid or earned for it",
                   json_string_or(message, "battle", ""));
    }
}
