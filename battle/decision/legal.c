#include "battle/decision/legal.h"
#include "battle/decision/aim_square.h"
#include "battle/formula/evaluate.h"
#include "battle/state/status_index.h"

#define DIRECTION_RANGE (10 * FIXED_ONE)

static inline bool is_cooling(const battle *state, const offer *use) {
    size_t known = thing_known_index(use->skill);
    return known < use->who->skill_count &&
           unit_skill_values(state, use->who, known)[SKILL_COOLDOWN] > 0;
}

// For a skill that `has_plain_cost`, which needs no formula worked out.
static inline bool can_pay_plainly(const offer *use) {
    row_map cost = use->row->cost;
    for (size_t i = 0; i < cost.count; i++) {
        const resource_row *row = cost.at[i].row;
        if (use->who->values[row->slot] < cost.at[i].value->value) {
            return false;
        }
    }
    return true;
}

static inline unit_set enemies_in_sight(const battle *state, const unit *who) {
    return state->line.exposed & ~state->line.sides[who->side] & ~state->line.hidden_from_enemies;
}

// An empty condition holds.
static inline bool holds(engine *run, const offer *use, const formula *condition) {
    if (condition == NULL) {
        return true;
    }
    context at;
    context_of_offer(use, &at);
    return evaluate_holds(run, &at, condition);
}

bool legal_is_listed(engine *run, const offer *use) {
    return (!use->row->while_casting || unit_is_busy(use->who)) &&
           holds(run, use, use->row->available);
}

static bool is_affordable(engine *run, thing skill, row_map cost) {
    context at;
    context_of_skill(run, skill, &at);
    for (size_t i = 0; i < cost.count; i++) {
        const resource_row *row = cost.at[i].row;
        fixed amount = evaluate_or(run, &at, cost.at[i].value, 0);
        if (amount <= 0) {
            continue;
        }
        thing holder = context_holder(run, &at, row, at.owner);
        if (holder == NOTHING) {
            return false;
        }

        fixed left = fixed_subtract(
            thing_values(run->state, holder)[resource_place(run->state, row)], amount);
        if (resource_is_hp(row) ? left <= 0 : left < evaluate_floor(run, row, holder)) {
            return false;
        }
    }
    return true;
}

static inline const char *cost_obstacle(engine *run, const offer *use) {
    const unit *who = use->who;
    if (is_cooling(run->state, use)) {
        return "cooldown";
    }
    if (use->row->has_plain_cost ? !can_pay_plainly(use)
                                 : !is_affordable(run, use->skill, use->row->cost)) {
        return "cost";
    }
    if (offer_takes_item(use)) {
        const bag_entry *entry = unit_find_item(run->state, who, use->row->item);
        return entry != NULL && entry->count > 0 ? NULL : "item";
    }
    return NULL;
}

const char *legal_obstacle(engine *run, const offer *use, bool pay) {
    if (legal_is_restricted(use->who, use->row)) {
        return "restricted";
    }
    const char *unpaid = pay ? cost_obstacle(run, use) : NULL;
    if (unpaid != NULL) {
        return unpaid;
    }
    return legal_is_listed(run, use) && holds(run, use, use->row->condition) ? NULL : "condition";
}

const char *legal_turn_obstacle(engine *run, const offer *use) {
    if (legal_is_restricted(use->who, use->row)) {
        return "restricted";
    }
    if (unit_is_busy(use->who) != use->row->while_casting) {
        return "casting";
    }
    if (!use->row->has_plain_terms) {
        return legal_obstacle(run, use, true);
    }
    if (is_cooling(run->state, use)) {
        return "cooldown";
    }
    return can_pay_plainly(use) ? NULL : "cost";
}

fixed legal_range(engine *run, const offer *use) {
    if (use->row->range == NULL) {
        return use->row->aim == AIM_DIRECTION ? DIRECTION_RANGE : FIXED_MAX;
    }
    context at;
    context_of_offer(use, &at);
    return fixed_clamp(evaluate_or(run, &at, use->row->range, 0), 0, SPACE_REACH);
}

static unit_set keep_in_range(const battle *state, const unit *who, unit_set units, fixed range) {
    for (unit_set left = range != FIXED_MAX ? units : 0; left != 0;) {
        const unit *target = unit_set_take(state, &left);
        if (ground_distance(state->stage, who->position, target->position) > range) {
            units &= ~unit_set_of(target);
        }
    }
    return units;
}

static void select_targets(engine *run, const offer *use, fixed range, aims *found) {
    const battle *state = run->state;
    context at;
    context_of_offer(use, &at);
    group *list = &found->list;
    select_or(run, &at, use->row->targets, POOL_ENEMIES, list);

    unit_set named = 0;
    for (size_t i = 0; i < list->count; i++) {
        named |= unit_set_of(thing_as_unit(state, list->at[i]));
    }
    named &= state->line.present & ~unit_set_hidden_from(state, use->who);
    found->units = keep_in_range(state, use->who, named, range);
    found->is_listed = true;

    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if ((found->units & unit_set_of(thing_as_unit(state, list->at[i]))) != 0) {
            list->at[kept++] = list->at[i];
        }
    }
    list->count = kept;
}

void legal_targets(engine *run, const offer *use, aims *found) {
    const battle *state = run->state;
    found->units = enemies_in_sight(state, use->who);
    found->is_listed = false;
    if (!use->row->has_own_targets) {
        return;
    }

    // A pool is a set already, so only other formulas need a list made.
    const formula *targets = use->row->targets;
    fixed range = use->row->range != NULL ? legal_range(run, use) : FIXED_MAX;
    if (targets != NULL && (targets->op != OP_POOL || targets->value == POOL_TARGETS)) {
        select_targets(run, use, range, found);
        return;
    }

    if (targets != NULL) {
        unit_set pool = unit_set_of_pool(state, use->who->side, (formula_pool)targets->value);
        found->units = pool & ~unit_set_hidden_from(state, use->who);
    }
    found->units = keep_in_range(state, use->who, found->units, range);
}

const char *legal_disabled(engine *run, const offer *use, const effect_row *asked, aims *targets) {
    const char *obstacle =
        asked != NULL ? legal_obstacle(run, use, true) : legal_turn_obstacle(run, use);
    if (obstacle != NULL || use->row->aim != AIM_UNIT) {
        targets->units = 0;
        targets->is_listed = obstacle == NULL && aim_square_applies(run->state, use->row);
        if (targets->is_listed) {
            aim_square_list(run, use, &targets->list);
            return targets->list.count > 0 ? NULL : "no_target";
        }
        return obstacle;
    }
    legal_targets(run, use, targets);
    return targets->units != 0 ? NULL : "no_target";
}

bool legal_can_target(engine *run, const offer *use, const unit *target) {
    if (use->row->targets != NULL) {
        aims targets;
        legal_targets(run, use, &targets);
        return (targets.units & unit_set_of(target)) != 0;
    }
    unit_set seen = enemies_in_sight(run->state, use->who) & unit_set_of(target);
    return seen != 0 && keep_in_range(run->state, use->who, seen, legal_range(run, use)) != 0;
}

const char *legal_idleness(engine *run, const unit *who, const effect_row *asked) {
    const char *first = NULL;
    offer use;
    for (size_t place = 0; legal_next_offer(run->state, who, asked, &place, &use);) {
        aims targets;
        const char *disabled = legal_disabled(run, &use, asked, &targets);
        if (disabled == NULL) {
            return NULL;
        }
        first = first == NULL && legal_is_listed(run, &use) ? disabled : first;
    }
    return first != NULL ? first : "no_command";
}

static void keep_point_in_range(engine *run, const offer *use, intent *plan) {
    fixed range = legal_range(run, use);
    if (use->row->aim == AIM_DIRECTION || space_distance(use->who->position, plan->point) > range) {
        plan->point = space_toward(use->who->position, plan->point, range);
    }
}

void legal_aim(engine *run, const offer *use, const unit *target, battle_by by, intent *plan) {
    const skill_row *row = use->row;
    *plan = (intent){
        .skill = use->skill,
        .point = target != NULL ? target->position : use->who->position,
        .option = PACK_NO_TAG,
        .by = (uint8_t)by,
    };

    if (row->aim == AIM_UNIT && target != NULL) {
        plan->target = thing_of_unit(target);
        plan->slot = (uint8_t)(target->slot * BATTLE_SIDES + target->side);
    } else if ((row->aim == AIM_POSITION && run->state->stage->grid == GRID_NONE) ||
               row->aim == AIM_DIRECTION) {
        keep_point_in_range(run, use, plan);
    } else if (row->aim == AIM_OPTION && row->options.count > 0) {
        plan->option = (int16_t)row->options.at[0];
    }
}

// The `no_targeting` status of the highest priority; among equals, the newest.
static const status *strongest_compulsion(const battle *state, const unit *who) {
    const status *best = NULL;
    for (size_t i = 0; i < state->status_count; i++) {
        const status *held = &state->statuses[i];
        if ((held->row->restrictions >> NO_TARGETING & 1) != 0 && !held->ended && held->active &&
            status_reaches(state, held, who) &&
            (best == NULL || held->row->priority >= best->row->priority)) {
            best = held;
        }
    }
    return best;
}

static const unit *forced_target(engine *run, const unit *who, const group *targets) {
    const status *held = strongest_compulsion(run->state, who);
    if (held != NULL && held->row->forced_target != NULL) {
        context at;
        context_of_status(run, held, &at);
        at.owner = at.target = thing_of_unit(who);
        at.point = who->position;

        group forced;
        select_or(run, &at, held->row->forced_target, POOL_TARGETS, &forced);
        for (size_t i = 0; i < forced.count; i++) {
            const unit *target = thing_unit(run->state, forced.at[i]);
            if (unit_stands(target)) {
                return target;
            }
        }
    }
    int64_t drawn = targets->count > 1 ? engine_roll(run, (int64_t)targets->count) : 0;
    return thing_as_unit(run->state, targets->at[drawn]);
}

// A lost target gives way to whoever now stands in its slot, or else to the first legal one.
static bool find_new_target(engine *run, const offer *use, intent *plan) {
    const battle *state = run->state;
    aims targets;
    legal_targets(run, use, &targets);
    const unit *target = NULL;
    if (legal_is_forced(state, use->who, &targets)) {
        target = forced_target(run, use->who, aims_list(state, &targets));
    } else if ((targets.units & unit_set_of(thing_as_unit(state, plan->target))) != 0) {
        return true;
    } else if (targets.units != 0 && (use->row->lost_target == LOST_RETARGET || plan->slot == 0)) {
        target =
            thing_unit(state, thing_of_slot(plan->slot % BATTLE_SIDES, plan->slot / BATTLE_SIDES));
        if ((targets.units & unit_set_of(target)) == 0) {
            target = thing_as_unit(state, aims_list(state, &targets)->at[0]);
        }
    }

    if (target != NULL && thing_of_unit(target) != plan->target) {
        legal_aim(run, use, target, (battle_by)plan->by, plan);
    }
    return target != NULL;
}

// A skill that fizzles keeps to the square that was chosen. A trigger has chosen none.
static bool find_square(engine *run, const offer *use, intent *plan) {
    return use->row->lost_target == LOST_RETARGET || plan->by == BATTLE_BY_TRIGGER
               ? aim_square_settle(run, use, plan)
               : aim_square_is_legal(run, use, plan->point);
}

bool legal_retarget(engine *run, const offer *use, intent *plan) {
    if (use->row->aim != AIM_UNIT) {
        return !aim_square_applies(run->state, use->row) || find_square(run, use, plan);
    }
    const unit *target = thing_as_unit(run->state, plan->target);
    bool is_fit = !unit_is(use->who, NO_TARGETING) &&
                  (use->row->has_own_targets
                       ? legal_can_target(run, use, target)
                       : (enemies_in_sight(run->state, use->who) & unit_set_of(target)) != 0);
    return is_fit || find_new_target(run, use, plan);
}
