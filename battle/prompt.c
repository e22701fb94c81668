// A deciding unit's choices, with all that a client needs to offer them.
#include "battle/tell.h"

static void tell_aim(engine *run, const unit *who, thing skill, const group *targets) {
    const skill_row *row = thing_skill_row(run->state, skill);
    bool is_forced = legal_is_forced(run, who, targets);
    tell_name(run, "aim", pack_aim_names[is_forced ? AIM_NONE : row->aim]);

    battle_field *list = tell_list(run, "targets");
    for (size_t i = 0; i < targets->count && !is_forced; i++) {
        tell_integer(run, NULL, thing_as_unit(run->state, targets->at[i])->id);
    }
    tell_end(run, list);

    if (row->aim == AIM_POSITION) {
        fixed range = legal_range(run, skill);
        battle_field *position = tell_object(run, "position");
        tell_point(run, who->position);
        if (range != FIXED_MAX) {
            tell_number(run, "range", range);
        }
        tell_number(run, "width", run->state->stage->width);
        tell_number(run, "height", run->state->stage->height);
        tell_end(run, position);
    } else if (row->aim == AIM_OPTION) {
        list = tell_list(run, "options");
        for (size_t i = 0; i < row->options.count; i++) {
            tell_text(run, NULL, run->pack->tags.at[row->options.at[i]]);
        }
        tell_end(run, list);
    }
}

static void tell_cost(engine *run, thing skill, row_map cost) {
    context at = context_of_skill(run, skill);
    battle_field *map = tell_object(run, "cost");
    for (size_t i = 0; i < cost.count; i++) {
        const resource_row *row = cost.at[i].row;
        tell_number(run, row->head.id, evaluate_or(run, &at, cost.at[i].value, 0));
    }
    tell_end(run, map);
}

static void tell_own_values(engine *run, thing skill) {
    const fixed *values = thing_values(run->state, skill);
    if (values[SKILL_COOLDOWN] > 0) {
        tell_number(run, "cooldown", values[SKILL_COOLDOWN]);
    }
    if (run->pack->resources[SCOPE_SKILL].count > SKILL_COMBO + 1) {
        battle_field *map = tell_object(run, "values");
        describe_resources(run, SCOPE_SKILL, skill);
        tell_end(run, map);
    }
}

static void tell_offer(engine *run, const unit *who, thing skill) {
    const battle *state = run->state;
    const skill_row *row = thing_skill_row(state, skill);
    group targets;
    const char *disabled = legal_disabled(run, skill, state->asked, &targets);

    battle_field *entry = tell_object(run, NULL);
    tell_name(run, "skill", row->head.id);
    tell_text(run, "name", row->head.name);
    tell_name(run, "slot", pack_slot_names[row->slot]);
    tell_aim(run, who, skill, &targets);
    if (row->cost.count > 0) {
        tell_cost(run, skill, row->cost);
    }
    if (thing_known(state, skill) != NULL) {
        tell_own_values(run, skill);
    }
    if (cost_takes_item(state, skill)) {
        const bag_entry *held = unit_find_item(state, who, row->item);
        tell_name(run, "item", row->item->head.id);
        tell_integer(run, "count", held != NULL ? held->count : 0);
    }
    if (legal_is_free(state, row)) {
        tell_flag(run, "free", true);
    }
    if (disabled != NULL) {
        tell_name(run, "disabled", disabled);
    }
    tell_end(run, entry);
}

battle_record battle_record_choices(const battle *state, int unit_id, battle_workspace *work) {
    engine *run = engine_visit(work, state, 0);
    const unit *who = unit_deciding(state, unit_id);
    offers found;
    found.count = 0;
    if (who != NULL) {
        legal_offers(run, who, state->asked, &found);
    }

    tell_integer(run, "unit", unit_id);
    battle_field *list = tell_list(run, "skills");
    for (size_t i = 0; i < found.count; i++) {
        if (legal_is_listed(run, found.skills[i])) {
            tell_offer(run, who, found.skills[i]);
        }
    }
    tell_end(run, list);
    return tell_answer(run);
}
