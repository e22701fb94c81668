#include "battle/compiler/formula_checks.h"

// One formula, with the place where it was written.
typedef struct inspection {
    compilation *compilation;
    draft *row;
    const char *column;
    bool has_unit; // It is a stage's, and is worked out for each of the players' units.
} inspection;

static bool needs_a_unit(const formula *node) {
    if (node->op == OP_RESOURCE) {
        return ((const resource_row *)node->row)->scope == SCOPE_UNIT;
    }
    if (node->op != OP_PROPERTY) {
        return node->op == OP_STAT || node->op == OP_BASE;
    }

    switch (node->value) {
    case PROPERTY_RANK:
    case PROPERTY_GAUGE:
    case PROPERTY_WAIT:
    case PROPERTY_TURNS:
    case PROPERTY_DAMAGE_DEALT:
    case PROPERTY_DAMAGE_TAKEN:
    case PROPERTY_HEALING_DONE:
    case PROPERTY_ALIVE:
        return true;
    default:
        return false;
    }
}

// Whether `owner`, `source` and `target` are a player, a side, the battle or nothing in this cell.
static bool has_no_unit(const inspection *self) {
    if (self->row->table == TABLE_RESOURCES) {
        return ((const resource_row *)self->row->row)->scope >= SCOPE_PLAYER;
    }
    return self->row->table == TABLE_DROPS || (self->row->table == TABLE_STAGES && !self->has_unit);
}

static bool is_never_a_unit(const inspection *self, const formula *node) {
    if (node->op == OP_PROPERTY) {
        return node->value == PROPERTY_SIDE || node->value == PROPERTY_PLAYER ||
               node->value == PROPERTY_OPPONENTS;
    }
    return node->op == OP_ROLE &&
           (node->value == ROLE_SIDE || node->value == ROLE_PLAYER || node->value == ROLE_BATTLE ||
            (node->value <= ROLE_TARGET && has_no_unit(self)));
}

static bool check_item_count(const inspection *self, const item_row *item) {
    if (self->row->table == TABLE_STAGES &&
        !((const stage_row *)self->row->row)->shown.allows_items) {
        return draft_refuse(self->compilation, self->row, self->column,
                            "item_count is always 0 in a stage that allows no items");
    }
    if (draft_of(self->compilation, TABLE_ITEMS, item)->broken ||
        (item->skill != NULL && item->bag_limit > 0)) {
        return true;
    }
    return draft_refuse(self->compilation, self->row, self->column,
                        "item_count of \"%s\" is always 0, as only an item with a skill and a "
                        "bag_limit goes into a bag; give it those, or use owned(%s) in a stage's "
                        "condition",
                        item->head.id, item->head.id);
}

static bool check_exponent(const inspection *self, const formula *exponent) {
    return exponent->op != OP_CONSTANT ||
           exponent->value == fixed_of(fixed_to_int(exponent->value, 0, FIXED_EXPONENT_MAX)) ||
           draft_refuse(self->compilation, self->row, self->column,
                        "pow takes a whole exponent from 0 to %d; for others, use sqrt, a division "
                        "or a lookup",
                        FIXED_EXPONENT_MAX);
}

static bool check_variable(const inspection *self, const formula *node) {
    const variable_read *wanted = node->row;
    pack_table which = self->row->table;
    const char *id = wanted->row->head.id;
    if (wanted->row->scope == VARIABLE_UNIT &&
        (node->count > 0 ? is_never_a_unit(self, node->arguments[0])
                         : which == TABLE_WAVES || (which == TABLE_STAGES && !self->has_unit))) {
        return draft_refuse(self->compilation, self->row, self->column,
                            "\"%s\" is kept for each unit, and there is none here", id);
    }

    bool may_have_one =
        which == wanted->row->holders || which == TABLE_FORMULAS || which == TABLE_DROPS ||
        (wanted->row->scope == VARIABLE_STAGE && which != schema_find_table("exchanges"));
    return wanted->row->holders == PACK_TABLES || wanted->holder != NULL || may_have_one ||
           draft_refuse(self->compilation, self->row, self->column,
                        "say which %s's \"%s\" this is, as in kept(%s, ID)",
                        schema_tables[wanted->row->holders].noun, id, id);
}

// Stops at the first fault. A named formula is checked in its own row.
static bool check_node(const inspection *self, const formula *node) {
    if (node == NULL || node->op == OP_NAMED) {
        return true;
    }
    if ((node->op == OP_ITEM_COUNT && !check_item_count(self, node->row)) ||
        (node->op == OP_KEPT && !check_variable(self, node)) ||
        (node->op == OP_POW && !check_exponent(self, node->arguments[1]))) {
        return false;
    }
    if (needs_a_unit(node) && is_never_a_unit(self, node->arguments[0])) {
        return draft_refuse(self->compilation, self->row, self->column,
                            "this reads what only a unit has from what is no unit here, and would "
                            "always get 0; ask the units, as in sum(allies, it.damage_dealt)");
    }

    for (size_t i = 0; i < node->count; i++) {
        if (!check_node(self, node->arguments[i])) {
            return false;
        }
    }
    return true;
}

static void check_duration(const inspection *self, const formula *node) {
    bool is_of_status = text_equal(self->column, "duration") && self->row->table != TABLE_FIELDS;
    if (is_of_status && node->op == OP_CONSTANT && node->value < 0) {
        draft_refuse(self->compilation, self->row, self->column,
                     "a duration cannot be negative; for a status that lasts for good, write 0");
    }
}

// False only if what the formula finds is never a skill. A thing has no finer type, since a role
// such as `target` is a unit in one effect and a card in the next.
static bool may_find_a_skill(const formula *node) {
    switch (node->op) {
    case OP_NAMED:
    case OP_FIRST:
    case OP_FILTER:
        return may_find_a_skill(node->arguments[0]);
    case OP_IF:
        return may_find_a_skill(node->arguments[1]) || may_find_a_skill(node->arguments[2]);
    case OP_SELECTOR:
        return may_find_a_skill(((const selector_row *)node->row)->pool);
    case OP_ROLE:
        return node->value == ROLE_SKILL || node->value == ROLE_TARGET ||
               node->value == ROLE_SOURCE || node->value == ROLE_AIM || node->value == ROLE_OUTER ||
               node->value == ROLE_IT;
    case OP_POOL:
        return node->value == POOL_TARGETS;
    case OP_LAST_COMMAND:
    case OP_PENDING_COMMAND:
        return node->value == DETAIL_SKILL;
    case OP_PROPERTY:
        return node->value == PROPERTY_SOURCE;
    case OP_STATUS_OF:
    case OP_STATUSES:
    case OP_SLOTS:
    case OP_SQUARE:
    case OP_SQUARES:
    case OP_REACHABLE:
        return false;
    default:
        return true;
    }
}

static bool wants_skills(const inspection *self) {
    if (self->row->table != TABLE_EFFECTS) {
        return false;
    }
    effect_kind kind = ((const effect_row *)self->row->row)->kind;
    return text_equal(self->column,
                      kind == EFFECT_REVOKE || kind == EFFECT_PUT ? "target" : "skill");
}

static void check_finds_skills(const inspection *self, const formula *node) {
    if (wants_skills(self) && !may_find_a_skill(node)) {
        draft_refuse(self->compilation, self->row, self->column,
                     "this must give skills, and never does; ask a unit for them, as in "
                     "skills(target), hand(owner) or last_skill(target)");
    }
}

static void check_payable(const inspection *self, const char *asset) {
    const item_row *item = pack_find(self->compilation->pack, TABLE_ITEMS, asset);
    if (item != NULL && item->rolls.count > 0) {
        draft_refuse(self->compilation, self->row, self->column,
                     "\"%s\" has rolls, so no two are alike, and it cannot be part of a price",
                     asset);
    }
}

static void check_price(const inspection *self, const schema_column *column, const void *member) {
    if ((column->flags & COLUMN_GIVES) != 0) {
        return;
    }
    const battle_amounts *amounts = member;
    const row_map *map = member;
    for (size_t i = 0; column->type == COLUMN_AMOUNTS && i < amounts->count; i++) {
        check_payable(self, amounts->entries[i].asset);
    }
    for (size_t i = 0; column->type == COLUMN_PRICES && i < map->count; i++) {
        check_payable(self, map->at[i].key);
    }
}

static void check_same_for_all(const inspection *self, const formula *node) {
    if ((node->flags & FORMULA_READS_VARIABLES) == 0) {
        return;
    }
    if (text_equal(self->column, "exp_needed")) {
        draft_refuse(self->compilation, self->row, self->column,
                     "what a level needs cannot follow a variable; change the stages' unit_exp");
    } else if (text_equal(self->column, "upgrade_cost")) {
        draft_refuse(self->compilation, self->row, self->column,
                     "the catalog tells every player this one price, so it cannot follow a "
                     "variable; write an exchange that raises the skill");
    }
}

void formula_checks_run(compilation *self, draft *row) {
    for (const draft_cell *cell = row->cells; cell != NULL; cell = cell->next) {
        if (cell->canonical == NULL || cell->column == NULL) {
            continue;
        }

        inspection place = {self, row, cell->column->name,
                            text_has_word("turn_order unit_exp starting_hp", cell->column->name)};
        const void *member = draft_member(row, cell->column);
        check_price(&place, cell->column, member);
        if (cell->column->type == COLUMN_FORMULA) {
            const formula *node = *(const formula *const *)member;
            check_node(&place, node);
            check_same_for_all(&place, node);
            check_duration(&place, node);
            check_finds_skills(&place, node);
        } else if (cell->column->type == COLUMN_ROW_MAP || cell->column->type == COLUMN_PRICES) {
            const row_map *map = member;
            for (size_t i = 0; i < map->count; i++) {
                place.has_unit = cell->column->table == TABLE_VARIABLES &&
                                 ((const variable_row *)map->at[i].row)->scope == VARIABLE_UNIT;
                check_node(&place, map->at[i].value);
                check_same_for_all(&place, map->at[i].value);
            }
        }
    }
}
