// What a unit may do: its skills, what stands in their way, and whom they can be aimed at.
#include "battle/engine.h"

#define DIRECTION_RANGE (10 * FIXED_ONE)

static bool holds_for(engine *run, thing skill, const formula *condition) {
    context at = context_of_skill(run, skill);
    return evaluate_holds(run, &at, condition);
}

static inline bool skill_holds(engine *run, thing skill, const formula *condition) {
    return condition == NULL || holds_for(run, skill, condition);
}

static inline bool is_listed(engine *run, const unit *who, thing skill, const skill_row *row) {
    return (!row->while_casting || unit_is_busy(who)) && skill_holds(run, skill, row->available);
}

bool legal_is_listed(engine *run, thing skill) {
    return is_listed(run, thing_unit(run->state, skill), skill, thing_skill_row(run->state, skill));
}

static void offer(const unit *who, size_t known, int row, offers *found) {
    found->skills[found->count++] = thing_of_skill(who, known, (size_t)row);
}

void legal_offers(engine *run, const unit *who, const effect_row *asked, offers *found) {
    found->count = 0;
    if (asked != NULL) {
        for (size_t i = 0; i < asked->skills.count && i < OFFERS_MAX; i++) {
            offer(who, unit_find_skill(who, asked->skills.at[i]), asked->skills.at[i]->head.index,
                  found);
        }
        return;
    }

    for (size_t i = 0; i < who->skill_count; i++) {
        offer(who, i, who->skills[i].row, found);
    }
    const seat *owner = who->seat != BATTLE_NO_SEAT ? &run->state->seats[who->seat] : NULL;
    for (size_t i = 0; owner != NULL && i < owner->bag_count; i++) {
        const skill_row *row = owner->bag[i].item->skill;
        if (unit_find_skill(who, row) == NOT_KNOWN) {
            offer(who, NOT_KNOWN, row->head.index, found);
        }
    }
}

bool legal_is_restricted(const unit *who, const skill_row *row) {
    return unit_is(who, NO_ACTION) ||
           (row->slot != SLOT_OTHER && unit_is(who, (restriction)row->slot));
}

bool legal_is_free(const battle *state, const skill_row *row) {
    return (row->free || row->out_of_turn) && state->stage->mode != MODE_ROUNDS &&
           state->free_actions < FREE_ACTIONS_MAX;
}

static const char *obstacle_of(engine *run, const unit *who, thing skill, const skill_row *row,
                               bool pay) {
    if (legal_is_restricted(who, row)) {
        return "restricted";
    }
    const char *unpaid = pay ? cost_obstacle(run, who, skill, row) : NULL;
    if (unpaid != NULL) {
        return unpaid;
    }
    return is_listed(run, who, skill, row) && skill_holds(run, skill, row->condition) ? NULL
                                                                                      : "condition";
}

const char *legal_obstacle(engine *run, thing skill, bool pay) {
    return obstacle_of(run, thing_unit(run->state, skill), skill,
                       thing_skill_row(run->state, skill), pay);
}

const char *legal_turn_obstacle(engine *run, thing skill) {
    const unit *who = thing_unit(run->state, skill);
    const skill_row *row = thing_skill_row(run->state, skill);
    if (unit_is_busy(who) != row->while_casting && !legal_is_restricted(who, row)) {
        return "casting";
    }
    return obstacle_of(run, who, skill, row, true);
}

fixed legal_range(engine *run, thing skill) {
    const skill_row *row = thing_skill_row(run->state, skill);
    if (row->range == NULL) {
        return row->aim == AIM_DIRECTION ? DIRECTION_RANGE : FIXED_MAX;
    }
    context at = context_of_skill(run, skill);
    return fixed_clamp(evaluate_or(run, &at, row->range, 0), 0, SPACE_REACH);
}

static inline bool is_in_range(const unit *who, const unit *target, fixed range) {
    return range == FIXED_MAX || space_distance(who->position, target->position) <= range;
}

static inline bool is_open_to_attack(const unit *target) {
    return unit_is_exposed(target) && !unit_is(target, HIDDEN_FROM_ENEMIES);
}

// Finds up to `most` of the enemies in sight and in range, as most skills need, without a formula.
static void find_enemies(const battle *state, const unit *who, fixed range, size_t most,
                         group *found) {
    const uint8_t *next = state->lineup + (who->side == 0 ? state->first_side_count : 0);
    const uint8_t *end =
        state->lineup + (who->side == 0 ? state->unit_count : state->first_side_count);
    size_t count = 0;
    for (; next < end && count < most; next++) {
        const unit *target = &state->units[*next];
        if (is_open_to_attack(target) && is_in_range(who, target, range)) {
            found->at[count++] = thing_make(THING_UNIT, *next);
        }
    }
    found->count = count;
}

static void find_targets(engine *run, thing skill, size_t most, group *found) {
    const battle *state = run->state;
    const unit *who = thing_unit(state, skill);
    const skill_row *row = thing_skill_row(state, skill);
    fixed range = row->aim == AIM_UNIT && row->range != NULL ? legal_range(run, skill) : FIXED_MAX;
    if (row->aim != AIM_UNIT || row->targets == NULL) {
        find_enemies(state, who, range, most, found);
        return;
    }

    context at = context_of_skill(run, skill);
    select_or(run, &at, row->targets, POOL_ENEMIES, found);
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        const unit *target = thing_as_unit(state, found->at[i]);
        if (target != NULL && target->presence == UNIT_PRESENT && unit_can_see(who, target) &&
            is_in_range(who, target, range)) {
            found->at[kept++] = found->at[i];
        }
    }
    found->count = kept;
}

void legal_targets(engine *run, thing skill, group *found) {
    find_targets(run, skill, GROUP_MAX, found);
}

bool legal_can_target(engine *run, thing skill, const unit *target) {
    const unit *who = thing_unit(run->state, skill);
    if (thing_skill_row(run->state, skill)->targets == NULL) {
        return is_open_to_attack(target) && target->side != who->side &&
               is_in_range(who, target, legal_range(run, skill));
    }
    group targets;
    legal_targets(run, skill, &targets);
    return group_has(&targets, thing_of_unit(target));
}

const char *legal_disabled(engine *run, thing skill, const effect_row *asked, group *targets) {
    const char *obstacle =
        asked != NULL ? legal_obstacle(run, skill, true) : legal_turn_obstacle(run, skill);
    group one;
    group *found = targets != NULL ? targets : &one;
    found->count = 0;
    if (obstacle != NULL || thing_skill_row(run->state, skill)->aim != AIM_UNIT) {
        return obstacle;
    }
    find_targets(run, skill, targets != NULL ? GROUP_MAX : 1, found);
    return found->count > 0 ? NULL : "no_target";
}

const char *legal_idleness(engine *run, const unit *who, const effect_row *asked) {
    offers found;
    legal_offers(run, who, asked, &found);

    const char *first = NULL;
    for (size_t i = 0; i < found.count; i++) {
        const char *disabled = legal_disabled(run, found.skills[i], asked, NULL);
        if (disabled == NULL) {
            return NULL;
        }
        first = first == NULL && legal_is_listed(run, found.skills[i]) ? disabled : first;
    }
    return first != NULL ? first : "no_command";
}

bool legal_is_forced(const engine *run, const unit *who, const group *targets) {
    for (size_t i = 0; unit_is(who, NO_TARGETING) && i < targets->count; i++) {
        if (thing_side(run->state, targets->at[i]) != who->side) {
            return true;
        }
    }
    return false;
}

intent legal_aim(engine *run, thing skill, const unit *target, battle_by by) {
    const unit *who = thing_unit(run->state, skill);
    const skill_row *row = thing_skill_row(run->state, skill);
    intent plan = {
        .skill = skill,
        .point = target != NULL ? target->position : who->position,
        .option = (int16_t)(row->aim == AIM_OPTION && row->options.count > 0 ? row->options.at[0]
                                                                             : PACK_NO_TAG),
        .by = (uint8_t)by,
    };

    if (row->aim == AIM_UNIT && target != NULL) {
        plan.target = thing_of_unit(target);
        plan.slot = (uint8_t)(target->slot * BATTLE_SIDES + target->side);
    } else if (row->aim == AIM_POSITION || row->aim == AIM_DIRECTION) {
        fixed range = legal_range(run, skill);
        if (row->aim == AIM_DIRECTION || space_distance(who->position, plan.point) > range) {
            plan.point = space_toward(who->position, plan.point, range);
        }
    }
    return plan;
}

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
        context at = context_of_status(run, held);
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

bool legal_retarget(engine *run, intent *plan) {
    const battle *state = run->state;
    const skill_row *row = thing_skill_row(state, plan->skill);
    const unit *who = thing_unit(state, plan->skill);
    if (row->aim != AIM_UNIT ||
        (!unit_is(who, NO_TARGETING) &&
         legal_can_target(run, plan->skill, thing_as_unit(state, plan->target)))) {
        return true;
    }

    const unit *target = NULL;
    group targets;
    legal_targets(run, plan->skill, &targets);
    if (legal_is_forced(run, who, &targets)) {
        target = forced_target(run, who, &targets);
    } else if (group_has(&targets, plan->target)) {
        return true;
    } else if (targets.count > 0 && (row->lost_target == LOST_RETARGET || plan->slot == 0)) {
        target =
            thing_unit(state, thing_of_slot(plan->slot % BATTLE_SIDES, plan->slot / BATTLE_SIDES));
        target = group_has(&targets, thing_of_unit(target)) ? target
                                                            : thing_as_unit(state, targets.at[0]);
    }

    if (target != NULL && thing_of_unit(target) != plan->target) {
        *plan = legal_aim(run, plan->skill, target, (battle_by)plan->by);
    }
    return target != NULL;
}
