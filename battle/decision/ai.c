// Chooses for monsters, for players who are away, and for those who let the time run out.
#include "battle/decision/aim_square.h"
#include "battle/decision/command.h"
#include "battle/decision/legal.h"
#include "battle/formula/evaluate.h"
#include "battle/state/stack.h"

enum {
    CANDIDATES_MAX = 256,
    WEIGHT_MAX = 1000000,
};

typedef struct candidate {
    const offer *use;
    const unit *target;
    const ai_rule_row *rule;
    thing square; // To aim at or toward, for a skill that takes one.
} candidate;

typedef struct deliberation {
    const effect_row *asked;
    offer offers[OFFERS_MAX + 1];
    size_t count;
    candidate candidates[CANDIDATES_MAX];
    int64_t weights[CANDIDATES_MAX];
} deliberation;

// Whether the skill can be used. `targets` gets those whom it can be aimed at, or toward.
static inline bool is_usable(engine *run, const offer *use, const effect_row *asked,
                             aims *targets) {
    if (offer_takes_item(use) || legal_disabled(run, use, asked, targets) != NULL ||
        (asked == NULL && spending_clash(run, use) != NULL)) {
        return false;
    }
    if (use->row->aim != AIM_UNIT && !aim_square_applies(run->state, use->row)) {
        legal_targets(run, use, targets);
    }
    return true;
}

static const unit *first_of(const battle *state, const aims *targets) {
    unit_set units = targets->units;
    if (units == 0) {
        return NULL;
    }
    return targets->is_listed ? thing_as_unit(state, targets->list.at[0])
                              : unit_set_take(state, &units);
}

static bool pick_square(engine *run, const context *at, candidate *choice) {
    if (choice->rule->target == NULL) {
        choice->square = aim_square_default(run->state, choice->use->who);
        return true;
    }

    group wanted;
    select_or(run, at, choice->rule->target, POOL_TARGETS, &wanted);
    for (size_t i = 0; i < wanted.count && choice->square == NOTHING; i++) {
        point spot = context_locate(run, at, wanted.at[i]);
        choice->square = thing_of_square(grid_square_near(run->state->stage, spot));
    }
    return choice->square != NOTHING;
}

// Aims an intent for a skill that takes a square at the legal one that is nearest this.
static void head_for(engine *run, const offer *use, thing square, intent *plan) {
    plan->point = square != NOTHING ? thing_square_centre(run->state, square) : plan->point;
    aim_square_settle(run, use, plan);
}

static bool pick_target(engine *run, const context *at, const aims *legal, candidate *choice) {
    if (aim_square_applies(run->state, choice->use->row)) {
        return pick_square(run, at, choice);
    }
    if (choice->rule->target == NULL) {
        choice->target = first_of(run->state, legal);
        return true;
    }

    bool takes_any = choice->use->row->aim != AIM_UNIT;
    group wanted;
    select_or(run, at, choice->rule->target, POOL_TARGETS, &wanted);
    for (size_t i = 0; i < wanted.count; i++) {
        choice->target = thing_unit(run->state, wanted.at[i]);
        if (takes_any || (legal->units & unit_set_of(choice->target)) != 0) {
            return true;
        }
    }
    return false;
}

// Makes a usable skill a candidate, if the rule holds for it, finds a target and gives it weight.
static void weigh(engine *run, deliberation *mind, const ai_rule_row *rule, const offer *use,
                  aims *legal) {
    int cells = run->cell_count;
    context at;
    context_of_offer(use, &at);
    at.targets = stack_group(run, aims_list(run->state, legal));
    candidate choice = {.use = use, .rule = rule};
    if (evaluate_holds(run, &at, rule->condition) && pick_target(run, &at, legal, &choice)) {
        at.target = at.aim =
            choice.square != NOTHING ? choice.square : thing_of_unit(choice.target);
        int64_t weight = evaluate_or(run, &at, rule->weight, FIXED_ONE) / FIXED_ONE;
        mind->weights[mind->count] =
            fixed_max(0, engine_cap(run, weight, WEIGHT_MAX, LIMIT_NUMBER));
        mind->candidates[mind->count] = choice;
        mind->count += mind->weights[mind->count] > 0;
    }
    run->cell_count = cells;
}

static void consider(engine *run, deliberation *mind, const ai_rule_row *rule, const offer *use) {
    aims legal;
    run->work++;
    if (mind->count == CANDIDATES_MAX) {
        engine_limit(run, LIMIT_GROUP);
    } else if (run->work <= WORK_MAX && is_usable(run, use, mind->asked, &legal)) {
        weigh(run, mind, rule, use, &legal);
    }
}

// Draws among the candidates whose priority is within the AI's window of the best. One's weight
// counts once more for each point that its priority stands above the window's floor.
static const candidate *deliberate(engine *run, deliberation *mind, const unit *who) {
    offer *end = mind->offers;
    for (size_t place = 0; legal_next_offer(run->state, who, mind->asked, &place, end);) {
        end++;
    }

    // Rules below the window are never looked at, so they roll no dice.
    const ai_row *ai = who->row->ai;
    ai_rule_list rules = mind->asked != NULL ? ai->rules : who->row->rules;
    int64_t lowest = INT32_MIN;
    for (size_t i = 0; i < rules.count && rules.at[i]->priority >= lowest; i++) {
        const ai_rule_row *rule = rules.at[i];
        for (const offer *use = mind->offers; use < end; use++) {
            if (pack_rule_is_about(rule, use->row)) {
                consider(run, mind, rule, use);
            }
        }
        lowest = mind->count > 0 ? mind->candidates[0].rule->priority - ai->window : lowest;
    }
    if (mind->count <= 1) {
        return mind->count > 0 ? mind->candidates : NULL;
    }

    for (size_t i = 0; i < mind->count; i++) {
        mind->weights[i] *= mind->candidates[i].rule->priority - lowest + 1;
    }
    size_t drawn = engine_draw(run, mind->weights, mind->count);
    return drawn < mind->count ? &mind->candidates[drawn] : NULL;
}

intent ai_choose(engine *run, const unit *who, const effect_row *asked, battle_by by) {
    deliberation mind;
    mind.asked = asked;
    mind.count = 0;

    intent plan = {.by = (uint8_t)by};
    const candidate *choice =
        who->row->ai != NULL && by == BATTLE_BY_AI ? deliberate(run, &mind, who) : NULL;
    if (choice != NULL) {
        legal_aim(run, choice->use, choice->target, by, &plan);
        if (aim_square_applies(run->state, choice->use->row)) {
            head_for(run, choice->use, choice->square, &plan);
        }
        if (skill_has_option(choice->use->row, choice->rule->option)) {
            plan.option = (int16_t)choice->rule->option;
        }
        return plan;
    }

    offer use;
    for (size_t place = 0; legal_next_offer(run->state, who, asked, &place, &use);) {
        aims legal;
        if (is_usable(run, &use, asked, &legal)) {
            legal_aim(run, &use, first_of(run->state, &legal), by, &plan);
            if (aim_square_applies(run->state, use.row)) {
                head_for(run, &use, aim_square_default(run->state, who), &plan);
            }
            break;
        }
    }
    return plan;
}
