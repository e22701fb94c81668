// What the tables of lasting variables must keep to, and which of them battles read.
#include "battle/compiler/compilation.h"

static void check_bounds(compilation *self, draft *row) {
    const variable_row *variable = (const variable_row *)row->row;
    const formula *most = variable->max;
    if (variable->initial < variable->min) {
        draft_refuse(self, row, "initial", "it is below min");
    } else if (most != NULL && most->op == OP_CONSTANT && most->value < variable->initial) {
        draft_refuse(self, row, "initial", "it is above max");
    }

    const formula *bounds[] = {variable->max, variable->refill_to};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        if (bounds[i] != NULL && (bounds[i]->flags & FORMULA_READS_VARIABLES) != 0) {
            draft_refuse(self, row, i == 0 ? "max" : "refill_to",
                         "a variable's bounds can use `level`, but no variable");
        }
    }
}

static void check_times(compilation *self, draft *row) {
    const variable_row *variable = (const variable_row *)row->row;
    if (variable->refill_seconds == 0) {
        if (draft_gives(row, "refill_amount") || variable->refill_to != NULL) {
            draft_refuse(self, row, "refill_seconds", "this is needed by a refill");
        }
    } else if (variable->reset != RESET_NEVER) {
        draft_refuse(self, row, "reset", "a variable refills or resets, but not both");
    } else if (variable->refill_amount == 0) {
        draft_refuse(self, row, "refill_amount", "a refill of 0 does nothing");
    } else if (variable->refill_amount > 0 && variable->max == NULL &&
               variable->refill_to == NULL) {
        draft_refuse(self, row, "refill_to", "say where the refill stops, here or in max");
    }
}

void variables_check_row(compilation *self, draft *row) {
    static const pack_table readable[] = {TABLE_STATS, TABLE_RESOURCES, TABLE_PARAMS};
    bool is_taken = vocabulary_has_property(row->id);
    for (size_t i = 0; i < COUNT_OF(readable); i++) {
        is_taken = is_taken || pack_find(self->pack, readable[i], row->id) != NULL;
    }
    if (is_taken) {
        draft_refuse(self, row, "id", "formulas already read \"%s\" of a thing; choose another id",
                     row->id);
    } else if (row->row->index == PACK_VARIABLES_MAX) {
        draft_refuse(self, row, NULL, "a game has at most %d variables", PACK_VARIABLES_MAX);
    }
    check_bounds(self, row);
    check_times(self, row);
}

// Besides the player's own, a row can write the variables of its `own` scope, and perhaps a unit's.
static void check_keys(compilation *self, draft *row, const char *column, row_map map,
                       variable_scope own, bool has_unit) {
    static const char *const holders[] = {
        [VARIABLE_UNIT] = "unit", [VARIABLE_STAGE] = "stage", [VARIABLE_EXCHANGE] = "exchange"};
    for (size_t i = 0; i < map.count; i++) {
        variable_scope scope = ((const variable_row *)map.at[i].row)->scope;
        if (scope != VARIABLE_PLAYER && scope != own && !(scope == VARIABLE_UNIT && has_unit)) {
            draft_refuse(self, row, column, "\"%s\" is kept for each %s, and there is none here",
                         map.at[i].key, holders[scope]);
        }
    }
}

void variables_check_stage(compilation *self, draft *row) {
    const stage_row *stage = (const stage_row *)row->row;
    check_keys(self, row, "spends", stage->spends, VARIABLE_STAGE, false);
    check_keys(self, row, "sets", stage->sets, VARIABLE_STAGE, true);
}

void variables_check_exchange(compilation *self, draft *row) {
    const exchange_row *exchange = (const exchange_row *)row->row;
    bool has_unit = exchange->about == ABOUT_UNIT;
    check_keys(self, row, "spends", exchange->spends, VARIABLE_EXCHANGE, has_unit);
    check_keys(self, row, "sets", exchange->sets, VARIABLE_EXCHANGE, has_unit);
}

void variables_find_holders(compilation *self) {
    for (size_t i = 0; i < self->tables[TABLE_VARIABLES].count; i++) {
        variable_row *row = (variable_row *)self->tables[TABLE_VARIABLES].at[i]->row;
        row->holders = row->scope == VARIABLE_STAGE      ? TABLE_STAGES
                       : row->scope == VARIABLE_EXCHANGE ? TABLE_EXCHANGES
                                                         : PACK_TABLES;
        row->holder_count = row->holders != PACK_TABLES ? self->tables[row->holders].count : 0;
        self->pack->changes_units |= row->scope == VARIABLE_UNIT;
    }
}

static bool note_read(compilation *self, const variable_read *wanted) {
    battle_pack *pack = self->pack;
    for (size_t i = 0; i < pack->variable_reads.count; i++) {
        const variable_read *known = &pack->variable_reads.at[i];
        if (known->row == wanted->row && (known->holder == NULL || wanted->holder == NULL
                                              ? known->holder == wanted->holder
                                              : text_equal(known->holder, wanted->holder))) {
            return true;
        }
    }
    if (pack->variable_reads.count == PACK_VARIABLES_MAX) {
        return false;
    }

    if (self->variable_reads == NULL) {
        self->variable_reads = arena_new(self->kept, PACK_VARIABLES_MAX, sizeof *wanted);
        pack->variable_reads.at = self->variable_reads;
    }
    self->variable_reads[pack->variable_reads.count++] = *wanted;
    return true;
}

bool variables_note_reads(compilation *self, const formula *node) {
    if ((node->flags & FORMULA_READS_VARIABLES) == 0) {
        return true;
    }
    bool fits = node->op != OP_KEPT || note_read(self, node->row);
    for (size_t i = 0; fits && i < node->count; i++) {
        fits = variables_note_reads(self, node->arguments[i]);
    }
    return fits;
}
