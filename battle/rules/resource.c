#include "battle/rules/resource.h"
#include "battle/formula/evaluate.h"
#include "battle/report/tell.h"
#include "battle/rules/stats.h"
#include "battle/rules/status.h"
#include "battle/rules/trigger_event.h"

fixed resource_bound(engine *run, const resource_row *row, thing holder, fixed value) {
    const unit *who = thing_as_unit(run->state, holder);
    const status *held = thing_as_status(run->state, holder);
    fixed ceiling = evaluate_for(run, holder, row->max, FIXED_MAX);
    if (who != NULL && row->slot == UNIT_HP) {
        ceiling = who->alive ? who->stats[STAT_MAX_HP] : 0;
    } else if (held != NULL && row->slot == STATUS_STACKS) {
        ceiling = status_stacks_max(run, held);
    } else if (held != NULL && row->slot == STATUS_DURATION && !held->timed) {
        ceiling = 0;
    }
    return engine_bound(run, value, fixed_min(evaluate_floor(run, row, holder), ceiling), ceiling);
}

// Whether a holder starts with a resource as its own. Any other becomes so when it first changes.
static bool starts_with(const engine *run, thing holder, const resource_row *row) {
    const battle *state = run->state;
    int index = row->head.index;
    switch (row->scope) {
    case SCOPE_UNIT:
        return resource_set_has(thing_as_unit(state, holder)->row->head.reach, index) ||
               resource_set_has(run->pack->reach, index);
    case SCOPE_SKILL:
        return resource_set_has(thing_skill_row(state, holder)->head.reach, index);
    case SCOPE_STATUS:
        return resource_set_has(thing_as_status(state, holder)->row->head.reach, index);
    default:
        return true;
    }
}

void resource_initialize(engine *run, resource_scope scope, thing holder) {
    fixed *values = thing_values(run->state, holder);
    const resource_list *kept = &run->state->resources[scope];
    for (size_t i = 0; i < kept->count; i++) {
        const resource_row *row = kept->at[i];
        if (!row->built_in) {
            values[i] =
                resource_bound(run, row, holder, evaluate_for(run, holder, row->initial, 0));
        }
        if (row->is_sparse && starts_with(run, holder, row)) {
            resource_make_own(kept, values, i);
        }
    }
}

static battle_member *open_holder(engine *run, thing holder) {
    const unit *who = thing_as_unit(run->state, holder);
    int index = (int)thing_index(holder);
    if (who != NULL) {
        return tell_set(run, BATTLE_KEY_UNITS, who->id);
    }
    if (thing_kind_of(holder) == THING_BATTLE) {
        return tell_object(run, BATTLE_KEY_SET);
    }

    bool is_seat = thing_kind_of(holder) == THING_SEAT;
    tell_integer(run, is_seat ? BATTLE_KEY_SEAT : BATTLE_KEY_SIDE, index);
    return tell_set(run, is_seat ? BATTLE_KEY_SEATS : BATTLE_KEY_SIDES, index);
}

static void tell_change(engine *run, const context *at, const resource_row *row, thing holder,
                        fixed change) {
    fixed value = thing_values(run->state, holder)[resource_place(run->state, row)];
    battle_member *event =
        tell_event(run, at, BATTLE_EVENT_RESOURCE, tell_views(run, holder, row->visible));
    tell_who(run, BATTLE_KEY_TARGET, thing_unit(run->state, holder));
    tell_name(run, BATTLE_KEY_RESOURCE, row->head.id);
    tell_number(run, BATTLE_KEY_AMOUNT, change);
    tell_number(run, BATTLE_KEY_VALUE, value);

    if (resource_is_hp(row)) {
        tell_number(run, BATTLE_KEY_HP, value);
    } else if (row->scope == SCOPE_SKILL) {
        tell_name(run, BATTLE_KEY_SKILL, thing_skill_row(run->state, holder)->head.id);
        if (!row->built_in || (resource_is_cooldown(row) && run->pack->has_cooldowns)) {
            const unit *who = thing_user(run->state, holder);
            battle_member *set = tell_set(run, BATTLE_KEY_UNITS, who->id);
            (row->built_in ? describe_cooldowns : describe_skills)(run, who);
            tell_end(run, set);
        }
    } else {
        battle_member *set = open_holder(run, holder);
        battle_member *values = tell_object(run, BATTLE_KEY_VALUES);
        tell_under(run, &row->head, value);
        tell_end(run, values);
        tell_end(run, set);
    }
    tell_event_end(run, event);
}

static void after_status_change(engine *run, const context *at, const resource_row *row,
                                status *held) {
    bool is_used_up = status_values(run->state, held)[resource_place(run->state, row)] <= 0;
    if (is_used_up && (row->slot == STATUS_STACKS || row->slot == STATUS_DURATION)) {
        status_end(run, at, held, row->slot == STATUS_STACKS ? END_SPENT : END_EXPIRED);
    } else if (!held->ended) {
        stats_touch(run, held);
        tell_status(run, at, held, false, ALL_VIEWS);
    }
}

fixed resource_change(engine *run, const context *at, const resource_row *row, thing holder,
                      fixed amount) {
    const resource_list *kept = &run->state->resources[row->scope];
    size_t place = resource_place(run->state, row);
    if (place == kept->count) {
        return 0; // Only a tool can name one that the battle does not keep.
    }
    fixed *values = thing_values(run->state, holder);
    fixed *value = &values[place];
    fixed before = *value;
    *value = resource_bound(run, row, holder, before + amount);
    fixed change = engine_add(run, *value, -before);

    status *held = thing_as_status(run->state, holder);
    if (change != 0) {
        run->unsettled = true;
        resource_make_own(kept, values, place);
        if (held != NULL) {
            after_status_change(run, at, row, held);
        } else {
            tell_change(run, at, row, holder, change);
        }
    }

    const unit *who = thing_as_unit(run->state, holder);
    if (resource_is_hp(row) && who != NULL && who->alive && *value == 0 && amount < 0 &&
        !unit_is(who, CANNOT_DIE)) {
        trigger_event_raise(run, at, ON_DEATH, NO_CELL)->context.target = holder;
    }
    return change;
}
