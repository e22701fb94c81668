// A bot's way through a battle: the start, prompts and results, the end, and coming back to it.

#include <inttypes.h>

#include "base/text.h"
#include "cli/bots/digest.h"
#include "cli/bots/record.h"

enum {
    LATE_ALLOWED_MAX = 4,
};

static const char *battle_of(const cJSON *message) {
    return json_string_or(message, "battle", "");
}

static bool is_in(const bots_bot *bot, const char *battle) {
    return bot->seat.record != NULL && text_equal(bots_record_id(bot->seat.record), battle);
}

static void expect_news_within(bots_bot *bot, int64_t delay_ms) {
    bot->seat.due_ms =
        bots_now_ms(bot->swarm) + (uint64_t)(delay_ms + bot->swarm->plan->patience_ms);
}

static void close_prompt(bots_bot *bot) {
    if (bot->seat.answered && bot->late_allowed < LATE_ALLOWED_MAX) {
        bot->late_allowed++;
    }
    if (uv_is_active((uv_handle_t *)&bot->thinking) != 0) {
        uv_timer_stop(&bot->thinking);
        bots_record_held_up(bot);
    }
    bot->seat.answered = false;
    bot->seat.prompt = -1;
}

void bots_fight_forget(bots_bot *bot) {
    if (bot->seat.record != NULL) {
        close_prompt(bot);
        bots_record_release(bot->swarm, bot->seat.record);
    }
    bot->seat = (bots_seat){0};
}

void bots_fight_leave(bots_bot *bot) {
    if (!bot->seat.leaving) {
        bot->seat.leaving = true;
        uv_timer_stop(&bot->thinking);
        bots_record_held_up(bot);
        bots_ask(bot, "battle_leave", NULL, NULL, NULL);
    }
}

static void take_seat(bots_bot *bot, const cJSON *start) {
    const char *battle = battle_of(start);
    bots_group *group = bot->group;

    if (bot->seat.record != NULL && !bot->seat.watching) {
        bots_error(bot, "battle_lost", "battle %s began, and %s never ended", battle,
                   bots_record_id(bot->seat.record));
    }
    bots_fight_forget(bot);
    bot->seat.record = bots_record_hold(bot->swarm, battle);
    bot->seat.watching = json_boolean_or(start, "spectator", false);
    bot->seat.view =
        bot->seat.watching ? BOTS_SPECTATOR_VIEW : json_integer_or(start, "side", 0) != 0;
    bot->seat.prompt = -1;

    if (bot->seat.watching) {
        bots_count(bot, BOTS_BATTLES_WATCHED);
    } else if (bots_digest_text(battle) == bot->last_battle) {
        bots_error(bot, "ended_twice", "battle %s had ended, and began again", battle);
    }
    if (group->battle != bots_digest_text(battle)) {
        group->battle = bots_digest_text(battle);
        group->battles++;
        bots_group_upset(group);
    }
}

void bots_fight_check_resumption(const bots_bot *bot, int64_t step) {
    if (step < bot->seat.step) {
        bots_error(bot, "step_lost",
                   "it saw step %" PRId64 " of battle %s, which resumed at %" PRId64,
                   bot->seat.step, bots_record_id(bot->seat.record), step);
    } else {
        bots_count(bot, BOTS_RESUMES);
    }
}

void bots_fight_confirm_seat(bots_bot *bot, int64_t step) {
    if (step != bot->seat.step) {
        bot->seat.prompt = -1;
    }
    bot->seat.step = step;
    bot->seat.confirmed = true;
    bot->seat.due_ms = UINT64_MAX;

    if (bot->group->role->policy == BOTS_AUTO && !bot->seat.watching) {
        json_boolean(client_request(bot->session, "battle_auto"), "on", true);
        client_ask(bot->session, NULL, NULL);
    }
    if (bot->swarm->phase == BOTS_SETTLING) {
        bots_group_nudge(bot->group);
    }
}

void bots_fight_take_start(bots_bot *bot, const cJSON *message) {
    int64_t step = json_integer_or(message, "step", 0);
    if (is_in(bot, battle_of(message))) {
        bots_fight_check_resumption(bot, step);
    } else {
        take_seat(bot, message);
    }
    bots_fight_confirm_seat(bot, step);
    bots_record_state_told(bot, message);
    if (bots_checks_fairness(bot)) {
        bots_fairness_take_start(bot, message);
    }
}

static void on_state(void *owner, const cJSON *reply, const char *note) {
    (void)note;
    const bots_bot *bot = owner;
    const cJSON *state = json_member(reply, "state");
    if (is_in(bot, battle_of(state))) {
        bots_record_state_told(bot, state);
    }
}

static void send_actions(bots_bot *bot, const buffer *actions) {
    buffer *out = client_request(bot->session, "battle_action_send");
    json_string(out, "battle", bots_record_id(bot->seat.record));
    json_integer(out, "prompt", bot->seat.prompt);
    json_array(out, "actions");
    buffer_append(out, actions->data, actions->length);
    json_array_end(out);

    bots_record_commanded(bot);
    client_tell(bot->session);
    bot->seat.answered = true;
    bots_count(bot, BOTS_COMMANDS);
}

bool bots_fight_spend_less(bots_bot *bot) {
    if (bot->thrifty_actions.length == 0) {
        return false;
    }

    // If the thrifty answer is refused too, the prompt is left to its deadline.
    if (bot->seat.answered && bot->seat.thrifty_prompt != bot->seat.prompt) {
        bot->seat.thrifty_prompt = bot->seat.prompt;
        send_actions(bot, &bot->thrifty_actions);
    }
    return true;
}

static void act(bots_bot *bot) {
    bots_swarm *swarm = bot->swarm;
    const bots_role *role = bot->group->role;
    bool free_to_go = bot->ready && swarm->phase < BOTS_SETTLING;
    bool drops = free_to_go && bots_roll(swarm, role->drop_chance);

    if (free_to_go && bots_roll(swarm, role->leave_chance)) {
        bots_fight_leave(bot);
        return;
    }
    if (bots_roll(swarm, role->chat_chance)) {
        bots_social_chat(bot);
    }
    if (swarm->checks && bots_roll(swarm, role->compare_chance)) {
        bots_ask(bot, "battle_get", NULL, NULL, on_state);
    }
    if (bots_roll(swarm, role->surrender_chance)) {
        bots_ask(bot, "battle_surrender", NULL, NULL, NULL);
    }

    // Half of those who drop do so right behind their command.
    if (!drops || bots_pick(swarm, 2) == 0) {
        send_actions(bot, &bot->actions);
    }
    if (drops) {
        bots_bot_drop(bot);
    }
}

static void on_thought(uv_timer_t *timer) {
    act(timer->data);
}

void bots_fight_open_prompt(bots_bot *bot, int64_t prompt, int64_t time_left_ms) {
    const bots_role *role = bot->group->role;
    if (bot->seat.prompt >= 0 && bot->seat.prompt != prompt) {
        bots_error(bot, "prompt",
                   "step %" PRId64 " of battle %s had prompt %" PRId64 ", and now has %" PRId64,
                   bot->seat.step, bots_record_id(bot->seat.record), bot->seat.prompt, prompt);
    }
    bot->seat.prompt = prompt;
    expect_news_within(bot, time_left_ms);

    if (bot->actions.length == 0 || bot->seat.leaving || role->policy == BOTS_AUTO) {
        return;
    }
    if (bots_roll(bot->swarm, role->idle_chance)) {
        bots_count(bot, BOTS_PROMPTS_IGNORED);
        bots_record_held_up(bot);
    } else if (role->think.most_ms == 0) {
        act(bot);
    } else {
        uv_timer_start(&bot->thinking, on_thought, (uint64_t)bots_draw_ms(bot->swarm, role->think),
                       0);
    }
}

void bots_fight_take_prompt(bots_bot *bot, const cJSON *message) {
    if (!is_in(bot, battle_of(message)) || bot->seat.watching) {
        bots_error(bot, "prompt", "it is not fighting in battle %s", battle_of(message));
        return;
    }

    bots_choose(bot, message);
    bot->actions_for = bot->group->role->policy == BOTS_BASIC ? bot->skimmed : 0;
    bots_fight_open_prompt(bot, json_integer_or(message, "prompt", 0),
                           json_integer_or(message, "time_left_ms", 0));
}

void bots_fight_finish_step(bots_bot *bot, int64_t step) {
    if (step != bot->seat.step + 1) {
        bots_error(bot, "step_order", "step %" PRId64 " of battle %s came after step %" PRId64,
                   step, bots_record_id(bot->seat.record), bot->seat.step);
    }
    if (bot->swarm->checks) {
        bots_count(bot, BOTS_STEPS_CHECKED);
    }

    bots_record_count_step(bot, step);
    bot->seat.step = step;
    close_prompt(bot);
    expect_news_within(bot, 0);
}

void bots_fight_take_result(bots_bot *bot, const cJSON *message) {
    if (!is_in(bot, battle_of(message))) {
        bots_error(bot, "step_order", "it is not in battle %s", battle_of(message));
        return;
    }

    if (bots_checks_fairness(bot)) {
        bots_fairness_take_result(bot, message, bot->seat.answered);
    }

    int64_t step = json_integer_or(message, "step", 0);
    bots_fight_finish_step(bot, step);
    if (bot->swarm->checks) {
        bots_record_step_told(bot, step, json_member(message, "events"), bot->skimmed);
    }
}

static void rest(bots_bot *bot) {
    bots_group *group = bot->group;
    bots_fight_forget(bot);
    group->free_at_ms =
        bots_now_ms(bot->swarm) + (uint64_t)bots_draw_ms(bot->swarm, group->role->rest);
    bots_group_nudge(group);
}

static void check_outcome(const bots_bot *bot, const char *outcome) {
    int side = bot->seat.view;

    if (text_equal(outcome, "victory") || text_equal(outcome, "defeat")) {
        bots_record_winner_told(bot, text_equal(outcome, "victory") ? side : 1 - side);
    } else if (text_equal(outcome, "draw")) {
        bots_record_winner_told(bot, BOTS_NO_WINNER);
    } else if (!text_equal(outcome, "fled")) {
        bots_error(bot, "aborted", "battle %s ended as \"%s\"", bots_record_id(bot->seat.record),
                   outcome);
    }
}

void bots_fight_take_end(bots_bot *bot, const cJSON *message) {
    const char *battle = battle_of(message);
    const char *outcome = json_string_or(message, "outcome", "");
    uint64_t end = bots_digest_join(bots_digest_text(outcome),
                                    bots_digest_json(json_member(message, "rewards")));
    bool seated = is_in(bot, battle);

    // At each login the last end is repeated, and it may be of a battle that the bot never saw.
    if (!seated && bots_digest_text(battle) == bot->last_battle) {
        if (bot->ready || end != bot->last_end) {
            bots_error(bot, bot->ready ? "ended_twice" : "end_differs",
                       "battle %s ended again, as %s", battle, outcome);
        }
        return;
    }
    if (!seated && bot->ready) {
        bots_error(bot, "ended_twice", "battle %s ended, and it was not in it", battle);
        return;
    }

    bot->last_battle = bots_digest_text(battle);
    bot->last_end = end;
    bots_labels_add(&bot->swarm->tally->outcomes, outcome);
    bots_audit_credit(bot, message);
    if (bots_checks_fairness(bot)) {
        bots_fairness_take_end(bot, message);
    }
    bots_count_battle(bot);
    if (seated) {
        check_outcome(bot, outcome);
        bots_audit_battle(bot, !text_equal(outcome, "fled"));
        rest(bot);
    }
}

void bots_fight_take_watch_end(bots_bot *bot, const cJSON *message) {
    if (!bot->seat.watching || !is_in(bot, battle_of(message))) {
        return;
    }
    if (text_equal(json_string_or(message, "reason", ""), "ended")) {
        bots_record_winner_told(
            bot, (int)(json_integer_or(message, "winner", BOTS_NO_WINNER) % (BOTS_NO_WINNER + 1)));
    }
    rest(bot);
}

void bots_fight_disconnect(bots_bot *bot) {
    if (bot->seat.record == NULL || bot->seat.watching) {
        bots_fight_forget(bot);
        return;
    }

    uv_timer_stop(&bot->thinking);
    bots_record_held_up(bot);
    bot->seat.confirmed = false;
    bot->seat.answered = false;
    bot->seat.leaving = false;
}

void bots_fight_check_return(bots_bot *bot) {
    if (bot->seat.record == NULL || bot->seat.confirmed) {
        return;
    }

    // A person may have led the party through further battles, whose ends took this one's place.
    if (bot->group->activity != BOTS_COMPANY) {
        bots_error(bot, "battle_lost",
                   "battle %s, seen to step %" PRId64 ", neither resumed nor ended",
                   bots_record_id(bot->seat.record), bot->seat.step);
    }
    bots_fight_forget(bot);
}
