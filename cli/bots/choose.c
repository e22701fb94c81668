// Answering a prompt, from what it lists as legal and nothing else. A state, if the bot keeps one,
// only makes the choice better.

#include <math.h>

#include "base/text.h"
#include "cli/bots/record.h"
#include "clients/c/ground.h"

enum {
    DECIMALS = 2,
    HUNDRED = 100,
    WANDER_METRES = 10,
};

// How likely each policy is to draw a skill of a slot. Fleeing is among the `other`.
static const struct {
    const char *slot;
    size_t random;
    size_t skilled;
} weights[] = {
    {"basic", 30, 1}, {"skill", 30, 4}, {"ultimate", 30, 50},
    {"item", 10, 0},  {"move", 10, 0},  {"other", 1, 0},
};

static bots_policy policy_of(const bots_bot *bot) {
    return (bots_policy)bot->group->role->policy;
}

static size_t weight_of(const bots_bot *bot, const cJSON *skill) {
    for (size_t i = 0; i < COUNT_OF(weights) && policy_of(bot) != BOTS_BASIC; i++) {
        if (text_equal(weights[i].slot, json_string_or(skill, "slot", ""))) {
            return policy_of(bot) == BOTS_RANDOM ? weights[i].random : weights[i].skilled;
        }
    }
    return 0;
}

// The first legal card, or else skill, stands until the draw replaces it.
static const cJSON *choose_skill(bots_bot *bot, const cJSON *skills) {
    const cJSON *chosen = NULL;
    size_t total = 0;

    JSON_EACH (skill, skills) {
        if (json_member(skill, "disabled") != NULL) {
            continue;
        }
        size_t weight = weight_of(bot, skill);
        total += weight;
        bool is_first_card =
            json_member(skill, "pile") != NULL && total == 0 && json_member(chosen, "pile") == NULL;
        if (chosen == NULL || is_first_card ||
            (weight > 0 && bots_pick(bot->swarm, total) < weight)) {
            chosen = skill;
        }
    }
    return chosen;
}

static const cJSON *choose_entry(bots_bot *bot, const cJSON *list) {
    size_t count = policy_of(bot) == BOTS_BASIC ? 1 : (size_t)cJSON_GetArraySize(list);
    return cJSON_GetArrayItem(list, (int)bots_pick(bot->swarm, count));
}

static double health_of(const bots_bot *bot, const cJSON *target) {
    int64_t id = 0;
    const cJSON *unit = json_as_integer(target, &id) ? bots_record_unit(bot, id) : NULL;
    return json_number_or(unit, "hp", 1) / fmax(json_number_or(unit, "max_hp", 1), 1);
}

// The most wounded is the one to finish, and the one to heal.
static const cJSON *choose_target(bots_bot *bot, const cJSON *targets) {
    const cJSON *chosen = choose_entry(bot, targets);

    if (policy_of(bot) != BOTS_SKILLED) {
        return chosen;
    }
    JSON_EACH (target, targets) {
        chosen = health_of(bot, target) < health_of(bot, chosen) ? target : chosen;
    }
    return chosen;
}

// Where a living enemy stands, or else somewhere near `from`.
static ground_point choose_point(bots_bot *bot, ground_point from) {
    ground_point chosen = {
        from.x + (double)bots_pick(bot->swarm, 2 * WANDER_METRES + 1) - WANDER_METRES,
        from.y + (double)bots_pick(bot->swarm, 2 * WANDER_METRES + 1) - WANDER_METRES};
    size_t seen = policy_of(bot) == BOTS_RANDOM ? 1 : 0;

    JSON_EACH (unit, json_member(bots_record_state(bot), "units")) {
        if (json_integer_or(unit, "side", 0) != bot->seat.view &&
            json_boolean_or(unit, "alive", true) && bots_pick(bot->swarm, ++seen) == 0) {
            chosen = ground_point_of(unit);
        }
    }
    return chosen;
}

static int64_t onto_ground(double value, double extent) {
    double edge = fmin(extent / 2, (double)INT32_MAX);
    return (int64_t)(fmax(-edge, fmin(edge, value)) * HUNDRED);
}

static void write_position(bots_bot *bot, const cJSON *legal, buffer *out) {
    ground_point to = ground_within_range(legal, choose_point(bot, ground_point_of(legal)));

    json_object(out, "position");
    json_decimal(out, "x", onto_ground(to.x, json_number_or(legal, "width", INFINITY)), DECIMALS);
    json_decimal(out, "y", onto_ground(to.y, json_number_or(legal, "height", INFINITY)), DECIMALS);
    json_object_end(out);
}

static void write_aim(bots_bot *bot, int64_t unit, const cJSON *skill, buffer *out) {
    const char *aim = json_string_or(skill, "aim", "unit");
    int64_t target = 0;

    if (text_equal(aim, "position")) {
        write_position(bot, json_member(skill, "position"), out);
    } else if (text_equal(aim, "direction")) {
        ground_point from = ground_point_of(bots_record_unit(bot, unit));
        ground_point to = choose_point(bot, from);
        json_integer(out, "direction", lround(ground_direction(from, to)));
    } else if (text_equal(aim, "option")) {
        const char *option = cJSON_GetStringValue(choose_entry(bot, json_member(skill, "options")));
        json_string(out, "option", option != NULL ? option : "");
    } else if (json_as_integer(choose_target(bot, json_member(skill, "targets")), &target)) {
        json_integer(out, "target", target);
    }
}

// Each candidate in turn is taken with the chance that leaves every set of that size as likely.
static void write_picks(bots_bot *bot, int64_t unit, const cJSON *pick, buffer *out) {
    int64_t offered = cJSON_GetArraySize(json_member(pick, "from"));
    int64_t wanted = json_integer_or(pick, policy_of(bot) == BOTS_BASIC ? "at_least" : "count", 0);

    json_object(out, NULL);
    json_integer(out, "unit", unit);
    json_array(out, "picks");
    for (int64_t place = 0; place < offered && wanted > 0; place++) {
        if (policy_of(bot) == BOTS_BASIC ||
            (int64_t)bots_pick(bot->swarm, (size_t)(offered - place)) < wanted) {
            json_integer(out, NULL, place);
            wanted--;
        }
    }
    json_array_end(out);
    json_object_end(out);
}

static bool is_contested(const cJSON *skill) {
    return json_member(skill, "item") != NULL || json_boolean_or(skill, "shared", false);
}

// The first legal skill that no other command can stand in the way of, or else the first legal one.
static const cJSON *choose_thrifty_skill(const cJSON *skills) {
    const cJSON *chosen = NULL;
    JSON_EACH (skill, skills) {
        if (json_member(skill, "disabled") == NULL &&
            (chosen == NULL || (is_contested(chosen) && !is_contested(skill)))) {
            chosen = skill;
        }
    }
    return chosen;
}

// Returns whether any of the commands is contested.
static bool write_commands(bots_bot *bot, const cJSON *prompt, bool thrifty, buffer *out) {
    bool contested = false;
    JSON_EACH (choice, json_member(prompt, "units")) {
        int64_t unit = json_integer_or(choice, "unit", 0);
        if (json_member(choice, "pick") != NULL && json_member(choice, "chosen") == NULL) {
            write_picks(bot, unit, json_member(choice, "pick"), out);
        }

        const cJSON *skills = json_member(choice, "skills");
        const cJSON *skill = thrifty ? choose_thrifty_skill(skills) : choose_skill(bot, skills);
        if (skill == NULL || json_member(choice, "chosen") != NULL) {
            continue;
        }

        contested = contested || is_contested(skill);
        json_object(out, NULL);
        json_integer(out, "unit", unit);
        json_string(out, "skill", json_string_or(skill, "skill", ""));
        if (json_member(skill, "instance") != NULL) {
            json_integer(out, "instance", json_integer_or(skill, "instance", 0));
        }
        write_aim(bot, unit, skill, out);
        json_object_end(out);
    }
    return contested;
}

void bots_choose(bots_bot *bot, const cJSON *prompt) {
    bot->actions.length = 0;
    bot->thrifty_actions.length = 0;
    if (write_commands(bot, prompt, false, &bot->actions)) {
        write_commands(bot, prompt, true, &bot->thrifty_actions);
    }
}
