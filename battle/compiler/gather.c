// Sorts the cells of every row under their columns, lifts out the rows that are written in place,
// and settles which rows count.
#include <stdlib.h>
#include <strings.h>

#include "battle/compiler/compilation.h"

// Where the rows that are being read belong.
typedef struct gathering {
    compilation *compilation;
    size_t layer;
    size_t serial;
    bool *overridden; // For each override, whether it has found its row.
    const table_set *sets;
    size_t set_count;
} gathering;

static draft *gather_row(gathering *self, pack_table which, const table_cell *written,
                         draft *parent, const char *place);

static draft *add_draft(gathering *self, pack_table which, const char *id, table_origin origin) {
    draft *row = arena_new(&self->compilation->scratch, 1, sizeof *row);
    *row = (draft){.table = which,
                   .id = id,
                   .origin = origin,
                   .layer = self->layer,
                   .serial = self->serial++,
                   .built_in = schema_find_built_in(which, id)};
    draft_list_add(&self->compilation->tables[which], row);
    return row;
}

// Turns a row that is written in place into its id. `position` is 0 outside a list.
static void lift(gathering *self, draft *parent, const schema_column *column, table_cell *cell,
                 size_t position) {
    buffer place = {0};
    if (parent->parent == NULL) {
        buffer_format(&place, "%s.", schema_tables[parent->table].noun);
    }
    buffer_format(&place, "%s.%s", parent->id, column->name);
    if (position > 0) {
        buffer_format(&place, ".%zu", position);
    }

    pack_table which = column->type == COLUMN_FORMULA ? TABLE_SELECTORS : column->table;
    const char *kept = arena_string(&self->compilation->scratch, buffer_text(&place));
    const draft *row = gather_row(self, which, cell, parent, kept);
    *cell = (table_cell){.text = row != NULL ? row->id : "", .origin = cell->origin};
    buffer_free(&place);
}

static const table_cell *split(compilation *self, const schema_column *column,
                               const table_cell *cell) {
    switch (column->type) {
    case COLUMN_NUMBERS:
        return table_cell_numbers(cell, &self->scratch, self->problems);
    case COLUMN_FLAG:
    case COLUMN_CHOICE:
    case COLUMN_TAG:
    case COLUMN_ROW:
    case COLUMN_ASSET:
        return table_cell_word(cell, &self->scratch);
    case COLUMN_CHOICES:
    case COLUMN_TAGS:
    case COLUMN_TAG_LIST:
    case COLUMN_ROWS:
    case COLUMN_DRAWING:
        return table_cell_list(cell, &self->scratch, self->problems);
    default:
        return column->type > COLUMN_FORMULA ? table_cell_map(cell, &self->scratch, self->problems)
                                             : cell;
    }
}

static bool has_row(const table *written, const char *id) {
    for (size_t i = 0; i < written->count; i++) {
        const table_cell *cell = table_cell_find(&written->rows[i], "id");
        if (cell != NULL && cell->text != NULL && strcasecmp(cell->text, id) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_written(const gathering *self, pack_table which, const char *id) {
    for (const table_set *set = self->sets; set < self->sets + self->set_count; set++) {
        for (size_t i = 0; i < set->count; i++) {
            if (schema_find_table(set->tables[i].name) == which && has_row(&set->tables[i], id)) {
                return true;
            }
        }
    }
    return false;
}

// A game's stats and parameters are headings too, so a column that is newer than they may be gives
// way to them. Otherwise adding one would change what a table means.
static const schema_column *find_column(const gathering *self, pack_table which, const char *name) {
    const schema_column *found = schema_find_column(which, name);
    const schema_table *schema = &schema_tables[which];
    bool yields = found != NULL && (found->flags & COLUMN_YIELDS) != 0;
    for (size_t i = 0; yields && i < schema->column_count; i++) {
        const schema_column *map = &schema->columns[i];
        if ((map->flags & COLUMN_SPREAD) != 0 && is_written(self, map->table, name)) {
            return NULL;
        }
    }
    return found;
}

static void gather_cell(gathering *self, draft *row, const table_cell *written, bool overrides) {
    compilation *run = self->compilation;
    const schema_column *column = find_column(self, row->table, written->name);
    const table_cell *parts = column != NULL ? split(run, column, written) : written;
    if (parts == NULL) {
        row->broken = true;
        return;
    }
    if (column != NULL && draft_find_cell(row, column) != NULL) {
        return;
    }

    draft_cell *cell = draft_add_cell(run, row, column, *parts);
    cell->overrides = overrides;
    if (column != NULL && column->type == COLUMN_ROWS && parts->count > 0) {
        table_cell *items = arena_copy(&run->scratch, parts->items, parts->count * sizeof *items);
        cell->written.items = items;
        for (size_t i = 0; i < parts->count; i++) {
            if (items[i].kind == TABLE_CELL_OBJECT) {
                lift(self, row, column, &items[i], i + 1);
            }
        }
    } else if (column != NULL && parts->kind == TABLE_CELL_OBJECT &&
               (column->type == COLUMN_ROW ||
                (column->type == COLUMN_FORMULA && column->gives == FORMULA_GROUP))) {
        lift(self, row, column, &cell->written, 0);
    }
}

// They come first, and a column keeps the first cell that it is given.
static void gather_overrides(gathering *self, draft *row) {
    const compiler_options *options = &self->compilation->options;
    for (size_t i = 0; i < options->override_count; i++) {
        const compiler_override *change = &options->overrides[i];
        if (text_equal(change->table, schema_tables[row->table].name) &&
            text_equal(change->row, row->id)) {
            table_cell cell = {
                .name = change->column,
                .key = change->column,
                .text = change->text,
                .decimal_mark = TABLE_DECIMAL_POINT,
                .origin = {.file = change->table, .sheet = change->row, .column = change->column}};
            gather_cell(self, row, &cell, true);
            self->overridden[i] = true;
        }
    }
}

static const char *read_id(compilation *self, pack_table which, const table_cell *written,
                           const char *place) {
    const table_cell *cell = table_cell_find(written, "id");
    failure why;
    if (cell != NULL) {
        if (names_check_id(cell->text, &why)) {
            return cell->text;
        }
        table_error(self->problems, cell->origin, "%s",
                    cell->kind == TABLE_CELL_TEXT ? why.message : "an id is one word");
        return NULL;
    }

    if (place == NULL && which == TABLE_GAME) {
        return "game";
    }
    if (place == NULL || !names_check_id(place, &why)) {
        table_error(self->problems, written->origin,
                    place == NULL
                        ? "this row has no id"
                        : "this row lies too deep to be named after its place; give it an id");
        return NULL;
    }
    return place;
}

static draft *gather_row(gathering *self, pack_table which, const table_cell *written,
                         draft *parent, const char *place) {
    const char *id = read_id(self->compilation, which, written, place);
    if (id == NULL) {
        return NULL;
    }

    draft *row = add_draft(self, which, id, written->origin);
    const table_cell *test_only = table_cell_find(written, "test_only");
    const table_cell *named = table_cell_find(written, "id");
    row->id_origin = named != NULL ? named->origin : (table_origin){0};
    row->parent = id == place ? parent : NULL;
    if (test_only != NULL) {
        draft_read_flag(self->compilation, row, test_only, &row->test_only);
    }
    row->test_only = row->test_only || (parent != NULL && parent->test_only);

    const compiler_row_listener *listener = self->compilation->options.listener;
    if (listener != NULL) {
        listener->hear(listener->user, schema_tables[which].name, id, written);
    }

    gather_overrides(self, row);
    for (size_t i = 0; i < written->count; i++) {
        if (!text_has_word("id note test_only", written->items[i].name)) {
            gather_cell(self, row, &written->items[i], false);
        }
    }
    return row;
}

static void gather_table(gathering *self, const table *written) {
    pack_table which = schema_find_table(written->name);
    for (size_t i = 0; which != PACK_TABLES && i < written->count; i++) {
        gather_row(self, which, &written->rows[i], NULL, NULL);
    }
    if (which != PACK_TABLES) {
        return;
    }

    text_suggestion guess = {.word = written->name};
    failure why;
    for (size_t i = 0; i < PACK_TABLES; i++) {
        text_suggest(&guess, schema_tables[i].name);
    }
    names_refuse(&why, "table", &guess);
    table_error(self->compilation->problems, written->origin,
                "%s; name the file or sheet after its table, as in units or units.bosses, or to "
                "leave it out, start a file's name with __ and a sheet's with #",
                why.message);
    self->compilation->was_unread = true;
}

// By id, and among those the one that counts first.
static int compare_drafts(const void *left, const void *right) {
    const draft *first = *(draft *const *)left;
    const draft *second = *(draft *const *)right;
    int order = strcmp(first->id, second->id);
    if (order == 0 && first->layer != second->layer) {
        return first->layer > second->layer ? -1 : 1;
    }
    return order != 0 ? order : (first->serial > second->serial) - (first->serial < second->serial);
}

static void drop_replaced(compilation *self, draft_list *rows) {
    if (rows->count > 0) {
        qsort(rows->at, rows->count, sizeof(draft *), compare_drafts);
    }

    const draft *winner = NULL;
    for (size_t i = 0; i < rows->count; i++) {
        draft *row = rows->at[i];
        if (row->test_only && !self->options.keep_test_rows) {
            row->dropped = true;
            draft_list_add(&self->left_out, row);
        } else if (winner == NULL || !text_equal(winner->id, row->id)) {
            winner = row;
        } else {
            row->dropped = true;
            if (winner->layer == row->layer && (row->parent == NULL || winner->parent == NULL)) {
                buffer place = {0};
                table_origin_append(&place, winner->origin);
                draft_refuse(self, row, "id", "\"%s\" is already the id of %s", row->id,
                             buffer_text(&place));
                buffer_free(&place);
            }
        }
    }
}

static bool is_dropped(const draft *row) {
    return row->dropped || (row->parent != NULL && is_dropped(row->parent));
}

static void place_rows(compilation *self, pack_table which) {
    draft_list *rows = &self->tables[which];
    const row_head **heads = arena_new(self->kept, rows->count + 1, sizeof(row_head *));
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        draft *row = rows->at[i];
        if (is_dropped(row)) {
            continue;
        }
        if (count == TABLE_ROWS_MAX) {
            draft_refuse(self, row, NULL,
                         "%s has more than %d rows, with those that are written in place",
                         schema_tables[which].name, TABLE_ROWS_MAX);
            break;
        }

        row->row = arena_new(self->kept, 1, schema_tables[which].row_size);
        row->row->id = row->row->name = arena_string(self->kept, row->id);
        row->row->index = (int)count;
        heads[count] = row->row;
        rows->at[count++] = row;
    }
    rows->count = count;
    self->pack->tables[which] = (row_list){heads, count};
}

static void refuse_override(compilation *self, const compiler_override *change) {
    pack_table which = schema_find_table(change->table);
    failure why;
    if (which == PACK_TABLES) {
        table_error(self->problems, (table_origin){0}, "unknown table \"%s\"", change->table);
    } else if (names_find_row(self->pack, which, change->row, &why) == NULL) {
        table_error(self->problems, (table_origin){.file = change->table}, "%s", why.message);
    }
}

static bool has_game(const compilation *self) {
    const draft_list *rows = &self->tables[TABLE_GAME];
    for (size_t i = 0; i < rows->count; i++) {
        if (!rows->at[i]->test_only || self->options.keep_test_rows) {
            return true;
        }
    }
    return false;
}

void gather_rows(compilation *self, const table_set *sets, size_t set_count) {
    gathering run = {self, .sets = sets, .set_count = set_count,
                     .overridden =
                         arena_new(&self->scratch, self->options.override_count + 1, sizeof(bool))};
    for (const schema_built_in *row = schema_built_ins; row->id != NULL; row++) {
        gather_overrides(&run, add_draft(&run, row->table, row->id, (table_origin){0}));
    }
    for (size_t i = 0; i < set_count; i++) {
        run.layer = i + 1;
        for (size_t j = 0; j < sets[i].count; j++) {
            gather_table(&run, &sets[i].tables[j]);
        }
    }
    if (!has_game(self)) {
        gather_overrides(&run, add_draft(&run, TABLE_GAME, "game", (table_origin){0}));
    }

    for (pack_table which = 0; which < PACK_TABLES; which++) {
        drop_replaced(self, &self->tables[which]);
    }
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        place_rows(self, which);
    }
    for (size_t i = 0; i < self->options.override_count; i++) {
        if (!run.overridden[i]) {
            refuse_override(self, &self->options.overrides[i]);
        }
    }
}

static void carry_tag(compilation *self, const char **tags, draft *row, const char *name,
                      table_origin origin) {
    size_t *count = &self->pack->tags.count;
    size_t place = 0;
    for (size_t high = *count; place < high;) {
        size_t middle = (place + high) / 2;
        if (strcmp(tags[middle], name) < 0) {
            place = middle + 1;
        } else {
            high = middle;
        }
    }
    if (place < *count && text_equal(tags[place], name)) {
        return;
    }

    failure why;
    if (*count == PACK_TAGS_MAX) {
        failure_set(&why, "a game has at most %d tags, and \"%s\" is one more", PACK_TAGS_MAX,
                    name);
    } else if (names_check_id(name, &why)) {
        memmove(&tags[place + 1], &tags[place], (*count - place) * sizeof(const char *));
        tags[place] = arena_string(self->kept, name);
        ++*count;
        return;
    }
    draft_fail(self, row, origin, &why);
}

static void carry_tags(compilation *self, const char **tags, draft *row) {
    if (row->table == TABLE_ELEMENTS) {
        carry_tag(self, tags, row, row->id, row->origin);
    }
    for (const draft_cell *cell = row->cells; cell != NULL; cell = cell->next) {
        const schema_column *column = cell->column;
        bool carries = column != NULL && (column->flags & COLUMN_TESTS) == 0 &&
                       (column->type == COLUMN_TAGS || column->type == COLUMN_TAG_LIST);
        for (size_t i = 0; carries && i < cell->written.count; i++) {
            carry_tag(self, tags, row, cell->written.items[i].text, cell->written.origin);
        }
    }
}

void gather_tags(compilation *self) {
    const char **tags = arena_new(&self->scratch, PACK_TAGS_MAX, sizeof(const char *));
    for (pack_table which = 0; which < PACK_TABLES; which++) {
        for (size_t i = 0; i < self->tables[which].count; i++) {
            carry_tags(self, tags, self->tables[which].at[i]);
        }
    }

    const char **kept = arena_new(self->kept, self->pack->tags.count + 1, sizeof(const char *));
    memcpy(kept, tags, self->pack->tags.count * sizeof(const char *));
    self->pack->tags.at = kept;
}
