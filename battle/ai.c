// Chooses for monsters, for players who are away, and for those who let the time run out.
#include "battle/engine.h"

enum {
    CANDIDATES_MAX = 256,
    WEIGHT_MAX = 1000000,
};

typedef struct candidate {
    thing skill;
    const unit *target;
    const ai_rule_row *rule;
} candidate;

typedef struct deliberation {
    const effect_row *asked;
    offers offered;
    size_t count;
    candidate candidates[CANDIDATES_MAX];
    int64_t weights[CANDIDATES_MAX];
} deliberation;

// Whether the skill can be used. `targets` gets those whom it can be aimed at, or toward.
static bool is_usable(engine *run, thing skill, const effect_row *asked, group *targets) {
    if (cost_takes_item(run->state, skill) || legal_disabled(run, skill, asked, targets) != NULL) {
        return false;
    }
    if (thing_skill_row(run->state, skill)->aim != AIM_UNIT) {
        legal_targets(run, skill, targets);
    }
    return true;
}

static uint64_t sign_of(const skill_row *skill) {
    return UINT64_C(1) << (unsigned)skill->head.index % 64;
}

static bool is_about(const ai_rule_row *rule, const skill_row *skill) {
    if (rule->skill != NULL) {
        return rule->skill == skill;
    }
    return rule->slot != SLOT_UNSET ? rule->slot == skill->slot
                                    : skill->slot != SLOT_ITEM && skill->slot != SLOT_OTHER;
}

static bool pick_target(engine *run, const context *at, const group *legal, candidate *choice) {
    if (choice->rule->target == NULL) {
        choice->target = legal->count > 0 ? thing_as_unit(run->state, legal->at[0]) : NULL;
        return true;
    }

    bool takes_any = thing_skill_row(run->state, choice->skill)->aim != AIM_UNIT;
    group wanted;
    select_or(run, at, choice->rule->target, POOL_TARGETS, &wanted);
    for (size_t i = 0; i < wanted.count; i++) {
        choice->target = thing_unit(run->state, wanted.at[i]);
        if (takes_any || group_has(legal, thing_of_unit(choice->target))) {
            return true;
        }
    }
    return false;
}

static void consider(engine *run, deliberation *mind, const ai_rule_row *rule, thing skill) {
    group legal;
    run->work++;
    if (mind->count == CANDIDATES_MAX || run->work > WORK_MAX ||
        !is_usable(run, skill, mind->asked, &legal)) {
        return;
    }

    int cells = run->cell_count;
    context at = context_of_skill(run, skill);
    at.targets = stack_group(run, &legal);
    candidate choice = {.skill = skill, .rule = rule};
    if (evaluate_holds(run, &at, rule->condition) && pick_target(run, &at, &legal, &choice)) {
        at.target = at.aim = thing_of_unit(choice.target);
        mind->weights[mind->count] =
            fixed_to_int(evaluate_or(run, &at, rule->weight, FIXED_ONE), 0, WEIGHT_MAX);
        mind->candidates[mind->count] = choice;
        mind->count += mind->weights[mind->count] > 0;
    }
    run->cell_count = cells;
}

static const candidate *deliberate(engine *run, deliberation *mind, const ai_row *ai) {
    const skill_row *rows[OFFERS_MAX];
    uint64_t signs = 0; // To pass over the many rules about other units' skills.
    for (size_t i = 0; i < mind->offered.count; i++) {
        rows[i] = thing_skill_row(run->state, mind->offered.skills[i]);
        signs |= sign_of(rows[i]);
    }

    // Rules below the window are never looked at, so they roll no dice.
    int64_t lowest = INT32_MIN;
    for (size_t i = 0; i < ai->rules.count && ai->rules.at[i]->priority >= lowest; i++) {
        const ai_rule_row *rule = ai->rules.at[i];
        bool may_apply = rule->skill == NULL || (signs & sign_of(rule->skill)) != 0;
        for (size_t j = 0; may_apply && j < mind->offered.count; j++) {
            if (is_about(rule, rows[j])) {
                consider(run, mind, rule, mind->offered.skills[j]);
            }
        }
        lowest = mind->count > 0 ? mind->candidates[0].rule->priority - ai->window : lowest;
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
    legal_offers(run, who, asked, &mind.offered);

    const ai_row *ai = who->row->ai;
    const candidate *choice = ai != NULL && by == BATTLE_BY_AI ? deliberate(run, &mind, ai) : NULL;
    if (choice != NULL) {
        intent plan = legal_aim(run, choice->skill, choice->target, by);
        if (skill_has_option(thing_skill_row(run->state, choice->skill), choice->rule->option)) {
            plan.option = (int16_t)choice->rule->option;
        }
        return plan;
    }

    for (size_t i = 0; i < mind.offered.count; i++) {
        group legal;
        if (is_usable(run, mind.offered.skills[i], asked, &legal)) {
            return legal_aim(run, mind.offered.skills[i],
                             legal.count > 0 ? thing_as_unit(run->state, legal.at[0]) : NULL, by);
        }
    }
    return (intent){.by = (uint8_t)by};
}
