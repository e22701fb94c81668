// Commands: judging them, and making them from intents.
#include "battle/decision/command.h"
#include "battle/decision/aim_square.h"
#include "battle/decision/legal.h"
#include "battle/decision/question.h"

#define FULL_TURN (360 * FIXED_ONE)

enum {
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

// Among like skills, with no instance to tell them apart, one that can be used comes first.
static bool find_offer(engine *run, const unit *who, const skill_row *row, int instance,
                       offer *use) {
    const battle *state = run->state;
    bool is_found = false;
    offer each;
    for (size_t place = 0; legal_next_offer(state, who, state->asked, &place, &each);) {
        if (each.row != row || (instance != 0 && instance != skills_instance(state, each.skill)) ||
            !legal_is_listed(run, &each)) {
            continue;
        }
        aims targets;
        if (!state->room.instances || instance != 0 ||
            legal_disabled(run, &each, state->asked, &targets) == NULL) {
            *use = each;
            return true;
        }
        *use = is_found ? *use : each;
        is_found = true;
    }
    return is_found;
}

// A queued command is for a later moment, so all that counts is that the unit has the skill.
static bool find_own(const battle *state, const unit *who, const skill_row *row, int instance,
                     offer *use) {
    size_t known = skills_find_instance(who, row, instance);
    *use = offer_make(who, known, row);
    return known != NOT_KNOWN ||
           (instance == 0 && row->item != NULL && unit_find_item(state, who, row->item) != NULL);
}

static bool aim_at_unit(engine *run, const offer *use, const battle_command *command,
                        const aims *targets, intent *plan, failure *why) {
    const battle *state = run->state;
    if (targets != NULL && legal_is_forced(state, use->who, targets)) {
        legal_aim(run, use, NULL, command->by, plan);
        return true;
    }
    if (command->target == BATTLE_NO_UNIT) {
        return failure_set_field(why, "target", "\"%s\" needs a target.", use->row->head.id);
    }

    const unit *target = unit_by_id(state, command->target);
    unit_set legal = targets != NULL ? targets->units
                                     : state->line.present & ~unit_set_hidden_from(state, use->who);
    if ((legal & unit_set_of(target)) == 0) {
        return failure_set_field(why, "target", "Unit %d is not a legal target of \"%s\".",
                                 command->target, use->row->head.id);
    }
    legal_aim(run, use, target, command->by, plan);
    return true;
}

static bool is_in_range(engine *run, const offer *use, const intent *plan) {
    if (aim_square_applies(run->state, use->row)) {
        return aim_square_is_legal(run, use, plan->point);
    }
    return space_distance(use->who->position, plan->point) - RANGE_SLACK <= legal_range(run, use);
}

static bool aim_at_position(engine *run, const offer *use, const battle_command *command,
                            intent *plan, failure *why) {
    const stage_row *stage = run->state->stage;
    plan->point = space_on_ground(stage, (point){command->x, command->y});
    if (!space_is_same(plan->point, (point){command->x, command->y})) {
        return failure_set_field(why, "position", "That position is not on the ground.");
    }
    return command->kind == BATTLE_COMMAND_QUEUED || is_in_range(run, use, plan) ||
           failure_set_field(why, "position", "That position is %s.",
                             stage->grid != GRID_NONE ? "none of the legal squares"
                                                      : "out of range");
}

// `targets` are the legal ones, or NULL if any will do.
static bool take_aim(engine *run, const offer *use, const battle_command *command,
                     const aims *targets, intent *plan, failure *why) {
    const skill_row *row = use->row;
    if (row->aim == AIM_UNIT) {
        return aim_at_unit(run, use, command, targets, plan, why);
    }
    if (command->target != BATTLE_NO_UNIT) {
        return failure_set_field(why, "target", "\"%s\" takes no target.", row->head.id);
    }

    legal_aim(run, use, NULL, command->by, plan);
    switch (row->aim) {
    case AIM_POSITION:
        return aim_at_position(run, use, command, plan, why);
    case AIM_DIRECTION:
        if (command->x < -FULL_TURN || command->x > FULL_TURN) {
            return failure_set_field(why, "direction", "A direction is from -360 to 360 degrees.");
        }
        plan->point = space_at_angle(use->who->position, command->x, legal_range(run, use));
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
    offer use;
    if (row == NULL || !(is_queued ? find_own(run->state, who, row, command->instance, &use)
                                   : find_offer(run, who, row, command->instance, &use))) {
        failure_set_field(why, "skill", "That skill is not among the choices of unit %d.", who->id);
        return BATTLE_ILLEGAL_SKILL;
    }

    aims targets;
    const char *disabled =
        is_queued ? NULL : legal_disabled(run, &use, run->state->asked, &targets);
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

    return take_aim(run, &use, command, is_queued ? NULL : &targets, plan, why)
               ? BATTLE_LEGAL
               : BATTLE_ILLEGAL_TARGET;
}

battle_verdict command_judge(engine *run, const battle_command *command, intent *plan,
                             failure *why) {
    const unit *who = unit_by_id(run->state, command->unit);
    if ((unsigned)command->kind > BATTLE_COMMAND_PARTICIPATION ||
        (unsigned)command->by > BATTLE_BY_AI) {
        failure_set(why, "The command is of no known kind.");
        return BATTLE_MALFORMED;
    }
    if (who == NULL || !who->commanded) {
        failure_set_field(why, "unit", "Unit %d is not yours to command.", command->unit);
        return BATTLE_NOT_YOUR_UNIT;
    }

    *plan = (intent){.by = (uint8_t)command->by};
    if (command->kind == BATTLE_COMMAND_PARTICIPATION &&
        (command->target < 0 || command->target > FIXED_ONE)) {
        failure_set_field(why, "share", "A share is from 0 to 1.");
        return BATTLE_MALFORMED;
    }
    if (command->kind != BATTLE_COMMAND_CHOICE && command->kind != BATTLE_COMMAND_QUEUED) {
        return BATTLE_LEGAL;
    }
    bool is_choice = command->kind == BATTLE_COMMAND_CHOICE;
    if (is_choice ? (run->state->deciders & unit_bit(who)) == 0 : !who->alive) {
        failure_set_field(why, "unit", "Unit %d %s.", who->id,
                          is_choice ? "has no choice to make now" : "is out of the fight");
        return BATTLE_ILLEGAL_SKILL;
    }
    if (command->aim == BATTLE_AIM_PICKS) {
        return question_judge(run->state, who, command, why);
    }
    if (is_choice && command->skill == BATTLE_PASS && command->by != BATTLE_BY_PLAYER) {
        return BATTLE_LEGAL;
    }
    return judge_skill(run, who, command, plan, why);
}

bool command_is_ready(engine *run, const intent *plan) {
    offer use = offer_of_plan(run->state, plan);
    aims targets;
    if (use.row == NULL || skills_is_out_of_reach(run->state, use.skill) ||
        legal_disabled(run, &use, NULL, &targets) != NULL) {
        return false;
    }
    if (use.row->aim == AIM_UNIT) {
        return use.row->lost_target == LOST_RETARGET ||
               legal_can_target(run, &use, thing_as_unit(run->state, plan->target));
    }
    return use.row->aim != AIM_POSITION || is_in_range(run, &use, plan);
}

static battle_command command_of(engine *run, const unit *who, const intent *plan) {
    battle_command command = {.by = (battle_by)plan->by, .unit = who->id, .skill = BATTLE_PASS};
    const skill_row *row = thing_skill_row(run->state, plan->skill);
    if (row == NULL) {
        return command;
    }

    const unit *target = thing_as_unit(run->state, plan->target);
    command.skill = row->head.index;
    command.instance = skills_instance(run->state, plan->skill);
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

battle_command battle_choose(const battle *state, battle_commands given, int unit_id, battle_by by,
                             battle_workspace *work) {
    const unit *who = unit_deciding(state, unit_id);
    if (who == NULL) {
        return (battle_command){.by = by, .unit = unit_id, .skill = BATTLE_PASS};
    }
    if (question_is_open(state)) {
        return question_choose(state, who, by);
    }
    engine *run = engine_visit(work, state, unit_id);
    spending_note(run, given);
    intent plan = ai_choose(run, who, state->asked, by);
    return command_of(run, who, &plan);
}

static size_t list_squares(engine *run, const offer *use, const group *squares,
                           battle_command *commands, size_t count_max) {
    size_t count = squares->count < count_max ? squares->count : count_max;
    for (size_t i = 0; i < count; i++) {
        intent plan;
        legal_aim(run, use, NULL, BATTLE_BY_PLAYER, &plan);
        plan.point = thing_square_centre(run->state, squares->at[i]);
        commands[i] = command_of(run, use->who, &plan);
    }
    return count;
}

// Writes the commands that use one skill.
static size_t list_commands(engine *run, const offer *use, battle_command *commands,
                            size_t count_max) {
    const skill_row *row = use->row;
    aims legal;
    if (legal_disabled(run, use, run->state->asked, &legal) != NULL) {
        return 0;
    }
    if (aim_square_applies(run->state, row)) {
        return list_squares(run, use, &legal.list, commands, count_max);
    }
    if (row->aim == AIM_POSITION || row->aim == AIM_DIRECTION) {
        legal_targets(run, use, &legal);
    }

    const group *targets = aims_list(run->state, &legal);
    bool by_target = row->aim == AIM_UNIT && !legal_is_forced(run->state, use->who, &legal);
    size_t count = row->aim == AIM_OPTION ? row->options.count : 1;
    count = by_target ? targets->count : count;
    count = count < count_max ? count : count_max;

    for (size_t i = 0; i < count; i++) {
        bool has_target = i < targets->count && (by_target || row->aim != AIM_UNIT);
        intent plan;
        legal_aim(run, use, has_target ? thing_as_unit(run->state, targets->at[i]) : NULL,
                  BATTLE_BY_PLAYER, &plan);
        plan.option = (int16_t)(row->aim == AIM_OPTION ? row->options.at[i] : PACK_NO_TAG);
        commands[i] = command_of(run, use->who, &plan);
    }
    return count;
}

size_t battle_legal_commands(const battle *state, int unit_id, battle_command *commands,
                             size_t count_max, battle_workspace *work) {
    const unit *who = unit_deciding(state, unit_id);
    if (who == NULL) {
        return 0;
    }
    if (question_is_open(state)) {
        return question_list_commands(state, who, commands, count_max);
    }
    engine *run = engine_visit(work, state, 0);
    size_t count = 0;
    offer use;
    for (size_t place = 0; legal_next_offer(state, who, state->asked, &place, &use);) {
        count += list_commands(run, &use, commands + count, count_max - count);
    }
    return count;
}
