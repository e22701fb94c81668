// Fills in the members of a row that are formulas or maps. A formula or selector that another one
// names is compiled then and there, since its type and cost are needed.
#include <stdlib.h>
#include <strings.h>

#include "battle/compiler/compilation.h"

typedef struct cell_parser {
    parser parser;
    compilation *compilation;
    draft *row;
    table_origin origin;
} cell_parser;

static void fill_row(compilation *self, draft *row, int nesting);

static bool use_row(parser *base, pack_table which, const row_head *head) {
    cell_parser *self = CONTAINER_OF(base, cell_parser, parser);
    draft *used = draft_of(self->compilation, which, head);
    draft_link_to(self->compilation, self->row, used, self->origin, false);
    if (which != TABLE_FORMULAS && which != TABLE_SELECTORS) {
        return true;
    }

    if (used->formulas == DRAFT_UNDER_WAY) {
        draft_refuse_cycle(self->compilation, used, self->row, self->origin);
        return false;
    }
    if (used->formulas == DRAFT_WAITING) {
        used->caller = self->row;
        fill_row(self->compilation, used, base->nesting);
    }
    return !used->broken;
}

static const char *misfit(const schema_column *column, const formula *node) {
    unsigned allows = column->flags;
    if (column->gives == FORMULA_ANY) {
        return NULL;
    }
    if ((node->flags & FORMULA_READS_OWNED) != 0 && (allows & COLUMN_OWNED) == 0) {
        return "only a stage's condition and `spends`, and exchanges, can use owned(...)";
    }
    if ((node->flags & FORMULA_READS_ENDING) != 0 && (allows & COLUMN_SETS) == 0) {
        return "only `sets` can use won(), fled() and gained(...)";
    }
    if ((node->flags & FORMULA_READS_PARTICIPATION) != 0 && (allows & COLUMN_REWARD) == 0) {
        return "only what a battle's end gives, such as rewards and drops, can use "
               "participation(...)";
    }
    if ((node->flags & FORMULA_READS_ROLLED) != 0 && (allows & COLUMN_ROLLED) == 0) {
        return "only a unit's stats and exp_needed can use rolled(...); in a battle a rolled value "
               "is a stat, as in owner.talent";
    }

    if ((allows & COLUMN_PROFILE) != 0) {
        if ((node->flags & FORMULA_ROLLS) != 0 && (allows & COLUMN_DICE) == 0) {
            return "this is worked out before any battle, where only `rolls` can roll dice";
        }
        if ((node->flags & FORMULA_NEEDS_BATTLE) != 0) {
            return "this is worked out before any battle, so it can read "
                   "only lookups, `level`, `players` and what the player keeps";
        }
        return node->cost > PROFILE_COST_MAX
                   ? "outside a battle, a formula can take at most 10000 steps"
                   : NULL;
    }
    if ((node->flags & FORMULA_NEEDS_PROFILE) != 0) {
        return "say whose level this is, as in owner.level or skill.level";
    }
    if ((node->flags & FORMULA_READS_IT) != 0 && (allows & COLUMN_IT) == 0) {
        return "`it` means nothing here: only in a selector, or inside count, sum and their kin";
    }
    if ((node->flags & FORMULA_ROLLS) != 0 && (allows & COLUMN_NO_DICE) != 0) {
        return "dice cannot roll here: no roll, chance or random selector";
    }
    return NULL;
}

// A cell that is nothing but a selector's id needs no quotes.
static const char *text_of(compilation *self, draft *row, const schema_column *column,
                           const table_cell *cell) {
    if (cell->kind == TABLE_CELL_TEXT && *cell->text == '\0') {
        row->broken = true;
        return NULL;
    }
    if (strcasecmp(cell->text, "n/a") == 0 || text_equal(cell->text, "-")) {
        failure why;
        failure_set(&why, "\"%s\" is no value; for the default, leave the cell empty", cell->text);
        draft_fail(self, row, cell->origin, &why);
        return NULL;
    }
    if (column->gives != FORMULA_GROUP || self->options.is_canonical ||
        pack_find(self->pack, TABLE_SELECTORS, cell->text) == NULL) {
        return draft_read_formula(self, row, cell);
    }

    char *quoted = arena_new(&self->scratch, strlen(cell->text) + sizeof "''", 1);
    *quoted = '\'';
    *stpcpy(quoted + 1, cell->text) = '\'';
    return quoted;
}

// Gives `out` the formula's one spelling. Returns NULL if it is wrong or is the default.
static const formula *compile(compilation *self, draft *row, const schema_column *column,
                              const table_cell *cell, int nesting, table_cell *out) {
    const char *text = text_of(self, row, column, cell);
    if (text == NULL) {
        return NULL;
    }

    cell_parser work = {{.pack = self->pack,
                         .pool = self->kept,
                         .scratch = &self->scratch,
                         .nesting = nesting,
                         .on_row = use_row},
                        self,
                        row,
                        cell->origin};
    const formula *node = parser_run(&work.parser, text, column->gives);
    const char *fault = node != NULL ? misfit(column, node) : NULL;
    bool is_for_battles = column->gives != FORMULA_ANY && (column->flags & COLUMN_OWNED) == 0;
    if (node != NULL && fault == NULL && is_for_battles && !variables_note_reads(self, node)) {
        fault = "in all, battles can read at most 256 different values of variables";
    }
    if (fault != NULL) {
        node = parser_fail(&work.parser, "%s", fault);
    }

    const char *canonical = work.parser.canonical;
    if (node == NULL) {
        draft_fail(self, row, cell->origin, &work.parser.why);
    } else if (column->fallback != NULL && text_equal(canonical, column->fallback)) {
        node = NULL;
    } else {
        out->text = canonical;
        self->pack->reads_last_commands |= (node->flags & FORMULA_READS_LAST_COMMANDS) != 0;
        self->pack->reads_all_skills |= (node->flags & FORMULA_READS_ALL_SKILLS) != 0;
    }
    if (work.parser.rounded) {
        draft_warn_of_rounding(self, cell->origin);
    }
    return node;
}

static const formula *compile_number(compilation *self, draft *row, const schema_column *column,
                                     const table_cell *cell, table_cell *out) {
    static const schema_column count = {.flags = COLUMN_WHOLE, .max = FIXED_MAX};
    formula node = {.op = OP_CONSTANT, .depth = 1, .cost = 1};
    node.evaluate = formula_evaluator(&node);
    if (!draft_read_number(self, row, column->type == COLUMN_AMOUNTS ? &count : column, cell,
                           &node.value)) {
        return NULL;
    }

    out->text = draft_spell_number(self, node.value);
    return arena_copy(self->kept, &node, sizeof node);
}

// keys_resolve has refused the keys that name nothing.
static void read_key(compilation *self, draft *row, const schema_column *column,
                     const table_cell *cell, map_entry *entry) {
    if (column->type == COLUMN_ROW_MAP) {
        const row_head *found = draft_find_row(self, row, column, cell->key, cell->origin);
        entry->row = found;
        entry->key = found->id;
    } else if (column->type == COLUMN_TAG_MAP) {
        entry->tag = pack_find_tag(self->pack, cell->key);
        entry->key = self->pack->tags.at[entry->tag];
    } else {
        entry->key = draft_find_asset(self, row, column, cell->key, cell->origin);
        entry->row = pack_find(self->pack, TABLE_ITEMS, entry->key);
    }
}

static int compare_keys(const void *left, const void *right) {
    return strcmp(((const table_cell *)left)->key, ((const table_cell *)right)->key);
}

static void store_amounts(compilation *self, row_map map, battle_amounts *member) {
    battle_amount *amounts = arena_new(self->kept, map.count + 1, sizeof *amounts);
    for (size_t i = 0; i < map.count; i++) {
        amounts[i] = (battle_amount){map.at[i].key, map.at[i].value->value / FIXED_ONE};
    }
    *member = (battle_amounts){amounts, map.count};
}

static void fill_map(compilation *self, draft *row, const draft_cell *cell, table_cell *out) {
    const schema_column *column = cell->column;
    size_t count = cell->written.count;
    bool has_default = row->table == TABLE_SKILLS && column->table == TABLE_RESOURCES;
    if ((count == 0 && !has_default) || !draft_check_length(self, row, column, &cell->written)) {
        return;
    }

    // The copy becomes the canonical map, as each of its entries is given its one spelling.
    table_cell *items = arena_copy(&self->scratch, cell->written.items, count * sizeof *items);
    if ((column->flags & COLUMN_ORDERED) == 0) {
        qsort(items, count, sizeof *items, compare_keys);
    }

    bool of_numbers = column->type == COLUMN_TAG_MAP || column->type == COLUMN_AMOUNTS;
    map_entry *entries = arena_new(self->kept, count + 1, sizeof *entries);
    row_map map = {entries, 0};
    *out = (table_cell){.kind = TABLE_CELL_OBJECT, .text = "", .items = items, .count = count};
    for (size_t i = 0; i < count; i++) {
        map_entry entry = {0};
        read_key(self, row, column, &items[i], &entry);
        entry.value = of_numbers ? compile_number(self, row, column, &items[i], &items[i])
                                 : compile(self, row, column, &items[i], 0, &items[i]);
        if (entry.value != NULL) {
            entries[map.count++] = entry;
        }
    }

    if (column->type == COLUMN_AMOUNTS) {
        store_amounts(self, map, draft_member(row, column));
    } else {
        *(row_map *)draft_member(row, column) = map;
    }
}

static void fill_row(compilation *self, draft *row, int nesting) {
    row->formulas = DRAFT_UNDER_WAY;
    keys_resolve(self, row);

    for (draft_cell *cell = row->cells; cell != NULL; cell = cell->next) {
        if (cell->column == NULL || cell->column->type < COLUMN_FORMULA) {
            continue;
        }
        table_cell canonical = {0};
        if (cell->column->type == COLUMN_FORMULA) {
            *(const formula **)draft_member(row, cell->column) =
                compile(self, row, cell->column, &cell->written, nesting, &canonical);
        } else {
            fill_map(self, row, cell, &canonical);
        }
        cell->canonical = canonical.text != NULL
                              ? arena_copy(&self->scratch, &canonical, sizeof canonical)
                              : NULL;
    }
    row->formulas = DRAFT_DONE;
}

void formulas_fill(compilation *self, draft *row) {
    if (row->formulas == DRAFT_WAITING) {
        fill_row(self, row, 0);
    }
}
