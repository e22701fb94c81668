#include <strings.h>

#include "battle/compiler/compilation.h"

enum {
    FIRST_CAPACITY = 16,
};

void draft_list_add(draft_list *list, draft *row) {
    if (list->count == list->capacity) {
        list->capacity = list->capacity > 0 ? 2 * list->capacity : FIRST_CAPACITY;
        list->at = memory_resize(list->at, list->capacity, sizeof(draft *));
    }
    list->at[list->count++] = row;
}

draft *draft_of(const compilation *self, pack_table which, const void *row) {
    return self->tables[which].at[((const row_head *)row)->index];
}

draft_cell *draft_find_cell(const draft *row, const schema_column *column) {
    draft_cell *cell = row->cells;
    const schema_column *twin =
        column != NULL && column->as_formula != NULL ? column->as_formula : column;
    while (cell != NULL && cell->column != column && cell->column != twin) {
        cell = cell->next;
    }
    return cell;
}

draft_cell *draft_add_cell(compilation *self, draft *row, const schema_column *column,
                           table_cell written) {
    draft_cell *cell = arena_new(&self->scratch, 1, sizeof *cell);
    *cell = (draft_cell){.column = column, .written = written, .next = row->cells};
    row->cells = cell;
    return cell;
}

bool draft_gives(const draft *row, const char *column) {
    const draft_cell *cell = draft_find_cell(row, schema_find_column(row->table, column));
    return cell != NULL && cell->canonical != NULL;
}

const char *draft_fallback(const draft *row, const schema_column *column) {
    bool is_own = row->built_in != NULL && text_equal(row->built_in->column, column->name);
    return is_own ? row->built_in->fallback : column->fallback;
}

void *draft_member(const draft *row, const schema_column *column) {
    return (char *)row->row + column->offset;
}

bool draft_fail(compilation *self, draft *row, table_origin origin, const failure *why) {
    row->broken = true;
    if (why->message[0] != '\0') {
        table_error(self->problems, origin, "%s", why->message);
    }
    return false;
}

bool draft_refuse(compilation *self, draft *row, const char *column, const char *format, ...) {
    const schema_column *known = column != NULL ? schema_find_column(row->table, column) : NULL;
    const draft_cell *cell = known != NULL ? draft_find_cell(row, known) : NULL;
    table_origin origin = row->origin;
    if (cell != NULL) {
        origin = cell->written.origin;
    } else if (column != NULL && strcmp(column, "id") == 0 && row->id_origin.column_number != 0) {
        origin = row->id_origin;
    } else {
        origin.column = column;
        origin.column_number = 0;
    }

    va_list arguments;
    va_start(arguments, format);
    table_report(self->problems, TABLE_ERROR, origin, format, arguments);
    va_end(arguments);
    row->broken = true;
    return false;
}

void draft_link_to(compilation *self, draft *from, draft *to, table_origin origin, bool brings) {
    draft_link *link = arena_new(&self->scratch, 1, sizeof *link);
    *link = (draft_link){from, to, origin, brings, from->links_out, to->links_in};
    from->links_out = link;
    to->links_in = link;
}

static void append_path(buffer *out, const draft *first, const draft *last) {
    if (last != first && last->caller != NULL) {
        append_path(out, first, last->caller);
    }
    buffer_format(out, "%s > ", last->id);
}

void draft_refuse_cycle(compilation *self, draft *first, draft *last, table_origin origin) {
    buffer path = {0};
    append_path(&path, first, last);
    table_error(self->problems, origin, "the %s \"%s\" contains itself: %s%s",
                schema_tables[first->table].noun, first->id, buffer_text(&path), first->id);
    buffer_free(&path);
    last->broken = true;
}

bool draft_read_text(compilation *self, draft *row, const schema_column *column,
                     const table_cell *cell, const char **text) {
    size_t most = column->length_max > 0 ? column->length_max : SCHEMA_TEXT_BYTES_MAX;
    failure why;
    if (cell->kind != TABLE_CELL_TEXT) {
        failure_set(&why, "expected one text");
    } else if (strlen(cell->text) > most) {
        failure_set(&why, "it has %zu bytes, and the most is %zu", strlen(cell->text), most);
    } else {
        *text = arena_string(self->kept, cell->text);
        return true;
    }
    return draft_fail(self, row, cell->origin, &why);
}

bool draft_read_flag(compilation *self, draft *row, const table_cell *cell, bool *value) {
    static const char *const words[] = {"false", "true", "no", "yes", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(cell->text, words[i]) == 0) {
            *value = i % 2 == 1;
            return true;
        }
    }

    failure why;
    failure_set(&why, "expected true or false, not \"%s\"", cell->text);
    return draft_fail(self, row, cell->origin, &why);
}

const char *draft_read_formula(compilation *self, draft *row, const table_cell *cell) {
    const char *text = self->options.is_canonical
                           ? cell->text
                           : table_cell_formula(cell, &self->scratch, self->problems);
    row->broken = row->broken || text == NULL;
    return text;
}

const char *draft_spell_number(compilation *self, fixed number) {
    buffer digits = {0};
    buffer_append_decimal(&digits, number, FIXED_DECIMALS);
    const char *text = arena_copy(&self->scratch, digits.data, digits.length);
    buffer_free(&digits);
    return text;
}

void draft_warn_of_rounding(compilation *self, table_origin origin) {
    table_warning(self->problems, origin, "numbers have %d decimals, so this is rounded",
                  FIXED_DECIMALS);
}

static bool refuse_range(const schema_column *column, const char *text, fixed value, failure *why) {
    buffer bound = {0};
    buffer_append_decimal(&bound, value < column->min ? column->min : column->max, FIXED_DECIMALS);
    if (value < column->min && column->min == 1) {
        failure_set(why, "%s is too small: it must be above 0", text);
    } else {
        failure_set(why,
                    value < column->min ? "%s is too small: the least is %s"
                                        : "%s is too large: the most is %s",
                    text, buffer_text(&bound));
    }
    buffer_free(&bound);
    return false;
}

static bool judge_number(const schema_column *column, const char *text, fixed *value, bool *rounded,
                         failure *why) {
    const char *end = token_read_number(text, value, rounded);
    if (end == NULL && text[strspn(text, "-.0123456789%")] == '\0' &&
        strlen(text) > FIXED_DECIMALS) {
        return failure_set(why, "a number must be below 100000000000000");
    }
    if (end == NULL || *end != '\0') {
        return failure_set(why, "expected a number, not \"%s\"", text);
    }

    bool is_whole = column->type == COLUMN_INTEGER || (column->flags & COLUMN_WHOLE) != 0;
    if (is_whole && (*value % FIXED_ONE != 0 || *rounded)) {
        return failure_set(why, "expected a whole number, not %s", text);
    }
    if (*rounded && !token_check_rounding(*value, why)) {
        return false;
    }
    return (*value >= column->min && *value <= column->max) ||
           refuse_range(column, text, *value, why);
}

bool draft_read_number(compilation *self, draft *row, const schema_column *column,
                       const table_cell *cell, fixed *value) {
    const char *text = draft_read_formula(self, row, cell);
    bool rounded = false;
    failure why = {0};
    if (text == NULL || !judge_number(column, text, value, &rounded, &why)) {
        return draft_fail(self, row, cell->origin, &why);
    }

    if (rounded) {
        draft_warn_of_rounding(self, cell->origin);
    }
    return true;
}

void draft_explain_missing(const compilation *self, const schema_column *column, const char *id,
                           failure *why) {
    names_find_row(self->pack, column->table, id, why);
    for (size_t i = 0; i < self->left_out.count; i++) {
        if (self->left_out.at[i]->table == column->table &&
            text_equal(self->left_out.at[i]->id, id)) {
            failure_set(why, "\"%s\" is test_only, so only other test rows can name it", id);
        }
    }
    if (self->was_unread && self->tables[column->table].count == 0) {
        why->message[0] = '\0';
    }
}

const row_head *draft_find_row(compilation *self, draft *row, const schema_column *column,
                               const char *id, table_origin origin) {
    const row_head *found = pack_find(self->pack, column->table, id);
    if (found != NULL) {
        draft_link_to(self, row, draft_of(self, column->table, found), origin,
                      (column->flags & COLUMN_MENTIONS) == 0);
        return found;
    }

    failure why;
    draft_explain_missing(self, column, id, &why);
    draft_fail(self, row, origin, &why);
    return NULL;
}

const char *draft_find_asset(compilation *self, draft *row, const schema_column *column,
                             const char *name, table_origin origin) {
    const unit_row *unit = names_find_given_unit(self->pack, column, name);
    if (unit != NULL) {
        return unit->head.id;
    }

    const row_head *item = NULL;
    failure why;
    const char *asset = names_find_asset(self->pack, name, &item, &why);
    if (asset == NULL) {
        draft_fail(self, row, origin, &why);
    }
    return asset;
}

bool draft_check_length(compilation *self, draft *row, const schema_column *column,
                        const table_cell *list) {
    size_t most = column->length_max > 0 ? column->length_max : PACK_LIST_MAX;
    return list->count <= most ||
           draft_refuse(self, row, column->name, "it has %zu entries, and the most is %zu",
                        list->count, most);
}
