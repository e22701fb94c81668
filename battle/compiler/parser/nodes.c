// What a node of a formula depends on, and the most that it can cost.
#include "battle/compiler/parser/parser.h"

static bool is_role(const formula *node, formula_role role) {
    return node->op == OP_ROLE && node->value == role;
}

// Whether it stays the same for as long as the status whose modifier reads it does.
static bool is_steady(const formula *node) {
    const formula *subject = node->count > 0 ? node->arguments[0] : node;
    bool of_holder = is_role(subject, ROLE_OWNER) || is_role(subject, ROLE_TARGET);
    switch (node->op) {
    case OP_ROLE:
        return of_holder || is_role(node, ROLE_STATUS) || is_role(node, ROLE_SKILL);
    case OP_PROPERTY:
        return node->value == PROPERTY_LEVEL && (of_holder || is_role(subject, ROLE_SKILL));
    case OP_BASE:
    case OP_IS_UNIT:
        return of_holder;
    case OP_RESOURCE: {
        const resource_row *row = node->row;
        return is_role(subject, ROLE_STATUS) && row->scope == SCOPE_STATUS &&
               row->slot != STATUS_DURATION;
    }
    case OP_ROLL:
    case OP_CHANCE:
        return false;
    default:
        return node->op < OP_ROLE;
    }
}

static unsigned own_flags(const formula *node) {
    unsigned flags = node->op >= OP_ROLE ? FORMULA_NEEDS_BATTLE : 0;
    if (!is_steady(node)) {
        bool asks_alive = node->op == OP_PROPERTY && node->value == PROPERTY_ALIVE;
        flags |= FORMULA_VOLATILE;
        flags |= asks_alive || is_role(node, ROLE_SOURCE) ? 0 : FORMULA_RESTLESS;
    }
    flags |= node->op == OP_ROLL || node->op == OP_CHANCE ? FORMULA_ROLLS : 0;
    flags |= node->op == OP_LEVEL || node->op == OP_OWNED ? FORMULA_NEEDS_PROFILE : 0;
    flags |= node->op == OP_ROLLED ? FORMULA_READS_ROLLED | FORMULA_NEEDS_PROFILE : 0;
    flags |= node->op == OP_MATCHUP ? FORMULA_READS_MATCHUP : 0;
    flags |= node->op == OP_KEPT ? FORMULA_READS_VARIABLES : 0;
    flags |= node->op >= OP_WON && node->op <= OP_GAINED ? FORMULA_READS_ENDING : 0;
    flags |= node->op == OP_OWNED ? FORMULA_READS_OWNED : 0;
    flags |= node->op == OP_LAST_COMMAND ? FORMULA_READS_LAST_COMMANDS : 0;
    flags |= node->op == OP_PARTICIPATION ? FORMULA_READS_PARTICIPATION : 0;
    return flags | (is_role(node, ROLE_IT) ? FORMULA_READS_IT : 0);
}

// The most things that a group can hold.
static int64_t size_of(const formula *node) {
    switch (node->type == FORMULA_GROUP ? node->op : OP_FIRST) {
    case OP_FIRST:
        return 1;
    case OP_NAMED:
    case OP_FILTER:
        return size_of(node->arguments[0]);
    case OP_SELECTOR: {
        const selector_row *row = node->row;
        int64_t size = row->repeats ? PACK_LIST_MAX : size_of(row->pool);
        bool is_counted = row->count != NULL && row->count->op == OP_CONSTANT;
        return is_counted ? fixed_clamp(row->count->value / FIXED_ONE, 1, size) : size;
    }
    case OP_POOL:
        return node->value == POOL_TARGETS ? PACK_LIST_MAX : BATTLE_UNITS_MAX;
    case OP_SQUARES:
    case OP_REACHABLE: {
        bool is_known = node->count > 0 && node->arguments[1]->op == OP_CONSTANT;
        int64_t across = 2 * (int64_t)fixed_to_int(is_known ? node->arguments[1]->value : FIXED_MAX,
                                                   0, PACK_MAP_SIDE_MAX) +
                         1;
        return fixed_min(across * across, PACK_SQUARES_MAX);
    }
    case OP_PILE:
        return PACK_KNOWN_SKILLS_MAX;
    case OP_SKILLS: // A unit may have more, but stored packs must still compile.
    case OP_SLOTS:
        return BATTLE_UNITS_MAX;
    default:
        return PACK_LIST_MAX;
    }
}

// With a `group`, the part is worked out for each candidate of that.
static void add_part(formula *node, const formula *part, const formula *group) {
    if (part != NULL) {
        node->flags |= group != NULL ? part->flags & ~(unsigned)FORMULA_READS_IT : part->flags;
        node->depth = part->depth >= node->depth ? part->depth + 1 : node->depth;
        node->cost += part->cost * (group != NULL ? size_of(group) : 1);
    }
}

static void add_selector(formula *node, const selector_row *row) {
    const formula *parts[] = {row->pool,        row->shape.radius, row->shape.length,
                              row->shape.width, row->shape.angle,  row->origin,
                              row->toward,      row->count};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        add_part(node, parts[i], NULL);
    }
    add_part(node, row->filter, row->pool);
    add_part(node, row->by, row->pool);
    node->flags |= row->order == ORDER_RANDOM ? FORMULA_ROLLS : 0;
}

// Its condition is worked out for each `it` among the game's skills; for a draw, twice.
static void add_all_skills(const parser *self, formula *node) {
    bool draws = node->op == OP_RANDOM_SKILL;
    node->flags &= ~(unsigned)FORMULA_READS_IT;
    node->flags |= FORMULA_READS_ALL_SKILLS | (draws ? FORMULA_ROLLS : 0);
    node->cost *= (int64_t)self->pack->tables[TABLE_SKILLS].count * (draws ? 2 : 1);
}

const formula *node_make(parser *self, formula node) {
    bool loops = node_loops(node.op);
    node.flags |= own_flags(&node);
    node.depth = 1;
    node.cost = 1;
    for (size_t i = 0; i < node.count; i++) {
        add_part(&node, node.arguments[i], loops && i == 1 ? node.arguments[0] : NULL);
    }
    if (loops && node.value != 0 && node.count > 1) {
        node.flags |= node.arguments[1]->flags; // A named candidate leaves `it` as it was.
    }
    if (node.op == OP_SELECTOR) {
        add_selector(&node, node.row);
    } else if (node.op == OP_ALL_SKILLS || node.op == OP_RANDOM_SKILL) {
        add_all_skills(self, &node);
    }

    if (node.depth > PARSER_DEPTH_MAX) {
        return parser_fail(self, "the formula nests more than %d deep", PARSER_DEPTH_MAX);
    }
    if (node.cost > PARSER_COST_MAX) {
        return parser_fail(self, "the formula could take more than %d steps", PARSER_COST_MAX);
    }
    if (node.count > 0) {
        node.arguments =
            arena_copy(self->pool, node.arguments, node.count * sizeof(const formula *));
    }
    node.evaluate = formula_evaluator(&node);
    return arena_copy(self->pool, &node, sizeof node);
}
