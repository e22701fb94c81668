// Refuses cells that the engine could run, but that are hardly what was meant. Most lack a % sign.
// Each message says how to write the value if it was meant after all.
#include "battle/compiler/compilation.h"

// From here up, a share that has no % sign is taken for a number of hundredths.
#define DOUBTFUL_SHARE (5 * FIXED_ONE)

// A formula, and the cell in which it was written.
typedef struct written {
    const formula *value; // NULL if there is none.
    table_cell cell;
} written;

static written written_in(const draft *row, const char *column, const formula *value) {
    const draft_cell *cell = draft_find_cell(row, schema_find_column(row->table, column));
    return cell != NULL ? (written){value, cell->written} : (written){.cell.text = ""};
}

// Also true of a default that is written out.
static bool is_written(const draft *row, const char *column) {
    return draft_find_cell(row, schema_find_column(row->table, column)) != NULL;
}

static written written_under(const draft *row, const schema_column *column,
                             const map_entry *entry) {
    const table_cell *map = &draft_find_cell(row, column)->written;
    for (size_t i = 0; i < map->count; i++) {
        if (text_equal(map->items[i].key, entry->key)) {
            return (written){entry->value, map->items[i]};
        }
    }
    return (written){.cell.text = ""};
}

static bool is_constant(const formula *node) {
    return node != NULL && node->op == OP_CONSTANT;
}

// 0 for a formula that is more than a number.
static fixed number_of(const formula *node) {
    return node != NULL && node->op == OP_CONSTANT ? node->value : 0;
}

static void refuse_number(compilation *self, written what, fixed number, const char *doubt) {
    buffer text = {0};
    token_append_number(&text, number);
    table_error(self->problems, what.cell.origin, "%s %s", buffer_text(&text), doubt);
    buffer_free(&text);
}

static void doubt_chance(compilation *self, written what, const formula *rate) {
    if (number_of(rate) > FIXED_ONE) {
        refuse_number(self, what, number_of(rate),
                      "is a chance that never fails, as 1 is 100%; add the % sign, or write 100%");
    }
}

static bool doubt_share(compilation *self, written what) {
    fixed share = number_of(what.value);
    if (fixed_max(share, -share) < DOUBTFUL_SHARE || strchr(what.cell.text, '%') != NULL) {
        return false;
    }
    refuse_number(
        self, what, share,
        "is a very large share, as 1 is 100%; write it with a % sign, such as 50% or 500%");
    return true;
}

static void doubt_parts(compilation *self, written what, const formula *node) {
    if (node->op == OP_CHANCE) {
        doubt_chance(self, what, node->arguments[0]);
    }
    for (size_t i = 0; i < node->count && node->op != OP_NAMED; i++) {
        doubt_parts(self, what, node->arguments[i]);
    }
}

static void doubt_formula(compilation *self, written what) {
    const formula *node = what.value;
    if (node == NULL) {
        return;
    }

    doubt_parts(self, what, node);
    if (node->op == OP_SUBTRACT && is_constant(node->arguments[0]) &&
        is_constant(node->arguments[1]) && node->arguments[0]->value < node->arguments[1]->value) {
        table_error(self->problems, what.cell.origin,
                    "this is a subtraction, not a range; from 10 to 20 is 10 + roll(11), and 10 "
                    "less 20 is -10");
    }
}

static void doubt_stat(compilation *self, written what, const stat_row *stat) {
    if (!(stat->percent && doubt_share(self, what)) && is_constant(what.value) &&
        (number_of(what.value) < stat->min || number_of(what.value) > stat->max)) {
        refuse_number(self, what, number_of(what.value),
                      "lies outside the stat's min and max; change it, or them");
    }
}

// The fraction would be dropped, and 1.234 is likelier to mean 1234.
static void doubt_price(compilation *self, written what) {
    if (number_of(what.value) % FIXED_ONE != 0) {
        refuse_number(
            self, what, number_of(what.value),
            "is not a whole number, as an amount of an asset must be; write it without a point");
    }
}

static void doubt_map(compilation *self, const draft *row, const schema_column *column) {
    const row_map *map = draft_member(row, column);
    for (const map_entry *entry = map->at; entry < map->at + map->count; entry++) {
        written what = written_under(row, column, entry);
        doubt_formula(self, what);
        if (column->type == COLUMN_PRICES) {
            doubt_price(self, what);
        } else if (column->table == TABLE_STATS) {
            doubt_stat(self, what, entry->row);
        } else if (column->table == TABLE_PARAMS && ((const param_row *)entry->row)->percent) {
            doubt_share(self, what);
        }
    }
}

static void doubt_cells(compilation *self, const draft *row) {
    for (const draft_cell *cell = row->cells; cell != NULL; cell = cell->next) {
        if (cell->canonical == NULL) {
            continue;
        }
        if (cell->column->type == COLUMN_FORMULA) {
            const formula *const *member = draft_member(row, cell->column);
            doubt_formula(self, (written){*member, cell->written});
        } else if ((cell->column->type == COLUMN_ROW_MAP || cell->column->type == COLUMN_PRICES) &&
                   cell->written.count > 0) {
            doubt_map(self, row, cell->column);
        }
    }
}

static void doubt_skill(compilation *self, const draft *row) {
    doubt_share(self, written_in(row, "wait", ((const skill_row *)row->row)->wait));
}

static void doubt_effect(compilation *self, const draft *row) {
    const effect_row *effect = (const effect_row *)row->row;
    if (effect->kind == EFFECT_GAUGE) {
        doubt_share(self, written_in(row, "amount", effect->amount));
    }
}

static bool is_whole_numbered(const stat_row *stat) {
    return stat != NULL && !stat->percent &&
           (stat->rounding != FIXED_EXACT || stat->slot <= STAT_SPEED);
}

static void doubt_modifier(compilation *self, const draft *row) {
    const modifier_row *modifier = (const modifier_row *)row->row;
    written what = written_in(row, "value", modifier->value);
    bool of_rate = modifier->stat != NULL ? modifier->stat->percent : modifier->param->percent;
    if (of_rate || modifier->kind == MODIFIER_PERCENT) {
        doubt_share(self, what);
        return;
    }

    bool adds = modifier->kind == MODIFIER_FLAT || modifier->kind == MODIFIER_BASE;
    fixed value = number_of(what.value);
    bool is_share =
        strchr(what.cell.text, '%') != NULL || (value / FIXED_ONE == 0 && !is_written(row, "kind"));
    if (adds && is_whole_numbered(modifier->stat) && value != 0 && is_share) {
        refuse_number(self, what, value,
                      "would be added as it is; for a share of the stat, set kind to percent, and "
                      "otherwise set it to flat and write no % sign");
    }
}

static void doubt_drop(compilation *self, const draft *row) {
    const drop_row *drop = (const drop_row *)row->row;
    doubt_chance(self, written_in(row, "chance", drop->chance), drop->chance);
    doubt_price(self, written_in(row, "count", drop->count));
}

// A stage that names another mode may keep these for when it is tried on the timeline.
static void doubt_stage(compilation *self, const draft *row) {
    static const char *const of_timeline[] = {"tick", "jitter", "forecast"};
    for (size_t i = 0; i < COUNT_OF(of_timeline); i++) {
        if (((const stage_row *)row->row)->mode != MODE_TIMELINE &&
            draft_gives(row, of_timeline[i])) {
            (is_written(row, "mode") ? table_warning : table_error)(
                self->problems, written_in(row, of_timeline[i], NULL).cell.origin,
                "this is of no use unless mode is timeline; set the mode, or empty this cell");
        }
    }
}

static void (*const doubts[PACK_TABLES])(compilation *self, const draft *row) = {
    [TABLE_SKILLS] = doubt_skill,       [TABLE_EFFECTS] = doubt_effect,
    [TABLE_MODIFIERS] = doubt_modifier, [TABLE_DROPS] = doubt_drop,
    [TABLE_STAGES] = doubt_stage,
};

void doubts_raise(compilation *self) {
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        for (size_t i = 0; i < self->tables[which].count; i++) {
            doubt_cells(self, self->tables[which].at[i]);
            if (doubts[which] != NULL) {
                doubts[which](self, self->tables[which].at[i]);
            }
        }
    }
}
