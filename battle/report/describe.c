// The state as clients hold it, part by part, and the totals.
#include "battle/decision/order.h"
#include "battle/decision/skill_area.h"
#include "battle/report/tell.h"
#include "battle/state/skills.h"

void describe_resources(engine *run, resource_scope scope, thing holder) {
    const fixed *values = thing_values(run->state, holder);
    const resource_list *kept = &run->state->resources[scope];
    for (size_t i = 0; i < kept->count; i++) {
        const resource_row *row = kept->at[i];
        if (!row->built_in && resource_is_own(kept, values, i)) {
            tell_under(run, &row->head, values[i])->views = tell_views(run, holder, row->visible);
        }
    }
}

static void describe_values(engine *run, resource_scope scope, thing holder) {
    battle_member *values = tell_object(run, BATTLE_KEY_VALUES);
    describe_resources(run, scope, holder);
    tell_end(run, values);
}

void describe_restrictions(engine *run, const unit *who) {
    battle_member *list = tell_list(run, BATTLE_KEY_RESTRICTIONS);
    for (unsigned left = who->restrictions; left != 0; left &= left - 1) {
        tell_name(run, BATTLE_NO_KEY, pack_restriction_names[__builtin_ctz(left)]);
    }
    tell_end(run, list);
}

static void describe_shape(engine *run, shape_kind kind, const area *measures) {
    tell_name(run, BATTLE_KEY_SHAPE, pack_shape_names[kind]);
    tell_number(run, BATTLE_KEY_RADIUS, measures->radius);
    tell_number(run, BATTLE_KEY_LENGTH, measures->length);
    tell_number(run, BATTLE_KEY_WIDTH, measures->width);
    tell_number(run, BATTLE_KEY_ANGLE, measures->angle);
}

static void describe_course(engine *run, const area *course) {
    tell_point(run, course->from);
    tell_number(run, BATTLE_KEY_TO_X, course->to.x);
    tell_number(run, BATTLE_KEY_TO_Y, course->to.y);
}

void describe_area(engine *run, const unit *who) {
    area covered;
    shape_kind kind = skill_area_of_cast(run, who, &covered);
    if (kind == SHAPE_NONE) {
        tell_flag(run, BATTLE_KEY_AREA, false);
        return;
    }

    battle_member *told = tell_object(run, BATTLE_KEY_AREA);
    describe_shape(run, kind, &covered);
    describe_course(run, &covered);
    tell_end(run, told);
}

void describe_casting(engine *run, const unit *who) {
    if (unit_is_busy(who)) {
        tell_name(run, BATTLE_KEY_CASTING,
                  thing_skill_row(run->state, who->cast.intent.skill)->head.id);
    } else {
        tell_flag(run, BATTLE_KEY_CASTING, false);
    }
    describe_area(run, who);
}

void describe_intent(engine *run, const unit *who) {
    const intent *plan = unit_pending(run->state, who);
    const skill_row *row = unit_stands(who) ? thing_skill_row(run->state, plan->skill) : NULL;
    if (row == NULL) {
        tell_flag(run, BATTLE_KEY_INTENT, false);
        return;
    }

    battle_member *told = tell_object(run, BATTLE_KEY_INTENT);
    tell_name(run, BATTLE_KEY_SKILL, row->head.id);
    tell_unit(run, BATTLE_KEY_TARGET, plan->target);
    if (row->aim == AIM_POSITION || row->aim == AIM_DIRECTION) {
        battle_member *position = tell_object(run, BATTLE_KEY_POSITION);
        tell_point(run, plan->point);
        tell_end(run, position);
    } else if (plan->option != PACK_NO_TAG) {
        tell_text(run, BATTLE_KEY_OPTION, run->pack->tags.at[plan->option]);
    }
    tell_end(run, told);
}

void describe_instance(engine *run, thing skill, uint8_t views) {
    int instance = skills_instance(run->state, skill);
    if (instance == 0) {
        return;
    }
    tell_integer(run, BATTLE_KEY_INSTANCE, instance)->views = views;
    if (thing_known(run->state, skill)->pile == PILE_HAND) {
        tell_name(run, BATTLE_KEY_PILE, pack_pile_names[PILE_HAND]);
    }
}

static void describe_piles(engine *run, const unit *who) {
    battle_member *piles = tell_object(run, BATTLE_KEY_PILES);
    tell_integer(run, BATTLE_KEY_DRAW, (int64_t)skills_count_pile(who, PILE_DRAW));
    tell_integer(run, BATTLE_KEY_HAND, (int64_t)skills_count_pile(who, PILE_HAND));
    tell_integer(run, BATTLE_KEY_DISCARD, (int64_t)skills_count_pile(who, PILE_DISCARD));
    tell_end(run, piles);
}

void describe_cooldowns(engine *run, const unit *who) {
    uint8_t allies = tell_views(run, thing_of_unit(who), VISIBLE_ALLIES);
    battle_member *list = tell_list(run, BATTLE_KEY_COOLDOWNS);
    list->views = allies;
    for (size_t i = 0; i < who->skill_count; i++) {
        fixed left = unit_skill_values(run->state, who, i)[SKILL_COOLDOWN];
        if (left <= 0 || !known_is_at_hand(&who->skills[i])) {
            continue;
        }
        const skill_row *row = pack_row(run->pack, TABLE_SKILLS, who->skills[i].row);
        int instance =
            run->state->room.instances ? skills_instance(run->state, skills_thing_at(who, i)) : 0;
        battle_member *entry = tell_object(run, BATTLE_NO_KEY);
        tell_name(run, BATTLE_KEY_SKILL, row->head.id);
        if (instance != 0) {
            tell_integer(run, BATTLE_KEY_INSTANCE, instance);
        }
        tell_number(run, BATTLE_KEY_COOLDOWN, left);
        tell_end(run, entry);
    }
    tell_end(run, list);
}

void describe_skills(engine *run, const unit *who) {
    uint8_t allies = tell_views(run, thing_of_unit(who), VISIBLE_ALLIES);
    battle_member *list = tell_list(run, BATTLE_KEY_SKILLS);
    for (size_t i = 0; i < who->skill_count; i++) {
        if (!known_is_at_hand(&who->skills[i])) {
            continue;
        }
        const skill_row *row = pack_row(run->pack, TABLE_SKILLS, who->skills[i].row);
        tell_make_room(run);
        battle_member *entry = tell_object(run, BATTLE_NO_KEY);
        tell_name(run, BATTLE_KEY_SKILL, row->head.id);
        if (run->state->room.instances) {
            entry->views = who->skills[i].pile == PILE_HAND ? allies : ALL_VIEWS;
            describe_instance(run, skills_thing_at(who, i), allies);
        }
        tell_text(run, BATTLE_KEY_NAME, row->head.name);
        if (row->max_level > 1) {
            tell_integer(run, BATTLE_KEY_LEVEL, who->skills[i].level)->views = allies;
        }
        if (row->out_of_turn) {
            tell_flag(run, BATTLE_KEY_OUT_OF_TURN, true);
        }
        if (run->state->resources[SCOPE_SKILL].count > SKILL_BUILT_INS) {
            describe_values(run, SCOPE_SKILL, thing_of_skill(who, i, who->skills[i].row));
        }
        tell_end(run, entry);
    }
    tell_end(run, list);
    if (who->has_piles) {
        describe_piles(run, who);
    }
    if (run->pack->has_cooldowns) {
        describe_cooldowns(run, who);
    }
}

static void describe_allegiance(engine *run, const unit *who) {
    tell_integer(run, BATTLE_KEY_SIDE, who->side);
    if (who->seat != BATTLE_NO_SEAT && run->state->seats[who->seat].setup->player != NULL) {
        tell_given_text(run, BATTLE_KEY_OWNER, run->state->seats[who->seat].setup->player);
    }
}

void describe_name(engine *run, const unit *who) {
    (who->name == who->row->head.name ? tell_text : tell_given_text)(run, BATTLE_KEY_NAME,
                                                                     who->name);
}

void describe_unit(engine *run, const unit *who) {
    tell_name(run, BATTLE_KEY_UNIT, who->row->head.id);
    describe_name(run, who);
    describe_allegiance(run, who);
    if (who->summoner_id != BATTLE_NO_UNIT) {
        tell_integer(run, BATTLE_KEY_SUMMONER, who->summoner_id);
    }
    tell_integer(run, BATTLE_KEY_LEVEL, who->level);
    tell_flag(run, BATTLE_KEY_ALIVE, who->alive);
    tell_number(run, BATTLE_KEY_HP, who->values[UNIT_HP]);
    tell_number(run, BATTLE_KEY_MAX_HP, who->stats[STAT_MAX_HP]);
    tell_integer(run, BATTLE_KEY_SLOT, who->slot);
    tell_point(run, who->position);

    const uint8_t views[] = {
        [VISIBLE_ALL] = who->views,
        [VISIBLE_ALLIES] = tell_views(run, thing_of_unit(who), VISIBLE_ALLIES),
        [VISIBLE_NONE] = tell_views(run, thing_of_unit(who), VISIBLE_NONE),
    };
    battle_member *values = tell_object(run, BATTLE_KEY_VALUES);
    for (size_t slot = STAT_MAX_HP + 1; slot < run->pack->stats.count; slot++) {
        const stat_row *row = run->pack->stats.at[slot];
        tell_under(run, &row->head, who->stats[slot])->views = views[row->visible];
    }
    describe_resources(run, SCOPE_UNIT, thing_of_unit(who));
    tell_end(run, values);

    describe_restrictions(run, who);
    describe_casting(run, who);
    if (unit_shows_intent(who)) {
        describe_intent(run, who);
    }
    describe_skills(run, who);
}

void describe_status_numbers(engine *run, const status *held) {
    const fixed *values = status_values(run->state, held);
    tell_integer(run, BATTLE_KEY_SOURCE, held->source_id);
    tell_number(run, BATTLE_KEY_STACKS, values[STATUS_STACKS]);
    tell_number(run, BATTLE_KEY_VALUE, values[STATUS_VALUE]);
    if (held->row->clock == CLOCK_TIME) {
        tell_number(run, BATTLE_KEY_ENDS_AT,
                    held->timed ? fixed_add(run->state->time, values[STATUS_DURATION]) : 0);
    } else {
        tell_number(run, BATTLE_KEY_DURATION, values[STATUS_DURATION]);
    }
    describe_values(run, SCOPE_STATUS, thing_of_status(run->state, held));
}

static void describe_holder(engine *run, thing holder) {
    const battle *state = run->state;
    switch (thing_kind_of(holder)) {
    case THING_UNIT:
        tell_name(run, BATTLE_KEY_HOLDER, "unit");
        tell_unit(run, BATTLE_KEY_TARGET, holder);
        break;
    case THING_SLOT:
        tell_name(run, BATTLE_KEY_HOLDER, "slot");
        tell_integer(run, BATTLE_KEY_SIDE, thing_side(state, holder));
        tell_integer(run, BATTLE_KEY_SLOT, thing_slot_number(holder));
        break;
    case THING_SQUARE:
        tell_name(run, BATTLE_KEY_HOLDER, "square");
        tell_point(run, thing_square_centre(state, holder));
        break;
    case THING_SEAT:
        tell_name(run, BATTLE_KEY_HOLDER, "player");
        tell_integer(run, BATTLE_KEY_SEAT, thing_seat(state, holder));
        break;
    case THING_SIDE:
        tell_name(run, BATTLE_KEY_HOLDER, "side");
        tell_integer(run, BATTLE_KEY_SIDE, thing_side(state, holder));
        break;
    default:
        tell_name(run, BATTLE_KEY_HOLDER, "battle");
        break;
    }
}

// What a status does to the square that holds it.
static void describe_terrain(engine *run, const status_row *row) {
    if (row->symbol != NULL) {
        tell_text(run, BATTLE_KEY_SYMBOL, row->symbol);
    }
    if (row->move_cost > 1) {
        tell_integer(run, BATTLE_KEY_MOVE_COST, row->move_cost);
    }
    battle_member *list = tell_list(run, BATTLE_KEY_BLOCKS);
    for (unsigned left = row->blocks; left != 0; left &= left - 1) {
        tell_name(run, BATTLE_NO_KEY, pack_blockage_names[__builtin_ctz(left)]);
    }
    tell_end_if(run, list, row->blocks != 0);
}

void describe_status(engine *run, const status *held) {
    tell_name(run, BATTLE_KEY_STATUS, held->row->head.id);
    tell_text(run, BATTLE_KEY_NAME, held->row->head.name);

    battle_member *tags = tell_list(run, BATTLE_KEY_TAGS);
    FOR_EACH_TAG (tag, &run->pack->tags, &held->row->tags) {
        tell_text(run, BATTLE_NO_KEY, run->pack->tags.at[tag]);
    }
    tell_end(run, tags);

    describe_holder(run, held->holder);
    if (thing_kind_of(held->holder) == THING_SQUARE) {
        describe_terrain(run, held->row);
    }
    if (held->passive) {
        tell_flag(run, BATTLE_KEY_PASSIVE, true);
    }
    describe_status_numbers(run, held);
}

void describe_bag(engine *run, const seat *owner) {
    battle_member *list = tell_list(run, BATTLE_KEY_ITEMS);
    list->views =
        tell_views(run, thing_make(THING_SIDE, (size_t)owner->setup->side), VISIBLE_ALLIES);
    for (size_t i = 0; i < owner->bag_count; i++) {
        battle_member *entry = tell_object(run, BATTLE_NO_KEY);
        tell_name(run, BATTLE_KEY_ITEM, owner->bag[i].item->head.id);
        tell_integer(run, BATTLE_KEY_COUNT, owner->bag[i].count);
        tell_end(run, entry);
    }
    tell_end(run, list);
}

void describe_object(engine *run, const object *flying) {
    const field_row *field = flying->effect->field;
    if (object_is_field(flying)) {
        tell_name(run, BATTLE_KEY_FIELD, field->head.id);
        tell_text(run, BATTLE_KEY_NAME, field->head.name);
        describe_shape(run, field->shape.kind, &flying->area);
    } else {
        tell_name(run, BATTLE_KEY_PROJECTILE, flying->effect->projectile->head.id);
        tell_name(run, BATTLE_KEY_PATH, pack_path_names[flying->effect->projectile->path]);
    }
    tell_integer(run, BATTLE_KEY_SOURCE, flying->source_id);
    describe_course(run, &flying->area);
    tell_number(run, BATTLE_KEY_STARTS_AT, flying->starts_at);
    tell_number(run, BATTLE_KEY_ENDS_AT, flying->ends_at);
}

void describe_order(engine *run) {
    forecast coming;
    order_forecast(run, &coming);

    battle_member *list = tell_list(run, BATTLE_KEY_ORDER);
    for (size_t i = 0, count = coming.count; i < count; i++) {
        const unit *who = coming.units[i];
        tell_integer(run, BATTLE_NO_KEY, who->id)->views = who->views;
    }
    tell_end(run, list);

    list = tell_list(run, BATTLE_KEY_ORDER_TIMES);
    size_t timed = run->state->stage->mode == MODE_TIMELINE ? coming.count : 0;
    for (size_t i = 0; i < timed; i++) {
        uint8_t views = coming.units[i]->views;
        tell_number(run, BATTLE_NO_KEY, coming.times[i])->views = views;
    }
    tell_end(run, list);
}

static battle_member *open_entry(engine *run, int id, uint8_t views) {
    tell_make_room(run);
    battle_member *entry = tell_object(run, BATTLE_NO_KEY);
    entry->views = views;
    tell_integer(run, BATTLE_KEY_ID, id);
    return entry;
}

static void list_sides_and_seats(engine *run) {
    battle_member *list = tell_list(run, BATTLE_KEY_SIDES);
    for (size_t side = 0; side < BATTLE_SIDES; side++) {
        battle_member *entry = open_entry(run, (int)side, ALL_VIEWS);
        describe_values(run, SCOPE_SIDE, thing_make(THING_SIDE, side));
        tell_end(run, entry);
    }
    tell_end(run, list);

    list = tell_list(run, BATTLE_KEY_SEATS);
    for (size_t i = 0; i < run->state->seat_count; i++) {
        const seat *owner = &run->state->seats[i];
        battle_member *entry = open_entry(run, (int)i, ALL_VIEWS);
        if (owner->setup->player != NULL) {
            tell_given_text(run, BATTLE_KEY_PLAYER, owner->setup->player);
        }
        tell_integer(run, BATTLE_KEY_SIDE, owner->setup->side);
        tell_flag(run, BATTLE_KEY_FLED, owner->fled);
        describe_values(run, SCOPE_PLAYER, thing_make(THING_SEAT, i));
        describe_bag(run, owner);
        tell_end(run, entry);
    }
    tell_end(run, list);
}

static void list_units_and_statuses(engine *run) {
    const battle *state = run->state;
    battle_member *list = tell_list(run, BATTLE_KEY_UNITS);
    for (const unit *who = unit_after(state, NULL); who != NULL; who = unit_after(state, who)) {
        if (who->presence == UNIT_PRESENT) {
            battle_member *entry = open_entry(run, who->id, who->views);
            describe_unit(run, who);
            tell_end(run, entry);
        }
    }
    tell_end(run, list);

    list = tell_list(run, BATTLE_KEY_STATUSES);
    for (size_t i = 0; i < state->status_count; i++) {
        const status *held = &state->statuses[i];
        if (!held->ended) {
            battle_member *entry =
                open_entry(run, held->id, tell_views(run, held->holder, held->row->visible));
            describe_status(run, held);
            tell_end(run, entry);
        }
    }
    tell_end(run, list);
}

static void list_objects(engine *run, bool fields) {
    battle_member *list = tell_list(run, fields ? BATTLE_KEY_FIELDS : BATTLE_KEY_PROJECTILES);
    for (size_t i = 0; i < run->state->object_count; i++) {
        const object *flying = &run->state->objects[i];
        if (object_is_field(flying) == fields) {
            battle_member *entry = open_entry(run, flying->id, ALL_VIEWS);
            describe_object(run, flying);
            tell_end(run, entry);
        }
    }
    tell_end(run, list);
}

static void describe_grid(engine *run, const stage_row *stage) {
    battle_member *grid = tell_object(run, BATTLE_KEY_GRID);
    tell_name(run, BATTLE_KEY_SHAPE, pack_grid_names[stage->grid]);
    battle_member *list = tell_list(run, BATTLE_KEY_ROWS);
    for (size_t i = 0; i < stage->layout.rows.count; i++) {
        tell_text(run, BATTLE_NO_KEY, stage->layout.rows.at[i]);
    }
    tell_end(run, list);
    tell_end(run, grid);
}

battle_record battle_record_state(const battle *state, battle_workspace *work) {
    engine *run = engine_visit(work, state, 0);
    tell_make_room(run);
    tell_name(run, BATTLE_KEY_STAGE, state->stage->head.id);
    tell_name(run, BATTLE_KEY_MODE, pack_mode_names[state->stage->mode]);
    tell_name(run, BATTLE_KEY_CONTENT, state->pack->hash);
    tell_integer(run, BATTLE_KEY_ROUND, state->round);
    tell_number(run, BATTLE_KEY_TIME, state->time);
    tell_integer(run, BATTLE_KEY_WAVE, state->wave);
    tell_flag(run, BATTLE_KEY_ENDED, state->phase == PHASE_ENDED);
    describe_order(run);
    describe_values(run, SCOPE_BATTLE, thing_make(THING_BATTLE, 0));

    list_sides_and_seats(run);
    list_units_and_statuses(run);
    list_objects(run, false);
    list_objects(run, true);
    if (state->stage->grid != GRID_NONE) {
        tell_make_room(run);
        describe_grid(run, state->stage);
    }
    return tell_answer(run);
}

battle_record battle_record_totals(const battle *state, battle_workspace *work) {
    engine *run = engine_visit(work, state, 0);
    battle_member *list = tell_list(run, BATTLE_KEY_UNITS);
    for (const unit *who = unit_after(state, NULL); who != NULL; who = unit_after(state, who)) {
        battle_member *entry = open_entry(run, who->id, ALL_VIEWS);
        tell_name(run, BATTLE_KEY_UNIT, who->row->head.id);
        describe_allegiance(run, who);
        tell_flag(run, BATTLE_KEY_ALIVE, who->alive);
        tell_flag(run, BATTLE_KEY_FLED, who->presence == UNIT_FLED);
        tell_number(run, BATTLE_KEY_HP, who->values[UNIT_HP]);
        tell_number(run, BATTLE_KEY_MAX_HP, who->stats[STAT_MAX_HP]);
        tell_number(run, BATTLE_KEY_DAMAGE_DEALT, who->damage_dealt);
        tell_number(run, BATTLE_KEY_DAMAGE_TAKEN, who->damage_taken);
        tell_number(run, BATTLE_KEY_HEALING_DONE, who->healing_done);
        tell_number(run, BATTLE_KEY_HEALING_TAKEN, who->healing_taken);
        tell_end(run, entry);
    }
    tell_end(run, list);
    return tell_answer(run);
}
