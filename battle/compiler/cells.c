// Fills in the members of a row that are neither formulas nor maps.
#include "battle/compiler/compilation.h"

// One cell on its way into its member.
typedef struct filling {
    compilation *compilation;
    draft *row;
    const schema_column *column;
    const table_cell *cell;
    void *member;
    buffer canonical; // Of table_cell: its value, or each entry, in its one spelling.
} filling;

// Every kind of list is a pointer and a count.
static void store_list(filling *self, const void *entries, size_t count) {
    row_list list = {entries, count};
    memcpy(self->member, &list, sizeof list);
}

static bool fail(filling *self, const failure *why) {
    return draft_fail(self->compilation, self->row, self->cell->origin, why);
}

static void spell(filling *self, const char *text) {
    buffer_append(&self->canonical, &(table_cell){.text = text}, sizeof(table_cell));
}

static bool fill_text(filling *self) {
    spell(self, self->cell->text);
    return draft_read_text(self->compilation, self->row, self->column, self->cell, self->member);
}

static bool fill_flag(filling *self) {
    bool *flag = self->member;
    bool valid = draft_read_flag(self->compilation, self->row, self->cell, flag);
    spell(self, *flag ? "true" : "false");
    return valid;
}

static bool fill_number(filling *self) {
    fixed value = 0;
    if (!draft_read_number(self->compilation, self->row, self->column, self->cell, &value)) {
        return false;
    }

    if (self->column->type == COLUMN_INTEGER) {
        *(int *)self->member = (int)(value / FIXED_ONE);
    } else {
        *(fixed *)self->member = value;
    }
    spell(self, draft_spell_number(self->compilation, value));
    return true;
}

static bool fill_numbers(filling *self) {
    fixed *values = arena_new(self->compilation->kept, self->cell->count, sizeof *values);
    bool valid = true;
    for (size_t i = 0; i < self->cell->count; i++) {
        valid = draft_read_number(self->compilation, self->row, self->column, &self->cell->items[i],
                                  &values[i]) &&
                valid;
        spell(self, draft_spell_number(self->compilation, values[i]));
    }
    store_list(self, values, self->cell->count);
    return valid;
}

// The place of a choice or tag among its kind; negative, after saying so, if it has none.
static int find_word(filling *self, const char *word) {
    const schema_column *column = self->column;
    failure why;
    int found = column->choices != NULL ? names_find_choice(column->choices, word, &why)
                                        : names_find_tag(self->compilation->pack, word, &why);
    if (found < 0) {
        // A tag that is carried and yet unknown has been refused already.
        bool is_told = column->choices == NULL && (column->flags & COLUMN_TESTS) == 0;
        fail(self, is_told ? &(failure){0} : &why);
    }
    return found;
}

static void spell_word(filling *self, int place) {
    const char *const *words =
        self->column->choices != NULL ? self->column->choices : self->compilation->pack->tags.at;
    spell(self, words[place]);
}

static bool fill_word(filling *self) {
    int found = find_word(self, self->cell->text);
    if (found >= 0) {
        memcpy(self->member, &found, sizeof found);
        spell_word(self, found);
    }
    return found >= 0;
}

static bool fill_words(filling *self) {
    bool is_list = self->column->type == COLUMN_TAG_LIST;
    int *places = arena_new(is_list ? self->compilation->kept : &self->compilation->scratch,
                            self->cell->count, sizeof *places);
    bool valid = true;
    for (size_t i = 0; i < self->cell->count; i++) {
        places[i] = find_word(self, self->cell->items[i].text);
        valid = valid && places[i] >= 0;
    }
    if (!valid) {
        return false;
    }

    size_t count = is_list ? self->cell->count : tag_sets_sort(places, self->cell->count);
    for (size_t i = 0; i < count; i++) {
        spell_word(self, places[i]);
    }
    if (is_list) {
        store_list(self, places, count);
    } else if (self->column->type == COLUMN_TAGS) {
        tag_sets_fill(self->compilation, self->row, self->member, (tag_list){places, count});
    } else {
        unsigned bits = 0;
        for (size_t i = 0; i < count; i++) {
            bits |= 1U << places[i];
        }
        *(unsigned *)self->member = bits;
    }
    return true;
}

// A cell without text is a row in place that has been refused already.
static const row_head *find_row(filling *self, const table_cell *cell) {
    if (*cell->text == '\0') {
        self->row->broken = true;
        return NULL;
    }
    spell(self, cell->text);
    return draft_find_row(self->compilation, self->row, self->column, cell->text, cell->origin);
}

static bool fill_row(filling *self) {
    const row_head *found = find_row(self, self->cell);
    memcpy(self->member, &found, sizeof(const row_head *));
    return found != NULL;
}

static bool fill_rows(filling *self) {
    compilation *run = self->compilation;
    bool of_effects = self->column->table == TABLE_EFFECTS;
    void *entries = of_effects ? (void *)&run->effect_lists[run->pack->effect_lists.count]
                               : arena_new(run->kept, self->cell->count, sizeof(row_head *));
    size_t count = 0;
    for (size_t i = 0; i < self->cell->count; i++) {
        const row_head *found = find_row(self, &self->cell->items[i]);
        if (found != NULL) {
            memcpy((const row_head **)entries + count++, &found, sizeof(const row_head *));
        }
    }
    run->pack->effect_lists.count += of_effects ? count : 0;
    store_list(self, entries, count);
    return count == self->cell->count;
}

static bool fill_asset(filling *self) {
    const char *asset = draft_find_asset(self->compilation, self->row, self->column,
                                         self->cell->text, self->cell->origin);
    *(const char **)self->member = asset;
    spell(self, self->cell->text);
    return asset != NULL;
}

static bool fill_drawing(filling *self) {
    const char **lines = arena_new(self->compilation->kept, self->cell->count, sizeof *lines);
    for (size_t i = 0; i < self->cell->count; i++) {
        const char *written = self->cell->items[i].text;
        char *line = arena_new(self->compilation->kept, strlen(written) + 1, 1);
        lines[i] = line;
        for (; *written != '\0'; written++) {
            if (*written != ' ') {
                *line++ = *written;
            }
        }
        spell(self, lines[i]);
    }
    store_list(self, lines, self->cell->count);
    return true;
}

static const struct {
    bool (*fill)(filling *self);
    bool is_list;
} fillers[] = {
    [COLUMN_TEXT] = {fill_text, false},      [COLUMN_FLAG] = {fill_flag, false},
    [COLUMN_INTEGER] = {fill_number, false}, [COLUMN_NUMBER] = {fill_number, false},
    [COLUMN_NUMBERS] = {fill_numbers, true}, [COLUMN_CHOICE] = {fill_word, false},
    [COLUMN_CHOICES] = {fill_words, true},   [COLUMN_TAG] = {fill_word, false},
    [COLUMN_TAGS] = {fill_words, true},      [COLUMN_TAG_LIST] = {fill_words, true},
    [COLUMN_ROW] = {fill_row, false},        [COLUMN_ROWS] = {fill_rows, true},
    [COLUMN_ASSET] = {fill_asset, false},    [COLUMN_DRAWING] = {fill_drawing, true},
};

static bool check_shape(filling *self) {
    const table_cell *cell = self->cell;
    const char *column = self->column->name;
    if (!fillers[self->column->type].is_list) {
        return cell->kind == TABLE_CELL_TEXT ||
               draft_refuse(self->compilation, self->row, column, "expected one value, not %s",
                            cell->kind == TABLE_CELL_LIST ? "a list" : "an object");
    }
    if (!draft_check_length(self->compilation, self->row, self->column, cell)) {
        return false;
    }

    for (size_t i = 0; i < cell->count; i++) {
        if (cell->items[i].kind != TABLE_CELL_TEXT) {
            return draft_refuse(self->compilation, self->row, column, "entry %zu is not one value",
                                i + 1);
        }
        for (size_t j = 0; j < i && (self->column->flags & COLUMN_DISTINCT) != 0; j++) {
            if (text_equal(cell->items[i].text, cell->items[j].text)) {
                return draft_refuse(self->compilation, self->row, column, "\"%s\" is listed twice",
                                    cell->items[i].text);
            }
        }
    }
    return true;
}

// Returns the cell in its one spelling, or NULL if it is wrong or is the default.
static const table_cell *fill(compilation *self, draft *row, const schema_column *column,
                              const table_cell *cell) {
    filling work = {self, row, column, cell, draft_member(row, column), {0}};
    bool valid = check_shape(&work) && fillers[column->type].fill(&work);
    const char *fallback = draft_fallback(row, column);
    const table_cell *entries = (const table_cell *)work.canonical.data;
    size_t count = work.canonical.length / sizeof *entries;

    const table_cell *canonical = NULL;
    if (valid && (fallback == NULL || count != 1 || !text_equal(entries->text, fallback))) {
        canonical = arena_copy(&self->scratch, entries, work.canonical.length);
        if (fillers[column->type].is_list) {
            table_cell list = {.kind = TABLE_CELL_LIST, .items = canonical, .count = count};
            canonical = arena_copy(&self->scratch, &list, sizeof list);
        }
    }
    buffer_free(&work.canonical);
    return canonical;
}

static void fill_default(compilation *self, draft *row, const schema_column *column) {
    table_cell cell = {.text = draft_fallback(row, column)};
    if (cell.text != NULL) {
        table_cell list = {.kind = TABLE_CELL_LIST, .items = &cell, .count = 1};
        fill(self, row, column, fillers[column->type].is_list ? &list : &cell);
    } else if (column->type == COLUMN_NUMBER) {
        *(fixed *)draft_member(row, column) = column->unset;
    } else if (column->unset != 0) {
        memcpy(draft_member(row, column), &(int){(int)column->unset}, sizeof(int));
    }
}

// An id comes first. What could only be a misspelt one is taken for that, for a better message.
static bool is_formula(const battle_pack *pack, const schema_column *column,
                       const table_cell *cell) {
    if (cell->kind != TABLE_CELL_TEXT || pack_find(pack, column->table, cell->text) != NULL) {
        return false;
    }
    char subject[BATTLE_ID_SIZE];
    text_copy(subject, sizeof subject, cell->text);
    subject[strcspn(subject, ".")] = '\0';
    return strpbrk(cell->text, "('") != NULL || strstr(cell->text, "（") != NULL ||
           vocabulary_has_name(subject) || function_gives_things(cell->text) ||
           pack_find(pack, TABLE_FORMULAS, subject) != NULL ||
           pack_find(pack, TABLE_SELECTORS, cell->text) != NULL;
}

void cells_fill(compilation *self, draft *row) {
    const schema_table *schema = &schema_tables[row->table];
    bool lost_a_cell = row->broken; // It was refused as it was gathered, and is not missing.
    for (size_t i = 0; i < schema->column_count; i++) {
        const schema_column *column = &schema->columns[i];
        draft_cell *cell = draft_find_cell(row, column);
        bool is_empty =
            cell == NULL || (cell->written.kind == TABLE_CELL_LIST && cell->written.count == 0);
        if (is_empty && !lost_a_cell && (column->flags & COLUMN_REQUIRED) != 0) {
            draft_refuse(self, row, column->name, "every %s needs this", schema->noun);
        }

        if (column->type >= COLUMN_FORMULA) {
            continue;
        }
        if (is_empty) {
            fill_default(self, row, column);
        } else if (column->as_formula != NULL && is_formula(self->pack, column, &cell->written)) {
            cell->column = column->as_formula;
        } else {
            cell->canonical = fill(self, row, column, &cell->written);
        }
    }
}
