// What a row of `exchanges` must keep to, and the drops that it can reach.
#include <stdlib.h>

#include "battle/compiler/compilation.h"

void exchanges_check_row(compilation *self, draft *row) {
    static const char *const of_units[] = {"units",   "unit_exp", "becomes",
                                           "teaches", "raises",   "releases"};
    const exchange_row *exchange = (const exchange_row *)row->row;
    for (size_t i = 0; exchange->about != ABOUT_UNIT && i < COUNT_OF(of_units); i++) {
        if (draft_gives(row, of_units[i])) {
            draft_refuse(self, row, of_units[i], "this is of no use unless about is unit");
        }
    }
    if (exchange->becomes != NULL && exchange->becomes->kind > UNIT_PET) {
        draft_refuse(self, row, "becomes", "\"%s\" is neither a hero nor a pet",
                     exchange->becomes->head.id);
    }
    if (exchange->teaches != NULL && !exchange->teaches->learnable) {
        draft_refuse(self, row, "teaches", "set learnable in the row of \"%s\"",
                     exchange->teaches->head.id);
    }
    variables_check_exchange(self, row);

    if (exchange->cost.count + exchange->spends.count == 0 && exchange->condition == NULL &&
        !exchange->releases && exchange->gives.count + exchange->drops.count > 0) {
        table_warning(self->problems, row->origin,
                      "the exchange \"%s\" is free and has no condition, so players can make it "
                      "without end",
                      row->id);
    }
}

static bool suits_exchanges(const formula *node) {
    unsigned barred = FORMULA_NEEDS_BATTLE | FORMULA_ROLLS | FORMULA_READS_PARTICIPATION;
    return node == NULL || ((node->flags & barred) == 0 && node->cost <= PROFILE_COST_MAX);
}

// Lists a row after all that it names. Its `caller` is the last row to have reached it.
static void visit(compilation *self, draft *exchange, const drop_row *drop, draft_list *found) {
    draft *row = draft_of(self, TABLE_DROPS, drop);
    if (row->caller == exchange || found->count > PACK_DROPS_REACHED_MAX) {
        return;
    }

    row->caller = exchange;
    if (!row->broken && !(suits_exchanges(drop->chance) && suits_exchanges(drop->count))) {
        draft_refuse(self, row, suits_exchanges(drop->chance) ? "count" : "chance",
                     "the exchange \"%s\" publishes this, so it can use only numbers, lookups "
                     "and kept(...)",
                     exchange->id);
    }
    for (size_t i = drop->one_of.count; i > 0; i--) {
        visit(self, exchange, drop->one_of.at[i - 1], found);
    }
    if (drop->otherwise != NULL) {
        visit(self, exchange, drop->otherwise, found);
    }
    draft_list_add(found, row);
}

static void list_reached(compilation *self, draft *row) {
    exchange_row *exchange = (exchange_row *)row->row;
    draft_list found = {0};
    for (size_t i = exchange->drops.count; i > 0; i--) {
        visit(self, row, exchange->drops.at[i - 1], &found);
    }
    if (found.count > PACK_DROPS_REACHED_MAX) {
        draft_refuse(self, row, "drops", "an exchange can reach at most %d rows of drops",
                     PACK_DROPS_REACHED_MAX);
    }

    const drop_row **reached = arena_new(self->kept, found.count + 1, sizeof(drop_row *));
    for (size_t i = 0; i < found.count; i++) {
        reached[i] = (const drop_row *)found.at[found.count - 1 - i]->row;
    }
    exchange->reached = (drop_list){reached, found.count};
    free(found.at);
}

static int compare_exchanges(const void *left, const void *right) {
    const exchange_row *first = *(const exchange_row *const *)left;
    const exchange_row *second = *(const exchange_row *const *)right;
    return first->order != second->order ? first->order - second->order
                                         : first->head.index - second->head.index;
}

void exchanges_derive(compilation *self) {
    const draft_list *rows = &self->tables[TABLE_EXCHANGES];
    const exchange_row **listed = arena_new(self->kept, rows->count + 1, sizeof(exchange_row *));
    for (size_t i = 0; i < rows->count; i++) {
        list_reached(self, rows->at[i]);
        listed[i] = (const exchange_row *)rows->at[i]->row;
    }
    qsort(listed, rows->count, sizeof(exchange_row *), compare_exchanges);
    self->pack->exchanges.at = listed;
    self->pack->exchanges.count = rows->count;
}
