// Takes the commonest messages of a battle from a glimpse of them.
//
// Reading a whole message costs a bot far more than the server spent on writing it. This is only a
// short cut: a message in any other layout is read as usual.

#include "base/text.h"
#include "cli/bots/digest.h"
#include "cli/bots/record.h"

static bool get_integer(const client_glimpse *glimpse, const char *key, int64_t *value) {
    return json_as_integer(json_member(glimpse->head, key), value);
}

static bool skim_result(bots_bot *bot, const client_glimpse *glimpse) {
    int64_t step = 0;
    if (!get_integer(glimpse, "step", &step)) {
        return false;
    }

    if (bot->swarm->checks) {
        bot->skimmed = bots_digest(glimpse->whole);
        if (!bots_record_knows_step(bot, step, bot->skimmed)) {
            return false;
        }
    }
    bots_fight_finish_step(bot, step);
    return true;
}

static bool skim_resumption(bots_bot *bot, const client_glimpse *glimpse) {
    int64_t step = 0;
    if (!get_integer(glimpse, "step", &step)) {
        return false;
    }
    bots_fight_check_resumption(bot, step);
    bots_fight_confirm_seat(bot, step);
    return true;
}

// The same choices as last time get the same answer.
static bool skim_prompt(bots_bot *bot, const client_glimpse *glimpse) {
    int64_t prompt = 0;
    int64_t time_left_ms = 0;
    if (!get_integer(glimpse, "prompt", &prompt) ||
        !get_integer(glimpse, "time_left_ms", &time_left_ms)) {
        return false;
    }

    bot->skimmed = bots_digest_join(bots_digest_json(json_member(glimpse->head, "units")),
                                    bots_digest(glimpse->rest)) |
                   1U;
    if (bot->skimmed != bot->actions_for) {
        return false;
    }
    bots_fight_open_prompt(bot, prompt, time_left_ms);
    return true;
}

bool bots_skim(void *owner, const client_glimpse *glimpse) {
    bots_bot *bot = owner;
    const char *type = json_string_or(glimpse->head, "type", "");
    const char *battle = json_string_or(glimpse->head, "battle", "");
    bot->skimmed = 0;

    if (bots_checks_fairness(bot) || bot->seat.record == NULL ||
        !text_equal(battle, bots_record_id(bot->seat.record))) {
        return false;
    }
    if (!bot->seat.confirmed) {
        return !bot->swarm->checks && text_equal(type, "battle_start_sync") &&
               skim_resumption(bot, glimpse);
    }
    if (text_equal(type, "battle_turn_result")) {
        return skim_result(bot, glimpse);
    }
    if (bot->swarm->checks) {
        return false;
    }
    return text_equal(type, "battle_prompt") ? skim_prompt(bot, glimpse)
                                             : text_equal(type, "battle_ready");
}
