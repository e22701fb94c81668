// Tells apart the refusals that honest play can meet, those that call for other settings, and
// those that mean the server is wrong.

#include "base/text.h"
#include "cli/bots/bot.h"

// A request can cross on the wire with a drop, a restart or another bot's request.
static const char *const races[][2] = {
    {"party_invite_send", "player_offline already_in_party not_leader party_full"},
    {"party_accept_send",
     "no_invite player_offline already_in_party not_leader party_full in_battle"},
    {"party_join_send",
     "no_invite player_offline already_in_party not_leader party_full in_battle"},
    {"party_decline_send", "no_invite player_offline"},
    {"challenge_decline_send", "no_invite player_offline"},
    {"party_add_bot", "party_full not_leader"},
    {"party_kick", "not_found not_in_party not_leader"},
    {"party_promote", "not_found not_in_party not_leader player_offline"},
    {"party_leave", "not_in_party"},
    {"party_chat", "not_in_party rate_limited"},
    {"chat_send", "player_offline not_leader party_full in_battle rate_limited"},
    {"battle_start_send", "in_battle not_leader"},
    {"battle_auto", "not_in_battle rate_limited"},
    {"battle_get", "not_in_battle"},
    {"battle_leave", "not_in_battle"},
    {"battle_surrender", "not_in_battle"},
    {"battle_watch", "not_found in_battle"},
    {"match_join", "player_offline in_battle not_leader"},
    {"challenge_send", "player_offline in_battle not_leader"},
    {"challenge_accept_send", "no_invite player_offline in_battle not_leader"},
    {0},
};

// What these name comes from the script, so their refusal is the script's to mend.
static const char scripted_requests[] = "battle_start_send match_join party_add_bot zone_enter";

static bool is_race(const char *request, const char *code) {
    return text_has_word(text_look_up(races, request, NULL), code) ||
           text_equal(code, "unavailable");
}

// A bot that has dropped or lost a race asks again, and its group may then have to wait like
// anyone.
static bool takes_pause(bots_bot *bot, const cJSON *error) {
    bool paused = text_equal(json_string_or(error, "reason", ""), "approach");
    if (paused) {
        bot->group->free_at_ms =
            bots_now_ms(bot->swarm) + (uint64_t)json_integer_or(error, "retry_after_ms", 0);
    }
    return paused;
}

static void give_up_at_limit(bots_swarm *swarm, const char *message) {
    bots_give_up(swarm,
                 "The server is limiting these bots (%s). For a load test, start it with "
                 "`turnstone serve --rate-limit 0`; otherwise use fewer --players or a longer "
                 "--think.",
                 message);
}

// A command comes too late only if the bot has seen a prompt that it answered close.
static bool was_late(bots_bot *bot, const char *code) {
    if (bot->late_allowed == 0 ||
        !(text_equal(code, "stale_prompt") || text_equal(code, "not_in_battle"))) {
        return false;
    }
    bot->late_allowed--;
    return true;
}

// The requests that a group waits for end with their reply, whichever it is.
static void close_request(bots_bot *bot, const char *request) {
    if (text_equal(request, "party_leave")) {
        bots_party_forget(bot);
    }
    if (text_equal(request, "replay_get")) {
        bots_audit_cancel(bot);
    }
    if (!bot->ready && text_has_word("profile_get stage_list", request)) {
        bots_bot_reconnect(bot, BOTS_RETRY_MS);
    } else if (text_has_word("party_leave replay_get profile_get", request)) {
        bots_bot_close_request(bot);
    }
}

static void sit_out(bots_group *group, int64_t wait_ms) {
    bots_count(group->members, BOTS_WAITS);
    group->free_at_ms = bots_now_ms(group->swarm) + (uint64_t)wait_ms;
    bots_group_upset(group);
}

void bots_take_refusal(void *owner, const char *request, const cJSON *error) {
    bots_bot *bot = owner;
    const char *code = json_string_or(error, "code", "");
    const char *message = json_string_or(error, "message", "");
    const char *type = request != NULL ? request : "battle_action_send";

    if (is_race(type, code) || takes_pause(bot, error) ||
        (request == NULL && was_late(bot, code)) ||
        (request == NULL && text_equal(code, "illegal_skill") && bots_fight_spend_less(bot))) {
        bots_labels_add(&bot->swarm->tally->races, code);
        text_copy(bot->group->refusal, sizeof bot->group->refusal, code);
    } else if (text_equal(json_string_or(error, "reason", ""), "left_ranked")) {
        sit_out(bot->group, json_integer_or(error, "retry_after_ms", 0));
    } else if (text_equal(code, "rate_limited")) {
        give_up_at_limit(bot->swarm, message);
    } else if (text_has_word(scripted_requests, type) && bot->group->battles == 0) {
        bots_give_up(bot->swarm, "The server refuses the script's %s: %s", type, message);
    } else {
        bots_error(bot, "refused", "%s was answered %s: %s", type, code, message);
    }
    close_request(bot, type);
}

bool bots_take_dismissal(bots_bot *bot, const client_loss *loss) {
    bots_swarm *swarm = bot->swarm;

    if (text_equal(loss->code, "rate_limited") || text_equal(loss->code, "full")) {
        give_up_at_limit(swarm, loss->message);
    } else if (loss->final && bot->id[0] == '\0') {
        bots_give_up(swarm, "The server refuses guests, which bots are: %s", loss->message);
    } else if (text_equal(loss->code, "bad_credentials")) {
        bots_error(bot, "account_lost", "its token is no longer accepted");
    } else if (loss->final || text_equal(loss->code, "too_large")) {
        bots_error(bot, "dismissed", "%s", loss->message);
    }
    return swarm->phase != BOTS_FINISHED;
}
