#include "battle/formula/modifiers.h"
#include "battle/formula/evaluate.h"

enum {
    PARAM_DEPTH_MAX = 3,
};

void modifiers_add(modification *sum, modifier_kind kind, fixed value) {
    switch (kind) {
    case MODIFIER_BASE:
        sum->base += value;
        break;
    case MODIFIER_PERCENT:
        sum->percent += value;
        break;
    case MODIFIER_FLAT:
        sum->flat += value;
        break;
    case MODIFIER_MULTIPLY:
        sum->factor = fixed_wide_multiply(sum->factor, value);
        break;
    case MODIFIER_SET:
        sum->set = value;
        sum->is_set = true;
        break;
    }
}

modification modifiers_begin(fixed base) {
    return (modification){.base = base, .percent = FIXED_ONE, .factor = FIXED_ONE};
}

fixed_wide modifiers_total(const modification *sum) {
    fixed_wide scaled = sum->percent > 0 ? fixed_wide_multiply(sum->base, sum->percent) : 0;
    return sum->is_set ? sum->set : fixed_wide_multiply(scaled + sum->flat, sum->factor);
}

static bool modifies_param(const battle *state, const modifier_row *row, thing skill,
                           const param_row *param) {
    if (row->param != param) {
        return false;
    }
    const known_skill *root = thing_known(state, skill);
    const skill_row *own = thing_skill_row(state, skill);
    bool is_named = row->skill == NULL || row->skill == own ||
                    (root != NULL && root->row == row->skill->head.index);
    return is_named && tags_have_all(&state->pack->tags, &own->tags, &row->with_tags);
}

static void add_param_modifiers(engine *run, thing skill, const param_row *param,
                                modification *sum) {
    const battle *state = run->state;
    const unit *who = thing_unit(state, skill);
    status_set modifying =
        who != NULL ? state->index.modifying_params & status_set_reaching(state, who) : 0;
    FOR_EACH_STATUS (i, state, modifying) {
        const status *held = &state->statuses[i];
        run->work += 1 + (int64_t)held->row->modifiers.count;
        if (!held->row->modifies_params || held->ended || !held->active ||
            !status_reaches(state, held, who)) {
            continue;
        }
        for (size_t j = 0; j < held->row->modifiers.count; j++) {
            const modifier_row *row = held->row->modifiers.at[j];
            if (!modifies_param(state, row, skill, param)) {
                continue;
            }
            context at;
            context_of_status(run, held, &at);
            at.target = thing_of_unit(who);
            at.skill = skill;
            if (evaluate_holds(run, &at, row->condition)) {
                modifiers_add(sum, row->kind, evaluate_or(run, &at, row->value, 0));
            }
        }
    }
}

fixed modifiers_param(engine *run, thing skill, const param_row *param) {
    const skill_row *own = thing_skill_row(run->state, skill);
    if (own == NULL) {
        return 0;
    }
    if (run->param_depth == PARAM_DEPTH_MAX || run->work > WORK_MAX) {
        engine_limit(run, run->work > WORK_MAX ? LIMIT_BUDGET : LIMIT_DEPTH);
        return param->fallback;
    }

    const formula *value = pack_map_find(own->params, param);
    const known_skill *known = value == NULL ? thing_known(run->state, skill) : NULL;
    if (known != NULL) {
        const skill_row *root = pack_row(run->pack, TABLE_SKILLS, known->row);
        value = pack_map_find(root->params, param);
    }

    fixed base = value != NULL ? value->value : param->fallback;
    run->param_depth++;
    if (value != NULL && value->op != OP_CONSTANT) {
        context at;
        context_of_skill(run, skill, &at);
        base = evaluate_or(run, &at, value, 0);
    }
    if (run->state->index.modifying_params != 0) {
        modification sum = modifiers_begin(base);
        add_param_modifiers(run, skill, param, &sum);
        base = engine_fit(run, modifiers_total(&sum));
    }
    run->param_depth--;
    return base;
}
