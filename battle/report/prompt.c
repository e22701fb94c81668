// A player's choices, with all that a client needs to offer them.
#include "battle/decision/aim_square.h"
#include "battle/decision/legal.h"
#include "battle/decision/question.h"
#include "battle/decision/skill_area.h"
#include "battle/formula/evaluate.h"
#include "battle/report/tell.h"

static void describe_targets(engine *run, const aims *targets) {
    battle_member *list = tell_list(run, BATTLE_KEY_TARGETS);
    if (targets->is_listed) {
        for (size_t i = 0; targets->units != 0 && i < targets->list.count; i++) {
            tell_integer(run, BATTLE_NO_KEY, thing_as_unit(run->state, targets->list.at[i])->id);
        }
    } else {
        for (unit_set left = targets->units; left != 0;) {
            tell_integer(run, BATTLE_NO_KEY, unit_set_take(run->state, &left)->id);
        }
    }
    tell_end(run, list);
}

static void describe_squares(engine *run, const aims *targets) {
    battle_member *list = tell_list(run, BATTLE_KEY_SQUARES);
    for (size_t i = 0; targets->is_listed && i < targets->list.count; i++) {
        battle_member *square = tell_object(run, BATTLE_NO_KEY);
        tell_point(run, thing_square_centre(run->state, targets->list.at[i]));
        tell_end(run, square);
    }
    tell_end(run, list);
}

static void describe_aim(engine *run, const offer *use, const aims *targets) {
    const skill_row *row = use->row;
    if (row->aim == AIM_POSITION) {
        fixed range = legal_range(run, use);
        battle_member *reach = tell_object(run, BATTLE_KEY_POSITION);
        tell_point(run, use->who->position);
        if (range != FIXED_MAX) {
            tell_number(run, BATTLE_KEY_RANGE, range);
        }
        tell_number(run, BATTLE_KEY_WIDTH, run->state->stage->width);
        tell_number(run, BATTLE_KEY_HEIGHT, run->state->stage->height);
        if (aim_square_applies(run->state, row)) {
            describe_squares(run, targets);
        }
        tell_end(run, reach);
    } else if (row->aim == AIM_OPTION) {
        battle_member *list = tell_list(run, BATTLE_KEY_OPTIONS);
        for (size_t i = 0; i < row->options.count; i++) {
            tell_text(run, BATTLE_NO_KEY, run->pack->tags.at[row->options.at[i]]);
        }
        tell_end(run, list);
    }
}

static void tell_if_positive(engine *run, battle_key key, fixed value) {
    if (value > 0) {
        tell_number(run, key, value);
    }
}

static void describe_offered_area(engine *run, const offer *use) {
    const skill_area *covered = &use->row->area;
    context at;
    context_of_offer(use, &at);
    area measured = skill_area_measure(run, covered, &at);

    battle_member *told = tell_object(run, BATTLE_KEY_AREA);
    tell_name(run, BATTLE_KEY_SHAPE, pack_shape_names[covered->shape.kind]);
    tell_name(run, BATTLE_KEY_AT, covered->anchor == ANCHOR_CASTER ? "unit" : "aim");
    tell_if_positive(run, BATTLE_KEY_RADIUS, measured.radius);
    if (covered->shape.length != NULL) {
        tell_number(run, BATTLE_KEY_LENGTH, measured.length);
    }
    tell_if_positive(run, BATTLE_KEY_WIDTH, measured.width);
    tell_if_positive(run, BATTLE_KEY_ANGLE, measured.angle);
    if (use->row->aim == AIM_DIRECTION) {
        tell_number(run, BATTLE_KEY_DISTANCE, legal_range(run, use));
    }
    tell_end(run, told);
}

static void describe_cost(engine *run, const offer *use) {
    context at;
    context_of_offer(use, &at);
    row_map cost = use->row->cost;

    battle_member *told = tell_object(run, BATTLE_KEY_COST);
    for (size_t i = 0; i < cost.count; i++) {
        tell_under(run, cost.at[i].row,
                   evaluate(&(reader){.run = run, .at = &at}, cost.at[i].value));
    }
    tell_end(run, told);
}

static void describe_own_values(engine *run, const fixed *values) {
    const resource_list *kept = &run->state->resources[SCOPE_SKILL];
    tell_if_positive(run, BATTLE_KEY_COOLDOWN, values[SKILL_COOLDOWN]);
    if (kept->count > SKILL_BUILT_INS) {
        battle_member *told = tell_object(run, BATTLE_KEY_VALUES);
        for (size_t i = SKILL_BUILT_INS; i < kept->count; i++) {
            const resource_row *row = kept->at[i];
            if (row->visible != VISIBLE_NONE && resource_is_own(kept, values, i)) {
                tell_under(run, &row->head, values[i]);
            }
        }
        tell_end(run, told);
    }
}

// What it takes to use the skill.
static void describe_terms(engine *run, const offer *use) {
    const battle *state = run->state;
    const skill_row *row = use->row;
    if (row->cost.count > 0) {
        describe_cost(run, use);
    }
    size_t known = thing_known_index(use->skill);
    if (known < use->who->skill_count) {
        describe_own_values(run, unit_skill_values(state, use->who, known));
    }
    if (offer_takes_item(use)) {
        const bag_entry *held = unit_find_item(state, use->who, row->item);
        tell_name(run, BATTLE_KEY_ITEM, row->item->head.id);
        tell_integer(run, BATTLE_KEY_COUNT, held != NULL ? held->count : 0);
    }
    if (row->has_shared_cost) {
        tell_flag(run, BATTLE_KEY_SHARED, true);
    }
    if (legal_is_free(state, row)) {
        tell_flag(run, BATTLE_KEY_FREE, true);
    }
}

static void describe_offer(engine *run, const offer *use, bool cuts_in) {
    const skill_row *row = use->row;
    aims targets;
    const char *disabled = legal_disabled(run, use, cuts_in ? NULL : run->state->asked, &targets);

    // A cut-in can be queued before it is ready, so it has its targets even while it is disabled.
    if (cuts_in && disabled != NULL && row->aim == AIM_UNIT) {
        legal_targets(run, use, &targets);
    } else if (cuts_in && disabled != NULL && aim_square_applies(run->state, row)) {
        aim_square_list(run, use, &targets.list);
        targets.is_listed = true;
    }
    bool is_forced = !cuts_in && legal_is_forced(run->state, use->who, &targets);
    if (is_forced) {
        targets.units = 0;
    }

    battle_member *entry = tell_object(run, BATTLE_NO_KEY);
    tell_name(run, BATTLE_KEY_SKILL, row->head.id);
    if (run->state->room.instances) {
        describe_instance(run, use->skill, ALL_VIEWS);
    }
    tell_text(run, BATTLE_KEY_NAME, row->head.name);
    tell_name(run, BATTLE_KEY_SLOT, pack_slot_names[row->slot]);
    tell_name(run, BATTLE_KEY_AIM, pack_aim_names[is_forced ? AIM_NONE : row->aim]);
    describe_targets(run, &targets);
    describe_aim(run, use, &targets);
    if (row->area.shape.kind != SHAPE_NONE) {
        describe_offered_area(run, use);
    }
    describe_terms(run, use);
    if (disabled != NULL) {
        tell_name(run, BATTLE_KEY_DISABLED, disabled);
    }
    tell_end(run, entry);
}

// Lists the unit's skills for this decision, or those that cut in. Returns false if there are none.
static bool describe_offers(engine *run, const unit *who, bool cuts_in) {
    const effect_row *asked = cuts_in ? NULL : run->state->asked;
    battle_member *list = tell_list(run, BATTLE_KEY_SKILLS);
    offer use;
    for (size_t place = 0; who != NULL && tell_has_room(run) &&
                           legal_next_offer(run->state, who, asked, &place, &use);) {
        if ((!cuts_in || use.row->out_of_turn) && legal_is_listed(run, &use)) {
            describe_offer(run, &use, cuts_in);
        }
    }
    tell_end(run, list);
    return battle_record_inside(list).count > 0;
}

static void describe_candidate(engine *run, thing what, int side) {
    const battle *state = run->state;
    const skill_row *skill = thing_skill_row(state, what);
    const status *held = thing_as_status(state, what);
    const unit *who = thing_as_unit(state, what);
    if (who != NULL) {
        describe_name(run, who);
        tell_who(run, BATTLE_KEY_UNIT, who);
    } else if (skill != NULL) {
        tell_text(run, BATTLE_KEY_NAME, skill->head.name);
        tell_who(run, BATTLE_KEY_UNIT, thing_unit(state, what));
        tell_name(run, BATTLE_KEY_SKILL, skill->head.id);
        // As in the state, only its own side is told a skill's instance and level.
        bool is_own = thing_side(state, what) == side;
        const known_skill *known = is_own ? thing_known(state, what) : NULL;
        if (known != NULL && known_is_at_hand(known) && skills_instance(state, what) != 0) {
            tell_integer(run, BATTLE_KEY_INSTANCE, skills_instance(state, what));
        }
        if (is_own && skill->max_level > 1) {
            tell_integer(run, BATTLE_KEY_LEVEL, thing_level(state, what));
        }
    } else if (held != NULL) {
        tell_text(run, BATTLE_KEY_NAME, held->row->head.name);
        tell_unit(run, BATTLE_KEY_UNIT, held->holder);
        tell_name(run, BATTLE_KEY_STATUS, held->row->head.id);
    } else if (thing_kind_of(what) == THING_SEAT) {
        tell_integer(run, BATTLE_KEY_SEAT, thing_seat(state, what));
    } else if (thing_kind_of(what) == THING_SIDE) {
        tell_integer(run, BATTLE_KEY_SIDE, thing_side(state, what));
    } else if (thing_kind_of(what) == THING_SLOT) {
        tell_integer(run, BATTLE_KEY_SIDE, thing_side(state, what));
        tell_integer(run, BATTLE_KEY_SLOT, thing_slot_number(what));
    } else {
        context at;
        context_of(run, NOTHING, &at);
        battle_member *position = tell_object(run, BATTLE_KEY_POSITION);
        tell_point(run, context_locate(run, &at, what));
        tell_end(run, position);
    }
}

static void describe_question(engine *run, const unit *who) {
    question put;
    question_of(run->state, who, &put);
    battle_member *told = tell_object(run, BATTLE_KEY_PICK);
    if (run->state->asked->text != NULL) {
        tell_text(run, BATTLE_KEY_TEXT, run->state->asked->text);
    }
    tell_integer(run, BATTLE_KEY_AT_LEAST, (int64_t)put.least);
    tell_integer(run, BATTLE_KEY_COUNT, (int64_t)put.most);

    battle_member *list = tell_list(run, BATTLE_KEY_FROM);
    for (size_t i = 0; i < put.from.count && tell_has_room(run); i++) {
        battle_member *entry = tell_object(run, BATTLE_NO_KEY);
        describe_candidate(run, put.from.at[i], who->side);
        tell_end(run, entry);
    }
    tell_end(run, list);
    tell_end(run, told);
}

static const battle_command *find_choice(const battle_command *commands, size_t count, int id) {
    for (size_t i = count; i > 0; i--) {
        const battle_command *command = &commands[i - 1];
        if (command->kind == BATTLE_COMMAND_CHOICE && command->unit == id &&
            (command->skill != BATTLE_PASS || command->aim == BATTLE_AIM_PICKS)) {
            return command;
        }
    }
    return NULL;
}

static void describe_chosen(engine *run, const battle_command *command) {
    const char *skill = battle_skill_id(run->pack, command->skill);
    const char *option = battle_option_name(run->pack, command->option);
    battle_member *chosen = tell_object(run, BATTLE_KEY_CHOSEN);
    if (skill != NULL) {
        tell_name(run, BATTLE_KEY_SKILL, skill);
    }
    if (command->instance != 0) {
        tell_integer(run, BATTLE_KEY_INSTANCE, command->instance);
    }
    if (command->target != BATTLE_NO_UNIT) {
        tell_integer(run, BATTLE_KEY_TARGET, command->target);
    }

    if (command->aim == BATTLE_AIM_POSITION) {
        battle_member *position = tell_object(run, BATTLE_KEY_POSITION);
        tell_point(run, (point){command->x, command->y});
        tell_end(run, position);
    } else if (command->aim == BATTLE_AIM_DIRECTION) {
        tell_number(run, BATTLE_KEY_DIRECTION, command->x);
    } else if (command->aim == BATTLE_AIM_OPTION && option != NULL) {
        tell_text(run, BATTLE_KEY_OPTION, option);
    } else if (command->aim == BATTLE_AIM_PICKS) {
        battle_member *list = tell_list(run, BATTLE_KEY_PICKS);
        for (size_t i = 0; i < command->picks.count; i++) {
            tell_integer(run, BATTLE_NO_KEY, command->picks.at[i]);
        }
        tell_end(run, list);
    }
    tell_end(run, chosen);
}

// Goes on with the record under a fresh budget and dice, as battle_check has for each command. So a
// unit is offered what it will be allowed, however many units come before it.
static void ask_afresh(engine *run) {
    battle_member *next = run->next_member;
    engine_visit(run, run->state, 0);
    run->next_member = next;
}

static void describe_cut_ins(engine *run, int seat_index) {
    ask_afresh(run);
    battle_member *list = tell_list(run, BATTLE_KEY_CUT_INS);
    for (unit_set left = run->state->line.standing; left != 0 && tell_has_room(run);) {
        const unit *who = unit_set_take(run->state, &left);
        if (who->seat == seat_index && who->commanded &&
            (who->row->cuts_in || run->pack->items_cut_in)) {
            battle_member *entry = tell_object(run, BATTLE_NO_KEY);
            tell_integer(run, BATTLE_KEY_UNIT, who->id);
            tell_end_if(run, entry, describe_offers(run, who, true));
        }
    }
    tell_end_if(run, list, run->next_member > list + 1);
}

battle_record battle_record_prompt(const battle *state, int seat_index,
                                   const battle_command *commands, size_t count,
                                   battle_workspace *work) {
    battle_decision decision;
    battle_get_decision(state, &decision);
    engine *run = engine_visit(work, state, 0);

    battle_member *list = tell_list(run, BATTLE_KEY_UNITS);
    for (size_t i = 0; i < decision.count && tell_has_room(run); i++) {
        int id = decision.deciders[i].unit;
        if (decision.deciders[i].seat != seat_index) {
            continue;
        }

        ask_afresh(run);
        battle_member *entry = tell_object(run, BATTLE_NO_KEY);
        tell_integer(run, BATTLE_KEY_UNIT, id);
        describe_offers(run, unit_deciding(state, id), false);
        if (question_is_open(state)) {
            describe_question(run, unit_deciding(state, id));
        }
        const battle_command *chosen = find_choice(commands, count, id);
        if (chosen != NULL) {
            describe_chosen(run, chosen);
        }
        tell_end(run, entry);
    }
    tell_end(run, list);
    describe_cut_ins(run, seat_index);
    return (battle_record){list, (size_t)(run->next_member - list)};
}
