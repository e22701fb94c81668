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

// Tells a tracer of a candidate, of which any part may be missing.
#define NOTE(run, note_kind, choice, text, weight)                                                 \
    do {                                                                                           \
        if ((run)->tracer != NULL) {                                                               \
            note_candidate(run, note_kind, choice, text, weight);                                  \
        }                                                                                          \
    } while (0)

static void note_candidate(engine *run, battle_note_kind kind, candidate choice, const char *detail,
                           int64_t weight) {
    // A square goes by the unit on it, which is whom the skill is aimed at or heads for.
    if (choice.square != NOTHING) {
        choice.target = unit_on_square(run->state, choice.square);
    }
    bool is_aimed = choice.use != NULL && choice.target != NULL && choice.use->row->aim != AIM_NONE;
    ENGINE_NOTE(run, NULL, .kind = kind, .row = choice.rule != NULL ? choice.rule->head.id : NULL,
                .detail = detail, .subject = choice.use != NULL ? choice.use->row->head.id : NULL,
                .value = fixed_of(weight),
                .source = choice.use != NULL ? choice.use->who->id : BATTLE_NO_UNIT,
                .target = is_aimed ? choice.target->id : BATTLE_NO_UNIT);
}

// Why the skill cannot be used, or NULL. `targets` gets those whom it can be aimed at, or toward.
static inline const char *obstacle_to(engine *run, const offer *use, const effect_row *asked,
                                      aims *targets) {
    const char *obstacle = offer_takes_item(use) ? "the AI never spends an item"
                                                 : legal_disabled(run, use, asked, targets);
    if (obstacle != NULL) {
        return obstacle;
    }
    if (asked == NULL && spending_clash(run, use) != NULL) {
        return "allies have chosen to spend what it needs";
    }
    if (use->row->aim != AIM_UNIT && !aim_square_applies(run->state, use->row)) {
        legal_targets(run, use, targets);
    }
    return NULL;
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
    if (!evaluate_holds(run, &at, rule->condition)) {
        NOTE(run, BATTLE_NOTE_REJECTED, choice, "its condition is false", 0);
    } else if (!pick_target(run, &at, legal, &choice)) {
        choice.target = NULL;
        NOTE(run, BATTLE_NOTE_REJECTED, choice, "its target finds nobody who can be chosen", 0);
    } else {
        at.target = at.aim =
            choice.square != NOTHING ? choice.square : thing_of_unit(choice.target);
        int64_t weight = evaluate_or(run, &at, rule->weight, FIXED_ONE) / FIXED_ONE;
        mind->weights[mind->count] =
            fixed_max(0, engine_cap(run, weight, WEIGHT_MAX, LIMIT_NUMBER));
        mind->candidates[mind->count] = choice;
        if (weight > 0) {
            NOTE(run, BATTLE_NOTE_CANDIDATE, choice, NULL, mind->weights[mind->count]);
            mind->count++;
        } else {
            NOTE(run, BATTLE_NOTE_REJECTED, choice, "its weight is below 1", 0);
        }
    }
    run->cell_count = cells;
}

static void consider(engine *run, deliberation *mind, const ai_rule_row *rule, const offer *use) {
    aims legal;
    const char *obstacle = "the AI has met a limit";
    run->work++;
    if (mind->count == CANDIDATES_MAX) {
        engine_limit(run, LIMIT_GROUP);
    } else if (run->work <= WORK_MAX) {
        obstacle = obstacle_to(run, use, mind->asked, &legal);
    }

    if (obstacle == NULL) {
        weigh(run, mind, rule, use, &legal);
    } else {
        NOTE(run, BATTLE_NOTE_REJECTED, ((candidate){.use = use, .rule = rule}), obstacle, 0);
    }
}

// The first offer from `use` on that the rule can choose, or `end`.
static const offer *next_about(const ai_rule_row *rule, const offer *use, const offer *end) {
    while (use < end && !pack_rule_is_about(rule, use->row)) {
        use++;
    }
    return use;
}

// Tells a tracer of the rules that were not considered: the first `reached` for want of a skill.
static void note_the_rest(engine *run, const deliberation *mind, const offer *end,
                          ai_rule_list rules, size_t reached) {
    for (size_t i = 0; i < rules.count; i++) {
        const offer *use = next_about(rules.at[i], mind->offers, end);
        if (use == end || i >= reached) {
            note_candidate(run, BATTLE_NOTE_REJECTED, (candidate){.rule = rules.at[i]},
                           use == end ? "no such skill is at hand" : "its priority is too low", 0);
        }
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
    size_t reached = 0;
    while (reached < rules.count && rules.at[reached]->priority >= lowest) {
        const ai_rule_row *rule = rules.at[reached++];
        for (const offer *use = mind->offers; (use = next_about(rule, use, end)) < end; use++) {
            consider(run, mind, rule, use);
        }
        lowest = mind->count > 0 ? mind->candidates[0].rule->priority - ai->window : lowest;
    }
    if (run->tracer != NULL) {
        note_the_rest(run, mind, end, rules, reached);
    }
    if (mind->count <= 1) {
        return mind->count > 0 ? mind->candidates : NULL;
    }

    for (size_t i = 0; i < mind->count; i++) {
        mind->weights[i] *= mind->candidates[i].rule->priority - lowest + 1;
        NOTE(run, BATTLE_NOTE_ODDS, mind->candidates[i], NULL, mind->weights[i]);
    }
    size_t drawn = engine_draw(run, mind->weights, mind->count);
    return drawn < mind->count ? &mind->candidates[drawn] : NULL;
}

intent ai_choose(engine *run, const unit *who, const effect_row *asked, battle_by by) {
    deliberation mind;
    mind.asked = asked;
    mind.count = 0;

    ENGINE_NOTE(run, NULL, .kind = BATTLE_NOTE_THINKS, .detail = "chooses", .source = who->id,
                .row = who->row->ai != NULL && by == BATTLE_BY_AI ? who->row->ai->head.id : NULL);
    intent plan = {.by = (uint8_t)by};
    const candidate *choice =
        who->row->ai != NULL && by == BATTLE_BY_AI ? deliberate(run, &mind, who) : NULL;
    if (choice != NULL) {
        NOTE(run, BATTLE_NOTE_CHOSEN, *choice, mind.count > 1 ? "drawn" : "the only candidate", 0);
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
        const char *obstacle = obstacle_to(run, &use, asked, &legal);
        if (obstacle != NULL) {
            NOTE(run, BATTLE_NOTE_REJECTED, ((candidate){.use = &use}), obstacle, 0);
        } else {
            const unit *target = first_of(run->state, &legal);
            NOTE(run, BATTLE_NOTE_CHOSEN, ((candidate){.use = &use, .target = target}),
                 "its first legal skill, as no rule chose one", 0);
            legal_aim(run, &use, target, by, &plan);
            if (aim_square_applies(run->state, use.row)) {
                head_for(run, &use, aim_square_default(run->state, who), &plan);
            }
            break;
        }
    }
    return plan;
}
