// Takes the commonest messages of a battle straight from their bytes.
//
// Parsing costs a bot far more than the server spent on writing. This is only a short cut: a
// message in any other layout is parsed as usual.

#include "cli/bots/digest.h"
#include "cli/bots/record.h"

enum {
    HEAD_BYTES = 192, // Within which a message's numbers come, if they come before its lists.
    DECIMAL = 10,
    DIGITS_MAX = 15,
};

static bool begins_with(slice text, const char *start) {
    return text.length > strlen(start) && memcmp(text.data, start, strlen(start)) == 0;
}

// Returns what follows `mark` near the start of the text, or nothing.
static slice skim_after(slice text, const char *mark) {
    const char *found =
        memmem(text.data, text.length < HEAD_BYTES ? text.length : HEAD_BYTES, mark, strlen(mark));
    size_t skipped = found != NULL ? (size_t)(found - text.data) + strlen(mark) : text.length;
    return (slice){text.data + skipped, text.length - skipped};
}

static bool skim_integer(slice text, const char *mark, int64_t *value) {
    slice rest = skim_after(text, mark);
    size_t count = 0;
    for (*value = 0; count < rest.length && count < DIGITS_MAX && rest.data[count] >= '0' &&
                     rest.data[count] <= '9';
         count++) {
        *value = *value * DECIMAL + (rest.data[count] - '0');
    }
    return count > 0;
}

static bool skim_result(bots_bot *bot, slice text) {
    int64_t step = 0;
    if (!skim_integer(text, "\"step\":", &step) ||
        skim_after(text, bots_record_id(bot->seat.record)).length == 0) {
        return false;
    }

    if (bot->swarm->checks) {
        bot->skimmed = bots_digest(text);
        if (!bots_record_knows_step(bot, step, bot->skimmed)) {
            return false;
        }
    }
    bots_fight_finish_step(bot, step);
    return true;
}

static bool skim_resumption(bots_bot *bot, slice text) {
    int64_t step = 0;
    if (bot->seat.record == NULL || !begins_with(text, "{\"type\":\"battle_start_sync\"") ||
        !skim_integer(text, "\"step\":", &step) ||
        skim_after(text, bots_record_id(bot->seat.record)).length == 0) {
        return false;
    }
    bots_fight_check_resumption(bot, step);
    bots_fight_confirm_seat(bot, step);
    return true;
}

// The same choices as last time get the same answer.
static bool skim_prompt(bots_bot *bot, slice text) {
    int64_t prompt = 0;
    int64_t time_left_ms = 0;
    slice choices = skim_after(text, "\"units\":");
    if (choices.length == 0 || !skim_integer(text, "\"prompt\":", &prompt) ||
        !skim_integer(text, "\"time_left_ms\":", &time_left_ms)) {
        return false;
    }

    bot->skimmed = bots_digest(choices);
    if (bot->skimmed != bot->actions_for) {
        return false;
    }
    bots_fight_open_prompt(bot, prompt, time_left_ms);
    return true;
}

bool bots_skim(void *owner, slice text) {
    bots_bot *bot = owner;
    bot->skimmed = 0;

    if (bots_checks_fairness(bot)) {
        return false;
    }
    if (!bot->seat.confirmed) {
        return !bot->swarm->checks && skim_resumption(bot, text);
    }
    if (begins_with(text, "{\"type\":\"battle_turn_result\"")) {
        return skim_result(bot, text);
    }
    if (bot->swarm->checks) {
        return false;
    }
    return begins_with(text, "{\"type\":\"battle_prompt\"")
               ? skim_prompt(bot, text)
               : begins_with(text, "{\"type\":\"battle_ready\"");
}
