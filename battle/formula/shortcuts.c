// The commonest questions about a battle, such as `source.atk` and `event.amount`, each answered by
// one small function that the compiler picks. query.c answers the rest.
#include "battle/formula/evaluate.h"
#include "battle/formula/modifiers.h"

// Counts the work, as every question about a battle must.
static inline const battle *consult(const reader *with, const formula *node) {
    with->run->work += node->steps;
    return with->run->state;
}

static inline thing role_of(const reader *with, const formula *node) {
    return with->at->roles[node->arguments[0]->value];
}

static fixed_wide read_held_role(const reader *with, const formula *node) {
    consult(with, node);
    return with->at->roles[node->value];
}

static fixed_wide read_it(const reader *with, const formula *node) {
    consult(with, node);
    return with->it;
}

static fixed_wide read_fixed_role(const reader *with, const formula *node) {
    consult(with, node);
    return thing_make(node->value == ROLE_EVENT ? THING_EVENT : THING_BATTLE, 0);
}

static inline fixed stat_of(const battle *state, thing what, const formula *node) {
    const unit *who = thing_unit(state, what);
    return who != NULL ? who->stats[node->value] : 0;
}

static inline fixed_wide stat_of_role(const reader *with, const formula *node) {
    return stat_of(consult(with, node), role_of(with, node), node);
}

static fixed_wide stat_of_it(const reader *with, const formula *node) {
    return stat_of(consult(with, node), with->it, node);
}

static inline fixed resource_of(const battle *state, thing what, const formula *node) {
    const unit *who = thing_unit(state, what);
    return who != NULL ? who->values[((const resource_row *)node->row)->slot] : 0;
}

static fixed_wide resource_of_role(const reader *with, const formula *node) {
    return resource_of(consult(with, node), role_of(with, node), node);
}

static fixed_wide resource_of_it(const reader *with, const formula *node) {
    return resource_of(consult(with, node), with->it, node);
}

static fixed_wide resource_of_status(const reader *with, const formula *node) {
    const battle *state = consult(with, node);
    const status *held = thing_as_status(state, role_of(with, node));
    return held != NULL ? status_values(state, held)[((const resource_row *)node->row)->slot] : 0;
}

static fixed_wide level_of_role(const reader *with, const formula *node) {
    return fixed_of(thing_level(consult(with, node), role_of(with, node)));
}

static fixed_wide role_is_alive(const reader *with, const formula *node) {
    const unit *who = thing_unit(consult(with, node), role_of(with, node));
    return who != NULL && who->alive;
}

static fixed_wide param_of_role(const reader *with, const formula *node) {
    consult(with, node);
    return modifiers_param(with->run, role_of(with, node), node->row);
}

static inline fixed_wide event_amount(const reader *with, const formula *node) {
    consult(with, node);
    const frame *found = context_event(with->run, with->at);
    return found != NULL ? found->event.amount : 0;
}

static fixed_wide event_is_crit(const reader *with, const formula *node) {
    consult(with, node);
    const frame *found = context_event(with->run, with->at);
    return found != NULL && found->event.crit;
}

static fixed_wide battle_has_status(const reader *with, const formula *node) {
    const battle *state = consult(with, node);
    with->run->work += (int64_t)state->status_count;
    FOR_EACH_STATUS (i, state, state->index.shared) {
        const status *held = &state->statuses[i];
        if (held->row == node->row && held->holder == thing_make(THING_BATTLE, 0) && !held->ended) {
            return true;
        }
    }
    return false;
}

static fixed_wide chance(const reader *with, const formula *node) {
    with->run->work++;
    return engine_chance(with->run, evaluate(with, node->arguments[0]));
}

static fixed_wide chance_by_stat(const reader *with, const formula *node) {
    with->run->work++;
    return engine_chance(with->run, (fixed)stat_of_role(with, node->arguments[0]));
}

static fixed_wide bonus_by_stat(const reader *with, const formula *node) {
    return fixed_max(0, FIXED_ONE + (fixed)stat_of_role(with, node->arguments[0]));
}

static fixed_wide scale_amount(const reader *with, const formula *node) {
    return evaluate_times(with, (fixed)event_amount(with, node->arguments[0]), node->arguments[1]);
}

static fixed_wide scale_amount_by_constant(const reader *with, const formula *node) {
    return fixed_wide_multiply(event_amount(with, node->arguments[0]), node->arguments[1]->value);
}

static fixed_wide scale_stat(const reader *with, const formula *node) {
    return evaluate_times(with, (fixed)stat_of_role(with, node->arguments[0]), node->arguments[1]);
}

static fixed_wide round_amount(const reader *with, const formula *node) {
    return fixed_wide_round(event_amount(with, node->arguments[0]), (fixed_rounding)node->value);
}

// For a node whose first argument is the event's amount, or a role's stat.
static evaluator *for_operand(const formula *node) {
    evaluator *first = node->arguments[0]->evaluate;
    if (node->op == OP_MULTIPLY && first == event_amount) {
        return node->arguments[1]->op == OP_CONSTANT ? scale_amount_by_constant : scale_amount;
    }
    if (node->op == OP_ROUND && first == event_amount) {
        return round_amount;
    }
    if (first != stat_of_role) {
        return node->op == OP_CHANCE ? chance : NULL;
    }
    if (node->op == OP_BONUS && node->count == 1) {
        return bonus_by_stat;
    }
    if (node->op == OP_MULTIPLY) {
        return scale_stat;
    }
    return node->op == OP_CHANCE ? chance_by_stat : NULL;
}

static evaluator *for_role(formula_role role) {
    if (role == ROLE_EVENT || role == ROLE_BATTLE) {
        return read_fixed_role;
    }
    if (role == ROLE_IT) {
        return read_it;
    }
    return role < ROLE_POINT ? read_held_role : NULL;
}

static bool is_resource(const formula *node, resource_scope scope) {
    return node->op == OP_RESOURCE && ((const resource_row *)node->row)->scope == scope;
}

static evaluator *for_subject(const formula *node, formula_role role) {
    bool is_held = role < ROLE_POINT;
    if (node->op == OP_STAT && (is_held || role == ROLE_IT)) {
        return is_held ? stat_of_role : stat_of_it;
    }
    if (is_resource(node, SCOPE_UNIT) && (is_held || role == ROLE_IT)) {
        return is_held ? resource_of_role : resource_of_it;
    }
    if (!is_held) {
        return node->op == OP_HAS_STATUS && role == ROLE_BATTLE ? battle_has_status : NULL;
    }

    if (node->op == OP_PROPERTY && node->value == PROPERTY_LEVEL) {
        return level_of_role;
    }
    if (node->op == OP_PROPERTY && node->value == PROPERTY_ALIVE) {
        return role_is_alive;
    }
    if (node->op == OP_PARAM) {
        return param_of_role;
    }
    return is_resource(node, SCOPE_STATUS) ? resource_of_status : NULL;
}

evaluator *shortcut_for(const formula *node) {
    switch (node->op) {
    case OP_ROLE:
        return for_role((formula_role)node->value);
    case OP_CHANCE:
    case OP_MULTIPLY:
    case OP_ROUND:
    case OP_BONUS:
        return for_operand(node);
    case OP_EVENT:
        if (node->value == DETAIL_AMOUNT) {
            return event_amount;
        }
        return node->value == DETAIL_CRIT ? event_is_crit : NULL;
    default:
        return node->count > 0 && node->arguments[0]->op == OP_ROLE
                   ? for_subject(node, (formula_role)node->arguments[0]->value)
                   : NULL;
    }
}
