#include "battle/compiler/terms.h"

static bool is_counter(const formula *node) {
    switch (node->op) {
    case OP_LEVEL:
    case OP_PLAYERS:
    case OP_STACKS:
    case OP_COUNT:
        return true;
    case OP_PROPERTY:
        return node->value == PROPERTY_LEVEL || node->value == PROPERTY_TURNS;
    case OP_ROLE:
        return node->value == ROLE_ROUND || node->value == ROLE_WAVE || node->value == ROLE_INDEX ||
               node->value == ROLE_RELEASE;
    case OP_RESOURCE: {
        const resource_row *row = node->row;
        return row->scope == SCOPE_STATUS && row->slot == STATUS_STACKS;
    }
    case OP_ADD:
    case OP_SUBTRACT:
        return is_counter(node->arguments[0]) && node->arguments[1]->op == OP_CONSTANT &&
               node->arguments[1]->value % FIXED_ONE == 0;
    default:
        return false;
    }
}

// With every counter at 1. It is 0 if anything else is among the factors.
static fixed size_of(const formula *node) {
    if (node->op == OP_MULTIPLY) {
        fixed_wide product = (fixed_wide)size_of(node->arguments[0]) * size_of(node->arguments[1]);
        product /= FIXED_ONE;
        return product > FIXED_MAX || product < -FIXED_MAX ? FIXED_MAX : (fixed)product;
    }
    if (node->op == OP_CONSTANT) {
        return node->value;
    }
    return is_counter(node) ? FIXED_ONE : 0;
}

static fixed find_term(const formula *node, bool with_percent, fixed least) {
    if (node == NULL) {
        return 0;
    }
    if (node->op != OP_ADD && node->op != OP_SUBTRACT && node->op != OP_NEGATE &&
        node->op != OP_IF) {
        fixed size = size_of(node);
        bool has_percent = (node->flags & FORMULA_HAS_PERCENT) != 0;
        return has_percent == with_percent && fixed_max(size, -size) >= least ? size : 0;
    }

    fixed found = 0;
    for (size_t i = node->op == OP_IF ? 1 : 0; i < node->count && found == 0; i++) {
        found = find_term(node->arguments[i], with_percent, least);
    }
    return found;
}

fixed terms_find_percentage(const formula *node) {
    return find_term(node, true, 0);
}

fixed terms_find_large_without_percent(const formula *node) {
    return find_term(node, false, TERMS_LARGE);
}

bool terms_stat_is_points(const stat_row *stat) {
    return stat != NULL && !stat->percent &&
           (stat->rounding != FIXED_EXACT || stat->slot <= STAT_SPEED);
}

bool terms_resource_is_points(const resource_row *resource) {
    const formula *max = resource->max;
    if (max != NULL && max->op == OP_STAT) {
        return terms_stat_is_points(max->row);
    }
    return (resource->scope == SCOPE_UNIT && resource->slot == UNIT_HP) ||
           (max != NULL && max->op == OP_CONSTANT && terms_find_large_without_percent(max) != 0);
}

bool terms_reads_points(const formula *node) {
    if (node->op == OP_STAT || node->op == OP_BASE) {
        return terms_stat_is_points(node->row);
    }
    return node->op == OP_RESOURCE && terms_resource_is_points(node->row);
}

// Whether anything but rates and divisors could give it its size.
static bool may_bring_points(const formula *node) {
    if (node == NULL) {
        return false;
    }
    if (node->op == OP_STAT || node->op == OP_BASE) {
        return !((const stat_row *)node->row)->percent;
    }
    if (node->op == OP_PARAM) {
        return !((const param_row *)node->row)->percent;
    }

    bool brings = node->op == OP_RESOURCE || node->op == OP_LOOKUP;
    for (size_t i = 0; i < (node->op == OP_DIVIDE ? 1 : node->count) && !brings; i++) {
        brings = may_bring_points(node->arguments[i]);
    }
    return brings;
}

bool terms_pipeline_takes_points(const pipeline_row *pipeline) {
    for (size_t i = 0; i < pipeline->steps.count; i++) {
        if (may_bring_points(pipeline->steps.at[i]->amount)) {
            return false;
        }
    }
    return pipeline->kind != PIPELINE_NONE;
}
