// Commands: judging them, making them from intents, and their stored form.
#include "base/codec.h"
#include "battle/engine.h"

#define FULL_TURN (360 * FIXED_ONE)

enum {
    COMMANDS_VERSION = 1,
    RANGE_SLACK = 2, // Ten-thousandths of a metre that rounding may add to a point at full range.
};

static const battle_aim aim_given[] = {
    [AIM_UNIT] = BATTLE_AIM_PLAIN,          [AIM_POSITION] = BATTLE_AIM_POSITION,
    [AIM_DIRECTION] = BATTLE_AIM_DIRECTION, [AIM_OPTION] = BATTLE_AIM_OPTION,
    [AIM_NONE] = BATTLE_AIM_PLAIN,
};

static const char *explain(const char *disabled) {
    static const char *const reasons[][2] = {
        {"restricted", "a status forbids it"}, {"casting", "the unit is busy with another skill"},
        {"cooldown", "it is cooling down"},    {"cost", "the unit cannot pay its cost"},
        {"item", "the bag has none left"},     {"condition", "its condition is not met"},
    };
    for (size_t i = 0; i < COUNT_OF(reasons); i++) {
        if (strcmp(disabled, reasons[i][0]) == 0) {
            return reasons[i][1];
        }
    }
    return "it has no target";
}

static thing find_offer(engine *run, const unit *who, const skill_row *row) {
    offers found;
    legal_offers(run, who, run->state->asked, &found);
    for (size_t i = 0; i < found.count; i++) {
        if (thing_skill_row(run->state, found.skills[i]) == row) {
            return legal_is_listed(run, found.skills[i]) ? found.skills[i] : NOTHING;
        }
    }
    return NOTHING;
}

// A queued command is for a later moment, so all that counts is that the unit has the skill.
static thing find_own(const battle *state, const unit *who, const skill_row *row) {
    size_t known = unit_find_skill(who, row);
    bool is_in_bag = row->item != NULL && unit_find_item(state, who, row->item) != NULL;
    return known != NOT_KNOWN || is_in_bag ? thing_of_skill(who, known, (size_t)row->head.index)
                                           : NOTHING;
}

static bool aim_at_unit(engine *run, const battle_command *command, const group *targets,
                        intent *plan, failure *why) {
    const unit *who = thing_unit(run->state, plan->skill);
    const char *name = thing_skill_row(run->state, plan->skill)->head.id;
    if (targets != NULL && legal_is_forced(run, who, targets)) {
        return true;
    }
    if (command->target == BATTLE_NO_UNIT) {
        return failure_set_field(why, "target", "\"%s\" needs a target.", name);
    }

    const unit *target = unit_by_id(run->state, command->target);
    if (target == NULL || target->presence != UNIT_PRESENT || !unit_can_see(who, target) ||
        (targets != NULL && !group_has(targets, thing_of_unit(target)))) {
        return failure_set_field(why, "target", "Unit %d is not a legal target of \"%s\".",
                                 command->target, name);
    }
    *plan = legal_aim(run, plan->skill, target, command->by);
    return true;
}

static bool is_in_range(engine *run, const intent *plan) {
    const unit *who = thing_unit(run->state, plan->skill);
    return space_distance(who->position, plan->point) - RANGE_SLACK <=
           legal_range(run, plan->skill);
}

static bool aim_at_position(engine *run, const battle_command *command, intent *plan,
                            failure *why) {
    plan->point = space_on_ground(run->state->stage, (point){command->x, command->y});
    if (plan->point.x != command->x || plan->point.y != command->y) {
        return failure_set_field(why, "position", "That position is not on the ground.");
    }
    return command->kind == BATTLE_COMMAND_QUEUED || is_in_range(run, plan) ||
           failure_set_field(why, "position", "That position is out of range.");
}

// `targets` are the legal ones, or NULL if any will do.
static bool take_aim(engine *run, const battle_command *command, const group *targets, intent *plan,
                     failure *why) {
    const skill_row *row = thing_skill_row(run->state, plan->skill);
    if (row->aim != AIM_UNIT && command->target != BATTLE_NO_UNIT) {
        return failure_set_field(why, "target", "\"%s\" takes no target.", row->head.id);
    }

    switch (row->aim) {
    case AIM_UNIT:
        return aim_at_unit(run, command, targets, plan, why);
    case AIM_POSITION:
        return aim_at_position(run, command, plan, why);
    case AIM_DIRECTION:
        if (command->x < -FULL_TURN || command->x > FULL_TURN) {
            return failure_set_field(why, "direction", "A direction is from -360 to 360 degrees.");
        }
        plan->point = space_at_angle(thing_unit(run->state, plan->skill)->position, command->x,
                                     legal_range(run, plan->skill));
        return true;
    case AIM_OPTION:
        if (!skill_has_option(row, command->option)) {
            return failure_set_field(why, "option", "\"%s\" has no such option.", row->head.id);
        }
        plan->option = (int16_t)command->option;
        return true;
    default:
        return true;
    }
}

static battle_verdict judge_skill(engine *run, const unit *who, const battle_command *command,
                                  intent *plan, failure *why) {
    bool is_queued = command->kind == BATTLE_COMMAND_QUEUED;
    const skill_row *row = pack_row(run->pack, TABLE_SKILLS, (size_t)command->skill);
    thing skill = NOTHING;
    if (row != NULL) {
        skill = is_queued ? find_own(run->state, who, row) : find_offer(run, who, row);
    }
    if (skill == NOTHING) {
        failure_set_field(why, "skill", "That skill is not among the choices of unit %d.", who->id);
        return BATTLE_ILLEGAL_SKILL;
    }

    group targets;
    const char *disabled =
        is_queued ? NULL : legal_disabled(run, skill, run->state->asked, &targets);
    if (disabled != NULL) {
        failure_set_field(why, "skill", "Unit %d cannot use \"%s\" now: %s.", who->id, row->head.id,
                          explain(disabled));
        return BATTLE_ILLEGAL_SKILL;
    }
    if (command->aim != aim_given[row->aim]) {
        bool is_plain = aim_given[row->aim] == BATTLE_AIM_PLAIN;
        failure_set_field(why, is_plain ? "target" : pack_aim_names[row->aim], "\"%s\" needs %s%s.",
                          row->head.id, is_plain ? "no position, direction or option" : "its ",
                          is_plain ? "" : pack_aim_names[row->aim]);
        return BATTLE_MALFORMED;
    }

    *plan = legal_aim(run, skill, NULL, command->by);
    return take_aim(run, command, is_queued ? NULL : &targets, plan, why) ? BATTLE_LEGAL
                                                                          : BATTLE_ILLEGAL_TARGET;
}

battle_verdict command_judge(engine *run, const battle_command *command, intent *plan,
                             failure *why) {
    const unit *who = unit_by_id(run->state, command->unit);
    if ((unsigned)command->kind > BATTLE_COMMAND_WITHDRAW || (unsigned)command->by > BATTLE_BY_AI) {
        failure_set(why, "The command is of no known kind.");
        return BATTLE_MALFORMED;
    }
    if (who == NULL || !who->commanded) {
        failure_set_field(why, "unit", "Unit %d is not yours to command.", command->unit);
        return BATTLE_NOT_YOUR_UNIT;
    }

    *plan = (intent){.by = (uint8_t)command->by};
    if (command->kind == BATTLE_COMMAND_SURRENDER || command->kind == BATTLE_COMMAND_WITHDRAW) {
        return BATTLE_LEGAL;
    }
    bool is_choice = command->kind == BATTLE_COMMAND_CHOICE;
    if (is_choice ? (run->state->deciders & unit_bit(who)) == 0 : !who->alive) {
        failure_set_field(why, "unit", "Unit %d %s.", who->id,
                          is_choice ? "has no choice to make now" : "is out of the fight");
        return BATTLE_ILLEGAL_SKILL;
    }
    if (is_choice && command->skill == BATTLE_PASS && command->by != BATTLE_BY_PLAYER) {
        return BATTLE_LEGAL;
    }
    return judge_skill(run, who, command, plan, why);
}

bool command_is_ready(engine *run, const intent *plan) {
    if (plan->skill == NOTHING || legal_disabled(run, plan->skill, NULL, NULL) != NULL) {
        return false;
    }
    const skill_row *row = thing_skill_row(run->state, plan->skill);
    if (row->aim == AIM_UNIT) {
        return row->lost_target == LOST_RETARGET ||
               legal_can_target(run, plan->skill, thing_as_unit(run->state, plan->target));
    }
    return row->aim != AIM_POSITION || is_in_range(run, plan);
}

static battle_command command_of(engine *run, const unit *who, const intent *plan) {
    battle_command command = {.by = (battle_by)plan->by, .unit = who->id, .skill = BATTLE_PASS};
    const skill_row *row = thing_skill_row(run->state, plan->skill);
    if (row == NULL) {
        return command;
    }

    const unit *target = thing_as_unit(run->state, plan->target);
    command.skill = row->head.index;
    command.target = target != NULL ? target->id : BATTLE_NO_UNIT;
    command.aim = aim_given[row->aim];
    if (row->aim == AIM_POSITION) {
        point spot = space_on_ground(run->state->stage, plan->point);
        command.x = spot.x;
        command.y = spot.y;
    } else if (row->aim == AIM_DIRECTION) {
        command.x = space_bearing(who->position, plan->point);
    } else if (row->aim == AIM_OPTION) {
        command.option = plan->option;
    }
    return command;
}

battle_verdict battle_check(const battle *state, int seat_index, const battle_command *command,
                            battle_workspace *work, failure *why) {
    const unit *who = unit_by_id(state, command->unit);
    if (who == NULL || who->seat != seat_index) {
        failure_set_field(why, "unit", "Unit %d is not yours to command.", command->unit);
        return BATTLE_NOT_YOUR_UNIT;
    }
    intent plan;
    return command_judge(engine_visit(work, state, 0), command, &plan, why);
}

battle_command battle_choose(const battle *state, int unit_id, battle_by by,
                             battle_workspace *work) {
    const unit *who = unit_deciding(state, unit_id);
    if (who == NULL) {
        return (battle_command){.by = by, .unit = unit_id, .skill = BATTLE_PASS};
    }
    engine *run = engine_visit(work, state, unit_id);
    intent plan = ai_choose(run, who, state->asked, by);
    return command_of(run, who, &plan);
}

// Writes the commands that use one skill.
static size_t list_commands(engine *run, const unit *who, thing skill, battle_command *commands,
                            size_t count_max) {
    const skill_row *row = thing_skill_row(run->state, skill);
    group targets;
    if (legal_disabled(run, skill, run->state->asked, &targets) != NULL) {
        return 0;
    }

    bool by_target = row->aim == AIM_UNIT && !legal_is_forced(run, who, &targets);
    size_t count = row->aim == AIM_OPTION ? row->options.count : 1;
    count = by_target ? targets.count : count;
    count = count < count_max ? count : count_max;
    if (row->aim == AIM_POSITION || row->aim == AIM_DIRECTION) {
        legal_targets(run, skill, &targets);
    }

    for (size_t i = 0; i < count; i++) {
        bool has_target = i < targets.count && (by_target || row->aim != AIM_UNIT);
        intent plan =
            legal_aim(run, skill, has_target ? thing_as_unit(run->state, targets.at[i]) : NULL,
                      BATTLE_BY_PLAYER);
        plan.option = (int16_t)(row->aim == AIM_OPTION ? row->options.at[i] : PACK_NO_TAG);
        commands[i] = command_of(run, who, &plan);
    }
    return count;
}

size_t battle_legal_commands(const battle *state, int unit_id, battle_command *commands,
                             size_t count_max, battle_workspace *work) {
    const unit *who = unit_deciding(state, unit_id);
    if (who == NULL) {
        return 0;
    }
    engine *run = engine_visit(work, state, 0);
    offers found;
    legal_offers(run, who, state->asked, &found);

    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        count += list_commands(run, who, found.skills[i], commands + count, count_max - count);
    }
    return count;
}

void battle_commands_save(const battle_command *commands, size_t count, buffer *out) {
    codec_put_unsigned(out, COMMANDS_VERSION);
    codec_put_unsigned(out, count);
    for (const battle_command *command = commands; count-- > 0; command++) {
        codec_put_unsigned(out, command->kind);
        codec_put_unsigned(out, command->by);
        codec_put_signed(out, command->unit);
        codec_put_signed(out, command->skill);
        codec_put_signed(out, command->target);
        codec_put_unsigned(out, command->aim);
        if (command->aim != BATTLE_AIM_PLAIN) {
            codec_put_signed(out, command->option);
            codec_put_signed(out, command->x);
            codec_put_signed(out, command->y);
        }
    }
}

static int get_int(codec_reader *in) {
    int64_t value = codec_get_signed(in);
    in->failed = in->failed || value < INT32_MIN || value > INT32_MAX;
    return in->failed ? 0 : (int)value;
}

bool battle_commands_load(slice bytes, battle_command *commands, size_t count_max, size_t *count) {
    codec_reader in = {.rest = bytes};
    bool is_known = codec_get_unsigned(&in, COMMANDS_VERSION) == COMMANDS_VERSION;
    *count = codec_get_unsigned(&in, count_max);

    for (size_t i = 0; i < *count; i++) {
        battle_command *command = &commands[i];
        *command = (battle_command){
            .kind = (battle_command_kind)codec_get_unsigned(&in, BATTLE_COMMAND_WITHDRAW)};
        command->by = (battle_by)codec_get_unsigned(&in, BATTLE_BY_TRIGGER);
        command->unit = get_int(&in);
        command->skill = get_int(&in);
        command->target = get_int(&in);
        command->aim = (battle_aim)codec_get_unsigned(&in, BATTLE_AIM_OPTION);
        if (command->aim != BATTLE_AIM_PLAIN) {
            command->option = get_int(&in);
            command->x = codec_get_signed(&in);
            command->y = codec_get_signed(&in);
        }
    }
    return is_known && !in.failed && in.rest.length == 0;
}
